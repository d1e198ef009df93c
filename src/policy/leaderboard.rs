//! Who may see the leaderboard, and what a user sees of their own record.

use super::Policy;
use crate::account::User;
use crate::error::{Error, Result};
use crate::submission::insight::{self, Day, Met};
use crate::submission::leaderboard::{self, Leaderboard};

const PLACES_SHOWN: u32 = 50;

impl Policy {
    /// Once it is off, it is there only for an admin, who can turn it on again.
    pub async fn may_see_leaderboard(&self, user: &User) -> Result<bool> {
        Ok(user.is_admin() || leaderboard::is_enabled(&self.db).await?)
    }

    async fn require_leaderboard(&self, user: &User) -> Result<()> {
        if self.may_see_leaderboard(user).await? { Ok(()) } else { Err(Error::NotFound("page")) }
    }

    pub async fn leaderboard(&self, user: &User) -> Result<Leaderboard> {
        self.require_leaderboard(user).await?;
        leaderboard::seen_by(&self.db, user.id, PLACES_SHOWN).await
    }

    pub async fn set_listed(&self, user: &User, listed: bool) -> Result<()> {
        self.require_leaderboard(user).await?;
        leaderboard::set_listed(&self.db, user.id, listed).await
    }

    /// Those met on problems that the user can still see, and whose reports are not locked.
    pub async fn misconceptions(&self, user: &User) -> Result<Vec<Met>> {
        let locks = self.locks(user).await?;
        let problems = self.problems(Some(user)).await?;
        let told = problems.iter().filter(|problem| locks.on(problem).reports.is_none());
        insight::misconceptions(&self.db, user.id, Some(&told.map(|problem| problem.id).collect::<Vec<_>>())).await
    }

    pub async fn activity(&self, user: &User) -> Result<Vec<Day>> {
        insight::activity(&self.db, user.id).await
    }
}
