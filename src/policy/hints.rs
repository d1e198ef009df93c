//! Who may read which of a problem's hints.

use super::Policy;
use super::locks::require_unlocked;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::error::{Error, Result};
use crate::submission::hint;

impl Policy {
    /// How many hints, from the first, this user may read. Never more than the problem now has.
    /// While they are locked, even those opened before are refused.
    pub async fn hints_open(&self, user: &User, problem: &StoredProblem) -> Result<usize> {
        require_unlocked(&self.locked(Some(user), problem).await?.hints)?;
        Ok(hint::count_opened(&self.db, user.id, problem.id).await?.min(problem.guide.hints.len()))
    }

    /// Hints count from 1. The request names its hint, so that sending it twice gives away no more.
    pub async fn open_hint(&self, user: &User, problem: &StoredProblem, number: usize) -> Result<()> {
        if !(1..=problem.guide.hints.len()).contains(&number) {
            return Err(Error::NotFound("hint"));
        }
        let next = self.hints_open(user, problem).await? + 1;
        if number > next {
            return Err(Error::Conflict(format!("Hints open in order. Open hint {next} first.")));
        }
        hint::record_opening(&self.db, user.id, problem.id, number).await
    }
}
