//! Searches for a small edit that makes a wrong program pass.
//!
//! `edits` proposes changes to the syntax tree, `screen` tries thousands of them on a few small cases, and `search`
//! builds on those that come closer. An edit counts only once the edited source has passed every test as a submission
//! would. Of all those runs, nothing leaves here but the lines and the edit.

mod cases;
mod draft;
mod edits;
mod hint;
mod screen;
mod search;

use self::draft::Draft;
use self::search::Search;
use crate::db::FileStore;
use crate::judge::code::{Code, Judge};
use crate::judge::{Report, Suspect, Verdict};
use crate::language::Language;
use crate::problem::Spec;

/// A longer source has too many edits for any to be reached.
const MAX_SOURCE_BYTES: usize = 16 << 10;
const MAX_REFERENCES: usize = 2;

/// Whether a search is worth a job, for a report that has had its explanation.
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
        && report.suspect.is_none()
        && !spec.is_interactive()
        && code.language.has_grammar()
        && code.source.len() <= MAX_SOURCE_BYTES
}

/// For a report of which [`is_due`] holds, and the spec that it was judged by. Blocks. An error is a fault of ours.
pub fn suspect(
    judge: &Judge,
    spec: &Spec,
    files: &FileStore,
    code: &Code,
    report: &Report,
) -> anyhow::Result<Option<Suspect>> {
    if judge.repair_time.is_zero() {
        return Ok(None);
    }
    let original = Draft::new(&code.language.clean(&code.source));
    let cases = cases::choose(judge, spec, files, report)?;
    let references = references(spec, files, code.language)?;
    let judge = judge.edit_judge(spec, files, code.language)?;
    let printed = report.failing_input.as_ref().and_then(|shown| shown.actual.clone());
    Ok(Search::new(judge, code.language, cases, references, printed).run(original)?.map(|repaired| repaired.suspect()))
}

/// The reference solutions whose expressions this language could take as they are.
fn references(spec: &Spec, files: &FileStore, language: Language) -> std::io::Result<Vec<(Language, String)>> {
    let is_akin =
        |other: &Language| other.has_grammar() && (*other == Language::Python) == (language == Language::Python);
    let sources = spec.solutions.iter().filter(|solution| solution.is_reference()).flat_map(|it| &it.sources.files);
    let mut akin: Vec<_> =
        sources.filter_map(|(name, content)| Some((Language::of_file(name).filter(is_akin)?, content))).collect();
    akin.sort_by_key(|(other, _)| *other != language);
    let mut references = Vec::new();
    for (other, content) in akin.into_iter().take(MAX_REFERENCES) {
        if let (source, true) = content.excerpt(files, MAX_SOURCE_BYTES)? {
            references.push((other, other.clean(&source)));
        }
    }
    Ok(references)
}
