//! The smallest input on which a program fails, and the mistake behind it.
//!
//! Starting a program costs more than a thousand tiny cases do, so inputs are tried in batches. The usual wrong answer
//! costs two runs: one batch, and one to confirm its smallest failure alone.

use super::probe::{Confirmed, Failure, Prober};
use super::{Explanation, diagnose, shrink};
use crate::judge::code::runner::{Run, Runner, shortened};
use crate::judge::{Counterexample, Note};
use crate::problem::Test;
use crate::problem::oracle::{Input, Oracle};

/// A larger input is described and not shown.
const LARGEST_SHOWN: usize = 1_000;
const MAX_RESULT_BYTES: usize = 200;

pub fn failing_input(oracle: &dyn Oracle, failed: &Test, runner: &mut Runner) -> anyhow::Result<Explanation> {
    let mut prober = Prober::new(oracle, runner);
    let mut notes = Vec::new();
    let mut found = None;
    if let Some(failure) = among_small_inputs(&mut prober, failed)? {
        found = confirm(&mut prober, failure, true, &mut notes)?;
    }
    if found.is_none() {
        let cases = in_order(oracle.cases(failed)?);
        let failure = match &cases[..] {
            // It failed alone already, so it is worth showing even when the budget is spent or state is kept.
            [only] => prober.alone(only)?,
            _ if notes.is_empty() => prober.first_failure(&cases)?,
            _ => None,
        };
        if let Some(failure) = failure {
            found = confirm(&mut prober, failure, failed.sample, &mut notes)?;
        }
    }
    let Some(mut found) = found else {
        if notes.is_empty() {
            notes.push(why_none(&prober));
        }
        return Ok(Explanation { notes, ..Explanation::default() });
    };
    let mut diagnosis = None;
    let keeps_state = !notes.is_empty();
    if !keeps_state {
        found = shrink::shrink(&mut prober, found)?;
        diagnosis = diagnose::diagnose(&mut prober, &found.input)?;
    }

    let Confirmed { input, run } = found;
    if input.size() > LARGEST_SHOWN {
        notes.push(Note::TooLongToShow { size: input.size() });
        return Ok(Explanation { diagnosis, notes, ..Explanation::default() });
    }
    let answer = prober.answer(&input)?;
    let wrong_format = || oracle.format_error(&answer, &run.execution.output).map(|error| Note::WrongFormat { error });
    notes.extend(run.note().or_else(wrong_format));
    let counterexample =
        input.row().map(|row| Counterexample { row: row.to_vec(), expected: shown(&answer), actual: result_of(&run) });
    Ok(Explanation { counterexample, diagnosis, notes, error_output: run.execution.error_output, growth: None })
}

/// A failed sample joins the first round. Later rounds try only what is below the best so far.
fn among_small_inputs(prober: &mut Prober, failed: &Test) -> anyhow::Result<Option<Failure>> {
    let mut sample = if failed.sample { prober.oracle.cases(failed)? } else { Vec::new() };
    let mut smallest: Option<Failure> = None;
    for mut round in prober.oracle.small_inputs()? {
        round.append(&mut sample);
        round.retain(|input| smallest.as_ref().is_none_or(|failure| *input < failure.input));
        smallest = prober.first_failure(&in_order(round))?.or(smallest);
    }
    Ok(smallest)
}

fn in_order(mut inputs: Vec<Input>) -> Vec<Input> {
    inputs.sort();
    inputs.dedup();
    inputs
}

/// Runs the input alone. If it passes there, leaves a note, which quotes the input only if it may be seen.
fn confirm(
    prober: &mut Prober,
    failure: Failure,
    is_public: bool,
    notes: &mut Vec<Note>,
) -> anyhow::Result<Option<Confirmed>> {
    let input = failure.input.clone();
    let printed = shown(&failure.printed);
    let confirmed = prober.confirm(failure)?;
    if confirmed.is_none() {
        let expected = shown(&prober.answer(&input)?);
        notes.push(Note::KeepsState { example: is_public.then(|| [input.to_string(), expected, printed]) });
    }
    Ok(confirmed)
}

fn why_none(prober: &Prober) -> Note {
    if prober.is_spent() {
        Note::SearchTimedOut
    } else if prober.broke_down {
        Note::FailsOnlyInBatches
    } else {
        Note::NotReproduced
    }
}

fn result_of(run: &Run) -> String {
    match (run.fault(), shown(&run.execution.output)) {
        (Some(_), _) => "(crashed)".to_owned(),
        (None, output) if output.is_empty() => "(nothing)".to_owned(),
        (None, output) => output,
    }
}

fn shown(output: &[u8]) -> String {
    shortened(&String::from_utf8_lossy(output).split_whitespace().collect::<Vec<_>>().join(" "), MAX_RESULT_BYTES)
}
