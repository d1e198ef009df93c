//! A learner's source as a syntax tree, with one set of node kinds for every language that has a grammar.
//!
//! A parser's error recovery can take gigabytes on a crafted source, so it runs in the sandbox. Only its list of nodes
//! comes into this process, bounded in length and depth.

mod kind;
mod parser;
mod variables;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::kind::Kind;
pub use self::parser::{Parser, run_if_parser};
pub use self::variables::{Class, Variables};
use super::Language;

const MAX_DEPTH: usize = 100;

/// Entries come in the order of the source, each after its parent.
#[derive(Serialize, Deserialize)]
struct Entry {
    kind: Kind,
    /// The grammar's name for it, where its kind is `Other`.
    rule: String,
    /// The grammar's name for its role in its parent, if it has one.
    field: String,
    range: Range<usize>,
    parent: Option<usize>,
}

pub struct Tree {
    pub language: Language,
    pub source: String,
    entries: Vec<Entry>,
    children: Vec<Vec<usize>>,
}

impl Tree {
    /// None unless the entries make a shallow tree over this source.
    fn new(language: Language, source: &str, entries: Vec<Entry>) -> Option<Self> {
        let mut children = vec![Vec::new(); entries.len()];
        let mut depths: Vec<usize> = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            source.get(entry.range.clone())?;
            let Some(parent) = entry.parent else {
                depths.push(0);
                continue;
            };
            let around = &entries.get(parent)?.range;
            let is_inside = around.start <= entry.range.start && entry.range.end <= around.end;
            depths.push(depths.get(parent).filter(|depth| is_inside && **depth < MAX_DEPTH)? + 1);
            children[parent].push(index);
        }
        Some(Self { language, source: source.to_owned(), entries, children })
    }

    /// In this process, which is safe only for a source of our own.
    #[cfg(test)]
    pub fn of(language: Language, source: &str) -> Self {
        Self::new(language, source, parser::entries(language, source).unwrap()).unwrap()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    pub fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.source.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() + 1
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub tree: &'a Tree,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn rule(self) -> &'a str {
        &self.entry().rule
    }

    pub fn field(self) -> &'a str {
        &self.entry().field
    }

    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn start(self) -> usize {
        self.entry().range.start
    }

    pub fn end(self) -> usize {
        self.entry().range.end
    }

    pub fn text(self) -> &'a str {
        &self.tree.source[self.range()]
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|parent| self.at(parent))
    }

    pub fn parent_is(self, kind: Kind) -> bool {
        self.parent().is_some_and(|parent| parent.kind() == kind)
    }

    /// Itself first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn enclosing(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|node| node.kind() == kind)
    }

    /// Itself first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let later = (self.index + 1..self.tree.entries.len()).map(move |index| self.at(index));
        std::iter::once(self).chain(later.take_while(move |node| node.entry().parent >= Some(self.index)))
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.tree.children[self.index].iter().map(move |index| self.at(*index))
    }

    /// The children that are not punctuation or keywords.
    pub fn parts(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| child.kind() != Kind::Token)
    }

    pub fn child(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    /// The left side, the operator and the right side.
    pub fn operation(self) -> Option<[Self; 3]> {
        let is_operation = matches!(self.kind(), Kind::Binary | Kind::Assign);
        self.children().collect::<Vec<_>>().try_into().ok().filter(|_| is_operation)
    }

    pub fn operator(self) -> Option<&'a str> {
        self.operation().map(|[_, operator, _]| operator.text())
    }

    /// The expression that it tests, without the brackets that the statement needs.
    pub fn condition(self) -> Option<Self> {
        let written = match self.kind() {
            Kind::Ternary if self.tree.is_python() => self.parts().nth(1),
            Kind::If | Kind::While | Kind::For | Kind::Ternary => self.child("condition"),
            _ => None,
        }?;
        let bare = if written.kind() == Kind::Brackets { written.parts().next_back()? } else { written };
        Some(bare).filter(|bare| bare.kind() != Kind::Declaration)
    }

    /// The last word of what a call calls.
    pub fn callee(self) -> Option<Self> {
        let called = self.child("function").or(self.child("name")).filter(|_| self.kind() == Kind::Call)?;
        called.descendants().filter(|node| matches!(node.kind(), Kind::Name | Kind::Field)).last()
    }

    pub fn arguments(self) -> Vec<Self> {
        self.child("arguments").into_iter().flat_map(Self::parts).collect()
    }

    /// Whether it is one of a sequence of statements, so that another could stand beside it.
    pub fn is_in_sequence(self) -> bool {
        let is_script = self.tree.is_python() && self.parent_is(Kind::Root);
        self.kind().is_statement() && (self.parent_is(Kind::Block) || self.parent_is(Kind::Case) || is_script)
    }

    /// The white space that starts its first line.
    pub fn indent(self) -> &'a str {
        let before = &self.tree.source[..self.start()];
        let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start().len()]
    }
}
