//! A recurrence that is ready to run. Every value is one integer: true is 1, a character is its code, a node is its
//! number, and a list is where its elements lie.

use super::syntax::{Operator, Piece, Relation, Unary};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Bool,
    Char,
    /// Of a binary tree, or null.
    Node,
    /// A string is a list of characters.
    List(Box<Type>),
    /// A number that is shown as the places of its bits. Only [`Recurrence::with_sets`] gives it.
    Set,
}

impl Type {
    pub fn list(self) -> Self {
        Self::List(self.into())
    }
}

#[derive(Clone, Debug)]
pub struct Recurrence {
    pub(super) parameters: Vec<(String, Type)>,
    /// Their values follow the parameters' among the globals. The last is the answer.
    pub(super) constants: Vec<Constant>,
    pub(super) tables: Vec<Table>,
    /// The elements of the lists that the text spells out.
    pub(super) literals: Vec<i128>,
    /// The most locals that a cell or a constant needs.
    pub(super) locals: usize,
    pub(super) returns: Type,
    /// See [`Self::with_char_arrays`].
    pub(super) char_arrays: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    /// They are a cell's first locals.
    pub indices: Vec<(String, Type)>,
    pub holds: Type,
    pub cases: Vec<Case>,
    pub meaning: Words,
    /// Reads every cell of the whole table.
    pub whole: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// All of them must hold.
    pub conditions: Vec<Expr>,
    pub value: Expr,
}

pub type Words = Vec<Piece<(Expr, Type)>>;

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i128),
    /// A character, null or a list that the text spells out.
    Literal(i128, Type),
    Local(usize),
    Global(usize),
    Cell(usize, Vec<Expr>),
    /// The list and the index, and the list's name for a message.
    Element(Box<[Expr; 2]>, String),
    /// The list, its start and its end, where infinity is the end of the list.
    Slice(Box<[Expr; 3]>, String),
    Length(Box<Expr>),
    /// The number that a list of digits spells.
    Decimal(Box<Expr>),
    Field(Box<Expr>, Field),
    Unary(Unary, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    SameList(Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
    Fold(Fold, Vec<Item>),
    Labelled(Box<Expr>, Words),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    #[strum(to_string = "val", serialize = "value")]
    Val,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Fold {
    Min,
    Max,
    Sum,
    Any,
    All,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub clauses: Vec<Clause>,
    /// Of its loops' variables. One that the text does not name has an empty one.
    pub names: Vec<String>,
    pub value: Expr,
}

/// A loop sets the local that it names.
#[derive(Clone, Debug)]
pub enum Clause {
    If(Expr),
    /// With both ends.
    Range(usize, [Expr; 2]),
    Elements(usize, Expr),
    Each(usize, Vec<Expr>),
    Children(usize, Expr),
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    pub fn reads_cells(&self) -> bool {
        let in_clause = |clause: &Clause| match clause {
            Clause::If(one) | Clause::Elements(_, one) | Clause::Children(_, one) => one.reads_cells(),
            Clause::Range(_, ends) => ends.iter().any(Self::reads_cells),
            Clause::Each(_, all) => all.iter().any(Self::reads_cells),
        };
        match self {
            Self::Number(_) | Self::Literal(..) | Self::Local(_) | Self::Global(_) => false,
            Self::Cell(..) => true,
            Self::Length(one)
            | Self::Decimal(one)
            | Self::Field(one, _)
            | Self::Unary(_, one)
            | Self::Labelled(one, _) => one.reads_cells(),
            Self::Element(two, _) | Self::Binary(_, two) | Self::SameList(two) => two.iter().any(Self::reads_cells),
            Self::Slice(three, _) | Self::Choice(three) => three.iter().any(Self::reads_cells),
            Self::Compare(first, others) => first.reads_cells() || others.iter().any(|(_, it)| it.reads_cells()),
            Self::Fold(_, items) => items.iter().any(|it| it.value.reads_cells() || it.clauses.iter().any(in_clause)),
        }
    }
}
