//! What an instructor may change. Each edit reads the problem again inside the write transaction,
//! so that two edits at once never undo each other.

use super::author::{Placing, names, placing};
use super::{Catalog, StoredProblem, store};
use crate::error::{Error, Result};
use crate::game::{Outcome, Task, reader, solver};
use crate::problem::{MAX_TITLE_CHARS, Prose, Spec, Test, TestData, markdown};
use crate::text::grouped;

const MAX_TEXT_BYTES: usize = 256 * 1024;
pub(super) const MAX_EXPLANATION_BYTES: usize = 4 * 1024;
/// A sample is printed whole in the statement.
pub const MAX_SAMPLE_VALUES: usize = 50;
/// Every version holds its own copy of the tests.
const MAX_TESTS: usize = 200;
const MAX_VALUES_IN_ALL_TESTS: usize = 2_000_000;

/// A test case as an instructor typed it.
pub struct NewTest {
    pub row: String,
    pub sample: bool,
    pub explanation: String,
}

impl Catalog {
    /// Refuses the save if someone changed the text after `seen_revision`.
    pub async fn save_prose(&self, id: i64, seen_revision: i64, prose: &Prose) -> Result<()> {
        check_prose(prose)?;
        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, id).await?;
        // The same text sent twice, as by a double click, overwrites nothing.
        if seen_revision < stored.prose_revision && *prose != stored.prose {
            return Err(Error::Conflict("The text was changed after you opened it, so yours was not saved.".into()));
        }
        store::set_prose(&mut transaction, &stored, prose).await?;
        self.commit_edit(transaction, &stored).await
    }

    /// Adds a test in a new version, and returns the reference solver's answer to it.
    pub async fn add_test(&self, problem: &StoredProblem, typed: NewTest) -> Result<Outcome> {
        let no_game = || Error::invalid("This problem has no game, so there is no solver to answer a typed row.");
        let task = problem.spec.game.clone().ok_or_else(no_game)?;
        let sample = typed.sample;
        let explanation = markdown::tidy(&typed.explanation);
        check_size("explanation", &explanation, MAX_EXPLANATION_BYTES)?;
        let (row, answer) = tokio::task::spawn_blocking(move || read_and_solve(&task, &typed)).await??;

        let mut transaction = self.db.write().await?;
        let stored = store::load(&mut *transaction, problem.id).await?;
        check_room_for(&row, &stored.spec)?;
        let mut spec = stored.spec.clone();
        let placing = Placing { sample, explanation, ..Placing::default() };
        let test = placing.test(&spec, &names::typed(&spec, sample), TestData::Rows(vec![row]))?;
        placing::append(&mut spec, test);
        store::set_spec(&mut transaction, &stored, &spec).await?;
        self.commit_edit(transaction, &stored).await?;
        Ok(answer)
    }
}

/// What both a save and a preview demand of the text.
pub fn check_prose(prose: &Prose) -> Result<()> {
    if prose.title.is_empty() {
        return Err(Error::invalid("The title is empty. Give the problem a name."));
    }
    if prose.title.chars().count() > MAX_TITLE_CHARS {
        return Err(Error::TooLarge(format!("The title is too long: the limit is {MAX_TITLE_CHARS} characters.")));
    }
    if prose.statement.is_empty() {
        return Err(Error::invalid("The statement is empty. Say what a learner is asked to do."));
    }
    check_size("statement", &prose.statement, MAX_TEXT_BYTES)?;
    check_size("editorial", &prose.editorial, MAX_TEXT_BYTES)
}

pub(super) fn check_size(part: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() > limit {
        return Err(Error::TooLarge(format!("The {part} is too long: the limit is {} KiB.", limit / 1024)));
    }
    Ok(())
}

pub(super) fn read_and_solve(task: &Task, typed: &NewTest) -> Result<(Vec<i64>, Outcome)> {
    let row = reader::read_row(&typed.row).map_err(Error::invalid)?;
    let outside = |violation| Error::Invalid(format!("This is outside the problem's constraints: {violation}."));
    task.bounds.check(&row).map_err(outside)?;
    if typed.sample && row.len() > MAX_SAMPLE_VALUES {
        return Err(Error::TooLarge(format!(
            "A sample may have at most {MAX_SAMPLE_VALUES} values. Add this row as a hidden test instead."
        )));
    }
    let answer = task.ask.outcome(solver::margin(&task.rules, &row));
    Ok((row, answer))
}

pub(super) fn check_room_for(row: &[i64], spec: &Spec) -> Result<()> {
    let rows = || spec.tests.iter().flat_map(Test::rows);
    if rows().any(|present| present == row) {
        return Err(Error::Conflict("This row is already one of the problem's tests.".into()));
    }
    if spec.tests.len() >= MAX_TESTS || rows().map(Vec::len).sum::<usize>() + row.len() > MAX_VALUES_IN_ALL_TESTS {
        return Err(Error::TooLarge(format!(
            "A problem may have at most {MAX_TESTS} tests, with {} values in all. Remove one first.",
            grouped(MAX_VALUES_IN_ALL_TESTS as i128)
        )));
    }
    Ok(())
}
