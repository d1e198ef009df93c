//! Who may see a problem's groups of wrong programs, write on them, and read what was written.

use super::locks::Locks;
use super::permit::Permit;
use super::{Policy, ReadableProblem, may_edit, visibility};
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::Class;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::Summary;
use crate::submission::bug::Bug;
use crate::submission::bug::groups::{self, ReviewBugs};
use crate::submission::bug::note::{self, DeleteNote, ListedNote, Unread, WriteNote};

/// Whom a user's notes on one problem can reach.
pub struct Reach {
    pub everyone: bool,
    /// Those that they staff, and that are not archived.
    pub classes: Vec<Class>,
}

impl Policy {
    /// Whoever can still earn a grade or a rank on the problem is a learner at it, whatever else they are.
    pub async fn review_bugs(&self, user: &User, problem: &ReadableProblem) -> Result<Permit<ReviewBugs>> {
        if let Some(why) = self.why_no_bugs(user, problem).await? {
            return Err(Error::forbidden(why));
        }
        let problem = (**problem).clone();
        Ok(Permit::grant(ReviewBugs { user: user.clone(), problem, seen: visibility::seen_by(user) }))
    }

    pub async fn may_review_bugs(&self, user: &User, problem: &StoredProblem) -> Result<bool> {
        Ok(self.why_no_bugs(user, problem).await?.is_none())
    }

    async fn why_no_bugs(&self, user: &User, problem: &StoredProblem) -> Result<Option<&'static str>> {
        if !user.is_staff() && !Class::any_staffed_by(&self.db, user.id).await? {
            return Ok(Some("Only staff can see a problem's common bugs."));
        }
        let why = "This problem's common bugs are locked while you can earn a grade or a rank on it yourself.";
        Ok(self.locks(user).await?.binds(problem).then_some(why))
    }

    pub async fn reach(&self, permit: &Permit<ReviewBugs>) -> Result<Reach> {
        let classes = Class::taught_by(&self.db, permit.user.id).await?;
        Ok(Reach { everyone: may_edit(&permit.user, &permit.problem), classes })
    }

    pub async fn write_note(
        &self,
        permit: &Permit<ReviewBugs>,
        bug: &Bug,
        for_everyone: bool,
    ) -> Result<Permit<WriteNote>> {
        let bug = groups::find(&self.db, permit, bug).await?.bug;
        let reach = self.reach(permit).await?;
        // Either may have changed since the form was opened, and then what was typed must come back.
        if for_everyone && !reach.everyone {
            return Err(Error::invalid("Only those who may edit this problem can write a note for everyone."));
        }
        if !for_everyone && reach.classes.is_empty() {
            return Err(Error::invalid("You are on the staff of no open class, so this note would reach nobody."));
        }
        Ok(Permit::grant(WriteNote { author_id: permit.user.id, problem_id: permit.problem.id, bug, for_everyone }))
    }

    pub async fn delete_note(&self, permit: &Permit<ReviewBugs>, id: PublicId) -> Result<Permit<DeleteNote>> {
        let found = note::of_problem(&self.db, permit).await?.into_iter().find(|note| note.id == id);
        if !Self::may_delete_note(&permit.user, &found.ok_or(Error::NotFound("note"))?) {
            return Err(Error::forbidden("Only its writer or an admin can remove a note."));
        }
        Ok(Permit::grant(DeleteNote(id)))
    }

    pub fn may_delete_note(user: &User, note: &ListedNote) -> bool {
        note.author_id == user.id || user.is_admin()
    }

    /// Whoever sees a submission reads the notes that reach its sender, unless a lock limits the reader's feedback.
    pub(super) async fn add_notes(&self, locks: &Locks, summaries: &mut [Summary]) -> Result<()> {
        for summary in summaries.iter_mut().filter(|summary| summary.bug.is_some()) {
            if self.withholds_notes(locks, summary.problem_id).await? {
                summary.bug = None;
            }
        }
        let grouped: Vec<_> = summaries.iter().filter(|it| it.bug.is_some()).map(|it| it.id).collect();
        if grouped.is_empty() {
            return Ok(());
        }
        for (submission, note) in note::on(&self.db, &grouped).await?.open() {
            if let Some(summary) = summaries.iter_mut().find(|summary| summary.id == submission) {
                summary.staff_notes.push(note);
            }
        }
        Ok(())
    }

    /// A note that a lock withholds is announced when the lock ends.
    pub async fn unread_notes(&self, user: &User) -> Result<Vec<Unread>> {
        let mut shown = Vec::new();
        for unread in note::unread(&self.db, user.id).await?.open().iter() {
            if !self.withholds_notes(&*self.locks(user).await?, unread.problem_id).await? {
                shown.push(unread.clone());
            }
        }
        Ok(shown)
    }

    async fn withholds_notes(&self, locks: &Locks, problem_id: i64) -> Result<bool> {
        Ok(!locks.is_empty() && locks.on(&*self.catalog.get(problem_id).await?).reports.is_some())
    }
}
