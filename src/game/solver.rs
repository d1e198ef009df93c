//! Best play in a row game.
//!
//! Every reference solver answers one question, the mover's margin after each legal first move. The winner, the
//! totals and the line of best play all follow from that.

#[cfg(test)]
mod agreement;
mod by_gap;
mod by_table;
mod by_totals;
mod choice;
mod exhaustive;
mod linear;
mod one_row;
mod turns;

use std::ops::Range;

use super::{Move, Rules, sum};
pub use choice::Solver;
pub use turns::{Turn, best_play, review};

/// The longest row whose best play is told move by move. Past this, a list of moves helps nobody.
pub const LONGEST_TOLD: usize = 24;

/// How a game ends when both players play their best.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Solution {
    /// The first player's total minus the second's.
    pub margin: i128,
    pub first_total: i128,
    pub second_total: i128,
    /// Every first move that reaches the margin, in the order of [`Rules::moves`].
    pub best_moves: Vec<Move>,
}

impl Solution {
    fn new(row: &[i64], move_values: &[(Move, i128)]) -> Self {
        let margin = best_value(move_values);
        let first_total = (sum(row) + margin) / 2;
        let best_moves = move_values.iter().filter(|(_, value)| *value == margin).map(|(step, _)| *step).collect();
        Self { margin, first_total, second_total: first_total - margin, best_moves }
    }

    /// A tie is no win.
    pub fn first_wins(&self) -> bool {
        self.margin > 0
    }
}

pub fn solve(rules: &Rules, row: &[i64]) -> Solution {
    Solution::new(row, &move_values(rules, row))
}

/// The mover's total minus the opponent's under best play.
pub fn margin(rules: &Rules, row: &[i64]) -> i128 {
    best_value(&move_values(rules, row))
}

/// The mover's margin after each legal first move, in the order of [`Rules::moves`].
pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    Solver::fastest(rules).move_values(rules, row)
}

/// Values each first move as what it takes, less the opponent's margin on the positions it leaves.
fn value_moves(rules: &Rules, row: &[i64], margin_of: impl Fn(Range<usize>) -> i128) -> Vec<(Move, i128)> {
    let value = |step: Move| {
        let (taken, rest) = step.split(0..row.len());
        (step, sum(&row[taken]) - margin_of(rest))
    };
    rules.moves(row.len()).map(value).collect()
}

/// Only the empty row has no move, and its margin is 0.
fn best_value(move_values: &[(Move, i128)]) -> i128 {
    move_values.iter().map(|(_, value)| *value).max().unwrap_or(0)
}
