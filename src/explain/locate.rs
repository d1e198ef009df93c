//! The last step of an explanation: the lines to look at, and the first wrong cell.

use std::thread;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

use super::{cell, repair};
use crate::db::FileStore;
use crate::judge::code::{Code, Judge};
use crate::judge::{Report, Suspect, Verdict, WrongCell};
use crate::problem::Spec;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Located {
    suspect: Option<Suspect>,
    first_wrong_cell: Option<WrongCell>,
}

impl Located {
    pub fn added_to(self, report: Report) -> Report {
        Report { suspect: self.suspect, first_wrong_cell: self.first_wrong_cell, ..report }
    }
}

/// Whether it is worth a job, for a report that has had its explanation. A rejudge may have kept the lines.
pub fn is_due(spec: &Spec, code: &Code, report: &Report) -> bool {
    let has_a_fault = match report.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => true,
        // With no failing input, it may be only slow.
        Verdict::Partial | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
            report.failing_input.is_some()
        }
        Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError => false,
    };
    has_a_fault
        && (report.suspect.is_none() || spec.formulations().is_some())
        && !spec.is_interactive()
        && code.language.has_grammar()
        && code.source.len() <= repair::MAX_SOURCE_BYTES
}

/// For a report of which [`is_due`] holds, and the spec that it was judged by. `accepted` are other learners' right
/// programs. Blocks. An error is a fault of ours.
pub fn locate(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    report: &Report,
    accepted: &[Code],
) -> anyhow::Result<Located> {
    if judge.repair_time.is_zero() {
        return Ok(Located { suspect: report.suspect.clone(), first_wrong_cell: None });
    }
    thread::scope(|scope| {
        let observing = thread::Builder::new().spawn_scoped(scope, || cell::observe(judge, spec, code, report))?;
        let (suspect, repaired) = match &report.suspect {
            Some(kept) => (Some(kept.clone()), kept.applied_to(code)),
            None => repair::search(judge, spec, files, code, report, accepted)?.unzip(),
        };
        // The lines stand without a cell.
        let observed = observing.join().unwrap_or_else(|_| Err(anyhow!("its thread panicked")));
        let observed = observed.inspect_err(|error| tracing::error!("cannot look for a table: {error:#}"));
        let first_wrong_cell =
            observed.ok().flatten().and_then(|it| it.first_wrong_cell(judge, spec, repaired.as_ref()));
        Ok(Located { suspect, first_wrong_cell })
    })
}
