//! Why text could not be read, and where.

use std::ops::Range;

use crate::text::{self, grouped};

/// Displays as a sentence that names the place, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{cause}")]
pub struct ReadError {
    pub(super) cause: Cause,
    /// Such as `At column 3, “1.5” `, or empty.
    place: String,
}

/// Each ends the sentence that its place begins, or is a whole one where it has no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("The input is empty. Write a row such as [1, 2, 4].")]
    NoRow,
    #[error("is not a whole number. Write a row such as [1, 2, 4].")]
    NotANumber,
    #[error("has a decimal point, but only whole numbers are allowed.")]
    Fraction,
    #[error("has an exponent and may have been rounded. Write out all its digits.")]
    Exponent,
    #[error("is too large: a value must be within ±10^18.")]
    OutOfRange,
    #[error("is past the limit of {} values.", grouped(*.0 as i128))]
    TooManyValues(usize),
    #[error(
        "is ambiguous: its separator may mark thousands, or may not. Write each number with digits only, and put a \
         comma and a space between values."
    )]
    Thousands,
    #[error(
        "is ambiguous: it may be one number with a decimal comma, or separate values. Use whole numbers, with the \
         same separator between all of them."
    )]
    DecimalComma,
    #[error(
        "is ambiguous: it may be a count of the values below it, or a value itself. Remove the count, or put the \
         whole row on one line."
    )]
    CountLine,
    #[error("follows another separator, so a value is missing before it.")]
    MissingValue,
    #[error("is never closed. The row may have been cut short.")]
    Unclosed,
    #[error("is out of place. One matching pair of brackets may surround the row.")]
    StrayBracket,
    #[error("comes after the closing bracket. Give one row only.")]
    AfterRow,
    #[error("The result is missing. Write {0}.")]
    NoResult(&'static str),
    #[error("is not a result. Write {0}.")]
    NotAResult(&'static str),
    #[error("is not a test case. Write ROW => EXPECTED, one case a line.")]
    NotACase,
}

impl Cause {
    /// Blames the bytes `span` of `text`.
    pub(super) fn at(self, text: &str, span: Range<usize>) -> ReadError {
        const EXCERPT_CHARS: usize = 40;
        let (index, before) = text::lines(&text[..span.start]).enumerate().last().unwrap_or_default();
        let has_many_lines = text::lines(text.trim_end()).nth(1).is_some();
        let blamed = text[span].chars().map(|symbol| match symbol {
            '\t' => '⇥',
            _ if symbol.is_control() => '\u{fffd}',
            _ => symbol,
        });
        let excerpt = text::clipped(&blamed.take(EXCERPT_CHARS + 1).collect::<String>(), EXCERPT_CHARS);
        let line = if has_many_lines { format!("line {}, ", index + 1) } else { String::new() };
        let column = before.chars().count() + 1;
        ReadError { cause: self, place: format!("At {line}column {column}, “{excerpt}” ") }
    }

    pub(super) fn nowhere(self) -> ReadError {
        ReadError { cause: self, place: String::new() }
    }
}
