//! Rows, results and test suites as people type them. Forms, the API and `solve` all read through here.
//!
//! Whatever has one meaning is read. Whatever has two is refused with its place, and never guessed.

mod clean;
mod error;
mod grouping;
mod outcome;
mod row;
#[cfg(test)]
mod spellings;
mod suite;
mod token;

pub use error::ReadError;
pub use outcome::read_outcome;
pub use suite::split_suite;

/// The most values in a row.
pub const MAX_VALUES: usize = 50_000_000;
/// No value is further from zero than this.
pub const MAX_MAGNITUDE: i64 = 10i64.pow(18);

pub fn read_row(text: &str) -> Result<Vec<i64>, ReadError> {
    let unlabelled = &text[row::after_labels(text)..];
    clean::read(unlabelled.as_bytes(), MAX_VALUES).map_or_else(|| row::read(text, MAX_VALUES), Ok)
}
