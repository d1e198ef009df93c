//! A new version of a problem's function, constraints, recurrence and named mistakes.

use super::draft::explanation;
use super::{limits_for, one_at_a_time};
use crate::catalog::Editor;
use crate::catalog::author::{Choice, fingerprint, overtaken};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::problem::signature::Signature;
use crate::problem::solver::{RecurrenceText, Solver, WrongRecurrence};
use crate::problem::{Content, MistakeText, Spec, Test, TestData, markdown};
use crate::text::{clipped, counted, in_short};

pub struct RecurrenceEdit {
    pub signature: Signature,
    pub source: String,
    pub mistakes: Vec<WrongRecurrence>,
    /// [`Self::fingerprint`] of what the editor was shown.
    pub seen: String,
    /// With [`Choice::TakeAnswers`], written answers give way to the recurrence's.
    pub choice: Choice,
}

/// The spec to save, and sentences for its author.
struct Revision {
    spec: Spec,
    notice: String,
}

impl RecurrenceEdit {
    pub fn fingerprint(spec: &Spec) -> String {
        fingerprint(&(&spec.signature, &spec.recurrence))
    }

    /// Blocks.
    fn apply(self, before: &Spec, files: &FileStore) -> Result<Result<Revision, String>> {
        let (Some(old), Some(old_text)) = (before.recurrence_solver(), &before.recurrence) else {
            return Err(Error::NotFound("recurrence"));
        };
        let text = tidied(&self.source, &self.mistakes)?;
        let saved_text = tidied(&old_text.source, &old_text.mistakes)?;
        let has_new_answers = self.signature != old.signature || text.source != saved_text.source;
        if !has_new_answers && text == saved_text {
            return Ok(Ok(Revision { spec: before.clone(), notice: "The recurrence is as it was.".into() }));
        } else if self.seen != Self::fingerprint(before) {
            return Err(overtaken("the recurrence"));
        } else if !self.signature.has_types_of(&old.signature) {
            return Err(Error::invalid(
                "The function keeps its types, since learners' work depends on them. You may change the names, and \
                 int to long or back.",
            ));
        }
        let mut spec = Spec { signature: Some(self.signature), ..before.clone() };
        spec.set_recurrence(&text)?;
        let solver = spec.require_recurrence()?;
        let mut tests = spec.tests.clone();
        let mut notice = "The recurrence is saved.".to_owned();
        if has_new_answers {
            let mut examiner = solver.examiner();
            examiner.check_small_calls()?;
            let mut changes = Vec::new();
            for test in &mut tests {
                let correction = examiner.correction(test, files)?;
                changes.extend(correction.and_then(|ours| correct(test, ours, files)));
                explain_again(test, old, solver);
            }
            if !changes.is_empty() && self.choice != Choice::TakeAnswers {
                return Ok(Err(format!(
                    "Nothing was saved, because the recurrence disagrees with {}: {}.",
                    counted(changes.len(), "written test"),
                    in_short(&changes)
                )));
            } else if !changes.is_empty() {
                let count = counted(changes.len(), "written test");
                notice += &format!(" It changed the answer of {count}, so look over the statement and the samples.");
            }
            let needed = limits_for(&examiner);
            if needed.time_ms > spec.limits.time_ms.max(2_000) || needed.memory_mib > spec.limits.memory_mib.max(512) {
                let (seconds, mib) = (needed.time_ms / 1000, needed.memory_mib);
                notice += &format!(" Memoised Python may need limits of {seconds} s and {mib} MiB.");
            }
        }
        notice.extend(doubt(solver));
        Ok(Ok(Revision { spec: Spec { tests, ..spec }, notice }))
    }
}

/// So that a trip through a browser's form does not count as an edit.
fn tidied(source: &str, mistakes: &[WrongRecurrence]) -> Result<RecurrenceText> {
    let mistake = |wrong: &WrongRecurrence| {
        let words = MistakeText::new(&wrong.name, &wrong.explanation)?;
        let MistakeText { name, explanation } = words.ok_or_else(|| Error::invalid("A mistake needs a name."))?;
        Ok(WrongRecurrence { name, explanation, source: markdown::tidy(&wrong.source) })
    };
    Ok(RecurrenceText::new(markdown::tidy(source), mistakes.iter().map(mistake).collect::<Result<_>>()?))
}

/// Says what changed.
fn correct(test: &mut Test, ours: String, files: &FileStore) -> Option<String> {
    let TestData::Files { answer, .. } = &mut test.data else { return None };
    let written = answer.excerpt(files, 100).map(|(start, _)| start).unwrap_or_default();
    let [theirs, new] = [&written, &ours].map(|text| clipped(&text.trim().replace('\n', " "), 30));
    *answer = Content::Text(ours);
    Some(format!("{} ({new}, not {theirs})", test.name))
}

/// An explanation that was written for the author follows the recurrence. Their own words stay.
fn explain_again(test: &mut Test, old: &Solver, new: &Solver) {
    if let TestData::Files { input: Content::Text(text), .. } = &test.data
        && test.sample
        && let Ok([call]) = new.calls_in(text).as_deref()
        && test.explanation == explanation(old, call)
    {
        test.explanation = explanation(new, call);
    }
}

/// About the first mistake that would name no learner's work.
fn doubt(solver: &Solver) -> Option<String> {
    let right = solver.small_outputs(&solver.recurrence);
    solver.mistakes.iter().find_map(|(mistake, wrong)| match solver.small_outputs(wrong) {
        None => solver.small_rounds()[0].iter().find_map(|input| {
            let fault = solver.output_of(wrong, input, crate::recurrence::Limits::SMALL).err()?;
            Some(format!(" The mistake “{}” has no answer on {}: {fault}", mistake.name, solver.notation_of(input)))
        }),
        outputs if outputs == right => Some(format!(" The mistake “{}” is right on small inputs.", mistake.name)),
        _ => None,
    })
}

/// The editorial's solution and its examples follow, where they stand as they were written for the author.
fn refreshed(editorial: &str, before: &Spec, spec: &Spec) -> Option<String> {
    let [old, new] = [before.recurrence_solver()?, spec.recurrence_solver()?];
    let python = |solver: &Solver| format!("```python\n{}```", solver.recurrence.python(&solver.signature.name, true));
    let mut editorial = editorial.replace(&python(old), &python(new));
    for test in before.samples() {
        if let TestData::Files { input: Content::Text(text), .. } = &test.data
            && let Ok([call]) = old.calls_in(text).as_deref()
        {
            let fence = |solver: &Solver| format!("```explorer\n{}\n```", solver.notation_of(call));
            editorial = editorial.replace(&fence(old), &fence(new));
        }
    }
    Some(editorial)
}

impl Editor {
    /// Gives sentences on what was saved. Where written answers differ from the recurrence's, saves nothing and gives
    /// the question to ask.
    pub async fn save_recurrence(&self, edit: RecurrenceEdit) -> Result<Result<String, String>> {
        let before = self.problem().await?;
        let files = self.db.files().clone();
        let examined = before.clone();
        let Revision { spec, notice } = match one_at_a_time(move || edit.apply(&examined.spec, &files)).await? {
            Ok(revision) => revision,
            Err(question) => return Ok(Err(question)),
        };
        let save = self.change(|problem| {
            if problem.spec != before.spec && problem.spec != spec {
                return Err(overtaken("this problem"));
            }
            if let Some(editorial) = refreshed(&problem.description.editorial, &before.spec, &spec) {
                problem.description.editorial = editorial;
            }
            problem.spec = spec;
            Ok(Ok(notice))
        });
        save.await
    }
}
