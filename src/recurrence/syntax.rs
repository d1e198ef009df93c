//! A recurrence as it was written, with its names unresolved.

#[derive(Default)]
pub struct Source {
    /// In order. The one named [`ANSWER`] is the result.
    pub constants: Vec<(String, Term)>,
    pub tables: Vec<Table>,
}

pub const ANSWER: &str = "answer";

pub struct Table {
    pub name: String,
    pub line: usize,
    pub arity: usize,
    /// In the order in which they are tried.
    pub cases: Vec<Case>,
    pub meaning: Option<Meaning>,
}

pub struct Case {
    pub head: Vec<Term>,
    /// The name that each place of the head gives its index. The other places say what the index must be.
    pub names: Vec<Option<String>>,
    pub value: Term,
    pub condition: Option<Term>,
}

pub struct Meaning {
    pub names: Vec<String>,
    pub words: Vec<Piece<Term>>,
    /// They run over the cells of the whole table.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub enum Piece<T> {
    Text(String),
    Value(T),
}

pub struct Term {
    pub line: usize,
    /// Bounded, since everything that walks a term recurses.
    pub height: usize,
    pub form: Form,
}

pub enum Form {
    Number(i128),
    Infinity,
    Truth(bool),
    Null,
    Text(String),
    Name(String),
    List(Vec<Term>),
    Brackets(Box<Term>),
    Call(String, Vec<Item>),
    Index(Box<Term>, Box<Term>),
    Slice(Box<Term>, Option<Box<Term>>, Option<Box<Term>>),
    Field(Box<Term>, String),
    Unary(Unary, Box<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    Compare(Box<Term>, Vec<(Relation, Term)>),
    In(Box<Term>, Box<Term>),
    Range {
        from: Box<Term>,
        to: Box<Term>,
        has_end: bool,
    },
    /// The condition, and then the two values.
    Choice(Box<[Term; 3]>),
    Labelled(Box<Term>, Vec<Piece<Term>>),
}

pub struct Item {
    pub value: Term,
    pub clauses: Vec<Clause>,
}

pub enum Clause {
    If(Term),
    For(String, Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Complement,
    Abs,
    Popcount,
    /// Rounded down.
    SquareRoot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    BitOr,
    Xor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Operator {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::BitOr => "|",
            Self::Xor => "xor",
            Self::BitAnd => "&",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
        }
    }

    /// How tightly it binds, as in Python. The gaps are for `not`, comparisons, ranges, `mod` and signs.
    pub fn strength(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::BitOr => 7,
            Self::Xor => 8,
            Self::BitAnd => 9,
            Self::ShiftLeft | Self::ShiftRight => 10,
            Self::Add | Self::Subtract => 11,
            Self::Multiply | Self::Divide | Self::Remainder => 12,
            Self::Power => 14,
        }
    }
}

impl Clause {
    pub fn term(&self) -> &Term {
        match self {
            Self::If(term) | Self::For(_, term) => term,
        }
    }
}

impl Term {
    pub fn name(&self) -> Option<&str> {
        if let Form::Name(name) = &self.form { Some(name) } else { None }
    }

    /// `dp[i][j]` as its name and its indices.
    pub fn indexed(&self) -> Option<(&str, Vec<&Self>)> {
        let Form::Index(list, index) = &self.form else { return Some((self.name()?, Vec::new())) };
        let (name, mut indices) = list.indexed()?;
        indices.push(index);
        Some((name, indices))
    }
}

impl Form {
    pub fn height(&self) -> usize {
        fn tallest<'a>(terms: impl IntoIterator<Item = &'a Term>) -> usize {
            terms.into_iter().map(|term| term.height).max().unwrap_or(0)
        }
        let of_item =
            |item: &Item| item.clauses.len() + tallest(item.clauses.iter().map(Clause::term).chain([&item.value]));
        1 + match self {
            Self::Number(_) | Self::Infinity | Self::Truth(_) | Self::Null | Self::Text(_) | Self::Name(_) => 0,
            Self::Brackets(inner) | Self::Field(inner, _) | Self::Unary(_, inner) | Self::Labelled(inner, _) => {
                inner.height
            }
            Self::Index(left, right) | Self::Binary(_, left, right) | Self::In(left, right) => {
                tallest([&**left, right])
            }
            Self::Range { from, to, .. } => tallest([&**from, to]),
            Self::List(terms) => tallest(terms),
            Self::Choice(terms) => tallest(&**terms),
            Self::Slice(list, from, to) => tallest(from.as_deref().into_iter().chain(to.as_deref()).chain([&**list])),
            Self::Compare(first, others) => tallest(others.iter().map(|(_, term)| term).chain([&**first])),
            Self::Call(_, items) => items.iter().map(of_item).max().unwrap_or(0),
        }
    }
}
