//! The answers that a reference solution makes. Everything here blocks, except where it is async.

use std::convert::Infallible;
use std::sync::Arc;

use super::names;
use crate::catalog::Editor;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::{Content, Sources, Spec, Test, TestData};

/// The first of them that can be built gives the answers. A problem's own solver leaves none of them that job.
pub(super) fn references(spec: &Spec) -> Vec<&Sources> {
    let solutions = spec.solutions.iter().filter(|_| !spec.has_solver());
    solutions.filter(|solution| solution.is_reference()).map(|solution| &solution.sources).collect()
}

/// If the reference solution is no longer that of `before`, makes its answers again. Says how many changed.
pub fn follow_reference(judge: &Judge, files: &FileStore, before: &Spec, spec: &mut Spec) -> Result<usize> {
    let old = references(before);
    let new = references(spec);
    let is_same = new.is_empty() || !old.is_empty() && new.starts_with(&old);
    if is_same || spec.is_interactive() {
        return Ok(0);
    }
    let mut earlier = judge.grader(before, files);
    for test in spec.tests.iter_mut().filter(|test| !test.follows_reference && names::has_digest(&test.name)) {
        // Such a test does not record where its answer came from, but the old solution can show it.
        let TestData::Files { input, answer } = &test.data else { continue };
        let printed = earlier.answer(&input.bytes(files)?).ok().and_then(Result::ok);
        test.follows_reference = printed.is_some() && printed == answer.bytes(files).ok();
    }
    answer_again(judge, files, spec, |test| test.follows_reference)
}

fn answer_again(judge: &Judge, files: &FileStore, spec: &mut Spec, is_due: impl Fn(&Test) -> bool) -> Result<usize> {
    let programs = spec.clone();
    let mut grader = judge.grader(&programs, files);
    let mut changed = 0;
    for test in spec.tests.iter_mut().filter(|test| is_due(test)) {
        let TestData::Files { input, answer } = &mut test.data else { continue };
        let printed = grader.answer(&input.bytes(files)?)?.map_err(|cause| {
            Error::Invalid(format!("Nothing was saved, because the test {} would have no answer. {cause}", test.name))
        })?;
        let printed = Content::Stored(files.put(&*printed)?);
        changed += usize::from(printed != *answer);
        *answer = printed;
        test.follows_reference = true;
    }
    Ok(changed)
}

/// The tests whose answers are the reference solution's, or do not record whose they are.
pub(super) fn maybe_made(spec: &Spec) -> impl Iterator<Item = &Test> {
    spec.tests.iter().filter(|test| test.follows_reference || names::has_digest(&test.name))
}

impl Editor {
    /// Replaces every answer with the reference solution's, and says how many changed.
    pub async fn refill_answers(&self, judge: Arc<Judge>) -> Result<usize> {
        let edit = move |spec: &mut Spec, files: &FileStore| {
            if spec.is_interactive() {
                return Err(Error::invalid("An interactive problem's solutions print no answers."));
            } else if spec.recurrence.is_some() {
                return Err(Error::invalid("This problem's answers are its recurrence's already."));
            }
            answer_again(&judge, files, spec, |_| true).map(Ok::<_, Infallible>)
        };
        let Ok(changed) = self.revise(edit).await?;
        Ok(changed)
    }
}
