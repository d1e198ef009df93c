//! Stone Game only, for values of any sign. O(n) time, O(n) space at worst.
//!
//! The method is known from Tomasz Idziaszek's paper on the coins-in-a-row game. Whoever uncovers a peak loses it to
//! the opponent and gets the value behind it, so three neighbours act as one value wherever they stand:
//!
//! ```text
//! x, y, z  with y ≥ x and y ≥ z   becomes   x - y + z
//! ```
//!
//! A row with no peak left falls and then rises, and there the larger end is always the best move.

use super::value_moves;
use crate::game::{Move, Rules};

pub fn move_values(rules: &Rules, row: &[i64]) -> Vec<(Move, i128)> {
    let [first, middle @ .., last] = row else { return value_moves(rules, row, |_| 0) };
    // Both first moves leave the middle on the table, so its peaks are fused once for the two of them.
    let middle = fuse_peaks(middle.iter().map(|&value| value.into()));
    value_moves(rules, row, |rest| {
        let (before, after) = if rest.start == 0 { (Some(*first), None) } else { (None, Some(*last)) };
        let values = before.map(i128::from).into_iter().chain(middle.iter().copied()).chain(after.map(i128::from));
        take_larger_ends(&fuse_peaks(values))
    })
}

fn fuse_peaks(values: impl Iterator<Item = i128>) -> Vec<i128> {
    let mut stack = Vec::new();
    for mut right in values {
        while let [.., left, peak] = stack[..]
            && peak >= left
            && peak >= right
        {
            right += left - peak;
            stack.truncate(stack.len() - 2);
        }
        stack.push(right);
    }
    stack
}

fn take_larger_ends(mut valley: &[i128]) -> i128 {
    let (mut margin, mut sign) = (0, 1);
    while let (Some((left, after)), Some((right, before))) = (valley.split_first(), valley.split_last()) {
        margin += sign * left.max(right);
        valley = if left >= right { after } else { before };
        sign = -sign;
    }
    margin
}
