//! Names the mistake behind a program's wrong results. A wrong diagnosis is worse than none.

use super::candidates::weight;
use super::probe::{Observation, Prober};
use crate::game::Task;
use crate::game::misconception::{self, Misconception};
use crate::judge::Diagnosis;

/// With fewer results than this, a match could be chance.
const LEAST_EVIDENCE: usize = 100;
const MAX_32_BIT: u128 = i32::MAX as u128;

pub fn diagnose(prober: &mut Prober, failing: &[i64]) -> anyhow::Result<Option<Diagnosis>> {
    let named = match (!prober.broke_down).then(|| only_match(prober.task, &prober.observations)).flatten() {
        Some(misconception) => Some(misconception),
        None if overflows(prober, failing)? => misconception::find("overflow"),
        None => None,
    };
    Ok(named.map(Diagnosis::from))
}

/// The one misconception that gives the program's result on every row tried.
fn only_match(task: &Task, observations: &[Observation]) -> Option<&'static Misconception> {
    if observations.len() < LEAST_EVIDENCE || observations.iter().all(|seen| seen.right) {
        return None;
    }
    let gives = |suspect: &Misconception, seen: &Observation| {
        let outcome = suspect.outcome(&task.rules, task.ask, &seen.row);
        outcome.is_some_and(|outcome| outcome.to_string().eq_ignore_ascii_case(&seen.printed))
    };
    // Wrong results rule most suspects out at once.
    let evidence =
        || observations.iter().filter(|seen| !seen.right).chain(observations.iter().filter(|seen| seen.right));
    let mut suspects = misconception::catalogue(&task.rules);
    suspects.retain(|suspect| evidence().all(|seen| gives(suspect, seen)));
    if suspects.len() > 1 {
        // Of entries that behave alike on this problem, only the earliest is catchable.
        let distinct = misconception::catchable(task);
        suspects.retain(|suspect| distinct.contains(suspect));
    }
    match suspects[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Overflow takes many forms, so it is known by its effect: only rows whose sums can pass 32 bits fail, and the failing
/// row passes once it is scaled to half that size.
fn overflows(prober: &mut Prober, failing: &[i64]) -> anyhow::Result<bool> {
    let fails_while_small = |seen: &Observation| !seen.right && weight(&seen.row) <= MAX_32_BIT;
    if weight(failing) <= MAX_32_BIT || prober.observations.iter().any(fails_while_small) {
        return Ok(false);
    }
    let bounds = prober.task.bounds;
    let divisor = weight(failing).div_ceil(MAX_32_BIT / 2) as i64;
    let scaled: Vec<_> =
        failing.iter().map(|value| (value / divisor).clamp(bounds.min_value, bounds.max_value)).collect();
    Ok(weight(&scaled) <= MAX_32_BIT && prober.passes(&scaled)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::misconception::testing::builtin_task;
    use crate::game::solver;
    use crate::judge::code::explain::candidates::first_batch;

    fn observations_of(task: &Task, misconception: &Misconception) -> Vec<Observation> {
        let observe = |row: Vec<i64>| {
            let outcome = misconception.outcome(&task.rules, task.ask, &row).unwrap();
            let right = outcome == task.ask.outcome(solver::margin(&task.rules, &row));
            Observation { row, printed: outcome.to_string(), right }
        };
        first_batch(task, &[]).into_iter().map(observe).collect()
    }

    #[test]
    fn the_first_batch_tells_every_misconception_from_the_others() {
        for task in ["coins-in-a-line-ii", "stone-game", "coins-margin", "stone-game-margin"].map(builtin_task) {
            for misconception in misconception::catchable(&task) {
                let named = only_match(&task, &observations_of(&task, misconception));
                assert_eq!(named.map(|named| named.id), Some(misconception.id), "{task:?}");
            }
        }
    }

    #[test]
    fn one_result_that_does_not_fit_withholds_the_name() {
        let task = builtin_task("stone-game");
        let mut observations = observations_of(&task, misconception::find("always-true").unwrap());
        observations[500].printed = "false".into();
        assert_eq!(only_match(&task, &observations), None);
    }
}
