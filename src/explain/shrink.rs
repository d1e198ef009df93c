//! Makes a failing input smaller, until no single removal or lowering still fails.

use std::collections::HashSet;
use std::iter::successors;

use super::probe::Prober;
use crate::problem::oracle::Input;
use crate::problem::shape::Reduction;

/// A larger input is cut down before it is simplified.
const SMALL: usize = 64;
const CUTS_PER_ROUND: usize = 32;

/// With whether it is known to be minimal. If it only failed in a batch, it may yet pass alone.
pub fn shrink(prober: &mut Prober, found: &Input) -> anyhow::Result<(Input, bool)> {
    let oracle = prober.oracle;
    let prefix = if found.size() > SMALL { shortest_failing_prefix(prober, found)? } else { None };
    let mut smallest = prefix.unwrap_or_else(|| found.clone());
    // Two reductions may undo each other.
    let mut visited = HashSet::new();
    // Going on from the last success spares trying again, after every step, all that failed before it.
    let mut start = 0;
    'smaller: while !prober.is_spent() {
        let Some(reductions) = oracle.reductions(&smallest) else { break };
        visited.insert(smallest.clone());
        if prober.takes_batches() {
            let all: Vec<_> = reductions.iter().filter_map(|reduction| (reduction.apply)(reduction.most)).collect();
            if let Some(failure) = prober.first_failure(&all)? {
                smallest = failure.input;
                continue;
            }
        } else {
            for index in (start..reductions.len()).chain(0..start.min(reductions.len())) {
                if let Some(smaller) = furthest(prober, &reductions[index], &visited)? {
                    (smallest, start) = (smaller, index);
                    continue 'smaller;
                }
            }
        }
        return Ok((smallest, !prober.is_spent()));
    }
    Ok((smallest, false))
}

/// Takes as many steps of one reduction as still fail: all of them, or else one or two and then a search for more.
fn furthest(
    prober: &mut Prober,
    reduction: &Reduction<Input>,
    visited: &HashSet<Input>,
) -> anyhow::Result<Option<Input>> {
    let most = reduction.most;
    let mut failing = |steps: u64| {
        let input = (steps <= most && !prober.is_spent()).then(|| (reduction.apply)(steps)).flatten();
        let Some(input) = input.filter(|input| !visited.contains(input)) else { return anyhow::Ok(None) };
        Ok(prober.fails(&input)?.then_some(input))
    };
    if let Some(all) = failing(most)? {
        return Ok(Some(all));
    }
    // Two at a time keeps a length even, or brackets matched.
    for stride in [1, 2].into_iter().filter(|stride| *stride < most) {
        let Some(mut best) = failing(stride)? else { continue };
        let mut fails_with = most / stride;
        let mut passes_with = 0;
        // These count the strides left untaken. What fails is seldom far above nothing, so they are halved in digits first.
        while fails_with - passes_with > 1 {
            let in_digits = (fails_with as f64 * (passes_with + 1) as f64).sqrt() as u64;
            let left = if fails_with / 8 > passes_with + 1 { in_digits } else { passes_with.midpoint(fails_with) };
            match failing((most / stride - left + 1) * stride)? {
                Some(smaller) => (best, fails_with) = (smaller, left),
                None => passes_with = left,
            }
        }
        return Ok(Some(best));
    }
    Ok(None)
}

/// Finds the size at which failure sets in, as with an array that is too small: by doubling, then narrowing.
fn shortest_failing_prefix(prober: &mut Prober, input: &Input) -> anyhow::Result<Option<Input>> {
    let oracle = prober.oracle;
    let mut passing = 0;
    let mut failing = input.size();
    let mut shortest = None;
    let mut sizes: Vec<_> = successors(Some(8), |size| Some(size * 2)).take_while(|&size| size < failing).collect();
    while !sizes.is_empty() && !prober.is_spent() {
        let prefixes: Vec<_> = sizes.iter().filter_map(|&size| oracle.truncated(input, size)).collect();
        if let Some(failure) = prober.first_failure(&prefixes)? {
            failing = failure.input.size();
            shortest = Some(failure.input);
        }
        passing = sizes.iter().copied().rfind(|&size| size < failing).unwrap_or(passing);
        let cuts = oracle.batch_len(&[failing; CUTS_PER_ROUND]).max(1);
        sizes = (1..=cuts).map(|cut| passing + (failing - passing) * cut / (cuts + 1)).collect();
        sizes.retain(|&size| size > passing);
        sizes.dedup();
    }
    Ok(shortest)
}
