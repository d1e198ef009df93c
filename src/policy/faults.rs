//! Who may learn why the judge failed on a submission, and stop its retries.

use super::{Policy, may_edit};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::{Summary, fault};

impl Policy {
    /// Those who can mend the cause, or who must close a contest without it. The user may see the submission.
    pub async fn may_handle_fault(&self, user: &User, summary: &Summary) -> Result<bool> {
        if let Some(contest) = &summary.contest {
            return self.is_juror(user, contest.row_id).await;
        }
        Ok(may_edit(user, &*self.catalog.get(summary.problem_id).await?))
    }

    pub async fn stop_retrying(&self, user: &User, id: PublicId) -> Result<()> {
        let summary = self.summary(user, id).await?;
        if !self.may_handle_fault(user, &summary).await? {
            return Err(Error::forbidden("Only an admin, the problem's authors or the contest's jury can do this."));
        }
        let mut tx = self.db.write().await?;
        if fault::stop_retrying(&mut tx, id).await? {
            let text = format!("Left a submission to “{}” with a judge error.", summary.problem_title);
            let class_id = summary.assignment.map(|assignment| assignment.class_id);
            Change { actor_id: Some(user.id), topic: Topic::Grades, class_id, subject_id: Some(summary.user_id), text }
                .record(&mut tx)
                .await?;
        }
        Ok(tx.commit().await?)
    }
}
