//! Who may change, copy and share which problem.

use std::path::Path;
use std::sync::Arc;

use super::Policy;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::catalog::import::{Imported, Options};
use crate::error::{Error, Result};

pub fn may_edit(user: &User, problem: &StoredProblem) -> bool {
    Policy::may_share(user, problem) || user.is_staff() && problem.shared_with.contains(&user.id)
}

impl Policy {
    pub fn may_share(user: &User, problem: &StoredProblem) -> bool {
        user.is_admin() || user.is_staff() && problem.owner_id == Some(user.id)
    }

    /// A copy or an export shows the hidden tests, so another instructor's problem must be shared first.
    pub fn may_copy(user: &User, problem: &StoredProblem) -> bool {
        let is_common = problem.published && problem.owner_id.is_none() && problem.contest_id.is_none();
        may_edit(user, problem) || user.is_staff() && is_common
    }

    pub async fn problem_to_edit(&self, user: &User, slug: &str) -> Result<Arc<StoredProblem>> {
        self.authored(user, slug, may_edit).await
    }

    pub async fn problem_to_copy(&self, user: &User, slug: &str) -> Result<Arc<StoredProblem>> {
        self.authored(user, slug, Self::may_copy).await
    }

    pub async fn problem_to_share(&self, user: &User, slug: &str) -> Result<Arc<StoredProblem>> {
        self.authored(user, slug, Self::may_share).await
    }

    /// Those that the user may edit, and those that they may only copy.
    pub async fn problems_to_author(&self, user: &User) -> Result<(Vec<Arc<StoredProblem>>, Vec<Arc<StoredProblem>>)> {
        let problems = self.catalog.list().await?.into_iter().filter(|problem| Self::may_copy(user, problem));
        Ok(problems.partition(|problem| may_edit(user, problem)))
    }

    pub async fn import(&self, user: &User, package: &Path, options: Options) -> Result<Imported> {
        let judge = self.dispatcher.require_judge();
        self.catalog.by(user).import(package, options, |existing| may_edit(user, existing), judge, |_| ()).await
    }

    async fn authored(
        &self,
        user: &User,
        slug: &str,
        may: fn(&User, &StoredProblem) -> bool,
    ) -> Result<Arc<StoredProblem>> {
        let problem = self.problem(Some(user), slug).await?.into_inner();
        if may(user, &problem) {
            return Ok(problem);
        }
        Err(Error::forbidden(if may_edit(user, &problem) {
            "Only this problem's owner chooses whom it is shared with."
        } else if Self::may_copy(user, &problem) {
            "This problem belongs to the admins. Make a copy under Teach, Problems, and change that."
        } else {
            "This problem is not yours. Ask its owner to share it with you."
        }))
    }
}
