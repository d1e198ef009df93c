//! Which local variables a probe may read. Java refuses to read one that might have no value yet.

use crate::language::syntax::{Kind, Node};

const MAX_LOCALS: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Set,
    Unset,
    Unknown,
}

#[derive(Clone)]
struct Local<'a> {
    name: &'a str,
    state: State,
    /// Whether it had a value from the start, so that no reasoning of ours can be wrong about it.
    is_sure: bool,
}

#[derive(Clone, Default)]
pub struct Locals<'a>(Vec<Local<'a>>);

impl<'a> Locals<'a> {
    pub fn add(&mut self, name: Option<Node<'a>>, has_value: bool) {
        let state = if has_value { State::Set } else { State::Unset };
        let name = name.map(Node::text).filter(|name| *name != "_" && self.0.len() < MAX_LOCALS);
        self.0.extend(name.map(|name| Local { name, state, is_sure: has_value }));
    }

    /// Takes in what has run.
    pub fn pass(&mut self, node: Node<'a>) {
        for declarator in node.children().filter(|it| node.kind() == Kind::Declaration && it.field() == "declarator") {
            self.add(declarator.child("name"), declarator.child("value").is_some());
        }
        self.may_pass(node);
        for local in self.0.iter_mut().filter(|it| it.state == State::Unknown && always_assigns(node, it.name)) {
            local.state = State::Set;
        }
    }

    /// Takes in what may have run, in whole or in part.
    pub fn may_pass(&mut self, node: Node) {
        for local in self.0.iter_mut().filter(|local| local.state == State::Unset) {
            if node.descendants().any(|inner| assigns(inner, local.name)) {
                local.state = State::Unknown;
            }
        }
    }

    /// The last arguments of a step: first with all that should be readable, then with those that surely are.
    pub fn arguments(&self) -> [String; 2] {
        let argument = |local: &Local| match local.state {
            State::Set => format!(", \"{0}\", {0}", local.name),
            State::Unset => format!(", \"{}\", counterplay.CounterplayTrace.UNSET", local.name),
            State::Unknown => String::new(),
        };
        [true, false].map(|takes_all| self.0.iter().filter(|it| takes_all || it.is_sure).map(argument).collect())
    }
}

fn assigns(node: Node, name: &str) -> bool {
    node.kind() == Kind::Assign && node.child("left").is_some_and(|left| left.text() == name)
}

/// Whether it has done so whenever it comes to its end.
fn always_assigns(node: Node, name: &str) -> bool {
    let always = |inner: Node| always_assigns(inner, name);
    let part = |field: &str| node.child(field).is_some_and(always);
    match (node.kind(), node.rule()) {
        (Kind::Return | Kind::Jump, _) | (_, "throw_statement") => true,
        (Kind::If | Kind::Ternary, _) => part("condition") || part("consequence") && part("alternative"),
        (Kind::While, _) if node.text().starts_with("do") => {
            node.descendants().all(|it| it.kind() != Kind::Jump) && node.parts().any(always)
        }
        (Kind::While | Kind::For | Kind::ForEach | Kind::Switch, _) => {
            node.parts().any(|it| ["init", "condition", "value"].contains(&it.field()) && always(it))
        }
        (Kind::Binary, _) if matches!(node.operator(), Some("&&" | "||")) => part("left"),
        (_, "try_statement") => node.parts().filter(|it| it.rule() != "finally_clause").all(always),
        (_, "lambda_expression" | "class_body") => false,
        (_, "labeled_statement") => node.parts().any(|inner| inner.kind().is_loop() && always(inner)),
        _ => assigns(node, name) || node.parts().any(always),
    }
}
