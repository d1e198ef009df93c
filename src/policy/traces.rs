//! Who may step through a run. Wherever feedback is limited, nobody may.

use super::Policy;
use super::locks::require_unlocked;
use super::permit::{Permit, Unredacted};
use crate::account::User;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::{Note, Verdict};
use crate::problem::oracle::Input;
use crate::submission::trace::{ReadTrace, StartTrace, Subject, require_traceable};
use crate::submission::{Submission, Work};

impl Policy {
    /// For whoever may see both the source and the failing input. A lock refuses first, so that the refusal does not tell
    /// whether there is such an input.
    pub async fn permit_trace(&self, user: &User, submission: Unredacted<Submission>) -> Result<Permit<ReadTrace>> {
        let Submission { summary, work, .. } = self.redact_submission(user, submission).await?;
        require_unlocked(&summary.withheld)?;
        let Work::Code(code) = work else { return Err(conflict("Only a program can be stepped through.")) };
        let not_yet = || conflict("This program has no failing input yet. Ask again once its report is complete.");
        let judging = summary.judging.ok_or_else(not_yet)?;
        require_traceable(&*self.catalog.version(judging.version_id).await?, code.language)?;
        let report = judging.report;
        let (input, expected) = match (report.failing_input, report.counterexample) {
            (Some(failing), _) => (failing.input, failing.expected),
            // An earlier release stored only the row.
            (None, Some(example)) => (Input::Row(example.row).text().into_owned(), example.expected),
            (None, None) if report.explaining && !judging.is_repairing => return Err(not_yet()),
            (None, None) => {
                return Err(conflict(
                    "This program has no failing input. Run it on your own input, and step through that.",
                ));
            }
        };
        Ok(Permit::grant(ReadTrace {
            subject: Subject::Submission(summary.id),
            problem_id: summary.problem_id,
            version_id: judging.version_id,
            code,
            input,
            expected: Some(expected),
            fault: report.crash.filter(|crash| !crash.on_test).map(|crash| crash.message),
            error_output: report.code.map(|code| code.error_output).unwrap_or_default(),
        }))
    }

    pub async fn permit_trial_trace(&self, user: &User, id: PublicId) -> Result<Permit<ReadTrace>> {
        let trial = self.trial(user, id).await?;
        let problem = self.catalog.find(&trial.problem_slug).await?;
        require_unlocked(&self.locked(Some(user), &problem).await?.reports)?;
        require_traceable(&problem.spec, trial.code.language)?;
        if trial.report.as_ref().is_some_and(|report| report.verdict == Verdict::CompileError) {
            return Err(conflict("This program did not compile, so it has no steps."));
        }
        let input = trial.standard_input(&problem.spec)?;
        let report = trial.report.unwrap_or_default();
        Ok(Permit::grant(ReadTrace {
            subject: Subject::Trial(id),
            problem_id: problem.id,
            version_id: problem.version_id,
            input,
            code: trial.code,
            expected: report.expected,
            fault: report.notes.first().filter(|_| report.verdict == Verdict::RuntimeError).map(Note::to_string),
            error_output: report.error_output,
        }))
    }

    /// Only a trace that has to be made counts against the rate limit.
    pub fn permit_tracing<'a>(&self, user: &User, run: &'a Permit<ReadTrace>) -> Result<Permit<StartTrace<'a>>> {
        self.rate_limit.check(user)?;
        Ok(Permit::grant(StartTrace { user_id: user.id, run }))
    }
}

fn conflict(reason: &str) -> Error {
    Error::Conflict(reason.into())
}
