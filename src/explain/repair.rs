//! Searches for a small edit that makes a wrong program pass.
//!
//! `edits` proposes changes to the syntax tree, `screen` tries thousands of them on a few small cases, and `search`
//! builds on those that come closer. An edit counts only once the edited source has passed every test as a submission
//! would. Of all those runs, nothing leaves here but the lines and the edit.

mod cases;
mod draft;
mod edits;
mod hint;
mod lenders;
mod screen;
mod search;

use self::draft::Draft;
use self::lenders::Lenders;
use self::search::Search;
use crate::db::FileStore;
use crate::judge::code::{Code, Judge};
use crate::judge::{Report, Suspect};
use crate::problem::Spec;

/// A longer source has too many edits for any to be reached.
pub const MAX_SOURCE_BYTES: usize = 16 << 10;

/// The lines, and the repaired program.
pub fn search(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    report: &Report,
    accepted: &[Code],
) -> anyhow::Result<Option<(Suspect, Code)>> {
    let language = code.language;
    let original = Draft::new(&language.clean(&code.source));
    let cases = cases::choose(judge, spec, files, report)?;
    let lenders = Lenders::new(spec, files, code, accepted)?;
    let judge = judge.edit_judge(spec, files, language)?;
    let printed = report.failing_input.as_ref().and_then(|shown| shown.actual.clone());
    let repaired = Search::new(judge, language, cases, lenders, printed).run(original)?;
    Ok(repaired.map(|draft| (draft.suspect(), Code { language, source: draft.text() })))
}
