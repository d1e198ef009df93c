//! Says why a program failed, by running it some more. All that it knows of the problem comes from the problem's oracle.
//! No SQL and no HTTP.

mod diagnose;
mod growth;
mod probe;
mod search;
mod shrink;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::db::FileStore;
use crate::judge::code::{Code, Judge};
use crate::judge::{Counterexample, Growth, Note, Report, Stage, Verdict};
use crate::problem::Spec;
use crate::problem::oracle::Mistake;

/// What is added to a report after its verdict.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Explanation {
    counterexample: Option<Counterexample>,
    /// From the run on the counterexample alone.
    error_output: String,
    diagnosis: Option<Mistake>,
    growth: Option<Growth>,
    notes: Vec<Note>,
}

impl Explanation {
    pub fn added_to(self, mut report: Report) -> Report {
        if let Some(details) = &mut report.code {
            for note in self.notes {
                if !details.notes.contains(&note) {
                    details.notes.push(Note::FromSearch { note: note.into() });
                }
            }
            if self.counterexample.is_some() {
                details.sample_error_output = std::mem::replace(&mut details.error_output, self.error_output);
            }
            details.growth = self.growth;
        }
        Report { counterexample: self.counterexample, diagnosis: self.diagnosis, explaining: false, ..report }
    }
}

/// For a report that is `explaining`, and the spec that it was judged by. Blocks. An error is a fault of ours.
pub fn explain(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    report: &Report,
    progress: &dyn Fn(Stage),
) -> anyhow::Result<Explanation> {
    let mut tests = report.code.iter().flat_map(|details| &details.tests);
    let failed = tests.find(|test| test.verdict == Some(report.verdict)).and_then(|test| spec.test(&test.name));
    let failed = failed.context("no test has the report's verdict")?;
    let oracle = spec.local_oracle().context("the problem has no inputs to try")?;
    let is_too_slow = report.verdict == Verdict::TimeLimit;
    progress(if is_too_slow { Stage::Timing } else { Stage::Explaining });
    let runner = &mut judge.runner(spec, files, code)?;
    if !is_too_slow {
        return search::failing_input(oracle, failed, runner);
    }
    let growth = oracle.scaling(failed).map(|scaling| growth::measure(&scaling, runner)).transpose()?;
    Ok(Explanation { growth, ..Explanation::default() })
}

/// The whole report at once. The verdict stands even if the search for its reason breaks down.
pub fn judge_and_explain(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    progress: &dyn Fn(Stage),
) -> anyhow::Result<Report> {
    let report = judge.judge(spec, files, code, progress)?;
    if !report.explaining {
        return Ok(report);
    }
    let explained = explain(judge, spec, files, code, &report, progress);
    let explanation = explained.inspect_err(|error| tracing::error!("cannot explain a verdict: {error:#}"));
    Ok(explanation.unwrap_or_default().added_to(report))
}
