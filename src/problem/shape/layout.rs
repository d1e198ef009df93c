//! How an input is laid out in lines and tokens, and an input as a tree by that layout.

use std::fmt::Write;

/// Names a token or a list of a layout. A list takes two: its own, and the next for the position in it, from 1.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Token(Id),
    /// A whole line, spaces and all.
    Text(Id),
    Newline,
    List {
        id: Id,
        count: Count,
        body: Vec<Part>,
    },
    /// A keyword, and what follows each.
    Choice {
        id: Id,
        arms: Vec<(String, Vec<Part>)>,
    },
    /// Where a layout that is still being learnt goes on.
    Hole,
}

/// How many rows a list has.
#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Fixed(i64),
    Linear {
        of: Id,
        times: i64,
        plus: i64,
    },
    /// One, less another, plus a constant.
    Difference(Id, Id, i64),
    Sum(Id, Id),
    Product(Id, Id),
    Pairs(Id),
    PowerOfTwo(Id),
    /// To the end of the line, or of the file if the rows are lines.
    Free,
    /// Up to this line.
    Until(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    /// A plain integer is a number, and any other token is a word.
    #[default]
    Unknown,
    /// Kept as a multiple of its last place, and written with at least `least_places`.
    Number {
        places: u32,
        least_places: u32,
    },
    Word,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// One for each id.
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Id, i64),
    Word(Id, Vec<char>),
    /// Which arm was taken. Its nodes follow in the same row.
    Arm(Id, usize),
    List(Id, Vec<Row>),
}

pub type Row = Vec<Node>;

/// The latest measure of each id.
pub type Measures = [Option<i64>];

impl Kind {
    pub const INTEGER: Self = Self::Number { places: 0, least_places: 0 };

    /// How the number 1 is kept.
    pub fn unit(self) -> i64 {
        if let Self::Number { places, .. } = self { 10i64.pow(places) } else { 1 }
    }
}

impl Count {
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Free | Self::Until(_))
    }

    /// None if it is free, or these measures make no count.
    pub fn value(&self, measures: &Measures) -> Option<usize> {
        let get = |id: Id| measures.get(id).copied().flatten().map(i128::from);
        let value = match *self {
            Self::Fixed(count) => count.into(),
            Self::Linear { of, times, plus } => get(of)? * i128::from(times) + i128::from(plus),
            Self::Difference(one, other, plus) => get(one)? - get(other)? + i128::from(plus),
            Self::Sum(one, other) => get(one)? + get(other)?,
            Self::Product(one, other) => get(one)? * get(other)?,
            Self::Pairs(id) => get(id)? * (get(id)? - 1) / 2,
            Self::PowerOfTwo(id) => 1 << get(id).filter(|power| (0..31).contains(power))?,
            Self::Free | Self::Until(_) => return None,
        };
        value.try_into().ok()
    }

    pub fn ids(&self) -> Vec<Id> {
        match *self {
            Self::Linear { of: id, .. } | Self::Pairs(id) | Self::PowerOfTwo(id) => vec![id],
            Self::Difference(one, other, _) | Self::Sum(one, other) | Self::Product(one, other) => vec![one, other],
            Self::Fixed(_) | Self::Free | Self::Until(_) => Vec::new(),
        }
    }
}

impl Node {
    pub fn id(&self) -> Id {
        match *self {
            Self::Number(id, _) | Self::Word(id, _) | Self::Arm(id, _) | Self::List(id, _) => id,
        }
    }

    /// A number's value, or the length of a word or a list.
    pub fn measure(&self) -> i64 {
        match self {
            Self::Number(_, value) => *value,
            Self::Word(_, letters) => letters.len() as i64,
            Self::Arm(_, arm) => *arm as i64,
            Self::List(_, rows) => rows.len() as i64,
        }
    }
}

pub fn find(row: &[Node], id: Id) -> Option<&Node> {
    row.iter().find(|node| node.id() == id)
}

/// Visits every node, each list before its rows.
pub fn each<'a>(row: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
    for node in row {
        visit(node);
        if let Node::List(_, rows) = node {
            rows.iter().for_each(|row| each(row, visit));
        }
    }
}

pub fn each_mut(row: &mut [Node], visit: &mut impl FnMut(&mut Node)) {
    for node in row {
        visit(node);
        if let Node::List(_, rows) = node {
            rows.iter_mut().for_each(|row| each_mut(row, visit));
        }
    }
}

pub fn spans_lines(parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::Newline | Part::Hole => true,
        Part::List { body, .. } => spans_lines(body),
        _ => false,
    })
}

impl Layout {
    pub fn write(&self, row: &[Node]) -> String {
        let mut text = String::new();
        self.write_row(&self.parts, &mut row.iter(), &mut text);
        text
    }

    fn write_row(&self, parts: &[Part], nodes: &mut std::slice::Iter<Node>, text: &mut String) {
        for part in parts {
            if *part == Part::Newline {
                text.push('\n');
                continue;
            }
            let Some(node) = nodes.next() else { return };
            if !matches!(node, Node::List(..)) && !text.is_empty() && !text.ends_with('\n') {
                text.push(' ');
            }
            match (part, node) {
                (Part::List { count, body, .. }, Node::List(_, rows)) => {
                    rows.iter().for_each(|row| self.write_row(body, &mut row.iter(), text));
                    if let Count::Until(last) = count {
                        let _ = writeln!(text, "{last}");
                    }
                }
                (Part::Choice { arms, .. }, Node::Arm(_, arm)) => {
                    text.push_str(&arms[*arm].0);
                    self.write_row(&arms[*arm].1, nodes, text);
                }
                (_, Node::Number(id, value)) => write_number(self.kinds[*id], *value, text),
                (_, Node::Word(_, letters)) => text.extend(letters),
                _ => {}
            }
        }
    }
}

fn write_number(kind: Kind, value: i64, text: &mut String) {
    let Kind::Number { places: places @ 1.., least_places } = kind else {
        let _ = write!(text, "{value}");
        return;
    };
    let unit = kind.unit().unsigned_abs();
    let sign = if value < 0 { "-" } else { "" };
    let _ = write!(text, "{sign}{}", value.unsigned_abs() / unit);
    let fraction = format!("{:01$}", value.unsigned_abs() % unit, places as usize);
    let fraction = format!("{:0<1$}", fraction.trim_end_matches('0'), least_places as usize);
    if !fraction.is_empty() {
        let _ = write!(text, ".{fraction}");
    }
}
