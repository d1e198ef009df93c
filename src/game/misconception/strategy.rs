//! Flawed ways to choose a move. Each looks at a few values only, so a whole game costs O(n).
//! Among moves that look equally good they take the left end, then the fewest values.

use std::cmp::Reverse;

use crate::game::{End, Move, Rules, sum};

/// What a move collects, and the row that it leaves.
pub fn apply(step: Move, row: &[i64]) -> (i128, &[i64]) {
    let (taken, rest) = step.split(0..row.len());
    (sum(&row[taken]), &row[rest])
}

/// The margin when both players follow `choose` to the end.
pub fn play_out(mut row: &[i64], choose: impl Fn(&[i64]) -> Option<Move>) -> i128 {
    let mut margin = 0;
    let mut sign = 1;
    while let Some(step) = choose(row) {
        let (gain, rest) = apply(step, row);
        margin += sign * gain;
        sign = -sign;
        row = rest;
    }
    margin
}

pub fn greedy(rules: &Rules, row: &[i64]) -> Option<Move> {
    first_best(rules, row, |gain, _| gain)
}

pub fn one_reply_ahead(rules: &Rules, row: &[i64]) -> Option<Move> {
    first_best(rules, row, |gain, rest| gain - greedy(rules, rest).map_or(0, |reply| apply(reply, rest).0))
}

pub fn longest_from_left(rules: &Rules, row: &[i64]) -> Option<Move> {
    rules.moves(row.len()).filter(|step| step.end == End::Left).last()
}

fn first_best(rules: &Rules, row: &[i64], worth: impl Fn(i128, &[i64]) -> i128) -> Option<Move> {
    // `max_by_key` would keep the last of equals.
    rules.moves(row.len()).min_by_key(|&step| {
        let (gain, rest) = apply(step, row);
        Reverse(worth(gain, rest))
    })
}
