//! Who may change, copy and share which problem.

use std::sync::Arc;

use super::Policy;
use super::permit::Permit;
use crate::account::User;
use crate::catalog::{CopyProblem, EditProblem, ImportProblem, ShareProblem, StoredProblem};
use crate::contest::ManageContest;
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

    pub async fn edit_problem(&self, user: &User, slug: &str) -> Result<Permit<EditProblem>> {
        Ok(Permit::grant(EditProblem { problem: self.authored(user, slug, may_edit).await?, author_id: user.id }))
    }

    pub async fn copy_problem(&self, user: &User, slug: &str) -> Result<Permit<CopyProblem>> {
        let problem = self.authored(user, slug, Self::may_copy).await?;
        Ok(Permit::grant(CopyProblem { may_edit: may_edit(user, &problem), problem, author_id: user.id }))
    }

    pub async fn share_problem(&self, user: &User, slug: &str) -> Result<Permit<ShareProblem>> {
        let problem = self.authored(user, slug, Self::may_share).await?;
        Ok(Permit::grant(ShareProblem(EditProblem { problem, author_id: user.id })))
    }

    /// For its final judging, a jury adds tests to the contest's problems, whoever owns them.
    pub async fn edit_contest_problems(&self, jury: &Permit<ManageContest>) -> Result<Vec<Permit<EditProblem>>> {
        let mut permits = Vec::new();
        for listed in jury.contest.problems(&self.db).await? {
            let problem = self.catalog.get(listed.id).await?;
            permits.push(Permit::grant(EditProblem { problem, author_id: jury.user.id }));
        }
        Ok(permits)
    }

    /// Those that the user may edit, and those that they may only copy.
    pub async fn problems_to_author(&self, user: &User) -> Result<(Vec<Arc<StoredProblem>>, Vec<Arc<StoredProblem>>)> {
        let problems = self.catalog.list().await?.into_iter().filter(|problem| Self::may_copy(user, problem));
        Ok(problems.partition(|problem| may_edit(user, problem)))
    }

    pub fn import_problem(user: &User) -> Result<Permit<ImportProblem>> {
        Ok(Permit::grant(ImportProblem { author: Some(Self::teach(user)?.into_inner().0), may_replace: may_edit }))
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
