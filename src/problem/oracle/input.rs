//! One case for a program, in the form in which its problem's oracle made it.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::{fmt, slice};

use crate::game::small_rows;
use crate::problem::format;
use crate::problem::tokens::number;

/// Inputs are ordered from the one that is easiest to work through by hand. They display as a person would type them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The whole of standard input.
    Text(String),
    /// Kept as numbers, since a row may have a million and be solved many times.
    Row(Vec<i64>),
}

impl Input {
    /// The standard input of a run on this case alone.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Row(row) => format::input_text(slice::from_ref(row)).into(),
        }
    }

    /// How many values or tokens it has.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.split_ascii_whitespace().count(),
            Self::Row(row) => row.len(),
        }
    }

    /// The size of its largest number, whatever the sign.
    pub fn largest_number(&self) -> f64 {
        let text = self.text();
        let numbers = text.split_ascii_whitespace().filter_map(|token| number(token.as_bytes()));
        numbers.map(f64::abs).fold(0.0, f64::max)
    }

    /// For a report's `counterexample`, which only a row can be.
    pub fn row(&self) -> Option<&[i64]> {
        match self {
            Self::Text(_) => None,
            Self::Row(row) => Some(row),
        }
    }
}

impl Ord for Input {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Row(one), Self::Row(other)) => small_rows::size(one).cmp(&small_rows::size(other)),
            (Self::Text(one), Self::Text(another)) => {
                (self.size(), one.len(), one).cmp(&(other.size(), another.len(), another))
            }
            _ => self.row().cmp(&other.row()),
        }
    }
}

impl PartialOrd for Input {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Row(row) => write!(out, "{row:?}"),
        }
    }
}

/// Typed text as a program expects to read it: every line ends in a line feed.
pub fn program_input(typed: &str) -> String {
    crate::text::normalize(typed).lines().flat_map(|line| [line, "\n"]).collect()
}
