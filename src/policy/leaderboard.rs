//! Who may see the leaderboard, and what a user sees of their own record.

use super::Policy;
use super::permit::Permit;
use crate::account::User;
use crate::error::{Error, Result};
use crate::submission::insight::{self, MadeMistake};
use crate::submission::leaderboard::{self, UseLeaderboard};

impl Policy {
    /// Once it is off, it is there only for an admin, who can turn it on again.
    pub async fn may_see_leaderboard(&self, user: &User) -> Result<bool> {
        Ok(user.is_admin() || leaderboard::is_enabled(&self.db).await?)
    }

    pub async fn permit_leaderboard(&self, user: &User) -> Result<Permit<UseLeaderboard>> {
        let permit = Permit::grant(UseLeaderboard { user_id: user.id });
        self.may_see_leaderboard(user).await?.then_some(permit).ok_or(Error::NotFound("page"))
    }

    /// Those met on problems that the user can still see, and whose reports are not locked.
    pub async fn misconceptions(&self, user: &User) -> Result<Vec<MadeMistake>> {
        let locks = self.locks(user).await?;
        let problems = self.problems(Some(user)).await?;
        let told = problems.iter().filter(|problem| locks.on(problem).reports.is_none());
        insight::misconceptions(&self.db, user.id, Some(&told.map(|problem| problem.id).collect::<Vec<_>>())).await
    }
}
