//! Who may read a problem and its editorial.

use std::sync::Arc;

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::error::{Error, Result};
use crate::submission::editorial;
use crate::submission::progress::Progress;

fn may_read(user: Option<&User>, problem: &StoredProblem) -> bool {
    problem.published || user.is_some_and(|user| super::may_edit(user, problem))
}

impl Policy {
    pub async fn problems(&self, user: Option<&User>) -> Result<Vec<Arc<StoredProblem>>> {
        let mut problems = self.catalog.list().await?;
        problems.retain(|problem| may_read(user, problem));
        Ok(problems)
    }

    pub async fn problem(&self, user: Option<&User>, slug: &str) -> Result<Arc<StoredProblem>> {
        let problem = self.catalog.find(slug).await?;
        if may_read(user, &problem) { Ok(problem) } else { Err(Error::NotFound("problem")) }
    }

    /// An editorial is open to staff, and to a learner who has solved the problem or asked for it.
    pub async fn editorial_is_open(&self, user: &User, problem: &StoredProblem) -> Result<bool> {
        Ok(user.is_staff()
            || editorial::opened_at(&self.db, user.id, problem.id).await?.is_some()
            || self.progress(Some(user)).await?.has_solved(problem.id))
    }

    /// Opens the editorial on request, and records that it was.
    pub async fn open_editorial(&self, user: &User, problem: &StoredProblem) -> Result<()> {
        if !self.editorial_is_open(user, problem).await? {
            editorial::record_opening(&self.db, user.id, problem.id).await?;
        }
        Ok(())
    }

    /// A visitor has made none.
    pub async fn progress(&self, user: Option<&User>) -> Result<Progress> {
        match user {
            Some(user) => Progress::of(&self.db, user.id).await,
            None => Ok(Progress::default()),
        }
    }
}
