//! Any game, by trying every line of play. Exponential time: for short rows, and to check the other solvers.
//!
//! ```text
//! margin(row) = max over moves of (what the move takes - margin(what it leaves)),   margin([]) = 0
//! ```

use super::{best_value, value_moves};
use crate::game::{Move, Rules};

pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    value_moves(rules, row, |rest| best_value(&move_values(rules, &row[rest])))
}
