//! What a row of the queue asks for.

use serde::{Deserialize, Serialize};

use super::bug::place;
use super::target::Target;
use crate::db::{PublicId, Transaction};
use crate::error::Result;
use crate::queue::{self, Urgency};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Submission(PublicId),
    Explanation(Target),
    Repair(Target),
    Trial(PublicId),
    Trace(PublicId),
    Hack(PublicId),
    Rejudge { rejudge_id: i64, submission: PublicId },
}

impl Job {
    pub fn subject(self) -> PublicId {
        match self {
            Self::Submission(id) | Self::Trial(id) | Self::Hack(id) | Self::Rejudge { submission: id, .. } => id,
            Self::Trace(id) => id,
            Self::Explanation(target) | Self::Repair(target) => target.submission,
        }
    }

    /// However it ended, it may have been the last that its submission's report waited for.
    pub async fn ended(self, tx: &mut Transaction) -> Result<()> {
        if matches!(self, Self::Submission(_) | Self::Explanation(_) | Self::Repair(_)) {
            place::place(tx, self.subject()).await?;
        }
        Ok(())
    }

    /// Whether it only adds to a verdict that is stored.
    pub fn is_follow_up(self) -> bool {
        matches!(self, Self::Explanation(_) | Self::Repair(_) | Self::Trace(_))
    }
}

/// Queues the explanation of each judging from this one on that asks for one.
pub async fn explain_from(tx: &mut Transaction, first_judging_id: i64, urgency: Urgency) -> Result<()> {
    let query = sqlx::query!(
        r#"SELECT j.id, s.user_id, s.public_id AS "submission: PublicId"
           FROM judgings j CROSS JOIN submissions s ON s.id = j.submission_id
           WHERE j.id >= ? AND j.report ->> '$.explaining'"#,
        first_judging_id,
    );
    let is_of_rejudge = urgency == Urgency::Background;
    for row in query.fetch_all(&mut **tx).await? {
        let job = Job::Explanation(Target { submission: row.submission, judging_id: row.id, is_of_rejudge });
        queue::push_follow_up(tx, row.user_id, &job, urgency).await?;
    }
    Ok(())
}

/// Queues the same job for a verdict that needs no explaining, so that the program is tried on an earlier failing input.
pub async fn retest(tx: &mut Transaction, submission: PublicId) -> Result<()> {
    let query = sqlx::query!(
        r#"SELECT j.id AS "id!", s.user_id FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.public_id = ?"#,
        submission,
    );
    let row = query.fetch_one(&mut **tx).await?;
    let job = Job::Explanation(Target { submission, judging_id: row.id, is_of_rejudge: false });
    queue::push_follow_up(tx, row.user_id, &job, Urgency::Awaited).await
}
