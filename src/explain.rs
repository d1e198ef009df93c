//! Says why a program failed, by running it some more. All that it knows of the problem comes from the problem's oracle.
//! No SQL and no HTTP.

mod cell;
mod crash;
mod diagnose;
mod exchange;
mod growth;
pub mod locate;
mod probe;
mod program;
mod repair;
mod search;
mod shown;
mod shrink;
mod slip;
pub mod stress;

use serde::{Deserialize, Serialize};

use crate::db::FileStore;
use crate::judge::code::{Code, Judge};
use crate::judge::{Counterexample, Exchange, FailingInput, Growth, Note, Report, Retest, Stage, Verdict};
use crate::language::Crash;
use crate::problem::Spec;
pub use crate::problem::oracle::Disagreement;
use crate::problem::oracle::Mistake;

/// Inputs from earlier work on the problem.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Leads {
    /// The whole of standard input, as it was shown for this learner's previous program.
    pub previous: Option<String>,
    /// To try before any is generated, as [`crate::problem::oracle::Oracle::read_input`] takes them.
    pub known: Vec<String>,
}

/// What is added to a report after its verdict.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Explanation {
    counterexample: Option<Counterexample>,
    pub failing_input: Option<FailingInput>,
    crash: Option<Crash>,
    retest: Option<Retest>,
    exchange: Option<Exchange>,
    pub disagreement: Option<Disagreement>,
    /// From the run on the failing input alone.
    error_output: String,
    diagnosis: Option<Mistake>,
    growth: Option<Growth>,
    notes: Vec<Note>,
}

impl Explanation {
    pub fn added_to(self, mut report: Report) -> Report {
        if let Some(details) = &mut report.code {
            // A line, or the ending of the run that is shown, says more.
            let shows_a_crash = self.failing_input.as_ref().is_some_and(|it| it.verdict == Verdict::RuntimeError);
            details.notes.retain(|note| *note != Note::HiddenExitStatus || !(shows_a_crash || self.crash.is_some()));
            for note in self.notes {
                let has_its_line =
                    matches!(note, Note::ExitStatus { .. }) && self.crash.as_ref().is_some_and(|it| !it.on_test);
                if !details.notes.contains(&note) && !has_its_line {
                    details.notes.push(Note::FromSearch { note: note.into() });
                }
            }
            if self.failing_input.is_some() {
                details.sample_error_output = std::mem::replace(&mut details.error_output, self.error_output);
            }
            details.growth = self.growth;
        }
        let Self { counterexample, failing_input, crash, retest, exchange, diagnosis, .. } = self;
        Report { counterexample, failing_input, crash, retest, exchange, diagnosis, explaining: false, ..report }
    }
}

/// For a report that is `explaining`, and the spec that it was judged by. Blocks. An error is a fault of ours.
pub fn explain(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    report: &Report,
    leads: &Leads,
    progress: &dyn Fn(Stage),
) -> anyhow::Result<Explanation> {
    progress(Stage::Explaining);
    let runner = &mut judge.runner(spec, files, code)?;
    if spec.is_interactive() {
        let exchange = exchange::on_samples(judge, spec, files, &runner.program)?;
        let crashed = exchange.as_ref().filter(|exchange| exchange.verdict == Verdict::RuntimeError);
        let mut checked = crashed.map(|_| judge.checked(spec, code, &runner.program)).transpose()?.flatten();
        let crash = checked.as_mut().zip(crashed).map(|(checked, exchange)| crash::in_exchange(checked, exchange));
        return Ok(Explanation { crash: crash.transpose()?.flatten(), exchange, ..Explanation::default() });
    }
    let package;
    let oracle = match spec.local_oracle() {
        Some(own) => own,
        None => {
            package = judge.search_oracle(spec, files, &code.source)?;
            &package
        }
    };
    program::Subject { judge, spec, files, code, report, oracle }.explain(runner, leads, progress)
}

/// A report with its explanation. The verdict stands even if the search for its reason breaks down.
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
    let explained = explain(judge, spec, files, code, &report, &Leads::default(), progress);
    let explanation = explained.inspect_err(|error| tracing::error!("cannot explain a verdict: {error:#}"));
    Ok(explanation.unwrap_or_default().added_to(report))
}

/// What the queue's three jobs come to, at once.
pub fn whole_report(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    accepted: &[Code],
    progress: &dyn Fn(Stage),
) -> anyhow::Result<Report> {
    let report = judge_and_explain(judge, spec, files, code, progress)?;
    if !locate::is_due(spec, code, &report) {
        return Ok(report);
    }
    progress(Stage::Repairing);
    let located = locate::locate(judge, spec, files, code, &report, accepted);
    Ok(located.inspect_err(|error| tracing::error!("cannot repair: {error:#}")).unwrap_or_default().added_to(report))
}
