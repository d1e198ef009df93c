//! Who may submit, and who may see a submission.

use std::time::Duration;

use governor::clock::Clock;

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::submission::question::{self, Question};
use crate::submission::search::{self, Filter, Page};
use crate::submission::trial::{self, Trial};
use crate::submission::{self, Attempt, Kind, Submission, Summary};

impl Policy {
    pub async fn question(&self, user: &User, problem: &StoredProblem, kind: Kind) -> Result<Question> {
        question::open(&self.db, user.id, problem, kind).await
    }

    pub async fn submit(
        &self,
        user: &User,
        problem: &StoredProblem,
        attempt: Attempt,
        assignment: Option<PublicId>,
    ) -> Result<PublicId> {
        self.keep_pace(user)?;
        let receipt = self.receipt(user, problem.id, attempt.kind(), assignment).await?;
        self.desk.receive(user.id, problem, attempt, receipt).await
    }

    /// A run takes a worker as a submission does, so it counts towards the same limit.
    pub async fn start_trial(&self, user: &User, problem: &StoredProblem, code: Code, input: &str) -> Result<PublicId> {
        self.keep_pace(user)?;
        self.desk.start_trial(user.id, problem, code, input).await
    }

    /// Only its author sees a run. Waits up to `patience` for its result.
    pub async fn trial(&self, user: &User, id: PublicId, patience: Duration) -> Result<Trial> {
        let read = async || {
            let trial = trial::find(&self.db, id).await?;
            if trial.user_id == user.id { Ok(trial) } else { Err(Error::NotFound("run")) }
        };
        self.desk.wait_for(id, patience, read, |trial| trial.report.is_some()).await
    }

    /// Waits up to `patience` for the submission to be judged.
    pub async fn judged_submission(&self, user: &User, id: PublicId, patience: Duration) -> Result<Submission> {
        let read = async || self.submission(user, id).await;
        self.desk.wait_for(id, patience, read, |submission| submission.summary.judging.is_some()).await
    }

    pub(super) fn keep_pace(&self, user: &User) -> Result<()> {
        let Some(pace) = &self.pace else { return Ok(()) };
        pace.limiter.check_key(&user.id).map_err(|refusal| Error::Throttled {
            reason: format!("You may send {} submissions a minute.", pace.per_minute),
            wait: refusal.wait_time_from(pace.limiter.clock().now()),
        })
    }

    /// A learner sees only their own, and cannot tell whether another's exists.
    pub async fn submission(&self, user: &User, id: PublicId) -> Result<Submission> {
        let mut submission = submission::find_seen_by(&self.db, id, seen_by(user)).await?;
        redact(user, &mut submission.summary);
        Ok(submission)
    }

    pub async fn own_submissions(
        &self,
        user: &User,
        filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Page> {
        self.submissions(user, Filter { user_id: Some(user.id), ..filter }, before, size).await
    }

    /// All that this user may see.
    pub async fn submissions(
        &self,
        user: &User,
        mut filter: Filter,
        before: Option<PublicId>,
        size: usize,
    ) -> Result<Page> {
        filter.seen_by = seen_by(user);
        let mut page = search::page(&self.db, &filter, before, size).await?;
        page.items.iter_mut().for_each(|summary| redact(user, summary));
        Ok(page)
    }
}

/// An admin sees all.
pub(super) fn seen_by(user: &User) -> Option<i64> {
    (!user.is_admin()).then_some(user.id)
}

/// A checker's message may quote a hidden test's answer, so it is for staff alone.
fn redact(user: &User, summary: &mut Summary) {
    if let Some(code) = summary.judging.as_mut().and_then(|judging| judging.report.code.as_mut()) {
        code.judge_message.take_if(|_| !user.is_staff());
    }
}
