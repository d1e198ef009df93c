//! The two sides of a comparison, and what they come to in a case.

use std::cmp::Ordering;

use crate::problem::signature::Value;

#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    pub fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    /// Exact while the result is whole and fits.
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        let exact = match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => match operator {
                Operator::Add => one.checked_add(other),
                Operator::Subtract => one.checked_sub(other),
                Operator::Multiply => one.checked_mul(other),
                Operator::Divide => one.checked_div(other).filter(|quotient| quotient * other == one),
                Operator::Power => u32::try_from(other).ok().and_then(|power| one.checked_pow(power)),
            },
            _ => None,
        };
        let [one, other] = [self.real(), other.real()];
        exact.map(Self::Whole).unwrap_or_else(|| {
            Self::Real(match operator {
                Operator::Add => one + other,
                Operator::Subtract => one - other,
                Operator::Multiply => one * other,
                Operator::Divide => one / other,
                Operator::Power => one.powf(other),
            })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

/// `>` and `>=` are turned round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
}

impl Relation {
    pub fn holds(self, left: Number, right: Number) -> bool {
        let ordering = match (left, right) {
            (Number::Whole(left), Number::Whole(right)) => Some(left.cmp(&right)),
            _ => left.real().partial_cmp(&right.real()),
        };
        ordering.is_some_and(match self {
            Self::Below => Ordering::is_lt,
            Self::AtMost => Ordering::is_le,
            Self::Equal => Ordering::is_eq,
            Self::Unequal => Ordering::is_ne,
        })
    }
}

/// A parameter or a part of one, such as `edges[i][0]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub parameter: usize,
    pub indices: Vec<Index>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Index {
    /// Every position, under this letter.
    Each(String),
    At(usize),
}

/// The position that [`Index::Each`] stands for at each depth.
pub type Positions = [usize; 2];

impl Path {
    pub fn of(parameter: usize) -> Self {
        Self { parameter, indices: Vec::new() }
    }

    /// The path of its elements.
    pub fn each(mut self) -> Self {
        self.indices.push(Index::Each(if self.indices.is_empty() { "i" } else { "j" }.into()));
        self
    }

    /// What its first `depth` indices lead to.
    pub fn follow<'a>(&self, arguments: &'a [Value], positions: Positions, depth: usize) -> Option<&'a Value> {
        let mut steps = self.indices.iter().zip(positions).take(depth);
        steps.try_fold(&arguments[self.parameter], |value, (index, position)| {
            value.elements().get(if let Index::At(fixed) = index { *fixed } else { position })
        })
    }

    pub fn value<'a>(&self, arguments: &'a [Value], positions: Positions) -> Option<&'a Value> {
        self.follow(arguments, positions, self.indices.len()).filter(|value| **value != Value::Null)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(Number),
    Value(Path),
    /// Of an array or a string, or the number of a tree's nodes.
    Length(Path),
    /// How many an input holds.
    Cases,
    Apply(Box<Expression>, Operator, Box<Expression>),
}

impl Expression {
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => Self::Number(one.apply(operator, other)),
            (one, other) => Self::Apply(one.into(), operator, other.into()),
        }
    }

    /// What it is made of, apart from numbers.
    pub fn terms(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Apply(one, _, other) => [one.terms(), other.terms()].concat(),
            _ => vec![self],
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Value(path) | Self::Length(path) => Some(path),
            _ => None,
        }
    }

    /// None where a term has no value.
    pub fn evaluate(&self, term: &impl Fn(&Self) -> Option<Number>) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Apply(one, operator, other) => Some(one.evaluate(term)?.apply(*operator, other.evaluate(term)?)),
            _ => term(self),
        }
    }
}
