//! Judges a learner's recurrence, in this process: on small inputs, and then on every test.
//!
//! Only its answers count, so any formulation passes. Its limits are in steps, so no verdict depends on the machine.

mod diagnose;
mod report;
mod runs;
mod search;
mod test_runs;

pub use self::report::RecurrenceReport;
use self::report::TableCell;
use self::runs::{Failure, Runs};
use super::code::TestFiles;
use super::{Counterexample, FailingInput, Note, Origin, Report, Stage, Verdict};
use crate::db::FileStore;
use crate::problem::Spec;
use crate::recurrence::Limits;
use crate::text::clipped;

/// For the small inputs and the tests together.
const JOB_STEPS: u64 = 8 * Limits::JUDGING.steps;
/// For finding a failing input, and again for naming the mistake.
const SEARCH_STEPS: u64 = Limits::JUDGING.steps / 2;
/// In values.
const LARGEST_SHOWN: usize = 400;
const MAX_STORED_CELLS: usize = 200;
const MAX_CELL_NAME_CHARS: usize = 60;

/// Blocks until there is a whole report. Without a `cache`, each generated test is made and answered again.
/// An error is a fault of ours.
pub fn judge(
    spec: &Spec,
    files: &FileStore,
    cache: Option<&TestFiles>,
    source: &str,
    progress: &dyn Fn(Stage),
) -> anyhow::Result<Report> {
    // These two are met only where the problem has changed since it took the recurrence.
    let Ok(problem) = spec.recurrences() else { return Ok(Report::new(Verdict::JudgeError, 0)) };
    let recurrence = match problem.read(source) {
        Ok(recurrence) => recurrence,
        Err(error) => {
            let details = RecurrenceReport { notes: vec![Note::Text(error.to_string())], ..Default::default() };
            return Ok(report_of(Verdict::CompileError, details));
        }
    };
    let runs = &mut Runs { problem, recurrence, steps_left: JOB_STEPS };
    let small = search::try_small_inputs(runs)?;
    let tested = test_runs::run(runs, spec, files, cache, small.failure.is_some(), progress)?;
    let notes = Vec::from_iter(problem.longest.map(|longest| Note::InputsCut { longest }));
    let mut details = RecurrenceReport { tests: tested.tests, cost: tested.cost, notes, ..Default::default() };

    let is_spent = std::mem::replace(&mut runs.steps_left, SEARCH_STEPS) == 0;
    let (verdict, cause, found) = match (small.failure, tested.failed) {
        (Some(failure), _) => (failure.verdict(), failure.cause(), Some(failure)),
        (None, None) => return Ok(report_of(Verdict::Accepted, details)),
        (None, Some(failed)) if failed.verdict == Verdict::TimeLimit => {
            let excess = failed.fault.filter(|_| !is_spent).map(|fault| fault.message);
            details.notes.insert(0, Note::RecurrenceTooCostly { excess, right_on_small: small.are_all_right });
            return Ok(report_of(Verdict::TimeLimit, details));
        }
        (None, Some(failed)) => {
            let found = match failed.on_sample {
                Some(failure) => Some(failure),
                None => search::try_more_inputs(runs, failed.test)?,
            };
            (failed.verdict, failed.fault.map(|fault| fault.cause), found)
        }
    };
    let shrunk = found.map(|failure| search::shrink(runs, failure)).transpose()?;
    let Some((failure, minimal)) = shrunk.filter(|(failure, _)| failure.input.size() <= LARGEST_SHOWN) else {
        // The fault's own words would give a hidden test's values away.
        details.notes.insert(0, Note::RecurrenceFailsUnseen { cause });
        return Ok(report_of(verdict, details));
    };
    explained(runs, failure, minimal, details)
}

fn report_of(verdict: Verdict, details: RecurrenceReport) -> Report {
    Report { recurrence: Some(details), ..Report::new(verdict, if verdict == Verdict::Accepted { 100 } else { 0 }) }
}

fn explained(runs: &mut Runs, failure: Failure, minimal: bool, details: RecurrenceReport) -> anyhow::Result<Report> {
    let verdict = failure.verdict();
    let Failure { input, expected, actual, is_sample } = failure;
    let cells = runs.recurrence.tabulate(&runs.problem.arguments(&input)?, Limits::SHOWN).cells;
    let table = cells
        .into_iter()
        .filter(|cell| cell.is_needed)
        .take(MAX_STORED_CELLS)
        .map(|cell| TableCell { cell: clipped(&cell.name, MAX_CELL_NAME_CHARS), value: cell.derivation.shown });
    let details = RecurrenceReport { table: table.collect(), fault: actual.clone().err(), ..details };
    let actual = actual.ok();
    runs.steps_left = SEARCH_STEPS;
    Ok(Report {
        diagnosis: if actual.is_some() { diagnose::name(runs)? } else { None },
        counterexample: input.row().zip(actual.clone()).map(|(row, actual)| Counterexample {
            row: row.to_vec(),
            expected: expected.clone(),
            actual,
        }),
        failing_input: Some(FailingInput {
            input: input.text().into_owned(),
            expected: expected + "\n",
            actual: actual.map(|actual| actual + "\n"),
            origin: if is_sample { Origin::Sample } else { Origin::Search },
            verdict,
            validated: true,
            minimal,
        }),
        ..report_of(verdict, details)
    })
}
