//! A game move by move. The row is solved again at every turn, so this suits rows of up to a few hundred values.

use std::ops::Range;

use super::{Solution, margin, move_values};
use crate::game::{Move, Rules, sum};

/// A move that was made, beside the best that could have been.
pub struct Turn {
    pub first_player: bool,
    pub step: Move,
    /// The positions on the table before the move, and those that it took.
    pub span: Range<usize>,
    pub taken: Range<usize>,
    /// The first and the second player's, after the move.
    pub totals: [i128; 2],
    /// How much margin the mover gave away. Zero for a best move.
    pub cost: i128,
    pub best_moves: Vec<Move>,
    /// The first player's final margin if both play their best from here on.
    pub final_margin: i128,
}

impl Turn {
    pub fn player(&self) -> &'static str {
        if self.first_player { "first" } else { "second" }
    }

    /// The values that the mover had to choose from.
    pub fn on_table<'a>(&self, row: &'a [i64]) -> &'a [i64] {
        &row[self.span.clone()]
    }
}

/// A whole game in which each player makes the first of their best moves.
pub fn best_play(rules: &Rules, row: &[i64]) -> Vec<Turn> {
    play_out(rules, row, |best_moves| best_moves.first().copied())
}

/// Reviews a game, finished or not, up to its first illegal move.
pub fn review(rules: &Rules, row: &[i64], moves: &[Move]) -> Vec<Turn> {
    let mut moves = moves.iter().copied();
    play_out(rules, row, |_| moves.next())
}

/// Goes on for as long as `choose`, which is shown the best moves, gives a legal one.
fn play_out(rules: &Rules, row: &[i64], mut choose: impl FnMut(&[Move]) -> Option<Move>) -> Vec<Turn> {
    let mut turns = Vec::new();
    let mut span = 0..row.len();
    let mut totals = [0, 0];
    let mut final_margin = margin(rules, row);
    loop {
        let values = move_values(rules, &row[span.clone()]);
        let Solution { margin: best, best_moves, .. } = Solution::new(&row[span.clone()], &values);
        let chosen = choose(&best_moves);
        let Some(&(step, value)) = values.iter().find(|(legal, _)| Some(*legal) == chosen) else { return turns };
        let (taken, rest) = step.split(span.clone());
        let first_player = turns.len().is_multiple_of(2);
        let cost = best - value;
        totals[turns.len() % 2] += sum(&row[taken.clone()]);
        final_margin += if first_player { -cost } else { cost };
        turns.push(Turn { first_player, step, span, taken, totals, cost, best_moves, final_margin });
        span = rest;
    }
}
