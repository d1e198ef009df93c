//! Who may see a contest, and as what.

use super::Policy;
use crate::account::User;
use crate::contest::board::View;
use crate::contest::clarification::Reader;
use crate::contest::{Contest, ContestPhase, ContestProblem, Entry, Team};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};

/// A contest, with the part that someone plays in it.
#[derive(Clone, Debug)]
pub struct ContestAccess {
    pub contest: Contest,
    /// An admin is on every jury, unless they have entered.
    pub is_juror: bool,
    pub team: Option<Team>,
    /// One instant for the whole request.
    pub now: Time,
}

impl ContestAccess {
    pub fn phase(&self) -> ContestPhase {
        self.contest.phase(self.now)
    }

    pub fn view(&self) -> View {
        if self.is_juror { View::Jury } else { View::Public }
    }

    /// Whether the problems' titles, and how many there are, may be shown.
    pub fn knows_problems(&self) -> bool {
        self.is_juror || self.phase() > ContestPhase::Upcoming
    }

    /// Empty until they may be shown.
    pub async fn known_problems(&self, db: &Db) -> Result<Vec<ContestProblem>> {
        if self.knows_problems() { self.contest.problems(db).await } else { Ok(Vec::new()) }
    }

    /// Submissions and hacks are for the teams and the jury, and not for onlookers.
    pub fn takes_part(&self) -> bool {
        self.is_juror || self.team.is_some()
    }

    pub fn clarification_reader(&self) -> Reader {
        let team_id = self.team.as_ref().map(|team| team.id);
        Reader { is_juror: self.is_juror, team_id, reads_problems: self.reads_problems() }
    }

    /// While the contest runs, statements are for those who have entered.
    pub fn reads_problems(&self) -> bool {
        self.is_juror
            || self.phase() > ContestPhase::Running
            || self.phase() == ContestPhase::Running && self.team.is_some()
    }
}

impl Policy {
    /// An open contest is there for everyone to watch. Another does not exist for those who could not enter it.
    pub async fn contest(&self, user: Option<&User>, id: PublicId) -> Result<ContestAccess> {
        let missing = if user.is_some() { Error::NotFound("contest") } else { Error::SignInRequired };
        self.contest_access(user, Contest::find(&self.db, id).await?).await?.ok_or(missing)
    }

    pub async fn contest_as_juror(&self, user: &User, id: PublicId) -> Result<ContestAccess> {
        let access = self.contest(Some(user), id).await?;
        if access.is_juror { Ok(access) } else { Err(Error::forbidden("Only the contest's jury can do this.")) }
    }

    /// Latest start first.
    pub async fn contests(&self, user: Option<&User>) -> Result<Vec<ContestAccess>> {
        let mut contests = Vec::new();
        for contest in Contest::all(&self.db).await? {
            contests.extend(self.contest_access(user, contest).await?);
        }
        Ok(contests)
    }

    pub async fn contest_access(&self, user: Option<&User>, contest: Contest) -> Result<Option<ContestAccess>> {
        let mut access = ContestAccess { contest, is_juror: false, team: None, now: Time::now() };
        let mut is_welcome = access.contest.entry == Entry::Open;
        if let Some(user) = user {
            access.team = Team::of_user(&self.db, &access.contest, user.id).await?;
            if access.team.is_none() {
                let ties = access.contest.ties_of(&self.db, user.id).await?;
                access.is_juror = user.is_admin() || ties.is_juror;
                is_welcome |= ties.is_invited;
            }
        }
        Ok((is_welcome || access.takes_part()).then_some(access))
    }
}
