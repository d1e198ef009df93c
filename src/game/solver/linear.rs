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
    let mut valley = fuse_peaks(middle);
    let without_last = margin_with_end((*first).into(), &valley);
    valley.reverse();
    let without_first = margin_with_end((*last).into(), &valley);
    value_moves(rules, row, |rest| if rest.start == 0 { without_last } else { without_first })
}

fn fused(before: i128, peak: i128, after: i128) -> Option<i128> {
    (peak >= before && peak >= after).then_some(before - peak + after)
}

fn fuse_peaks(row: &[i64]) -> Vec<i128> {
    let mut stack = Vec::new();
    for &value in row {
        let mut top = i128::from(value);
        while let [.., before, peak] = stack[..]
            && let Some(value) = fused(before, peak, top)
        {
            top = value;
            stack.truncate(stack.len() - 2);
        }
        stack.push(top);
    }
    stack
}

/// The mover's margin on `end` followed by `valley`. Any peak is then next to `end`.
fn margin_with_end(mut end: i128, mut valley: &[i128]) -> i128 {
    while let [peak, after, rest @ ..] = valley
        && let Some(value) = fused(end, *peak, *after)
    {
        (end, valley) = (value, rest);
    }
    take_larger_ends(end, valley)
}

fn take_larger_ends(mut left: i128, mut others: &[i128]) -> i128 {
    let mut margin = 0;
    let mut sign = 1;
    while let (Some((&next, after)), Some((&right, before))) = (others.split_first(), others.split_last()) {
        margin += sign * left.max(right);
        (left, others) = if left >= right { (next, after) } else { (left, before) };
        sign = -sign;
    }
    margin + sign * left
}
