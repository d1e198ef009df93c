//! A function's arguments, laid out so that a list or a node is one integer.

use super::number;
use super::program::Type;

const MAX_SHOWN_ELEMENTS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Also a truth value, or a character's code.
    Int(i64),
    List(Vec<Argument>),
    /// In level order, with none for each missing child.
    Tree(Vec<Option<i64>>),
}

/// A part of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub parameter: usize,
    /// Its indices. A node's is how many nodes come before it in level order.
    pub path: Vec<usize>,
}

/// Where a list's elements are.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub len: usize,
}

impl From<Span> for i128 {
    fn from(Span { start, len }: Span) -> Self {
        (start as i128) << 32 | len as i128
    }
}

impl From<i128> for Span {
    fn from(value: i128) -> Self {
        Self { start: (value >> 32) as usize, len: value as u32 as usize }
    }
}

pub struct Store {
    pub elements: Vec<i128>,
    /// Each node's value and children. Nodes are numbered from 1 in level order, and 0 is null.
    pub nodes: Vec<[i128; 3]>,
    /// The greatest length or lone number. An index far beyond it has run away.
    pub extent: i128,
}

impl Store {
    pub fn new(literals: &[i128]) -> Self {
        Self { elements: literals.to_vec(), nodes: vec![[0; 3]], extent: 0 }
    }

    pub fn add(&mut self, argument: &Argument) -> i128 {
        match argument {
            Argument::Int(number) => i128::from(*number),
            Argument::List(all) => {
                let elements: Vec<_> = all.iter().map(|element| self.add(element)).collect();
                let span = Span { start: self.elements.len(), len: elements.len() };
                self.elements.extend(elements);
                self.extent = self.extent.max(span.len as i128);
                span.into()
            }
            Argument::Tree(level_order) => {
                let root = self.nodes.len();
                for (at, value) in level_order.iter().enumerate() {
                    let Some(value) = *value else { continue };
                    let number = self.nodes.len() as i128;
                    if let Some(parent) = at.checked_sub(1).and_then(|at| self.nodes.get_mut(root + at / 2)) {
                        parent[2 - at % 2] = number;
                    }
                    self.nodes.push([value.into(), 0, 0]);
                }
                self.extent = self.extent.max(self.nodes.len() as i128);
                if self.nodes.len() > root { root as i128 } else { 0 }
            }
        }
    }

    pub fn list(&self, list: i128) -> &[i128] {
        let Span { start, len } = list.into();
        &self.elements[start..start + len]
    }

    /// The indices that lead from a value of this type to one of `elements`.
    pub fn path_to(&self, address: usize, value: i128, kind: &Type) -> Option<Vec<usize>> {
        let Type::List(element) = kind else { return None };
        let Span { start, len } = value.into();
        if (start..start + len).contains(&address) {
            return Some(vec![address - start]);
        }
        let mut inner = self.list(value).iter().enumerate();
        inner.find_map(|(at, value)| Some([vec![at], self.path_to(address, *value, element)?].concat()))
    }

    pub fn shown(&self, value: i128, kind: &Type) -> String {
        match kind {
            Type::Set if value == 0 => "∅".into(),
            Type::Set if (1..1 << 64).contains(&value) => {
                let members = (0..64u32).filter(|place| value >> *place & 1 == 1).map(|place| place.to_string());
                format!("{{{}}}", Vec::from_iter(members).join(","))
            }
            Type::Int | Type::Set => number::shown(value),
            Type::Bool => (value != 0).to_string(),
            Type::Char => u32::try_from(value).ok().and_then(char::from_u32).map(String::from).unwrap_or_default(),
            Type::Node if value == 0 => "null".into(),
            Type::Node => format!("#{value}"),
            Type::List(element) => {
                let list = self.list(value);
                let shown = list.iter().take(MAX_SHOWN_ELEMENTS).map(|value| self.shown(*value, element));
                let shown: Vec<_> = shown.chain((list.len() > MAX_SHOWN_ELEMENTS).then(|| "…".into())).collect();
                if **element == Type::Char {
                    format!("“{}”", shown.concat())
                } else {
                    format!("[{}]", shown.join(", "))
                }
            }
        }
    }
}
