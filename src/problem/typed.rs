//! Values as people type them, whatever the problem.

use crate::error::{Error, Result};
use crate::game::{Ask, Outcome, reader};

/// Free of any problem's constraints.
pub fn row(text: &str) -> Option<Vec<i64>> {
    reader::read_row(text).ok()
}

/// None for one that does not fit in 64 bits.
pub fn whole_number(text: &str) -> Result<Option<i64>> {
    match reader::read_outcome(Ask::Margin, text).map_err(Error::invalid)? {
        Outcome::Margin(number) => Ok(number.try_into().ok()),
        _ => Ok(None),
    }
}

pub fn yes_or_no(text: &str) -> Option<bool> {
    reader::read_outcome(Ask::FirstWins, text).ok().map(|outcome| outcome == Outcome::FirstWins(true))
}

/// Each line's number, input and expected output, from one `INPUT => EXPECTED` a line.
pub fn one_line_cases(text: &str) -> Result<Vec<(usize, String, String)>> {
    reader::split_suite(text).map_err(Error::invalid)
}
