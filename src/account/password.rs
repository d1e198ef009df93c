//! Signing in with a password, and changing it.

use std::net::IpAddr;
use std::time::Instant;

use sqlx::SqliteExecutor;

use super::audit::Change;
pub use super::password_hash::{MAX_CHARACTERS, MIN_CHARACTERS};
use super::{SignInThrottle, User, network_of, password_hash, session};
use crate::db::{Db, Transaction};
use crate::error::{Error, Result};

/// What someone typed to prove who they are, and from where.
pub struct Login<'a> {
    pub name: &'a str,
    pub password: &'a str,
    pub address: IpAddr,
}

/// Returns the new session's secret.
pub async fn sign_in(db: &Db, throttle: &SignInThrottle, typed: Login<'_>) -> Result<String> {
    let wrong = "The name or the password is wrong.";
    let (user, hash) = verify(db, throttle, &typed, wrong).await?;
    if user.disabled {
        return Err(Error::invalid("This account is disabled. Ask an admin to enable it."));
    }
    let mut transaction = write_if_unchanged(db, &user, &hash).await?.ok_or_else(|| Error::invalid(wrong))?;
    let secret = session::insert(&mut transaction, &user).await?;
    transaction.commit().await?;
    Ok(secret)
}

/// Ends all the user's sessions and tokens, and returns the secret of a new one for the browser that asked.
pub async fn change(db: &Db, throttle: &SignInThrottle, current: Login<'_>, new_password: &str) -> Result<String> {
    let wrong = "The current password is wrong.";
    let (user, old_hash) = verify(db, throttle, &current, wrong).await?;
    let new_hash = password_hash::create(new_password).await?;
    let mut transaction = write_if_unchanged(db, &user, &old_hash).await?.ok_or_else(|| Error::invalid(wrong))?;
    store(&mut transaction, &user, &new_hash).await?;
    let secret = session::insert(&mut transaction, &user).await?;
    transaction.commit().await?;
    tracing::info!(user = %user.public_id, "password changed");
    Ok(secret)
}

/// Sets a password without the old one. Whoever held the account before is shut out, tokens and all.
pub async fn recover(db: &Db, user: &User, new_password: &str) -> Result<()> {
    let hash = password_hash::create(new_password).await?;
    let mut transaction = db.write().await?;
    store(&mut transaction, user, &hash).await?;
    Change::to_account(user, None, "Set the password.").record(&mut transaction).await?;
    Ok(transaction.commit().await?)
}

pub async fn is_set(db: &Db, user: &User) -> Result<bool> {
    Ok(stored_hash(db.read(), Some(user)).await?.is_some())
}

/// Also ends every other way in: the user's sessions, API tokens and reset link.
pub(super) async fn store(transaction: &mut Transaction, user: &User, hash: &str) -> Result<()> {
    sqlx::query!("INSERT OR REPLACE INTO passwords (user_id, hash) VALUES (?, ?)", user.id, hash)
        .execute(&mut **transaction)
        .await?;
    sqlx::query!("DELETE FROM api_tokens WHERE user_id = ?", user.id).execute(&mut **transaction).await?;
    session::end_all(transaction, user).await?;
    cancel_reset_link(transaction, user).await
}

pub(super) async fn cancel_reset_link(transaction: &mut Transaction, user: &User) -> Result<()> {
    sqlx::query!("DELETE FROM reset_links WHERE user_id = ?", user.id).execute(&mut **transaction).await?;
    Ok(())
}

/// The user and the hash that the password matched, or else a refusal that says `wrong`.
async fn verify(db: &Db, throttle: &SignInThrottle, typed: &Login<'_>, wrong: &str) -> Result<(User, String)> {
    let counted = throttle.count_at(Instant::now(), typed.address, typed.name)?;
    let user = User::named(db, typed.name).await?;
    let hash = stored_hash(db.read(), user.as_ref()).await?;
    let matches = password_hash::matches(typed.password, hash.as_deref(), network_of(typed.address)).await?;
    let Some(verified) = user.zip(hash).filter(|_| matches) else {
        tracing::info!(address = %typed.address, "wrong password");
        return Err(throttle.refuse(counted, wrong).await);
    };
    throttle.forgive(counted);
    Ok(verified)
}

/// A password can be replaced while it is being checked, and the old one must not outlive that.
async fn write_if_unchanged(db: &Db, user: &User, hash: &str) -> Result<Option<Transaction>> {
    let mut transaction = db.write().await?;
    let stored = stored_hash(&mut *transaction, Some(user)).await?;
    Ok((stored.as_deref() == Some(hash)).then_some(transaction))
}

pub(super) async fn stored_hash(connection: impl SqliteExecutor<'_>, user: Option<&User>) -> Result<Option<String>> {
    let id = user.map(|user| user.id);
    Ok(sqlx::query_scalar!("SELECT hash FROM passwords WHERE user_id = ?", id).fetch_optional(connection).await?)
}
