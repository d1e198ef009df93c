//! Who may see a contest, and as what.

use super::Policy;
use super::permit::Permit;
use crate::account::User;
use crate::contest::{Contest, ContestAccess, Entry, ManageContest, Participate, Team};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};

impl Policy {
    /// An open contest is there for everyone to watch. Another does not exist for those who could not enter it.
    pub async fn contest(&self, user: Option<&User>, id: PublicId) -> Result<Permit<ContestAccess>> {
        let missing = if user.is_some() { Error::NotFound("contest") } else { Error::SignInRequired };
        self.contest_access(user, Contest::find(&self.db, id).await?).await?.map(Permit::grant).ok_or(missing)
    }

    pub async fn participate(&self, user: &User, id: PublicId) -> Result<Permit<Participate>> {
        Ok(Permit::grant(Participate { access: self.contest(Some(user), id).await?, user: user.clone() }))
    }

    pub async fn contest_as_juror(&self, user: &User, id: PublicId) -> Result<Permit<ManageContest>> {
        let permit = self.participate(user, id).await?;
        if !permit.is_juror {
            return Err(Error::forbidden("Only the contest's jury can do this."));
        }
        Ok(Permit::grant(ManageContest(permit)))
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
                let relation = access.contest.relation_to(&self.db, user.id).await?;
                access.is_juror = user.is_admin() || relation.is_juror;
                is_welcome |= relation.is_invited;
            }
        }
        Ok((is_welcome || access.takes_part()).then_some(access))
    }
}
