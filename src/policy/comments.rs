//! Who may comment on a submission. Whoever sees a submission reads its comments.

use super::Policy;
use super::permit::Permit;
use crate::account::User;
use crate::course::Class;
use crate::course::comment::{self, AddComment, Comment, DeleteComment};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::Summary;

impl Policy {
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

    async fn summary_to_comment_on(&self, user: &User, submission: PublicId) -> Result<Summary> {
        let summary = self.summary(user, submission).await?;
        if !self.may_comment(user, &summary).await? {
            return Err(Error::forbidden("Only a learner's staff can comment, and not in an archived class."));
        }
        Ok(summary)
    }

    pub async fn comment(&self, user: &User, submission: PublicId) -> Result<Permit<AddComment>> {
        self.summary_to_comment_on(user, submission).await?;
        Ok(Permit::grant(AddComment { submission, author_id: user.id }))
    }

    pub async fn delete_comment(
        &self,
        user: &User,
        submission: PublicId,
        id: PublicId,
    ) -> Result<Permit<DeleteComment>> {
        let summary = self.summary_to_comment_on(user, submission).await?;
        let found = comment::on(&self.db, &summary).await?.into_iter().find(|comment| comment.id == id);
        if !Self::may_delete_comment(user, &found.ok_or(Error::NotFound("comment"))?) {
            return Err(Error::forbidden("Only its writer or an admin can delete a comment."));
        }
        Ok(Permit::grant(DeleteComment(id)))
    }

    pub fn may_delete_comment(user: &User, comment: &Comment) -> bool {
        comment.author_id == user.id || user.is_admin()
    }
}
