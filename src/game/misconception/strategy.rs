//! Flawed ways to choose a move. Each looks at a few values only, so a whole game costs O(n).

use std::cmp::Reverse;

use crate::game::{End, Ends, MAX_TAKE, Move, Rules, sum};

/// What a move collects, and the row that it leaves.
pub fn apply(step: Move, row: &[i64]) -> (i128, &[i64]) {
    let (taken, rest) = step.split(0..row.len());
    (sum(&row[taken]), &row[rest])
}

/// The margin when both players follow `choose` to the end. It is told whether the first player is to move.
pub fn play_out(mut row: &[i64], choose: impl Fn(bool, &[i64]) -> Option<Move>) -> i128 {
    let mut margin = 0;
    let mut sign = 1;
    while let Some(step) = choose(sign > 0, row) {
        let (gain, rest) = apply(step, row);
        margin += sign * gain;
        sign = -sign;
        row = rest;
    }
    margin
}

pub fn greedy(rules: &Rules, row: &[i64]) -> Option<Move> {
    Ties::USUAL.greedy(rules, row)
}

pub fn one_reply_ahead(rules: &Rules, row: &[i64]) -> Option<Move> {
    Ties::USUAL.one_reply_ahead(rules, row)
}

pub fn longest_from_left(rules: &Rules, row: &[i64]) -> Option<Move> {
    rules.moves(row.len()).filter(|step| step.end == End::Left).last()
}

/// How a player chooses among moves that look equally good.
#[derive(Clone, Copy)]
pub struct Ties {
    end: End,
    takes_most: bool,
    /// Whether the count matters more than the end.
    count_first: bool,
}

impl Ties {
    /// The left end, then the fewest values.
    pub const USUAL: Self = Self { end: End::Left, takes_most: false, count_first: false };

    /// Those that differ under these rules.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let has_ends = rules.ends() == Ends::Both;
        let has_counts = rules.counts().len() > 1;
        let mut all = vec![Self::USUAL];
        let mut double = |change: fn(Self) -> Self| all.extend(all.clone().into_iter().map(change));
        if has_ends {
            double(|ties| Self { end: End::Right, ..ties });
        }
        if has_counts {
            double(|ties| Self { takes_most: true, ..ties });
        }
        if has_ends && has_counts {
            double(|ties| Self { count_first: true, ..ties });
        }
        all
    }

    pub fn greedy(self, rules: &Rules, row: &[i64]) -> Option<Move> {
        self.best(rules, row, |gain, _| gain)
    }

    pub fn one_reply_ahead(self, rules: &Rules, row: &[i64]) -> Option<Move> {
        self.best(rules, row, |gain, rest| gain - greedy(rules, rest).map_or(0, |reply| apply(reply, rest).0))
    }

    fn best(self, rules: &Rules, row: &[i64], worth: impl Fn(i128, &[i64]) -> i128) -> Option<Move> {
        rules.moves(row.len()).min_by_key(|&step| {
            let (gain, rest) = apply(step, row);
            let end = usize::from(step.end != self.end);
            let count = if self.takes_most { MAX_TAKE - step.count } else { step.count };
            (Reverse(worth(gain, rest)), if self.count_first { (count, end) } else { (end, count) })
        })
    }
}
