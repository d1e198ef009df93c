//! Who may see a program's suspect lines, the edit behind them, and its first wrong cell.

use super::Policy;
use super::locks::Locks;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::SuspectLines;
use crate::error::Result;
use crate::judge::Suspect;
use crate::submission::progress::Progress;
use crate::submission::{Kind, Summary};

impl Policy {
    /// Takes out what this user may not read, and does not keep them waiting for it.
    pub(super) async fn redact_suspect(&self, user: &User, locks: &Locks, summary: &mut Summary) -> Result<()> {
        let suspect = summary.judging.as_mut().and_then(|judging| judging.report.suspect.take());
        let cell = summary.judging.as_mut().and_then(|judging| judging.report.first_wrong_cell.take());
        if suspect.is_none() && cell.is_none() && !summary.is_repairing() {
            return Ok(());
        }
        let problem = self.catalog.get(summary.problem_id).await?;
        let lock = locks.suspect_lines(&problem);
        let is_locked = lock == Some(SuspectLines::None);
        let shown = match suspect.filter(|_| !is_locked) {
            Some(whole) if self.may_see_edit(user, &problem, lock, summary, whole.borrowed).await? => Some(whole),
            Some(Suspect { lines, hint, .. }) => Some(Suspect { lines, hint, edit: None, borrowed: false }),
            None => None,
        };
        if let Some(judging) = &mut summary.judging {
            judging.report.suspect = shown;
            // It names a line, and comes with the right table.
            judging.report.first_wrong_cell = cell.filter(|_| !is_locked && locks.on(&problem).explorer.is_none());
            if is_locked && judging.is_repairing {
                judging.is_repairing = false;
                judging.report.explaining = false;
            }
        }
        Ok(())
    }

    async fn may_see_edit(
        &self,
        user: &User,
        problem: &StoredProblem,
        lock: Option<SuspectLines>,
        summary: &Summary,
        is_borrowed: bool,
    ) -> Result<bool> {
        // Whoever can still earn a grade on the problem is a learner at it, whatever else they are.
        if lock.is_none() && self.reads_as_staff(user, summary).await? {
            // It may quote the reference solution or a hidden test, as a copy of the problem would.
            return Ok(!is_borrowed || Self::may_copy(user, problem));
        }
        if is_borrowed || summary.user_id != user.id {
            return Ok(false);
        }
        let is_allowed = match lock {
            Some(allowed) => allowed == SuspectLines::Edit,
            // The cut-off takes away nothing that was shown before it.
            None => summary.assignment.as_ref().is_some_and(|assignment| assignment.shows_edits),
        };
        // By code: three right answers must not buy a working program.
        Ok(is_allowed || Progress::on_problem(&self.db, user.id, problem.id).await?.get(problem.id, Kind::Code).solved)
    }

    /// Outside a contest, only staff see another's work. In one, so do teammates.
    async fn reads_as_staff(&self, user: &User, summary: &Summary) -> Result<bool> {
        match &summary.contest {
            Some(contest) => self.is_juror(user, contest.row_id).await,
            None => Ok(summary.user_id != user.id || user.is_staff()),
        }
    }
}
