//! Probes for Java, which call `templates/trace/CounterplayTrace.java`. Each step lists the locals that it shows, and
//! the runtime finds the fields. The inside of a lambda gets no steps.

mod locals;

use self::locals::Locals;
use super::fills::fill_of;
use super::probes::Probes;
use crate::language::syntax::{Kind, Node, Tree};

const RUNTIME: &str = "counterplay.CounterplayTrace";
const OWN_CLASS: &str = "java.lang.invoke.MethodHandles.lookup().lookupClass()";
const OTHER_STATEMENTS: [&str; 4] = ["throw_statement", "assert_statement", "yield_statement", "labeled_statement"];

struct Walker<'a> {
    probes: &'a mut Probes,
    returns: String,
}

pub fn probes(tree: &Tree) -> Probes {
    let mut probes = Probes::default();
    // The runtime must own standard output before a static field takes hold of it.
    for class in tree.nodes().filter(|node| node.rule() == "class_declaration" && node.parent_is(Kind::Root)) {
        if let Some(body) = class.child("body") {
            probes.insert(body.start() + 1, [format!("static {{ {RUNTIME}.start({OWN_CLASS}); }}")]);
        }
    }
    for method in tree.all(Kind::Function) {
        let returns = ["type", "dimensions"].into_iter().filter_map(|it| method.child(it)).map(Node::text).collect();
        Walker { probes: &mut probes, returns }.method(method);
    }
    probes
}

fn steps(node: Node, locals: &Locals, end: &str) -> [String; 2] {
    let line = node.tree.line_at(node.start());
    let start = fill_of(node).map_or("line(".to_owned(), |(number, is_write)| format!("fill({number}, {is_write}, "));
    locals.arguments().map(|locals| format!("cpt$call.{start}{line}{locals}){end}"))
}

/// A step in a condition such as `true` would change which code Java takes to be reachable.
fn variable_condition(node: Node) -> Option<Node> {
    node.condition().filter(|condition| condition.descendants().any(|it| it.kind() == Kind::Name))
}

fn takes_step(node: Node) -> bool {
    node.kind().is_statement() && !matches!(node.kind(), Kind::Block | Kind::While)
        || OTHER_STATEMENTS.contains(&node.rule())
}

impl Walker<'_> {
    fn method(&mut self, method: Node) {
        let (Some(name), Some(body)) = (method.child("name"), method.child("body")) else { return };
        if !body.text().starts_with('{') || !body.text().ends_with('}') {
            return;
        }
        let mut locals = Locals::default();
        let mut names = String::new();
        for parameter in method.child("parameters").into_iter().flat_map(Node::parts) {
            let name = parameter.child("name").or_else(|| parameter.parts().next_back()?.child("name"));
            names.extend(name.map(|name| format!("\t{}", name.text())));
            locals.add(name, true);
        }
        let modifiers = method.children().filter(|it| it.rule() == "modifiers");
        let instance = if modifiers.flat_map(Node::children).any(|it| it.text() == "static") { "null" } else { "this" };
        let delegation = body.parts().find(|it| it.rule() == "explicit_constructor_invocation");
        let entry =
            format!("{RUNTIME} cpt$call = new {RUNTIME}({:?}, {names:?}, {OWN_CLASS}, {instance});", name.text());
        self.probes.fix(delegation.map_or(body.start() + 1, Node::end), &entry);
        self.sequence(body, &mut locals);
        let last = body.parts().next_back();
        if !["", "void"].contains(&self.returns.as_str()) || last.is_some_and(|it| it.kind() == Kind::Return) {
            return;
        }
        // Java lets a statement follow an `if`, even one that cannot end.
        if let Some(last) = last.filter(|last| last.kind() != Kind::Declaration && Some(*last) != delegation) {
            self.probes.fix(last.start(), "if (true) {");
            self.probes.fix(last.end(), "}");
        }
        let line = body.tree.line_at(body.end() - 1);
        let leave = |locals| format!("cpt$call.leave({line}, {RUNTIME}.UNSET{locals});");
        self.probes.insert(body.end() - 1, locals.arguments().map(leave));
    }

    fn sequence<'t>(&mut self, parent: Node<'t>, locals: &mut Locals<'t>) {
        for node in parent.parts() {
            if takes_step(node) {
                self.probes.insert(node.start(), steps(node, locals, ";"));
            }
            self.statement(node, locals.clone());
            locals.pass(node);
        }
    }

    /// What a loop or a branch controls. It starts with a step on the `header`, if there is one.
    fn body<'t>(&mut self, body: Option<Node<'t>>, header: Option<Node>, locals: &Locals<'t>) {
        let Some(body) = body else { return };
        self.probes.fix(body.start(), "{");
        for node in header.into_iter().chain(Some(body).filter(|body| takes_step(*body))) {
            self.probes.insert(body.start(), steps(node, locals, ";"));
        }
        self.statement(body, locals.clone());
        self.probes.fix(body.end(), "}");
    }

    /// All but the step before it.
    fn statement<'t>(&mut self, node: Node<'t>, mut locals: Locals<'t>) {
        match (node.kind(), node.rule()) {
            (Kind::Block | Kind::Case, _) => self.sequence(node, &mut locals),
            (Kind::If, _) => {
                node.child("condition").into_iter().for_each(|condition| locals.pass(condition));
                self.body(node.child("consequence"), None, &locals);
                self.body(node.child("alternative"), None, &locals);
            }
            (Kind::While | Kind::For | Kind::ForEach, _) => self.repeat(node, locals),
            (Kind::Return, _) => self.leave(node, locals),
            (_, "labeled_statement") => node.parts().skip(1).for_each(|inner| self.statement(inner, locals.clone())),
            (Kind::Switch, _)
            | (_, "switch_block" | "switch_rule" | "synchronized_statement" | "catch_clause" | "finally_clause")
            | (_, "try_statement" | "try_with_resources_statement") => {
                for inner in node.parts() {
                    self.statement(inner, locals.clone());
                    locals.may_pass(inner);
                }
            }
            _ => {}
        }
    }

    fn repeat<'t>(&mut self, node: Node<'t>, mut locals: Locals<'t>) {
        node.children().filter(|it| it.field() == "init").for_each(|start| locals.pass(start));
        locals.may_pass(node);
        let body = node.child("body");
        let mut header = None;
        match (node.kind(), variable_condition(node)) {
            (Kind::For, _) => {
                let mut after = locals.clone();
                body.filter(|it| it.descendants().all(|it| it.kind() != Kind::Jump)).inspect(|it| after.pass(*it));
                match (node.child("update"), node.children().rfind(|it| it.text() == ")")) {
                    (Some(update), _) => self.probes.insert(update.start(), steps(node, &after, ",")),
                    (None, Some(bracket)) => self.probes.insert(bracket.start(), steps(node, &after, "")),
                    _ => {}
                }
            }
            (Kind::While, Some(condition)) => {
                let probe = self.probes.new_probe();
                let (start, end) = (condition.start(), condition.end());
                self.probes.replace(probe, start..start, steps(condition, &locals, " && (").into());
                self.probes.replace(probe, end..end, vec![")".to_owned(); 2]);
            }
            _ => {
                locals.add(node.child("name"), true);
                header = Some(node);
            }
        }
        let condition = node.child("condition").filter(|it| body.is_some_and(|body| it.start() < body.start()));
        condition.into_iter().for_each(|condition| locals.pass(condition));
        self.body(body, header, &locals);
    }

    /// The value is worked out first, so that the step shows what that changed.
    fn leave<'t>(&mut self, node: Node<'t>, mut locals: Locals<'t>) {
        if !node.text().ends_with(';') {
            return;
        }
        let line = node.tree.line_at(node.start());
        let (start, shown, result) = match node.parts().next().inspect(|value| locals.pass(*value)) {
            Some(_) => (format!("{{ {} cpt$value =", self.returns), "cpt$value".to_owned(), "cpt$value"),
            None => ("{".to_owned(), format!("{RUNTIME}.UNSET"), ""),
        };
        let end = |locals| format!("; cpt$call.leave({line}, {shown}{locals}); return {result}; }}");
        let probe = self.probes.new_probe();
        self.probes.replace(probe, node.start()..node.start() + "return".len(), vec![start; 2]);
        self.probes.replace(probe, node.end() - 1..node.end(), locals.arguments().map(end).into());
    }
}
