//! Who may read a problem, its hints and its editorial.

use std::collections::HashMap;
use std::sync::Arc;

use super::Policy;
use super::contest_work::ProblemAccess;
use super::locks::require_unlocked;
use super::permit::Permit;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::contest::{Contest, ContestPhase};
use crate::course::{Assignment, in_force};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::submission::editorial::{self, OpenEditorial};
use crate::submission::hint::ReadHints;
use crate::submission::progress::Progress;

/// Every permit for work on a problem starts from this one.
pub type ReadableProblem = Permit<Arc<StoredProblem>>;

/// Whatever their classes and contests.
fn may_read(user: Option<&User>, problem: &StoredProblem) -> bool {
    problem.published && problem.contest_id.is_none() || user.is_some_and(|user| super::may_edit(user, problem))
}

impl Policy {
    pub async fn problems(&self, user: Option<&User>) -> Result<Vec<Arc<StoredProblem>>> {
        self.readable(user, self.catalog.list().await?).await
    }

    /// Those that the user could read outside any class or contest, and those that this class has been set already.
    /// Not even its owner can set a contest's problem before the end.
    pub async fn assignable_problems(&self, user: &User, class_id: i64) -> Result<Vec<Arc<StoredProblem>>> {
        let mut problems = self.catalog.list().await?;
        let set = Assignment::of_class(&self.db, class_id).await?;
        let mut unended = Contest::all(&self.db).await?;
        let now = Time::now();
        unended.retain(|contest| contest.phase(now) <= ContestPhase::Running);
        problems.retain(|problem| {
            let is_sealed = unended.iter().any(|contest| problem.contest_id == Some(contest.id));
            !is_sealed && (problem.published || super::may_edit(user, problem))
                || set.iter().any(|it| it.has_problem(problem.id))
        });
        Ok(problems)
    }

    pub async fn problem(&self, user: Option<&User>, slug: &str) -> Result<ReadableProblem> {
        let found = self.readable(user, vec![self.catalog.find(slug).await?]).await?.pop();
        found.map(Permit::grant).ok_or(Error::NotFound("problem"))
    }

    pub(super) async fn readable(
        &self,
        user: Option<&User>,
        mut problems: Vec<Arc<StoredProblem>>,
    ) -> Result<Vec<Arc<StoredProblem>>> {
        let mut accesses = HashMap::new();
        let mut asks_classes = false;
        for problem in problems.iter().filter(|problem| !may_read(user, problem)) {
            if let Some(id) = problem.contest_id.filter(|id| !accesses.contains_key(id)) {
                accesses.insert(id, self.problem_access(user, id).await?);
            }
            asks_classes |= problem.contest_id.is_none_or(|id| accesses[&id] == ProblemAccess::Ended);
        }
        let assigned = match user {
            Some(user) if asks_classes => in_force::problems_shown_to(&self.db, user.id, Time::now()).await?,
            _ => Vec::new(),
        };
        problems.retain(|problem| {
            may_read(user, problem)
                || match problem.contest_id.map(|id| accesses[&id]) {
                    Some(ProblemAccess::Granted) => true,
                    Some(ProblemAccess::Sealed) => false,
                    Some(ProblemAccess::Ended) | None => problem.published || assigned.contains(&problem.id),
                }
        });
        Ok(problems)
    }

    /// An editorial is open to staff, and to a learner who has solved the problem or asked for it.
    /// While it is locked, even they are refused.
    pub async fn permit_editorial(&self, user: &User, problem: &ReadableProblem) -> Result<Permit<OpenEditorial>> {
        require_unlocked(&self.locked(Some(user), problem).await?.editorial)?;
        let is_open = user.is_staff()
            || editorial::opened_at(&self.db, user.id, problem.id).await?.is_some()
            || Progress::on_problem(&self.db, user.id, problem.id).await?.has_solved(problem.id);
        Ok(Permit::grant(OpenEditorial { user_id: user.id, problem_id: problem.id, is_open }))
    }

    /// While hints are locked, even those opened before are refused.
    pub async fn permit_hints<'a>(&self, user: &User, problem: &'a ReadableProblem) -> Result<Permit<ReadHints<'a>>> {
        require_unlocked(&self.locked(Some(user), problem).await?.hints)?;
        Ok(Permit::grant(ReadHints { user_id: user.id, problem }))
    }
}
