//! Which variables can be named at a place, and roughly what they hold. A mistake here costs only an edit that does
//! not compile.

use std::collections::HashSet;
use std::ops::Range;

use super::{Kind, Node, Tree};

const NUMBER_TYPES: &str =
    "int long short char signed unsigned float double size_t int64_t uint64_t ll LL Integer Long";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    Number,
    /// A number that cannot be assigned to.
    Constant,
    /// Its type as it was written, with a `[]` for each dimension. Empty where the source does not say.
    Other(String),
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub class: Class,
    scope: Range<usize>,
}

pub struct Variables<'a>(Vec<Variable<'a>>);

impl<'a> Variables<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let holders: HashSet<_> = tree.all(Kind::Name).filter(|name| holds_values(*name)).map(Node::text).collect();
        let by_use = |name| if holders.contains(name) { Class::Other(String::new()) } else { Class::Number };
        let variable = |node: Node<'a>| {
            let name = node.text();
            if tree.is_python() {
                let scope = node.enclosing(Kind::Function).map_or(0..tree.source.len(), Node::range);
                return is_bound(node).then(|| Variable { name, class: by_use(name), scope });
            }
            let (declaration, dimensions) = declaration_of(node)?;
            let around = match declaration.kind() {
                Kind::Constant => None,
                Kind::ForEach => Some(declaration),
                Kind::Parameter => declaration.enclosing(Kind::Function).or(Some(declaration)),
                _ => declaration.parent(),
            };
            let declarator = node.ancestors().find(|it| it.parent() == Some(declaration))?;
            let scope = declarator.end()..around.map_or(tree.source.len(), Node::end);
            let written = declaration.child("type").map_or("int", Node::text);
            let is_number = written.split(' ').all(|word| NUMBER_TYPES.split(' ').any(|it| it == word));
            let qualifiers = &tree.source[declaration.start()..node.start()];
            let is_fixed = ["const ", "constexpr ", "final "].iter().any(|word| qualifiers.contains(word));
            let class = match written {
                "auto" | "var" => by_use(name),
                _ if !is_number || dimensions > 0 => Class::Other(written.to_owned() + &"[]".repeat(dimensions)),
                _ if is_fixed || declaration.kind() == Kind::Constant => Class::Constant,
                _ => Class::Number,
            };
            Some(Variable { name, class, scope })
        };
        Self(tree.nodes().filter(|node| matches!(node.kind(), Kind::Name | Kind::Field)).filter_map(variable).collect())
    }

    /// The latest first, each name once.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Variable<'a>> {
        let mut seen = HashSet::new();
        self.0.iter().rev().filter(move |it| it.scope.contains(&offset) && seen.insert(it.name))
    }

    pub fn has(&self, name: &str, offset: usize) -> bool {
        self.0.iter().any(|it| it.name == name && it.scope.contains(&offset))
    }

    pub fn names_at(&self, offset: usize, class: &Class) -> Vec<&'a str> {
        self.at(offset).filter(|it| it.class == *class).map(|it| it.name).collect()
    }

    /// None unless the node is a use of a variable.
    pub fn class_of(&self, node: Node) -> Option<&Class> {
        let is_use = node.kind() == Kind::Name && !matches!(node.field(), "name" | "declarator" | "function");
        let named = self.0.iter().rev().find(|it| it.name == node.text() && it.scope.contains(&node.start()));
        named.filter(|_| is_use).map(|it| &it.class)
    }
}

/// What declares this name, and how many dimensions its declarator adds.
fn declaration_of(name: Node) -> Option<(Node, usize)> {
    let mut dimensions = 0;
    for node in name.ancestors() {
        let parent = node.parent()?;
        let is_reference = parent.text().starts_with('&') && parent.field() == "declarator";
        if !(matches!(node.field(), "declarator" | "name") || is_reference) || parent.child("parameters").is_some() {
            return None;
        }
        if matches!(parent.kind(), Kind::Declaration | Kind::Parameter | Kind::ForEach | Kind::Constant) {
            return Some((parent, dimensions));
        }
        let is_pointer = parent.kind() == Kind::Other && parent.text().starts_with('*');
        dimensions += usize::from(parent.kind() == Kind::ArrayDeclarator || is_pointer);
        dimensions += parent.child("dimensions").map_or(0, |it| it.text().matches('[').count());
    }
    None
}

/// Whether Python binds the name here.
fn is_bound(name: Node) -> bool {
    let outermost = name.ancestors().take_while(|it| *it == name || it.kind() == Kind::Other).last().unwrap_or(name);
    let is_target =
        outermost.field() == "left" && (outermost.parent_is(Kind::Assign) || outermost.parent_is(Kind::ForEach));
    name.kind() == Kind::Name && name.text() != "self" && (is_target || outermost.field() == "parameters")
}

fn holds_values(name: Node) -> bool {
    let Some(parent) = name.parent() else { return false };
    let callee = parent.parent().and_then(Node::callee).map(Node::text);
    match parent.kind() {
        Kind::Subscript | Kind::Member => parent.start() == name.start(),
        Kind::ForEach => matches!(name.field(), "right" | "value"),
        Kind::Arguments => matches!(callee, Some("len" | "sum" | "sorted" | "enumerate" | "reversed")),
        _ => false,
    }
}
