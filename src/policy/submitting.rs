//! Who may be dealt a row, submit, and run code on their own input.

use super::locks::require_unlocked;
use super::permit::Permit;
use super::receipt::NextWork;
use super::{Policy, ReadableProblem};
use crate::account::User;
use crate::course::Phase;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::code::Code;
use crate::judge::suite::MAX_CASES;
use crate::submission::question::GetQuestion;
use crate::submission::trial::StartTrial;
use crate::submission::{Attempt, Kind, Submit, SubmitTo};

impl Policy {
    /// No row is dealt to a competing team, or before a timed window is started.
    pub async fn permit_question<'a>(
        &self,
        user: &User,
        problem: &'a ReadableProblem,
        kind: Kind,
    ) -> Result<Permit<GetQuestion<'a>>> {
        let participation = self.participation(user.id, Time::now()).await?;
        let set = || participation.assignments.iter().filter(|active| active.assignment.has_problem(problem.id));
        // Nothing else refuses a row, and a receipt costs a grade for each assignment.
        if problem.contest_id.is_some() || set().any(|active| active.phase == Phase::Unstarted) {
            self.locate(NextWork::now(user, problem, kind), None).await?;
        }
        let assignments = set().filter(|active| active.phase == Phase::Open).map(|open| open.assignment.id).collect();
        Ok(Permit::grant(GetQuestion { user_id: user.id, problem, kind, assignments }))
    }

    pub async fn permit_submission<'a>(
        &self,
        user: &User,
        problem: &'a ReadableProblem,
        attempt: Attempt,
        submit_to: Option<SubmitTo>,
    ) -> Result<Permit<Submit<'a>>> {
        self.rate_limit.check(user)?;
        if let Attempt::Tests { cases, .. } = &attempt {
            let rows: Vec<_> = cases.iter().take(MAX_CASES).map(|case| case.input.as_str()).collect();
            self.require_not_dealt(Some(user), problem, &rows).await?;
        }
        let receipt = self.receipt(NextWork::now(user, problem, attempt.kind()), submit_to).await?;
        Ok(Permit::grant(Submit { problem, attempt, receipt, storage_mib: self.storage_mib }))
    }

    pub async fn permit_trial<'a>(
        &self,
        user: &User,
        problem: &'a ReadableProblem,
        code: Code,
        typed: &'a str,
    ) -> Result<Permit<StartTrial<'a>>> {
        self.rate_limit.check(user)?;
        self.require_not_dealt(Some(user), problem, &[typed]).await?;
        Ok(Permit::grant(StartTrial { user_id: user.id, problem, code, typed: typed.into(), rerun_of: None }))
    }

    /// A recurrence's table on the user's own input is a trial that takes no worker, and so none of their rate.
    pub async fn require_preview(&self, user: &User, problem: &ReadableProblem, typed: &str) -> Result<()> {
        self.team_for(NextWork::now(user, problem, Kind::Recurrence), None).await.map_err(|error| match error {
            Error::Conflict(why) => Error::Forbidden(why),
            other => other,
        })?;
        self.require_not_dealt(Some(user), problem, &[typed]).await
    }

    /// A trial on the failing input of one of the user's own submissions.
    pub async fn permit_rerun<'a>(
        &self,
        user: &User,
        problem: &'a ReadableProblem,
        code: Code,
        submission: PublicId,
    ) -> Result<Permit<StartTrial<'a>>> {
        self.rate_limit.check(user)?;
        require_unlocked(&self.locked(Some(user), problem).await?.reports)?;
        let missing = || Error::invalid("That is not a submission of yours to this problem with a failing input.");
        let typed = self.shown_input(user, problem, submission).await?.ok_or_else(missing)?.typed;
        self.require_not_dealt(Some(user), problem, &[&typed]).await?;
        let rerun_of = Some(submission);
        Ok(Permit::grant(StartTrial { user_id: user.id, problem, code, typed: typed.into(), rerun_of }))
    }
}
