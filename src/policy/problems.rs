//! Who may read a problem and its editorial.

use std::sync::Arc;

use super::Policy;
use super::locks::require_unlocked;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::Assignment;
use crate::db::Time;
use crate::error::{Error, Result};
use crate::submission::editorial;
use crate::submission::progress::Progress;

/// Whatever their classes.
fn may_read(user: Option<&User>, problem: &StoredProblem) -> bool {
    problem.published || user.is_some_and(|user| super::may_edit(user, problem))
}

impl Policy {
    pub async fn problems(&self, user: Option<&User>) -> Result<Vec<Arc<StoredProblem>>> {
        let mut problems = self.catalog.list().await?;
        if !problems.iter().all(|problem| may_read(user, problem)) {
            let assigned = self.assigned_problems(user).await?;
            problems.retain(|problem| may_read(user, problem) || assigned.contains(&problem.id));
        }
        Ok(problems)
    }

    /// Those that the user could read outside any class, and those that this class has been set already.
    pub async fn assignable_problems(&self, user: &User, class_id: i64) -> Result<Vec<Arc<StoredProblem>>> {
        let (mut problems, set) = (self.catalog.list().await?, Assignment::of_class(&self.db, class_id).await?);
        problems.retain(|problem| may_read(Some(user), problem) || set.iter().any(|it| it.has_problem(problem.id)));
        Ok(problems)
    }

    pub async fn problem(&self, user: Option<&User>, slug: &str) -> Result<Arc<StoredProblem>> {
        let problem = self.catalog.find(slug).await?;
        let is_readable = may_read(user, &problem) || self.assigned_problems(user).await?.contains(&problem.id);
        if is_readable { Ok(problem) } else { Err(Error::NotFound("problem")) }
    }

    /// A class's staff read its problems at once; its learners from the opening, or from starting a timed window.
    async fn assigned_problems(&self, user: Option<&User>) -> Result<Vec<i64>> {
        let Some(user) = user else { return Ok(Vec::new()) };
        let now = Time::now();
        let query = sqlx::query_scalar!(
            "SELECT DISTINCT p.problem_id FROM members m
             JOIN assignments a ON a.class_id = m.class_id JOIN assignment_parts p ON p.assignment_id = a.id
             WHERE m.user_id = ? AND m.accepted AND (m.role != 'learner' OR a.opens_at <= ? AND (
                 a.window_minutes IS NULL
                 OR EXISTS (SELECT 1 FROM window_starts w WHERE w.assignment_id = a.id AND w.user_id = m.user_id)))",
            user.id,
            now,
        );
        Ok(query.fetch_all(self.db.read()).await?)
    }

    /// An editorial is open to staff, and to a learner who has solved the problem or asked for it.
    /// While it is locked, even they are refused.
    pub async fn editorial_is_open(&self, user: &User, problem: &StoredProblem) -> Result<bool> {
        require_unlocked(&self.locked(Some(user), problem).await?.editorial)?;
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
