//! Names the mistake behind a program's wrong results. A wrong diagnosis is worse than none.

use super::probe::{Observation, Prober};
use crate::problem::oracle::{Input, Mistake, Oracle, Reply, WrongSolution};

/// With fewer results than this, a match could be chance.
const LEAST_EVIDENCE: usize = 100;

pub fn diagnose(prober: &mut Prober, failing: &Input) -> anyhow::Result<Option<Mistake>> {
    let mut named = if prober.broke_down { None } else { only_match(prober.oracle, &prober.observations)? };
    if named.is_none() {
        let others: Vec<_> = prober.observations.iter().filter(|seen| !seen.right).map(|seen| &seen.input).collect();
        if let Some((mistake, must_pass)) = prober.oracle.suspect(failing, &others) {
            named = (prober.passes(&must_pass)? == Some(true)).then_some(mistake);
        }
    }
    Ok(named)
}

/// The mistake of the one known-wrong solution that gives the program's result on every input tried.
fn only_match(oracle: &dyn Oracle, observations: &[Observation]) -> anyhow::Result<Option<Mistake>> {
    if observations.len() < LEAST_EVIDENCE || observations.iter().all(|seen| seen.right) {
        return Ok(None);
    }
    // Wrong results rule most suspects out at once.
    let mut evidence: Vec<_> = observations.iter().collect();
    evidence.sort_by_key(|seen| seen.right);
    let mut suspects = Vec::new();
    for suspect in oracle.wrong_solutions()? {
        if gives_all(oracle, &suspect, &evidence)? {
            suspects.push(suspect);
        }
    }
    if suspects.len() > 1 {
        // Of those that behave alike on this problem, only the earliest is catchable.
        suspects.retain(|suspect| suspect.is_catchable);
    }
    Ok(suspects.pop().filter(|_| suspects.is_empty()).and_then(|only| only.mistake))
}

fn gives_all(oracle: &dyn Oracle, suspect: &WrongSolution, evidence: &[&Observation]) -> anyhow::Result<bool> {
    for seen in evidence {
        match (suspect.run)(&seen.input)? {
            Reply::Printed(reply) if oracle.accepts(&seen.input, &reply, &seen.printed)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::builtin;

    fn oracle_of(slug: &str) -> &'static dyn Oracle {
        builtin::find(slug).unwrap().spec.local_oracle().unwrap()
    }

    fn first_round_of(oracle: &dyn Oracle, solution: &WrongSolution) -> Vec<Observation> {
        let observe = |input: Input| {
            let Reply::Printed(printed) = (solution.run)(&input).unwrap() else { panic!("no reply on {input}") };
            Observation { right: printed == oracle.answer(&input).unwrap().unwrap(), input, printed }
        };
        oracle.small_inputs().unwrap().swap_remove(0).into_iter().map(observe).collect()
    }

    #[test]
    fn the_first_round_tells_every_wrong_solution_from_the_others() {
        for slug in ["coins-in-a-line-ii", "stone-game", "coins-margin", "stone-game-margin"] {
            let oracle = oracle_of(slug);
            for solution in oracle.wrong_solutions().unwrap().into_iter().filter(|solution| solution.is_catchable) {
                assert_eq!(only_match(oracle, &first_round_of(oracle, &solution)).unwrap(), solution.mistake, "{slug}");
            }
        }
    }

    #[test]
    fn one_result_that_does_not_fit_withholds_the_name() {
        let oracle = oracle_of("stone-game");
        let solutions = oracle.wrong_solutions().unwrap();
        let always_true = solutions.iter().find(|solution| solution.mistake.as_ref().unwrap().id == "always-true");
        let mut observations = first_round_of(oracle, always_true.unwrap());
        observations[500].printed = "false".into();
        assert_eq!(only_match(oracle, &observations).unwrap(), None);
    }
}
