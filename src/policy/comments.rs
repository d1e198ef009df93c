//! Who may see a learner's grade, and who may comment on a submission. Whoever sees a submission reads its comments.

use super::{ClassAccess, Policy};
use crate::account::User;
use crate::course::comment::{self, Comment};
use crate::course::{Class, ClassRole, Member};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::Summary;

impl Policy {
    /// The learner, if this user may see their grades: their own, or that of the class's staff.
    pub async fn graded_learner(&self, access: &ClassAccess, id: PublicId) -> Result<Member> {
        let may_see = access.assists() || access.member.as_ref().is_some_and(|member| member.public_id == id);
        let member = access.class.member_told_apart(&self.db, id).await?;
        member.filter(|member| may_see && member.role == ClassRole::Learner).ok_or(Error::NotFound("learner"))
    }

    /// For a submission that the user may see.
    pub async fn may_comment(&self, user: &User, summary: &Summary) -> Result<bool> {
        if summary.user_id == user.id {
            return Ok(false);
        }
        if let Some(contest) = &summary.contest {
            return self.is_juror(user, contest.row_id).await;
        }
        let Some(assignment) = &summary.assignment else { return Ok(user.is_staff()) };
        let access = self.class_access(user, Class::get(&self.db, assignment.class_id).await?).await?;
        Ok(access.is_some_and(|access| access.assists() && !access.class.archived))
    }

    pub async fn comment(&self, user: &User, submission: PublicId, text: &str) -> Result<()> {
        self.check_commenter(user, submission).await?;
        comment::add(&self.db, submission, user.id, text).await
    }

    pub async fn delete_comment(&self, user: &User, submission: PublicId, id: PublicId) -> Result<()> {
        self.check_commenter(user, submission).await?;
        let found = comment::on(&self.db, submission).await?.into_iter().find(|comment| comment.id == id);
        let found = found.ok_or(Error::NotFound("comment"))?;
        if !Self::may_delete_comment(user, &found) {
            return Err(Error::forbidden("Only its writer or an admin can delete a comment."));
        }
        comment::delete(&self.db, &found).await
    }

    pub fn may_delete_comment(user: &User, comment: &Comment) -> bool {
        comment.author_id == user.id || user.is_admin()
    }

    async fn check_commenter(&self, user: &User, submission: PublicId) -> Result<()> {
        let summary = self.summary(user, submission).await?;
        let refusal = || Error::forbidden("Only a learner's staff can comment, and not in an archived class.");
        self.may_comment(user, &summary).await?.then_some(()).ok_or_else(refusal)
    }
}
