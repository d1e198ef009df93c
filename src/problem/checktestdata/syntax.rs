//! A script as a tree.

use std::cmp::Ordering;

use super::value::{Operator, Value};

/// A variable's number.
pub type Name = usize;

/// What a script does with a variable.
#[derive(Debug, Default)]
pub struct Usage {
    pub name: String,
    /// A loop's length depends on it.
    pub is_count: bool,
    pub is_in_unique: bool,
    pub is_searched: bool,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    pub index: Vec<Expr>,
}

#[derive(Debug)]
pub enum Expr {
    Constant(Value),
    Variable(Variable),
    Length(Box<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
}

impl Expr {
    pub fn add_names_to(&self, names: &mut Vec<Name>) {
        match self {
            Self::Constant(_) | Self::Length(_) => {}
            Self::Variable(variable) => names.push(variable.name),
            Self::Arithmetic(_, operands) => operands.iter().for_each(|operand| operand.add_names_to(names)),
        }
    }
}

#[derive(Debug)]
pub enum Test {
    Not(Box<Test>),
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    Compare(fn(Ordering) -> bool, [Expr; 2]),
    IsEof,
    Match(Expr),
    Unique(Vec<Name>),
    InArray(Expr, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Any,
    Fixed,
    Scientific,
}

#[derive(Debug)]
pub enum Times {
    Count(Expr),
    While(Test),
}

#[derive(Debug)]
pub struct Loop {
    pub counter: Option<Variable>,
    pub times: Times,
    pub separator: Option<Box<Statement>>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub enum Command {
    Eof,
    /// `SPACE` and `NEWLINE` too.
    Text(Expr),
    Int {
        range: [Expr; 2],
        into: Option<Variable>,
    },
    Float {
        range: [Expr; 2],
        decimals: Option<[Expr; 2]>,
        into: Option<Variable>,
        notation: Notation,
    },
    Regex {
        pattern: Expr,
        into: Option<Variable>,
    },
    Assert(Test),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<Name>),
    Loop(Loop),
    If {
        test: Test,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
}

#[derive(Debug)]
pub struct Statement {
    pub line: usize,
    pub command: Command,
}
