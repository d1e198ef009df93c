//! Games played from the left, by what the mover collects. O(n · counts) time, O(n) space.
//!
//! `total[i]` is the most that the mover collects from the values from `i` on, and `take[i]` is how many values that
//! move takes. The mover gets what they take now, and then their total after the opponent's best reply:
//!
//! ```text
//! total[i] = max over counts k of (v[i] + ... + v[i+k-1] + total[i + k + take[i+k]]),   total[n] = take[n] = 0
//! ```

use super::{sum, value_moves};
use crate::game::{Move, Rules};

pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    let mut total = vec![0; row.len() + 1];
    let mut take = vec![0; row.len() + 1];
    for i in (0..row.len()).rev() {
        let choices = rules.moves(row.len() - i).map(|Move { count, .. }| {
            let reply_at = i + count;
            (sum(&row[i..reply_at]) + total[reply_at + take[reply_at]], count)
        });
        (total[i], take[i]) = choices.max().unwrap_or_default();
    }
    value_moves(rules, row, |rest| total[rest.start] - total[rest.start + take[rest.start]])
}
