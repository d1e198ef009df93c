//! What a declaration in C or C++ declares.

use crate::language::syntax::{Kind, Node};

/// The runtime has room for this many, and the cell.
const MAX_LEVELS: usize = 4;

#[derive(Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// The runtime's word for each array or pointer on the way to its cells.
    levels: Vec<&'static str>,
    /// As in `vector<int> row(n)`, which a parser cannot tell from a function's prototype.
    pub may_be_function: bool,
}

impl<'a> Variable<'a> {
    pub fn new(name: &'a str, pointers: usize) -> Self {
        Self { name, levels: vec!["CPT_POINTER"; pointers.min(MAX_LEVELS)], may_be_function: false }
    }

    /// Its name and its type, as the last arguments of the runtime's macros.
    pub fn described(&self) -> String {
        let within = |depth: usize| "*".repeat(depth) + self.name;
        let level = |(depth, level)| format!("CPT_LEVEL({level}, {}), ", within(depth));
        let levels: String = self.levels.iter().enumerate().map(level).collect();
        format!("{}, {levels}CPT_CELL({})", self.name, within(self.levels.len()))
    }
}

/// A declarator, and each one inside it.
pub fn chain(declarator: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(declarator), |node| match node.rule() {
        "reference_declarator" | "parenthesized_declarator" => node.parts().next_back(),
        _ => node.child("declarator"),
    })
}

/// Takes a parameter and a range-based `for` too.
pub fn variables(declaration: Node<'_>) -> Vec<Variable<'_>> {
    let is_parameter = declaration.parent().is_some_and(|parent| parent.rule() == "parameter_list");
    let mut variables = Vec::new();
    for declarator in declaration.children().filter(|child| child.field() == "declarator") {
        let mut levels = Vec::new();
        let mut may_be_function = false;
        for node in chain(declarator) {
            match (node.kind(), node.rule()) {
                (Kind::ArrayDeclarator, _) => levels.insert(0, "CPT_ARRAY"),
                (_, "pointer_declarator") => levels.insert(0, "CPT_POINTER"),
                (_, "function_declarator") => may_be_function = true,
                (_, "structured_binding_declarator") => {
                    variables.extend(node.parts().map(|name| Variable::new(name.text(), 0)));
                }
                (Kind::Name | Kind::Field, _) if levels.len() <= MAX_LEVELS && !node.text().is_empty() => {
                    let is_reference = chain(declarator).any(|it| it.rule() == "reference_declarator");
                    if is_parameter && !is_reference && !levels.is_empty() {
                        levels[0] = "CPT_POINTER";
                    }
                    variables.push(Variable { name: node.text(), levels: levels.clone(), may_be_function });
                }
                _ => {}
            }
        }
    }
    variables
}

/// Whether one of these words comes before its first declarator.
pub fn is_marked(declaration: Node, words: &[&str]) -> bool {
    declaration.children().take_while(|it| it.field() != "declarator").any(|it| words.contains(&it.text()))
}

/// The part of a function or a lambda that has its parameters.
pub fn header(function: Node) -> Option<Node> {
    chain(function.child("declarator")?).filter(|node| node.child("parameters").is_some()).last()
}

/// As it is written.
pub fn return_type(function: Node) -> String {
    let header = header(function);
    let trailing = header.and_then(|it| it.children().find(|child| child.rule() == "trailing_return_type"));
    if let Some(written) = trailing.and_then(|it| it.parts().next_back()) {
        return written.text().to_owned();
    }
    let (Some(header), Some(declarator), Kind::Function) = (header, function.child("declarator"), function.kind())
    else {
        return "auto".to_owned();
    };
    let base = function.child("type").map_or("int", Node::text);
    let qualifier = if is_marked(function, &["const"]) { "const " } else { "" };
    format!("{qualifier}{base}{}", &function.tree.source[declarator.start()..header.start()])
}

/// The variable that a lambda is given to, directly or through one wrapper such as a Y combinator.
pub fn lambda_name(lambda: Node<'_>) -> Option<&str> {
    let is_wrapper = |node: &Node| match node.kind() {
        Kind::Arguments | Kind::List => node.parts().count() == 1,
        Kind::Call => node.arguments() == [lambda],
        _ => node.rule() == "compound_literal_expression",
    };
    let holder = lambda.ancestors().skip(1).find(|node| !is_wrapper(node))?;
    match holder.kind() {
        Kind::Declarator => chain(holder).last(),
        Kind::Assign => holder.child("left"),
        _ => None,
    }
    .map(Node::text)
}
