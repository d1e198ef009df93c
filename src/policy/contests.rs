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
pub struct Pass {
    pub contest: Contest,
    /// An admin is on every jury, unless they have entered.
    pub is_juror: bool,
    pub team: Option<Team>,
    /// One instant for the whole request.
    pub now: Time,
}

impl Pass {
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
    pub async fn contest(&self, user: Option<&User>, id: PublicId) -> Result<Pass> {
        let missing = if user.is_some() { Error::NotFound("contest") } else { Error::SignInRequired };
        self.pass(user, Contest::find(&self.db, id).await?).await?.ok_or(missing)
    }

    pub async fn contest_as_juror(&self, user: &User, id: PublicId) -> Result<Pass> {
        let pass = self.contest(Some(user), id).await?;
        if pass.is_juror { Ok(pass) } else { Err(Error::forbidden("Only the contest's jury can do this.")) }
    }

    /// Latest start first.
    pub async fn contests(&self, user: Option<&User>) -> Result<Vec<Pass>> {
        let mut passes = Vec::new();
        for contest in Contest::all(&self.db).await? {
            passes.extend(self.pass(user, contest).await?);
        }
        Ok(passes)
    }

    pub async fn pass(&self, user: Option<&User>, contest: Contest) -> Result<Option<Pass>> {
        let mut pass = Pass { contest, is_juror: false, team: None, now: Time::now() };
        let mut is_welcome = pass.contest.entry == Entry::Open;
        if let Some(user) = user {
            pass.team = Team::of_user(&self.db, &pass.contest, user.id).await?;
            if pass.team.is_none() {
                let ties = pass.contest.ties_of(&self.db, user.id).await?;
                pass.is_juror = user.is_admin() || ties.is_juror;
                is_welcome |= ties.is_invited;
            }
        }
        Ok((is_welcome || pass.takes_part()).then_some(pass))
    }
}
