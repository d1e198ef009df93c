//! Names the mistake that a recurrence behaves just like. A wrong diagnosis is worse than none.

use super::runs::Runs;
use crate::problem::oracle::{Input, Mistake, Proof, Reply, Solve};
use crate::recurrence::Limits;

const MAX_INPUTS: usize = 3_000;

/// The recurrence's result on an input.
struct Seen {
    input: Input,
    result: String,
    is_wrong: bool,
}

pub fn name(runs: &mut Runs) -> anyhow::Result<Option<Mistake>> {
    let oracle = runs.problem.oracle;
    let small = oracle.small_inputs()?.into_iter().flatten().take(MAX_INPUTS).collect();
    let Some(seen) = observe(runs, small)? else { return Ok(None) };
    // One that always says the same has no idea behind it, whichever mistake happens to agree.
    if seen.iter().all(|one| one.result == seen[0].result) {
        return Ok(None);
    }
    let beyond = observe(runs, oracle.inputs_beyond())?;
    let mut alike = Vec::new();
    for solution in oracle.wrong_solutions()? {
        let Some(mistake) = solution.mistake else { continue };
        let further = match (solution.proof, &beyond) {
            (Proof::Results, _) => &[][..],
            (Proof::HoldsBeyond, Some(beyond)) => beyond,
            // The others rest on what a program's source looks like.
            _ => continue,
        };
        for form in [solution.run].into_iter().chain(oracle.variants(&mistake)) {
            if shared_errors(&form, &seen)?.is_some_and(|errors| errors > 0) && shared_errors(&form, further)?.is_some()
            {
                alike.push((solution.is_catchable, mistake.clone()));
                break;
            }
        }
    }
    // One that is not catchable may only repeat an earlier one.
    if alike.iter().any(|(is_catchable, _)| *is_catchable) {
        alike.retain(|(is_catchable, _)| *is_catchable);
    }
    alike.dedup();
    Ok(<[_; 1]>::try_from(alike).ok().map(|[(_, mistake)]| mistake))
}

/// None unless it answers them all.
fn observe(runs: &mut Runs, inputs: Vec<Input>) -> anyhow::Result<Option<Vec<Seen>>> {
    let mut seen = Vec::new();
    for input in inputs {
        let Ok(result) = runs.result(&input, Limits::SMALL)? else { return Ok(None) };
        let is_wrong = runs.problem.oracle.answer(&input)?.is_ok_and(|right| right.trim_ascii() != result.as_bytes());
        seen.push(Seen { input, result, is_wrong });
    }
    Ok(Some(seen))
}

/// How many of the wrong results the mistake gives too. None if it differs on any input, or leaves a wrong one unexplained.
fn shared_errors(mistake: &Solve, seen: &[Seen]) -> anyhow::Result<Option<usize>> {
    let mut errors = 0;
    for Seen { input, result, is_wrong } in seen {
        match mistake(input)? {
            Reply::Printed(output) if output.trim_ascii() == result.as_bytes() => errors += usize::from(*is_wrong),
            Reply::Unknown if !is_wrong => {}
            _ => return Ok(None),
        }
    }
    Ok(Some(errors))
}
