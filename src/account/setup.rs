//! The one-time link that makes the first admin, so that there is no default password.

use sqlx::SqliteExecutor;

use super::registration::{self, Applicant};
use super::{Role, User, manage, secret};
use crate::db::Db;
use crate::error::{Error, Result};

/// A fresh secret while there is no admin. It replaces any earlier one.
pub async fn link(db: &Db) -> Result<Option<String>> {
    let mut transaction = db.write().await?;
    let secret = (!manage::has_admin(&mut *transaction).await?).then(secret::generate);
    let digest = secret.as_deref().map(secret::digest);
    sqlx::query!("UPDATE account_settings SET setup_digest = ?", digest).execute(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(secret)
}

pub async fn complete(db: &Db, secret: &str, name: &str, password: &str, registration_open: bool) -> Result<User> {
    check(db.read(), secret).await?;
    let applicant = Applicant::parse(name, password).await?;
    let mut transaction = db.write().await?;
    // Another request may have used the link while the password was being hashed.
    check(&mut *transaction, secret).await?;
    let admin = applicant.admit(&mut transaction, Role::Admin).await?;
    registration::store_open(&mut transaction, &admin, registration_open).await?;
    sqlx::query!("UPDATE account_settings SET setup_digest = NULL").execute(&mut *transaction).await?;
    transaction.commit().await?;
    tracing::info!(user = %admin.public_id, "first admin made");
    Ok(admin)
}

/// Succeeds if the link can still be used, and does not use it.
pub async fn check(connection: impl SqliteExecutor<'_>, secret: &str) -> Result<()> {
    let live = sqlx::query!(
        "SELECT id FROM account_settings
         WHERE setup_digest = ? AND NOT EXISTS (SELECT 1 FROM users WHERE role = 'admin' AND NOT disabled)",
        secret::digest(secret)
    );
    let dead =
        Error::NotFound("setup link: it ends once there is an admin, and each start prints a new one until then");
    live.fetch_optional(connection).await?.map(drop).ok_or(dead)
}
