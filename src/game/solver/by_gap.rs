//! Games played from the left, by the gap between the players. O(n · counts) time, O(1) space.
//!
//! `f[i]` is the mover's margin on the values from `i` on. For Coins in a Line II:
//!
//! ```text
//! f[i] = max(v[i] - f[i+1], v[i] + v[i+1] - f[i+2]),   f[n] = 0
//! ```
//!
//! The second choice needs two coins. Other games have one such choice for each count that may be taken.

use super::{sum, value_moves};
use crate::game::{MAX_TAKE, Move, Rules};

pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    let Some(after_first) = row.get(1..) else { return Vec::new() };
    if rules.counts() == [1, 2] {
        let gaps = coin_gaps(after_first);
        value_moves(rules, row, |rest| gaps[rest.start - 1])
    } else {
        let gaps = first_gaps(rules.counts(), after_first);
        value_moves(rules, row, |rest| gaps[rest.start - 1])
    }
}

/// `f[0]` and `f[1]` when a move takes one coin or two.
fn coin_gaps(coins: &[i64]) -> [i128; 2] {
    let Some(&last) = coins.last() else { return [0, 0] };
    let mut after_one = i128::from(last);
    let mut after_two = 0;
    for pair in coins.windows(2).rev() {
        let coin = i128::from(pair[0]);
        let next = i128::from(pair[1]);
        let gap = (coin - after_one).max(coin + next - after_two);
        (after_one, after_two) = (gap, after_one);
    }
    [after_one, after_two]
}

/// `f[0]`, `f[1]` and so on, as far as one move reaches.
fn first_gaps(counts: &[usize], row: &[i64]) -> [i128; MAX_TAKE] {
    // While `f[i]` is worked out, `ahead[count - 1]` is `f[i + count]`.
    let mut ahead = [0; MAX_TAKE];
    for i in (0..row.len()).rev() {
        let choices = counts.iter().filter_map(|&count| Some(sum(row.get(i..i + count)?) - ahead[count - 1]));
        let gap = choices.max().unwrap_or(0);
        ahead.rotate_right(1);
        ahead[0] = gap;
    }
    ahead
}
