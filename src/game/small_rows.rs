//! The rows to try on a wrong program, and the order that makes one row smaller than another.

use std::iter::successors;
use std::ops::RangeInclusive;

use super::Bounds;
use super::misconception::{rows_over, sample_of_probes, values_near_zero};
use super::rng::Rng;

/// The first round has every row of small or boundary values up to this length.
const FIRST_LEN: usize = 4;
/// A longer row is simplified as a whole, never value by value.
const SHORT: usize = 64;
/// A longer row is only flattened.
const LONG: usize = 1_000;

pub fn weight(row: &[i64]) -> u128 {
    row.iter().map(|value| u128::from(value.unsigned_abs())).sum()
}

/// Shortest first, then by the sum of absolute values, then lexicographic.
pub fn size(row: &[i64]) -> (usize, u128, &[i64]) {
    (row.len(), weight(row), row)
}

/// First the shortest rows of small values and of boundary values, and longer rows that tell misconceptions apart. Then
/// thousands of slightly longer rows of small values.
pub fn rounds(bounds: &Bounds) -> [Vec<Vec<i64>>; 2] {
    let boundaries = [bounds.min_value, simplest_value(bounds), bounds.max_value];
    let boundary_rows =
        rows_over(0..=2, FIRST_LEN).map(|picks| picks.into_iter().map(|pick| boundaries[pick as usize]).collect());
    let (mut first, second): (Vec<_>, _) =
        rows_over(small_values(bounds), exhaustive_len(bounds)).partition(|row| row.len() <= FIRST_LEN);
    first.extend(boundary_rows.chain(sample_of_probes(bounds)));
    [first, second].map(|rows| legal_in_order(bounds, rows))
}

/// Rows of both signs, for a game whose values have only one. Their lengths and totals spare the shortcuts that a
/// program may rightly take on legal rows, such as halving the total.
pub fn beyond(bounds: &Bounds) -> Vec<Vec<i64>> {
    if bounds.min_value < 0 && bounds.max_value > 0 {
        return Vec::new();
    }
    let mut rng = Rng::new(0);
    let lengths = (4..=bounds.max_len.min(9)).flat_map(|len| [len; 30]);
    lengths.map(|len| rng.row(len, -6, 9)).filter(|row| super::sum(row) > 0).collect()
}

/// Legal, simpler forms of a row, smallest first. None if [`rounds`] holds them all.
pub fn below(bounds: &Bounds, row: &[i64]) -> Vec<Vec<i64>> {
    if is_in_rounds(bounds, row) {
        return Vec::new();
    }
    let mut rows = legal_in_order(bounds, simpler_rows(bounds, row));
    rows.truncate(rows.partition_point(|simpler| size(simpler) < size(row)));
    rows
}

fn legal_in_order(bounds: &Bounds, mut rows: Vec<Vec<i64>>) -> Vec<Vec<i64>> {
    rows.retain(|row| bounds.check(row).is_ok());
    rows.sort_unstable_by(|one, other| size(one).cmp(&size(other)));
    rows.dedup();
    rows
}

fn is_in_rounds(bounds: &Bounds, row: &[i64]) -> bool {
    let small = small_values(bounds);
    row.len() <= exhaustive_len(bounds) && row.iter().all(|value| small.contains(value))
}

/// The legal value nearest to zero.
fn simplest_value(bounds: &Bounds) -> i64 {
    0.clamp(bounds.min_value, bounds.max_value)
}

/// From −2 to 2, or four values where all have one sign, such as 1 to 4.
fn small_values(bounds: &Bounds) -> RangeInclusive<i64> {
    match values_near_zero(bounds, 2).into_inner() {
        (low @ 0.., high) => low..=high.min(low + 3),
        (low, high @ ..=0) => low.max(high - 3)..=high,
        (low, high) => low..=high,
    }
}

fn exhaustive_len(bounds: &Bounds) -> usize {
    if small_values(bounds).count() > 4 { 5 } else { 6 }
}

/// Some of these are illegal or no smaller; the caller drops those.
fn simpler_rows(bounds: &Bounds, row: &[i64]) -> Vec<Vec<i64>> {
    let simplest = simplest_value(bounds);
    let divided = |divisor: i64| row.iter().map(|value| simplest + (value - simplest) / divisor).collect();
    let mut rows = vec![vec![simplest; row.len()]];
    if row.len() > LONG {
        return rows;
    }
    rows.extend([2, 10, 100, 1_000, 100_000, 100_000_000].map(divided));
    if row.len() > SHORT {
        return rows;
    }
    for start in 0..row.len() {
        for end in start + 1..=row.len() {
            // Every stretch of a longer row would be too many.
            if row.len() <= 20 || start == 0 || end == row.len() || end - start <= 2 {
                rows.push([&row[..start], &row[end..]].concat());
                rows.push([&row[..start], &vec![simplest; end - start], &row[end..]].concat());
            }
        }
        for value in values_towards(simplest, row[start], row.len()) {
            rows.push([&row[..start], &[value], &row[start + 1..]].concat());
        }
    }
    rows
}

/// Steps at every scale, so that each round settles one more digit. A shorter row has room for larger digits.
fn values_towards(simplest: i64, value: i64, len: usize) -> impl Iterator<Item = i64> {
    let base: i64 = match len {
        ..=4 => 100,
        5..=16 => 10,
        _ => 2,
    };
    let distance = (value - simplest).abs();
    let direction = (value - simplest).signum();
    let scales = successors(Some(1i64), move |scale| scale.checked_mul(base));
    let steps = scales.flat_map(move |scale| (1..base).map(move |digit| scale.saturating_mul(digit)));
    steps.take_while(move |&step| step < distance).map(move |step| value - direction * step)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;

    #[test]
    fn the_rounds_hold_every_short_row_of_small_values_in_order() {
        for (slug, count, opening) in [("stone-game", 5_460, [1, 2, 3]), ("coins-margin", 3_905, [0, -1, 1])] {
            let bounds = builtin_task(slug).bounds;
            let rounds = rounds(&bounds);
            assert_eq!(rounds[0][..3], opening.map(|value| vec![value]));
            assert!(rounds[0].is_sorted_by(|earlier, later| size(earlier) < size(later)));
            let all = legal_in_order(&bounds, rounds.concat());
            assert_eq!(all.iter().filter(|row| is_in_rounds(&bounds, row)).count(), count);
        }
    }
}
