//! Which misconceptions matter on a problem: those that a legal row shows to be wrong, each behaviour counted once.
//!
//! The search tries a fixed list of rows. It may miss a misconception that fails very rarely,
//! but it never lists one that cannot be caught.

use std::convert::Infallible;
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;

use super::{MAX_CATCHING_LEN, Misconception, Solver, catalogue};
use crate::game::rng::Rng;
use crate::game::solver::margin;
use crate::game::{Bounds, Task};

/// Every row of tiny values is tried up to this length.
const EXHAUSTIVE_LEN: usize = 4;
const RANDOM_ROWS_PER_LEN: usize = 25;
const CACHED_TASKS: usize = 1_024;

/// A misconception, and a legal row on which it is wrong.
pub type Witness = (&'static Misconception, Vec<i64>);

/// The misconceptions that some legal row of at most [`MAX_CATCHING_LEN`] values catches on this task's question.
pub fn catchable(task: &Task) -> Vec<&'static Misconception> {
    witnesses(task).into_iter().map(|(misconception, _)| misconception).collect()
}

/// [`catchable`], each with a row that catches it.
pub fn witnesses(task: &Task) -> Vec<Witness> {
    findings(task).on_the_question.clone()
}

/// The misconceptions that can lead a person to a wrong winner or margin on this task's rows, whatever it asks.
pub fn made_by_hand(task: &Task) -> Vec<&'static Misconception> {
    findings(task).by_hand.iter().map(|&(misconception, _)| misconception).collect()
}

/// The `2 * reach + 1` legal values nearest to zero, or all of them if there are fewer.
pub fn values_near_zero(bounds: &Bounds, reach: i64) -> RangeInclusive<i64> {
    let low = (-reach).min(bounds.max_value.saturating_sub(2 * reach)).max(bounds.min_value);
    low..=low.saturating_add(2 * reach).min(bounds.max_value)
}

/// Every row of 1 to `max_len` of these values: shortest first, then in lexicographic order.
pub fn rows_over(values: RangeInclusive<i64>, max_len: usize) -> impl Iterator<Item = Vec<i64>> {
    let (low, high) = values.into_inner();
    let rows = successors(Some(vec![low]), move |row| {
        let Some(index) = row.iter().rposition(|&value| value < high) else { return Some(vec![low; row.len() + 1]) };
        let mut next = row.clone();
        next[index] += 1;
        next[index + 1..].fill(low);
        Some(next)
    });
    rows.take_while(move |row| row.len() <= max_len)
}

struct Findings {
    on_the_question: Vec<Witness>,
    by_hand: Vec<Witness>,
}

/// Remembered, because every deal and every marking asks.
fn findings(task: &Task) -> Arc<Findings> {
    static CACHE: LazyLock<Cache<Task, Arc<Findings>>> = LazyLock::new(|| Cache::new(CACHED_TASKS));
    let Ok(found) = CACHE.get_or_insert_with(task, || Ok::<_, Infallible>(Arc::new(search(task))));
    found
}

fn search(task: &Task) -> Findings {
    let Task { rules, ask, bounds, .. } = task;
    let probes: Vec<_> = probe_rows(bounds).into_iter().map(|row| (margin(rules, &row), row)).collect();
    let mut human = catalogue(rules);
    human.retain(|misconception| !matches!(misconception.solver, Solver::Bug(_)));
    Findings {
        on_the_question: distinct_failures(
            catalogue(rules),
            &probes,
            |misconception, row| misconception.outcome(rules, *ask, row),
            |outcome, margin| outcome != ask.outcome(margin),
        ),
        by_hand: distinct_failures(
            human,
            &probes,
            |misconception, row| misconception.predict(rules, row),
            |prediction, margin| prediction.is_wrong(margin),
        ),
    }
}

/// The candidates that are wrong on some probe, less those that reply just as an earlier one does on every probe.
fn distinct_failures<Reply: PartialEq>(
    candidates: Vec<&'static Misconception>,
    probes: &[(i128, Vec<i64>)],
    reply: impl Fn(&Misconception, &[i64]) -> Option<Reply>,
    is_wrong: impl Fn(Reply, i128) -> bool,
) -> Vec<Witness> {
    let mut found: Vec<Witness> = Vec::new();
    for candidate in candidates {
        let failure = probes.iter().find(|(margin, row)| reply(candidate, row).is_some_and(|it| is_wrong(it, *margin)));
        let Some((_, witness)) = failure else { continue };
        // Twins fail first on the same probe, which spares most of the comparing.
        let is_twin = |(earlier, its_witness): &Witness| {
            its_witness == witness && probes.iter().all(|(_, row)| reply(earlier, row) == reply(candidate, row))
        };
        if !found.iter().any(is_twin) {
            found.push((candidate, witness.clone()));
        }
    }
    found
}

/// A few hundred of the rows that the search tries, of every kind and length.
pub fn sample_of_probes(bounds: &Bounds) -> impl Iterator<Item = Vec<i64>> + use<> {
    probe_rows(bounds).into_iter().step_by(7)
}

/// Tiny rows, then for each length rows of extreme, small and arbitrary values.
fn probe_rows(bounds: &Bounds) -> Vec<Vec<i64>> {
    let Bounds { min_value: min, max_value: max, .. } = *bounds;
    let max_len = bounds.max_len.min(MAX_CATCHING_LEN);
    let (low, high) = values_near_zero(bounds, 9).into_inner();
    let mut rows: Vec<_> = rows_over(values_near_zero(bounds, 2), max_len.min(EXHAUSTIVE_LEN)).collect();
    let mut rng = Rng::new(0);
    for len in 1..=max_len {
        for pattern in [[min, min], [min, max], [max, min], [max, max]] {
            rows.push(pattern.into_iter().cycle().take(len).collect());
        }
        for _ in 0..RANDOM_ROWS_PER_LEN {
            rows.push(rng.row(len, low, high));
            rows.push(rng.row(len, min, max));
            rows.push((0..len).map(|_| if rng.flip() { min } else { max }).collect());
        }
    }
    rows
}
