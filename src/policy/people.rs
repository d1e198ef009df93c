//! Whose accounts an instructor may see and help with.

use super::Policy;
use crate::account::User;
use crate::course::class;
use crate::error::Result;

impl Policy {
    /// An admin stands as everyone's instructor.
    pub async fn teaches(&self, user: &User, learner_id: i64) -> Result<bool> {
        Ok(user.is_admin() || user.is_staff() && class::teaches(&self.db, user.id, learner_id).await?)
    }
}
