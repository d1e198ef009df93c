//! Searches for a small edit that makes a wrong program pass.

use crate::db::FileStore;
use crate::judge::code::{Code, Judge};
use crate::judge::{Report, Suspect, Verdict};
use crate::problem::Spec;

/// Whether a search is worth a job, for a report that has had its explanation.
pub fn is_due(spec: &Spec, _code: &Code, report: &Report) -> bool {
    !spec.is_interactive() && report.verdict == Verdict::WrongAnswer
}

/// For a report of which [`is_due`] holds, and the spec that it was judged by. Blocks. An error is a fault of ours.
pub fn suspect(
    _judge: &Judge,
    _spec: &Spec,
    _files: &FileStore,
    _code: &Code,
    _report: &Report,
) -> anyhow::Result<Option<Suspect>> {
    Ok(None)
}
