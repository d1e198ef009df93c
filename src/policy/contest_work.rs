//! A contest's problems: who reads them, and which team the work on them belongs to.

use super::Policy;
use super::receipt::NextWork;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::contest::{Contest, ContestAccess, ContestPhase, ContestProblem, Team};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::submission::{Kind, SubmitTo};

/// How far a contest lets one user read its problems.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ProblemAccess {
    Granted,
    /// It has not ended, so neither publishing a problem nor setting it for a class opens it.
    Sealed,
    /// It has ended and is none of this user's, so its problems are like any others.
    Ended,
}

/// The problem of a contest in which the user is competing, seen from another of its family, such as its original.
#[derive(Clone)]
pub struct ContestCopy {
    pub contest: Contest,
    pub problem: ContestProblem,
}

impl ContestCopy {
    pub fn refusal(&self, kind: Kind) -> String {
        if kind == Kind::Recurrence {
            return format!(
                "You are competing in “{}”, which has a problem with the same solution. This one takes recurrences \
                 again when your time is over.",
                self.contest.title
            );
        }
        let ContestProblem { label, title, slug, .. } = &self.problem;
        format!(
            "You are competing in “{}”, where code for this problem would not count. Send it to that contest's \
             problem {label}, {title} ({slug}). This one takes code again when your time is over.",
            self.contest.title
        )
    }
}

impl ContestAccess {
    /// Why work that is meant for the contest is not taken, when the user's clock is not running.
    fn why_not_competing(&self) -> String {
        let title = &self.contest.title;
        let Some(team) = &self.team else {
            return format!("You have not entered “{title}”, so nothing was submitted.");
        };
        let event = if team.virtual_start.is_some() {
            format!("Your virtual run of “{title}”")
        } else {
            format!("“{title}”")
        };
        if self.now < team.starts_at(&self.contest) {
            return format!("{event} has not started, so nothing was submitted.");
        }
        let end = team.ends_at(&self.contest).0.strftime("%a %-d %b %Y, %H:%M:%S UTC");
        format!(
            "{event} ended on {end}, before this arrived, so it was not submitted. You can still send it as practice."
        )
    }

    /// The user's team, while its clock runs.
    pub fn competing_team(&self) -> Option<&Team> {
        self.team.as_ref().filter(|team| team.is_competing(&self.contest, self.now))
    }
}

impl Policy {
    /// None if the problem is in no contest that the user can see.
    pub async fn contest_access_for(
        &self,
        user: Option<&User>,
        problem: &StoredProblem,
    ) -> Result<Option<ContestAccess>> {
        let Some(id) = problem.contest_id else { return Ok(None) };
        self.contest_access(user, Contest::get(&self.db, id).await?).await
    }

    pub(super) async fn problem_access(&self, user: Option<&User>, contest_id: i64) -> Result<ProblemAccess> {
        let contest = Contest::get(&self.db, contest_id).await?;
        let has_ended = contest.phase(Time::now()) > ContestPhase::Running;
        Ok(match self.contest_access(user, contest).await? {
            Some(access) if access.reads_problems() => ProblemAccess::Granted,
            _ if has_ended => ProblemAccess::Ended,
            _ => ProblemAccess::Sealed,
        })
    }

    /// The team that work received at this instant belongs to. A juror has none, so theirs is practice.
    /// Work that names a contest is a team's or is refused.
    pub(super) async fn team_for(&self, work: NextWork<'_>, submit_to: Option<SubmitTo>) -> Result<Option<i64>> {
        let NextWork { user, problem, kind, at } = work;
        let access =
            self.contest_access_for(Some(user), problem).await?.map(|access| ContestAccess { now: at, ..access });
        if let Some(SubmitTo::Contest(id)) = submit_to {
            let named = access.as_ref().filter(|access| access.contest.public_id == id);
            let named = named.ok_or_else(|| Error::invalid("This problem is not part of that contest."))?;
            named.competing_team().ok_or_else(|| Error::Conflict(named.why_not_competing()))?;
        }
        let Some(access) = access else { return Ok(None) };
        let Some(team) = access.competing_team() else { return Ok(None) };
        let title = &access.contest.title;
        if team.disqualified {
            return Err(Error::Conflict(format!("You are disqualified from “{title}”, so it takes no work of yours.")));
        }
        if kind != Kind::Code {
            return Err(Error::Conflict(format!("“{title}” takes only code. The other ways open when it ends.")));
        }
        match submit_to {
            Some(SubmitTo::Assignment(_)) => Ok(None),
            Some(SubmitTo::Practice) => {
                Err(Error::Conflict(format!("You are competing in “{title}”, so its problems take no practice.")))
            }
            Some(SubmitTo::Contest(_)) | None => Ok(Some(team.id)),
        }
    }

    /// The `running` contests have started, so this gives away nothing that their problem lists do not.
    pub(super) async fn contest_copy(
        &self,
        running: &[(Contest, Time)],
        work: NextWork<'_>,
    ) -> Result<Option<ContestCopy>> {
        let NextWork { problem, kind, .. } = work;
        // A verdict on a recurrence would try the team's idea on the tests for no penalty.
        if !matches!(kind, Kind::Code | Kind::Recurrence)
            || running.iter().any(|(contest, _)| problem.contest_id == Some(contest.id))
        {
            return Ok(None);
        }
        let mut found = Vec::new();
        for (contest, _) in running {
            for own in contest.problems(&self.db).await? {
                if self.catalog.get(own.id).await?.family == problem.family {
                    found.push(ContestCopy { contest: contest.clone(), problem: own });
                }
            }
        }
        Ok(found.into_iter().min_by_key(|copy| copy.problem.title != problem.description.title))
    }

    pub(super) async fn is_juror(&self, user: &User, contest_id: i64) -> Result<bool> {
        let access = self.contest_access(Some(user), Contest::get(&self.db, contest_id).await?).await?;
        Ok(access.is_some_and(|access| access.is_juror))
    }
}
