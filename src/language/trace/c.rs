//! Probes for C and C++, which call `templates/trace/trace.h`.
//!
//! A macro can make the parser misjudge where a statement starts or ends. So a step is added only after a token that
//! ends one, and a lone statement is never put in braces: it becomes the `else` of an `if` that takes the step.

mod declarations;

use self::declarations::{Variable, header, is_marked, lambda_name, return_type, variables};
use super::fills::fill_of;
use super::probes::Probes;
use crate::language::Language;
use crate::language::syntax::{Kind, Node, Tree};
use crate::language::tokens::{Syntax, Token, Tokens};

pub const HEADER: &str = "counterplay_trace.h";
/// A slot is one byte of a string, and the runtime has as many for the globals.
const MAX_SLOTS: usize = 127;

/// The variables that can be named at a place, the innermost last, each with its slot.
type Scope<'a> = Vec<(Variable<'a>, usize)>;

#[derive(Default)]
struct Function {
    slots: usize,
    returns: String,
}

struct Walker<'a> {
    tree: &'a Tree,
    /// Without the preprocessor's lines.
    tokens: Vec<Token<'a>>,
    probes: Probes,
    function: Function,
    globals: usize,
}

pub fn probes(tree: &Tree) -> Probes {
    let all = Tokens::new(&tree.source, Syntax::Braces).all;
    let lines = || all.chunk_by(|_, next| !next.starts_line);
    let tokens = lines().filter(|line| line[0].text != "#").flatten().copied().collect();
    let mut walker = Walker { tree, tokens, probes: Probes::default(), function: Function::default(), globals: 0 };
    // A precompiled header must come before ours, and the source's macros after it.
    let is_include =
        |line: &[Token]| matches!(line, [Token { text: "#", .. }, Token { text: "include" | "pragma", .. }, ..]);
    let start = lines().find(|line| !is_include(line)).map_or(0, |line| line[0].offset);
    walker.probes.fix(start, &format!("#include \"{HEADER}\"\n"));
    tree.nodes().take(1).for_each(|root| walker.definitions(root, &Scope::new()));
    walker.probes
}

impl<'a> Walker<'a> {
    fn is_cpp(&self) -> bool {
        self.tree.language == Language::Cpp
    }

    fn follows(&self, offset: usize, words: &[&str]) -> bool {
        let before = self.tokens.partition_point(|token| token.offset < offset).checked_sub(1);
        before.is_some_and(|index| words.contains(&self.tokens[index].text))
    }

    /// The arguments of a step.
    fn place(&self, offset: usize, scope: &Scope) -> String {
        let is_seen = |index: usize| scope[index + 1..].iter().all(|(later, _)| later.name != scope[index].0.name);
        let slots: String =
            (0..scope.len()).filter(|it| is_seen(*it)).map(|it| format!("\\{:o}", scope[it].1)).collect();
        format!("{}, \"{slots}\"", self.tree.line_at(offset))
    }

    fn step(&self, node: Node, scope: &Scope) -> String {
        let place = self.place(node.start(), scope);
        match fill_of(node) {
            Some((number, is_write)) => format!("CPT_FILL({number}, {}, {place})", u8::from(is_write)),
            None => format!("CPT_LINE({place})"),
        }
    }

    /// `end` follows each binding.
    fn bind(&mut self, offset: usize, variables: Vec<Variable<'a>>, end: &str, scope: &mut Scope<'a>) {
        for variable in variables.into_iter().take(MAX_SLOTS - self.function.slots) {
            self.function.slots += 1;
            let slot = self.function.slots;
            self.probes.insert(offset, [format!("CPT_BIND(cpt_call, {slot}, {}){end}", variable.described())]);
            scope.push((variable, slot));
        }
    }

    /// Finds the functions, lambdas and globals in anything but a statement.
    fn definitions(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        let is_lambda = node.rule() == "lambda_expression";
        if node.kind() == Kind::Function {
            let name = header(node).and_then(|header| header.child("declarator"));
            return name.into_iter().for_each(|name| self.function(node, name.text(), self.fields(node, name)));
        }
        if let Some(name) = is_lambda.then(|| lambda_name(node)).flatten() {
            return self.function(node, name, captured(node, scope));
        }
        node.children().for_each(|child| self.definitions(child, scope));
        let is_outermost = node.ancestors().skip(1).all(|it| {
            it.kind() == Kind::Root
                || ["preproc_", "namespace_def", "declaration_list"].iter().any(|start| it.rule().starts_with(start))
        });
        if node.kind() == Kind::Declaration && is_outermost && self.follows(node.end(), &[";"]) {
            self.bind_globals(node);
        }
    }

    fn bind_globals(&mut self, declaration: Node<'a>) {
        for variable in variables(declaration).into_iter().filter(|_| !is_marked(declaration, &["extern"])) {
            let is_indexed = |pair: &[Token]| pair[0].text == variable.name && ["[", "."].contains(&pair[1].text);
            if self.globals < MAX_SLOTS && (!variable.may_be_function || self.tokens.windows(2).any(is_indexed)) {
                self.globals += 1;
                let global = format!("CPT_GLOBAL({}, {})", self.globals, variable.described());
                self.probes.insert(declaration.end(), [global]);
            }
        }
    }

    /// Those of a method's class.
    fn fields(&self, function: Node<'a>, name: Node) -> Vec<Variable<'a>> {
        let is_body = |node: &Node| node.rule() == "field_declaration_list";
        let class = match name.child("scope") {
            Some(owner) => self.tree.nodes().filter(is_body).find(|body| {
                body.parent().and_then(|class| class.child("name")).is_some_and(|it| it.text() == owner.text())
            }),
            None => function.ancestors().take_while(|it| it.rule() != "friend_declaration").find(is_body),
        };
        let mut fields = Vec::new();
        for field in class.into_iter().flat_map(Node::children).filter(|it| it.kind() == Kind::Declaration) {
            // A static field may have no definition, which only the linker would find out.
            let is_there = |variable: &Variable| match is_marked(field, &["static"]) {
                true => !is_marked(field, &["const"]) && mentions(function, variable.name),
                false => !is_marked(function, &["static"]),
            };
            fields.extend(variables(field).into_iter().filter(|it| !it.may_be_function && is_there(it)));
        }
        fields
    }

    /// `shared` are its fields, or what it captures.
    fn function(&mut self, node: Node<'a>, name: &str, mut shared: Vec<Variable<'a>>) {
        let Some(body) = node.child("body").filter(|body| body.kind() == Kind::Block) else { return };
        // A destructor may run after the last step of `main`.
        if is_marked(node, &["constexpr", "consteval"]) || name.contains('~') || !body.text().starts_with('{') {
            return;
        }
        let list = header(node).and_then(|header| header.child("parameters"));
        let parameters: Vec<_> = list.into_iter().flat_map(Node::parts).flat_map(variables).collect();
        let names: String = parameters.iter().map(|parameter| format!("\t{}", parameter.name)).collect();
        shared.retain(|variable| parameters.iter().all(|parameter| parameter.name != variable.name));
        let outer = std::mem::replace(&mut self.function, Function { slots: 0, returns: return_type(node) });
        let entry = self.probes.fix(body.start() + 1, "");
        let mut scope = Scope::new();
        self.bind(body.start() + 1, [parameters, shared].concat(), ";", &mut scope);
        self.sequence(body, &mut scope);
        let end = body.end() - 1;
        if body.text().ends_with('}') && self.follows(end, &[";", "{", "}"]) {
            self.probes.insert(end, [format!("CPT_RETURN({});", self.place(end, &scope))]);
        }
        let Function { slots, .. } = std::mem::replace(&mut self.function, outer);
        self.probes.fill(entry, format!("CPT_ENTER({name:?}, {names:?}, {});", slots + 1));
    }

    /// The statements of a block, a case, a label or a branch of the preprocessor.
    fn sequence(&mut self, parent: Node<'a>, scope: &mut Scope<'a>) {
        for node in parent.parts().filter(|node| ["", "alternative"].contains(&node.field())) {
            let is_branch = ["preproc_if", "preproc_el"].iter().any(|start| node.rule().starts_with(start));
            if is_branch || node.kind() == Kind::Case || node.rule() == "labeled_statement" {
                self.sequence(node, scope);
                continue;
            }
            let is_apart = self.follows(node.start(), &[";", "{", "}", ":"]);
            if is_apart && takes_step(node) {
                self.probes.insert(node.start(), [self.step(node, scope) + ";"]);
            }
            self.statement(node, scope);
            if is_apart && node.kind() == Kind::Declaration && self.follows(node.end(), &[";"]) {
                let mut declared = variables(node);
                declared.retain(|it| !is_marked(node, &["extern", "void"]) && (self.is_cpp() || !it.may_be_function));
                self.bind(node.end(), declared, ";", scope);
            }
        }
    }

    /// What a loop or a branch controls.
    fn body(&mut self, body: Option<Node<'a>>, scope: &Scope<'a>) {
        let Some(body) = body else { return };
        if takes_step(body) && self.follows(body.start(), &[")", "else", "do"]) {
            self.probes.insert(body.start(), [format!("if ({}, 0) {{}} else", self.step(body, scope))]);
        }
        self.statement(body, scope);
    }

    /// All but the step before it.
    fn statement(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        match (node.kind(), node.rule()) {
            (Kind::Block, _) => self.sequence(node, &mut scope.clone()),
            (Kind::If, _) => {
                self.body(node.child("consequence"), scope);
                self.body(node.child("alternative").and_then(|clause| clause.parts().next_back()), scope);
            }
            (Kind::While, _) => {
                self.body(node.child("body"), scope);
                if let Some(condition) = loop_condition(node) {
                    self.probes.insert(condition.start(), [self.step(condition, scope) + ","]);
                }
            }
            (Kind::For, _) => self.counted_loop(node, scope.clone()),
            (Kind::ForEach, _) => self.range_loop(node, scope.clone()),
            (Kind::Return, _) => self.leave(node, scope),
            // A function here is a loop that a macro hides.
            (Kind::Switch | Kind::Function, _) | (_, "try_statement" | "catch_clause") => {
                let inner = node.parts().filter(|it| it.kind() == Kind::Block || it.rule() == "catch_clause");
                inner.for_each(|inner| self.statement(inner, scope));
            }
            _ => self.definitions(node, scope),
        }
    }

    /// Each later pass of the header starts with its update.
    fn counted_loop(&mut self, node: Node<'a>, mut scope: Scope<'a>) {
        if let Some(start) = node.child("initializer").filter(|it| it.kind() == Kind::Declaration) {
            let condition = node.child("condition");
            if condition.is_none_or(|condition| condition.kind() != Kind::Declaration) {
                self.bind(start.end(), variables(start), ",", &mut scope);
                self.probes.fix(start.end(), if condition.is_none() { "1" } else { "" });
            }
        }
        let step = self.step(node, &scope);
        match (node.child("update"), node.children().rfind(|it| it.text() == ")")) {
            (Some(update), _) => self.probes.insert(update.start(), [step + ","]),
            (None, Some(bracket)) => self.probes.insert(bracket.start(), [step]),
            _ => {}
        }
        self.body(node.child("body"), &scope);
    }

    fn range_loop(&mut self, node: Node<'a>, mut scope: Scope<'a>) {
        let Some(body) = node.child("body").filter(|body| self.follows(body.start(), &[")"])) else { return };
        self.probes.fix(body.start(), "if (");
        self.bind(body.start(), variables(node), ",", &mut scope);
        self.probes.insert(body.start(), [self.step(node, &scope) + ","]);
        self.probes.fix(body.start(), "0) {} else");
        self.body(Some(body), &scope);
    }

    /// The value is worked out first, so that the step shows what that changed.
    fn leave(&mut self, node: Node<'a>, scope: &Scope<'a>) {
        if !node.text().starts_with("return") || !node.text().ends_with(';') {
            return;
        }
        let place = self.place(node.start(), scope);
        let returns = &self.function.returns;
        let mut forms = Vec::new();
        if let Some(value) = node.parts().next().filter(|_| returns != "void") {
            let (open, close) = if value.rule() == "comma_expression" { ("(", ")") } else { ("", "") };
            let pointers = if self.is_cpp() { 0 } else { returns.matches('*').count() };
            let bind = format!("CPT_BIND(cpt_call, 0, {});", Variable::new("cpt_value", pointers).described());
            let end = format!("{close}; {bind} CPT_RETURN({place}); return cpt_value; }}");
            forms.push((format!("{{ {returns} cpt_value = {open}"), end));
        }
        // For no value, or one that cannot be copied.
        forms.push((format!("{{ CPT_RETURN_AT_END({place}); return"), "; }".to_owned()));
        let (starts, ends) = forms.into_iter().unzip();
        let probe = self.probes.new_probe();
        self.probes.replace(probe, node.start()..node.start() + "return".len(), starts);
        self.probes.replace(probe, node.end() - 1..node.end(), ends);
        self.definitions(node, scope);
    }
}

/// Of a `while` or a `do`, unless it declares a variable.
fn loop_condition(node: Node) -> Option<Node> {
    node.condition().filter(|_| node.kind() == Kind::While)
}

fn takes_step(node: Node) -> bool {
    match node.kind() {
        Kind::Block => false,
        Kind::While => loop_condition(node).is_none(),
        kind => {
            kind.is_statement() && node.text() != ";" || ["throw_statement", "goto_statement"].contains(&node.rule())
        }
    }
}

fn mentions(node: Node, name: &str) -> bool {
    node.descendants().any(|it| it.kind() == Kind::Name && it.text() == name)
}

/// Only what a lambda uses, since naming any other variable would capture it.
fn captured<'a>(lambda: Node<'a>, scope: &Scope<'a>) -> Vec<Variable<'a>> {
    let declarations = lambda.descendants().filter(|it| matches!(it.kind(), Kind::Declaration | Kind::ForEach));
    let mut taken: Vec<_> = declarations.flat_map(variables).map(|variable| variable.name).collect();
    let mut captured = Vec::new();
    for (variable, _) in scope.iter().rev() {
        if !taken.contains(&variable.name) && lambda.child("body").is_some_and(|body| mentions(body, variable.name)) {
            taken.push(variable.name);
            captured.insert(0, variable.clone());
        }
    }
    captured
}
