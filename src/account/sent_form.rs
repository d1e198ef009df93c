//! The lasting record that a form has taken effect. It outlives a restart, and holds nothing that was typed or shown.

use jiff::SignedDuration;

use super::session;
use crate::db::{Db, Time, Transaction, Write};
use crate::error::Result;

/// A browser does not keep a form that led to another page, so only a stalled tab repeats one.
const REDIRECT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

pub struct SentForm {
    pub digest: String,
    pub content_digest: String,
    /// None where the reply was a page.
    pub location: Option<String>,
}

impl SentForm {
    pub async fn find(db: &Db, digest: &str, content_digest: &str) -> Result<Option<Self>> {
        let query = sqlx::query_as!(
            Self,
            "SELECT digest, content_digest, location FROM sent_forms
             WHERE digest = ? AND content_digest = ? AND expires_at > ?",
            digest,
            content_digest,
            Time::now()
        );
        Ok(query.fetch_optional(db.read()).await?)
    }
}

impl Write for SentForm {
    type Output = ();

    async fn apply(&self, tx: &mut Transaction) -> Result<()> {
        let now = Time::now();
        // Reloading a page that came in reply sends its form again, for as long as the tab is open.
        let expires_at = now.plus(if self.location.is_some() { REDIRECT_LIFETIME } else { session::LIFETIME });
        sqlx::query!("DELETE FROM sent_forms WHERE expires_at <= ?", now).execute(&mut **tx).await?;
        let insert = sqlx::query!(
            "INSERT OR REPLACE INTO sent_forms (digest, content_digest, location, expires_at) VALUES (?, ?, ?, ?)",
            self.digest,
            self.content_digest,
            self.location,
            expires_at
        );
        insert.execute(&mut **tx).await?;
        Ok(())
    }
}
