//! Who may learn why the judge fails, and stop a submission's retries.

use super::permit::{Permit, Unredacted};
use super::{Policy, may_edit};
use crate::account::User;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::Summary;
use crate::submission::fault::{self, Fault, StopRetrying};

const LISTED: usize = 20;

impl Policy {
    /// Those that the user can do something about. One names a submission only if they may open it.
    pub async fn faults(&self, user: &User) -> Result<Vec<Fault>> {
        let mut theirs = Vec::new();
        for mut fault in fault::list(&self.db, None).await?.open() {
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

    /// A cause is only for those who can do something about it.
    pub async fn redact_cause(
        &self,
        user: &User,
        summary: &Summary,
        cause: Unredacted<String>,
    ) -> Result<Option<String>> {
        Ok(self.may_handle_fault(user, summary).await?.then(|| cause.open()))
    }

    async fn may_handle_fault(&self, user: &User, summary: &Summary) -> Result<bool> {
        self.may_mend(user, summary.problem_id, summary.contest.as_ref().map(|contest| contest.row_id)).await
    }

    /// Those who can mend the cause, or who must close a contest without it.
    async fn may_mend(&self, user: &User, problem_id: i64, contest_id: Option<i64>) -> Result<bool> {
        match contest_id {
            Some(contest_id) => self.is_juror(user, contest_id).await,
            None => Ok(may_edit(user, &*self.catalog.get(problem_id).await?)),
        }
    }

    pub async fn permit_stopping_retries(&self, user: &User, id: PublicId) -> Result<Permit<StopRetrying>> {
        let summary = self.summary(user, id).await?;
        if !self.may_handle_fault(user, &summary).await? {
            return Err(Error::forbidden("Only an admin, the problem's authors or the contest's jury can do this."));
        }
        Ok(Permit::grant(StopRetrying { actor_id: user.id, submission: summary }))
    }
}
