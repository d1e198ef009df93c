//! A table to fill in: its cells, and where they stand.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Holds;

#[derive(Default)]
pub struct Table {
    /// In the order in which they are sent, which is one in which they can be filled.
    pub asked: Vec<Cell>,
    /// Base cases. Their values are often a convention, which nobody could know.
    pub given: Vec<Cell>,
    /// The cells with one index, in order. A row's cells are laid out by their sub-rows instead.
    pub list: Vec<Place>,
    pub grids: Vec<Grid>,
}

pub struct Cell {
    pub label: CellLabel,
    pub holds: Holds,
    /// As [`Holds::value_of`] gives it.
    pub value: i128,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum CellLabel {
    /// The sub-row that the cell stands for.
    Part { row: Vec<i64> },
    /// Such as `best(3)`, and “the most that the first 3 houses can give”.
    Named { name: String, meaning: String },
}

#[derive(Clone, Copy)]
pub enum Place {
    Gap,
    Given(usize),
    Asked(usize),
}

/// Its rows and columns are in the order in which they are filled.
pub struct Grid {
    /// Such as `d(i, j)`.
    pub title: String,
    /// A cell whose meaning shows what all of them mean.
    pub key: CellLabel,
    /// The names of the indices that run down and across.
    pub axes: [String; 2],
    /// Each one's index.
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Place>)>,
    /// Whether it is filled from the last row, and from the last column.
    pub is_upwards: bool,
    pub is_leftwards: bool,
}

impl Cell {
    pub fn text(&self) -> String {
        self.holds.text(self.value)
    }
}

impl CellLabel {
    pub fn row(&self) -> Option<&[i64]> {
        match self {
            Self::Part { row } => Some(row),
            Self::Named { .. } => None,
        }
    }
}

impl Table {
    /// What is amiss with an asked cell, as a sentence.
    pub fn refusal(&self, index: usize, fault: &str) -> String {
        let number = index + 1;
        match self.asked.get(index).map(|cell| &cell.label) {
            Some(CellLabel::Part { row }) => format!("Cell {number}, for {row:?}, {fault}."),
            Some(CellLabel::Named { name, .. }) => format!("The cell {name} {fault}."),
            None => format!("Cell {number} {fault}."),
        }
    }
}
