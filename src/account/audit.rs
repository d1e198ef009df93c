//! The record of who changed grades, roles, deadlines and problems.

use super::User;
use crate::db::{Time, Transaction};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Topic {
    Grades,
    Roles,
    Deadlines,
    Problems,
}

/// One change. `text` is a sentence that names no person: `subject_id` says whom it concerns.
pub struct Change<'a> {
    pub actor: &'a User,
    pub topic: Topic,
    pub class_id: Option<i64>,
    pub subject_id: Option<i64>,
    pub text: String,
}

impl Change<'_> {
    /// In the transaction that makes the change, so that neither is stored without the other.
    pub async fn record(self, tx: &mut Transaction) -> Result<()> {
        let now = Time::now();
        sqlx::query!(
            "INSERT INTO audit_log (created_at, actor_id, topic, class_id, subject_id, text) VALUES (?, ?, ?, ?, ?, ?)",
            now,
            self.actor.id,
            self.topic,
            self.class_id,
            self.subject_id,
            self.text,
        )
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}
