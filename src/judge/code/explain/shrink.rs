//! Makes a failing row smaller, a batch of simpler rows at a time.

use std::iter::successors;

use super::probe::{Failure, Prober};
use super::{Confirmed, candidates};
use crate::game::Task;

/// A longer row is cut down and simplified as a whole, never value by value.
const SHORT: usize = 64;
const MAX_ROUNDS: usize = 12;
const CUTS_PER_ROUND: usize = 32;

pub fn shrink(prober: &mut Prober, found: Confirmed) -> anyhow::Result<Confirmed> {
    let task = prober.task;
    let mut smallest = if found.row.len() > SHORT { shortest_failing_prefix(prober, &found.row)? } else { None };
    for _ in 0..MAX_ROUNDS {
        let row = smallest.as_ref().map_or(&found.row, |failure| &failure.row);
        let simpler = task.one_input(candidates::in_order(task, simpler_rows(task, row), Some(row)));
        match prober.smallest_failure(simpler)? {
            Some(failure) => smallest = Some(failure),
            None => break,
        }
    }
    let Some(smallest) = smallest else { return Ok(found) };
    Ok(prober.confirm(smallest)?.unwrap_or(found))
}

/// Finds the length at which failure sets in, as with an array that is too small: by doubling, then narrowing.
fn shortest_failing_prefix(prober: &mut Prober, row: &[i64]) -> anyhow::Result<Option<Failure>> {
    let task = prober.task;
    let mut passing = 0;
    let mut failing = row.len();
    let mut shortest = None;
    let mut lens: Vec<_> = successors(Some(8), |len| Some(len * 2)).take_while(|&len| len < failing).collect();
    while !lens.is_empty() && !prober.is_spent() {
        let prefixes = task.one_input(lens.iter().map(|&len| row[..len].to_vec()));
        lens.truncate(prefixes.len());
        if let Some(failure) = prober.smallest_failure(prefixes)? {
            failing = failure.row.len();
            shortest = Some(failure);
        }
        passing = lens.iter().copied().rfind(|&len| len < failing).unwrap_or(passing);
        let cuts = ((task.max_work() / task.work_of(failing)) as usize).clamp(1, CUTS_PER_ROUND);
        lens = (1..=cuts).map(|cut| passing + (failing - passing) * cut / (cuts + 1)).collect();
        lens.retain(|&len| len > passing);
        lens.dedup();
    }
    Ok(shortest)
}

/// Some of these are illegal or no smaller; the caller drops those.
fn simpler_rows(task: &Task, row: &[i64]) -> Vec<Vec<i64>> {
    let simplest = candidates::simplest_value(task);
    let divided = |divisor: i64| row.iter().map(|value| simplest + (value - simplest) / divisor).collect();
    let mut rows = vec![vec![simplest; row.len()]];
    if row.len() > super::LONGEST_SHOWN {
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
