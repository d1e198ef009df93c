//! The rows tried first on a failing program, and the order that makes one row smaller than another.

use std::ops::RangeInclusive;

use crate::game::Task;
use crate::game::misconception::{rows_over, sample_of_probes, values_near_zero};

/// The first batch has every row of small or boundary values up to this length.
const FIRST_LEN: usize = 4;

pub fn weight(row: &[i64]) -> u128 {
    row.iter().map(|value| u128::from(value.unsigned_abs())).sum()
}

/// Shortest first, then by the sum of absolute values, then lexicographic.
pub fn size(row: &[i64]) -> (usize, u128, &[i64]) {
    (row.len(), weight(row), row)
}

/// The legal rows among these, smallest first, and only those below `bound`.
pub fn in_order(task: &Task, rows: impl IntoIterator<Item = Vec<i64>>, bound: Option<&[i64]>) -> Vec<Vec<i64>> {
    let bound = bound.map(size);
    let wanted = |row: &Vec<i64>| task.bounds.check(row).is_ok() && bound.is_none_or(|bound| size(row) < bound);
    let mut sized: Vec<_> = rows.into_iter().filter(wanted).map(|row| (row.len(), weight(&row), row)).collect();
    sized.sort_unstable();
    sized.dedup();
    sized.into_iter().map(|(_, _, row)| row).collect()
}

/// The legal value nearest to zero.
pub fn simplest_value(task: &Task) -> i64 {
    0.clamp(task.bounds.min_value, task.bounds.max_value)
}

/// The shortest rows of small values and of boundary values, and longer rows that tell misconceptions apart.
pub fn first_batch(task: &Task, samples: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let boundaries = [task.bounds.min_value, simplest_value(task), task.bounds.max_value];
    let boundary_rows =
        rows_over(0..=2, FIRST_LEN).map(|picks| picks.into_iter().map(|pick| boundaries[pick as usize]).collect());
    let rows = rows_over(small_values(task), FIRST_LEN).chain(boundary_rows).chain(sample_of_probes(&task.bounds));
    task.one_input(in_order(task, rows.chain(samples.iter().cloned()), None))
}

/// Thousands of slightly longer rows of small values. Empty if none of them is below `bound`.
pub fn second_batch(task: &Task, bound: Option<&[i64]>) -> Vec<Vec<i64>> {
    let max_len = exhaustive_len(task).min(bound.map_or(usize::MAX, <[i64]>::len));
    let rows = rows_over(small_values(task), max_len).filter(|row| row.len() > FIRST_LEN);
    task.one_input(in_order(task, rows, bound))
}

/// Whether the two batches hold this row and every smaller row of small values, so that shrinking is pointless.
pub fn is_exhausted_below(task: &Task, row: &[i64]) -> bool {
    let small = small_values(task);
    row.len() <= exhaustive_len(task) && row.iter().all(|value| small.contains(value))
}

/// From −2 to 2, or four values where all have one sign, such as 1 to 4.
fn small_values(task: &Task) -> RangeInclusive<i64> {
    match values_near_zero(&task.bounds, 2).into_inner() {
        (low @ 0.., high) => low..=high.min(low + 3),
        (low, high @ ..=0) => low.max(high - 3)..=high,
        (low, high) => low..=high,
    }
}

fn exhaustive_len(task: &Task) -> usize {
    if small_values(task).count() > 4 { 5 } else { 6 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;

    #[test]
    fn the_batches_hold_every_short_row_of_small_values_in_order() {
        for (slug, count, opening) in [("stone-game", 5_460, [1, 2, 3]), ("coins-margin", 3_905, [0, -1, 1])] {
            let task = builtin_task(slug);
            let first = first_batch(&task, &[]);
            let second = second_batch(&task, None);
            assert_eq!(first[..3], opening.map(|value| vec![value]));
            assert!(first.is_sorted_by(|earlier, later| size(earlier) < size(later)));
            let all = in_order(&task, [first, second].concat(), None);
            assert_eq!(all.iter().filter(|row| is_exhausted_below(&task, row)).count(), count);
        }
    }
}
