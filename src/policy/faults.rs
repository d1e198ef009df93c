//! Who may learn why the judge fails, and stop a submission's retries.

use super::{Policy, may_edit};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::Summary;
use crate::submission::fault::{self, Fault};

const LISTED: usize = 20;

impl Policy {
    /// Those that the user can do something about. One names a submission only if they may open it.
    pub async fn faults(&self, user: &User) -> Result<Vec<Fault>> {
        let mut theirs = Vec::new();
        for mut fault in fault::list(&self.db).await? {
            let is_theirs = match fault.problem_id {
                Some(problem_id) => user.is_admin() || self.may_mend(user, problem_id, fault.contest_id).await?,
                None => user.is_admin(),
            };
            if !is_theirs {
                continue;
            }
            if let Some(id) = fault.example
                && self.summary(user, id).await.is_err()
            {
                fault.example = None;
            }
            theirs.push(fault);
            if theirs.len() == LISTED {
                break;
            }
        }
        Ok(theirs)
    }

    /// For a submission that the user may see.
    pub async fn may_handle_fault(&self, user: &User, summary: &Summary) -> Result<bool> {
        self.may_mend(user, summary.problem_id, summary.contest.as_ref().map(|contest| contest.row_id)).await
    }

    /// Those who can mend the cause, or who must close a contest without it.
    async fn may_mend(&self, user: &User, problem_id: i64, contest_id: Option<i64>) -> Result<bool> {
        match contest_id {
            Some(contest_id) => self.is_juror(user, contest_id).await,
            None => Ok(may_edit(user, &*self.catalog.get(problem_id).await?)),
        }
    }

    pub async fn stop_retrying(&self, user: &User, id: PublicId) -> Result<()> {
        let summary = self.summary(user, id).await?;
        if !self.may_handle_fault(user, &summary).await? {
            return Err(Error::forbidden("Only an admin, the problem's authors or the contest's jury can do this."));
        }
        let mut tx = self.db.write().await?;
        if fault::stop_retrying(&mut tx, id).await? {
            let place = summary.contest.map(|contest| format!(" in “{}”", contest.title)).unwrap_or_default();
            let text = format!("Left a submission to “{}”{place} with a judge error.", summary.problem_title);
            let class_id = summary.assignment.map(|assignment| assignment.class_id);
            Change { actor_id: Some(user.id), topic: Topic::Grades, class_id, subject_id: Some(summary.user_id), text }
                .record(&mut tx)
                .await?;
        }
        Ok(tx.commit().await?)
    }
}
