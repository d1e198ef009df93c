//! Any game, by the table's recurrence without the table. O(n² · counts) time, O(n) space.
//!
//! A stretch depends only on the stretches that one move leaves. For Stone Game those are one shorter, so a single
//! row is enough, overwritten from the left for each length in turn:
//!
//! ```text
//! d[i] = max(p[i] - d[i+1], p[i+len-1] - d[i])
//! ```
//!
//! A game that takes up to `k` values at once keeps the rows of the last `k` lengths.

use super::{sum, value_moves};
use crate::game::{Move, Rules};

pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    let depth = rules.counts().last().copied().unwrap_or(1);
    // The margins of the stretches of length `len` are in `recent[len % depth]`, by where they start.
    let mut recent = vec![vec![0; row.len() + 1]; depth];
    for len in 1..row.len() {
        let moves: Vec<(Move, usize)> = rules.moves(len).map(|step| (step, (len - step.count) % depth)).collect();
        let oldest = len % depth;
        for i in 0..=row.len() - len {
            let choices = moves.iter().map(|&(step, shorter)| {
                let (taken, rest) = step.split(i..i + len);
                sum(&row[taken]) - recent[shorter][rest.start]
            });
            recent[oldest][i] = choices.max().unwrap_or(0);
        }
    }
    value_moves(rules, row, |rest| recent[rest.len() % depth][rest.start])
}
