//! Makes a failing input smaller, a batch of simpler ones at a time.

use std::iter::successors;

use super::probe::{Confirmed, Failure, Prober};
use crate::problem::oracle::Input;

/// A larger input is cut down before it is simplified.
const SMALL: usize = 64;
const MAX_ROUNDS: usize = 12;
const CUTS_PER_ROUND: usize = 32;

pub fn shrink(prober: &mut Prober, found: Confirmed) -> anyhow::Result<Confirmed> {
    let mut smallest = if found.input.size() > SMALL { shortest_failing_prefix(prober, &found.input)? } else { None };
    for _ in 0..MAX_ROUNDS {
        let input = smallest.as_ref().map_or(&found.input, |failure| &failure.input);
        let smaller = prober.oracle.smaller_inputs(input);
        match prober.first_failure(&smaller)? {
            Some(failure) => smallest = Some(failure),
            None => break,
        }
    }
    let Some(smallest) = smallest else { return Ok(found) };
    Ok(prober.confirm(smallest)?.unwrap_or(found))
}

/// Finds the size at which failure sets in, as with an array that is too small: by doubling, then narrowing.
fn shortest_failing_prefix(prober: &mut Prober, input: &Input) -> anyhow::Result<Option<Failure>> {
    let oracle = prober.oracle;
    let mut passing = 0;
    let mut failing = input.size();
    let mut shortest = None;
    let mut sizes: Vec<_> = successors(Some(8), |size| Some(size * 2)).take_while(|&size| size < failing).collect();
    while !sizes.is_empty() && !prober.is_spent() {
        let prefixes: Vec<_> = sizes.iter().filter_map(|&size| oracle.truncated(input, size)).collect();
        if let Some(failure) = prober.first_failure(&prefixes)? {
            failing = failure.input.size();
            shortest = Some(failure);
        }
        passing = sizes.iter().copied().rfind(|&size| size < failing).unwrap_or(passing);
        let cuts = oracle.batch_len(&[failing; CUTS_PER_ROUND]).max(1);
        sizes = (1..=cuts).map(|cut| passing + (failing - passing) * cut / (cuts + 1)).collect();
        sizes.retain(|&size| size > passing);
        sizes.dedup();
    }
    Ok(shortest)
}
