//! Why text could not be read, and where.

use std::fmt;
use std::ops::Range;

use crate::text::{self, grouped};

/// Displays as a sentence that names the place, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    pub(super) cause: Cause,
    place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    /// Left out when the text has only one line.
    line: Option<usize>,
    column: usize,
    excerpt: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    NoRow,
    NotANumber,
    Fraction,
    Exponent,
    OutOfRange,
    TooManyValues(usize),
    Thousands,
    DecimalComma,
    CountLine,
    MissingValue,
    Unclosed,
    StrayBracket,
    AfterRow,
    /// Holds the results that would have been understood.
    NoResult(&'static str),
    NotAResult(&'static str),
    NotACase,
}

impl Cause {
    /// Blames the bytes `span` of `text`.
    pub(super) fn at(self, text: &str, span: Range<usize>) -> ReadError {
        const EXCERPT_CHARS: usize = 40;
        let (index, before) = text::lines(&text[..span.start]).enumerate().last().unwrap_or_default();
        let has_many_lines = text::lines(text.trim_end()).nth(1).is_some();
        let mut blamed = text[span].chars().map(|symbol| match symbol {
            '\t' => '⇥',
            _ if symbol.is_control() => '\u{fffd}',
            _ => symbol,
        });
        let mut excerpt: String = blamed.by_ref().take(EXCERPT_CHARS).collect();
        excerpt.extend(blamed.next().map(|_| '…'));
        let place = Place { line: has_many_lines.then_some(index + 1), column: before.chars().count() + 1, excerpt };
        ReadError { cause: self, place: Some(place) }
    }

    pub(super) fn nowhere(self) -> ReadError {
        ReadError { cause: self, place: None }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, excerpt }) = &self.place {
            match line {
                Some(line) => write!(out, "At line {line}, column {column}, “{excerpt}” ")?,
                None => write!(out, "At column {column}, “{excerpt}” ")?,
            }
        }
        match self.cause {
            Cause::NoRow => write!(out, "The input is empty. Write a row such as [1, 2, 4]."),
            Cause::NotANumber => write!(out, "is not a whole number. Write a row such as [1, 2, 4]."),
            Cause::Fraction => write!(out, "has a decimal point, but only whole numbers are allowed."),
            Cause::Exponent => write!(out, "has an exponent and may have been rounded. Write out all its digits."),
            Cause::OutOfRange => write!(out, "is too large: a value must be within ±10^18."),
            Cause::TooManyValues(limit) => write!(out, "is past the limit of {} values.", grouped(limit as i128)),
            Cause::Thousands => write!(
                out,
                "is ambiguous: its separator may mark thousands, or may not. Write each number with digits only, \
                 and put a comma and a space between values."
            ),
            Cause::DecimalComma => write!(
                out,
                "is ambiguous: it may be one number with a decimal comma, or separate values. Use whole numbers, \
                 with the same separator between all of them."
            ),
            Cause::CountLine => write!(
                out,
                "is ambiguous: it may be a count of the values below it, or a value itself. Remove the count, \
                 or put the whole row on one line."
            ),
            Cause::MissingValue => write!(out, "follows another separator, so a value is missing before it."),
            Cause::Unclosed => write!(out, "is never closed. The row may have been cut short."),
            Cause::StrayBracket => write!(out, "is out of place. One matching pair of brackets may surround the row."),
            Cause::AfterRow => write!(out, "comes after the closing bracket. Give one row only."),
            Cause::NoResult(expected) => write!(out, "The result is missing. Write {expected}."),
            Cause::NotAResult(expected) => write!(out, "is not a result. Write {expected}."),
            Cause::NotACase => write!(out, "is not a test case. Write ROW => EXPECTED, one case a line."),
        }
    }
}
