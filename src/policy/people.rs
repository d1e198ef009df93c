//! Whose accounts an instructor may see and help with.

use super::Policy;
use crate::account::manage::{self, Found};
use crate::account::{User, reset};
use crate::catalog::openings::{self, Opening};
use crate::course::class;
use crate::db::PublicId;
use crate::error::{Error, Result};

impl Policy {
    /// An admin stands as everyone's instructor.
    async fn teaches(&self, user: &User, learner_id: i64) -> Result<bool> {
        Ok(user.is_admin() || user.is_staff() && class::teaches(&self.db, user.id, learner_id).await?)
    }

    pub async fn users(&self, viewer: &User, text: &str, page: i64) -> Result<Found> {
        manage::search(&self.db, taught_by(viewer), text, page).await
    }

    pub async fn user(&self, viewer: &User, id: PublicId) -> Result<User> {
        let user = manage::find(&self.db, id).await?;
        if self.teaches(viewer, user.id).await? { Ok(user) } else { Err(Error::NotFound("user")) }
    }

    pub async fn editorial_openings(&self, viewer: &User, count: i64) -> Result<Vec<Opening>> {
        openings::latest(&self.db, taught_by(viewer), count).await
    }

    pub async fn reset_link(&self, viewer: &User, id: PublicId) -> Result<reset::Link> {
        self.user(viewer, id).await?;
        reset::create(&self.db, viewer, id).await
    }
}

fn taught_by(viewer: &User) -> Option<i64> {
    (!viewer.is_admin()).then_some(viewer.id)
}
