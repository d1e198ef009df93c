//! Why a program is wrong: the smallest row on which it fails, and the mistake behind it.
//!
//! Starting a program costs more than a thousand tiny cases do, so rows are tried in batches. The usual wrong answer
//! costs two runs: one batch, and one to confirm its smallest failure alone.

mod candidates;
mod diagnose;
mod probe;
mod shrink;

use self::probe::{Failure, Prober};
use super::runner::{Run, Runner, shortened};
use crate::game::Task;
use crate::judge::{Counterexample, Diagnosis};
use crate::problem::{Test, TestData};
use crate::text::grouped;

/// A longer row is described and not shown.
const LONGEST_SHOWN: usize = 1_000;
const MAX_RESULT_BYTES: usize = 200;

#[derive(Default)]
pub struct Explanation {
    pub counterexample: Option<Counterexample>,
    pub diagnosis: Option<Diagnosis>,
    pub notes: Vec<String>,
    /// From the run on the counterexample alone.
    pub error_output: String,
}

/// A row that fails in a run of its own.
struct Confirmed {
    row: Vec<i64>,
    run: Run,
}

pub fn explain(task: &Task, failed: &Test, runner: &mut Runner) -> anyhow::Result<Explanation> {
    let mut prober = Prober::new(task, runner);
    let mut notes = Vec::new();
    let mut found = None;
    if let Some(failure) = among_small_rows(&mut prober, failed)? {
        found = confirm(&mut prober, failure, true, &mut notes)?;
    }
    // A typed row failed alone already, so it is worth showing even when the batch only showed kept state.
    if found.is_none() && (notes.is_empty() || failed.rows().len() == 1) {
        let rows = match &failed.data {
            TestData::Rows(rows) => rows.clone(),
            TestData::Generated(recipe) => recipe.rows(task),
            TestData::Files { .. } => Vec::new(),
        };
        if let Some(failure) = prober.among_rows_of_test(rows)? {
            found = confirm(&mut prober, failure, failed.sample, &mut notes)?;
        }
    }
    let Some(mut found) = found else {
        if notes.is_empty() {
            notes.push(why_no_row(&prober).to_owned());
        }
        return Ok(Explanation { notes, ..Explanation::default() });
    };
    let keeps_state = !notes.is_empty();
    if !keeps_state && !candidates::is_exhausted_below(task, &found.row) {
        found = shrink::shrink(&mut prober, found)?;
    }
    let diagnosis = if keeps_state { None } else { diagnose::diagnose(&mut prober, &found.row)? };

    let Confirmed { row, run } = found;
    if row.len() > LONGEST_SHOWN {
        let len = grouped(row.len() as i128);
        notes.push(format!(
            "The shortest failing row that was found has {len} values, too many to show. Look at what depends on the \
             length: the sizes of arrays, the depth of recursion and the size of sums."
        ));
        return Ok(Explanation { diagnosis, notes, ..Explanation::default() });
    }
    let expected = prober.expected(&row);
    notes.extend(run.note().or_else(|| super::compare::trouble_with_form(&expected, &run.output()).map(String::from)));
    let counterexample = Counterexample { row, expected, actual: result_of(&run) };
    Ok(Explanation { counterexample: Some(counterexample), diagnosis, notes, error_output: run.error_output() })
}

fn among_small_rows(prober: &mut Prober, failed: &Test) -> anyhow::Result<Option<Failure>> {
    let task = prober.task;
    let sample = if failed.sample { failed.rows() } else { &[] };
    let first = prober.smallest_failure(candidates::first_batch(task, sample))?;
    let bound = first.as_ref().map(|failure| &failure.row[..]);
    Ok(prober.smallest_failure(candidates::second_batch(task, bound))?.or(first))
}

/// Runs the row alone. If it passes there, leaves a note, which quotes the row only if it may be seen.
fn confirm(
    prober: &mut Prober,
    failure: Failure,
    is_public: bool,
    notes: &mut Vec<String>,
) -> anyhow::Result<Option<Confirmed>> {
    let row = failure.row.clone();
    let printed = shortened(&failure.printed, MAX_RESULT_BYTES);
    let confirmed = prober.confirm(failure)?;
    if confirmed.is_none() {
        let evidence = if is_public {
            let expected = prober.expected(&row);
            format!("On {row:?} alone the program rightly gives {expected}, but after other cases it gave {printed}.")
        } else {
            "The program is right on a row alone, but wrong on the same row after other cases.".to_owned()
        };
        notes.push(format!(
            "{evidence} So state is kept between calls: reset every global, static or remembered value for each case."
        ));
    }
    Ok(confirmed)
}

fn why_no_row(prober: &Prober) -> &'static str {
    if prober.is_spent() {
        "The search for a small failing row ran out of time."
    } else if prober.broke_down {
        "No row was found that fails alone, yet several in one input do. Either the program does not answer every \
         case, or state is kept between calls."
    } else {
        "The failure did not happen again when the same rows were tried in another order. Either state is kept \
         between calls, or the result depends on chance or on memory that was never set."
    }
}

fn result_of(run: &Run) -> String {
    let output = run.output().split_whitespace().collect::<Vec<_>>().join(" ");
    match run.fault() {
        Some(_) => "(crashed)".to_owned(),
        None if output.is_empty() => "(nothing)".to_owned(),
        None => shortened(&output, MAX_RESULT_BYTES),
    }
}
