//! Where one run takes many inputs, the search has left hundreds of results to compare with the known-wrong solutions.

use super::source::Source;
use crate::explain::probe::{Observation, Prober};
use crate::problem::oracle::{Input, Mistake, Oracle, Proof, Reply, Solve, WrongSolution};

/// With fewer results than this, a match could be chance.
const LEAST_EVIDENCE: usize = 100;
/// A function of one number has fewer small inputs than that, and every one of them is tried.
const LEAST_OF_FEW: usize = 15;

/// A known-wrong solution, and those of its forms that give the program's result on every input tried.
struct Match<'a> {
    mistake: Mistake,
    proof: Proof,
    is_catchable: bool,
    /// False if only variants do.
    is_exact: bool,
    forms: Vec<Solve<'a>>,
}

pub fn name(prober: &mut Prober, source: &Source) -> anyhow::Result<Option<Mistake>> {
    let mut matches = matches(prober.oracle, &prober.observations)?;
    // A constant result is a symptom of many slips, and other mistakes may have it too.
    if let Some(result) = constant_result(&prober.observations) {
        matches.retain(|it| it.proof == Proof::IgnoresInput && source.ignores_input(&String::from_utf8_lossy(result)));
    }
    let Some(chosen) = only(&matches) else { return Ok(None) };
    let is_proved = match chosen.proof {
        Proof::Results | Proof::IgnoresInput => true,
        Proof::HoldsBeyond | Proof::WeighsNothing => holds_beyond(prober, &matches, source)?,
    };
    Ok(is_proved.then(|| chosen.mistake.clone()))
}

fn constant_result(observations: &[Observation]) -> Option<&[u8]> {
    let first = &observations.first()?.printed;
    observations.iter().all(|seen| seen.printed.eq_ignore_ascii_case(first)).then_some(first)
}

fn matches<'a>(oracle: &'a dyn Oracle, observations: &[Observation]) -> anyhow::Result<Vec<Match<'a>>> {
    // Wrong results rule most suspects out at once.
    let (right, wrong): (Vec<_>, Vec<_>) = observations.iter().partition(|seen| seen.right);
    let has_tried_all = || anyhow::Ok(oracle.small_inputs()?[0].len().max(LEAST_OF_FEW) <= observations.len());
    if wrong.is_empty() || observations.len() < LEAST_EVIDENCE && !has_tried_all()? {
        return Ok(Vec::new());
    }
    let evidence = || wrong.iter().chain(&right).map(|seen| (&seen.input, &seen.printed));
    let mut matches = Vec::new();
    for WrongSolution { mistake, proof, is_catchable, run, .. } in oracle.wrong_solutions()? {
        let Some(mistake) = mistake else { continue };
        let is_exact = gives_all(oracle, &run, evidence())?;
        // Otherwise what sets a variant apart, such as who wins a tie, could be all that is wrong.
        let shares_a_fault =
            wrong.iter().any(|seen| matches!(gives_all(oracle, &run, [(&seen.input, &seen.printed)]), Ok(true)));
        let mut forms = Vec::from_iter(is_exact.then_some(run));
        for variant in if shares_a_fault { oracle.variants(&mistake) } else { Vec::new() } {
            if gives_all(oracle, &variant, evidence())? {
                forms.push(variant);
            }
        }
        if !forms.is_empty() {
            matches.push(Match { mistake, proof, is_catchable, is_exact, forms });
        }
    }
    Ok(matches)
}

/// Of those that behave alike on this problem, only the earliest is catchable. A variant gives way to an exact match.
fn only<'m, 'a>(matches: &'m [Match<'a>]) -> Option<&'m Match<'a>> {
    let rank = |it: &Match| (it.is_exact, it.is_catchable);
    let best = matches.iter().map(rank).max().filter(|&best| best != (false, false))?;
    let mut leaders = matches.iter().filter(|it| rank(it) == best);
    leaders.next().filter(|_| leaders.next().is_none())
}

/// Whether the program keeps to one of the matches outside the constraints. One that stops there has shown nothing.
fn holds_beyond(prober: &mut Prober, matches: &[Match], source: &Source) -> anyhow::Result<bool> {
    let inputs = prober.oracle.inputs_beyond();
    let results = if inputs.is_empty() { Vec::new() } else { prober.results_on(&inputs)? };
    let possible = matches.iter().filter(|it| it.proof != Proof::WeighsNothing || !source.weighs_moves());
    for form in possible.flat_map(|it| &it.forms) {
        if gives_all(prober.oracle, form, inputs.iter().zip(&results))? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn gives_all<'e>(
    oracle: &dyn Oracle,
    run: &Solve,
    results: impl IntoIterator<Item = (&'e Input, &'e Vec<u8>)>,
) -> anyhow::Result<bool> {
    for (input, printed) in results {
        match run(input)? {
            Reply::Printed(reply) if oracle.accepts(input, &reply, printed)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::builtin;

    const GAMES: [&str; 6] =
        ["coins-in-a-line-ii", "stone-game", "coins-margin", "stone-game-margin", "take-three", "two-ends"];

    fn oracle_of(slug: &str) -> &'static dyn Oracle {
        builtin::find(slug).unwrap().spec.local_oracle().unwrap()
    }

    fn first_round_of(oracle: &dyn Oracle, run: &Solve) -> Vec<Observation> {
        let observe = |input: Input| {
            let Reply::Printed(printed) = run(&input).unwrap() else { panic!("no reply on {input}") };
            Observation { right: printed == oracle.answer(&input).unwrap().unwrap(), input, printed }
        };
        oracle.small_inputs().unwrap().swap_remove(0).into_iter().map(observe).collect()
    }

    fn only_match(oracle: &dyn Oracle, observations: &[Observation]) -> Option<Mistake> {
        only(&matches(oracle, observations).unwrap()).map(|it| it.mistake.clone())
    }

    #[test]
    fn the_first_round_tells_every_wrong_solution_from_the_others() {
        for slug in &GAMES[..4] {
            let oracle = oracle_of(slug);
            for solution in oracle.wrong_solutions().unwrap().into_iter().filter(|solution| solution.is_catchable) {
                assert_eq!(only_match(oracle, &first_round_of(oracle, &solution.run)), solution.mistake, "{slug}");
            }
        }
    }

    #[test]
    fn the_variants_of_a_way_to_play_get_its_name() {
        for slug in GAMES {
            let oracle = oracle_of(slug);
            for mistake in ["greedy", "short-sighted", "greedy-opponent"].map(|id| Mistake::find(id).unwrap()) {
                let variants = oracle.variants(&mistake);
                for variant in variants.iter().step_by(variants.len() / 12 + 1) {
                    let named = only_match(oracle, &first_round_of(oracle, variant));
                    assert_eq!(named.as_ref(), Some(&mistake), "{slug}");
                }
            }
        }
    }

    #[test]
    fn one_result_that_does_not_fit_withholds_the_name() {
        let oracle = oracle_of("stone-game");
        let solutions = oracle.wrong_solutions().unwrap();
        let always_true = solutions.iter().find(|solution| solution.mistake.as_ref().unwrap().id == "always-true");
        let mut observations = first_round_of(oracle, &always_true.unwrap().run);
        observations[500].printed = "false".into();
        assert_eq!(only_match(oracle, &observations), None);
    }
}
