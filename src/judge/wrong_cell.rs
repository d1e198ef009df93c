//! Where a learner's own table first leaves the right one, on the failing input.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct WrongCell {
    /// The array or memo, or the function whose results make the table.
    pub variable: String,
    /// As the program indexes it.
    pub index: Vec<i64>,
    pub expected: String,
    pub actual: String,
    /// The line that wrote `actual`, counted from 1.
    pub line: u32,
    /// The step of the trace at which it shows, counted from 1.
    pub step: usize,
    /// What the cell stands for.
    pub meaning: String,
    /// Whether `variable` is a function, and `index` its arguments.
    pub is_function: bool,
    /// Whether `actual` is an earlier value, such as the starting one, that the program leaves in place.
    pub is_unchanged: bool,
    /// The cells that its right value comes from, as they stood just before.
    pub sources: Vec<ComparedCell>,
    /// The whole table as it stood then, by index.
    pub cells: Vec<ComparedCell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ComparedCell {
    pub index: Vec<i64>,
    pub expected: String,
    /// Null if it held no number.
    pub actual: Option<String>,
    /// False if `actual` is only a starting value.
    pub is_filled: bool,
}
