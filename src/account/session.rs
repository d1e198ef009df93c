//! Signed-in browsers. A session ends at a fixed minute, so that reading one never writes.

use jiff::SignedDuration;

use super::user::select_users;
use super::{User, secret};
use crate::db::{Db, Scope, Time, Transaction};
use crate::error::Result;

pub const LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Returns the secret for the browser to hold.
pub async fn start(db: &Db, user: &User) -> Result<String> {
    let mut transaction = db.write_tracked().await?;
    let secret = insert(&mut transaction, user).await?;
    transaction.commit().await?;
    Ok(secret)
}

pub async fn user(db: &Db, secret: &str) -> Result<Option<User>> {
    let digest = secret::digest(secret);
    let read = async {
        let query = select_users!(
            "JOIN sessions ON user_id = users.id WHERE digest = ? AND expires_at > ? AND NOT disabled",
            digest,
            Time::now().whole_minute()
        );
        Ok(query.fetch_optional(db.read()).await?)
    };
    db.cached("session", Scope::Sessions, &digest, read).await
}

pub async fn end(db: &Db, secret: &str) -> Result<()> {
    let mut transaction = db.write().await?;
    sqlx::query!("DELETE FROM sessions WHERE digest = ?", secret::digest(secret)).execute(&mut *transaction).await?;
    Ok(transaction.commit().await?)
}

pub(super) async fn insert(transaction: &mut Transaction, user: &User) -> Result<String> {
    let secret = secret::generate();
    let digest = secret::digest(&secret);
    let now = Time::now();
    let expires_at = now.whole_minute().plus(LIFETIME);
    sqlx::query!("DELETE FROM sessions WHERE expires_at <= ?", now).execute(&mut **transaction).await?;
    sqlx::query!("INSERT INTO sessions (digest, user_id, expires_at) VALUES (?, ?, ?)", digest, user.id, expires_at)
        .execute(&mut **transaction)
        .await?;
    Ok(secret)
}

pub(super) async fn end_all(transaction: &mut Transaction, user: &User) -> Result<()> {
    sqlx::query!("DELETE FROM sessions WHERE user_id = ?", user.id).execute(&mut **transaction).await?;
    Ok(())
}
