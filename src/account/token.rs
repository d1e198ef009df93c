//! API tokens. Each acts as its user until it is revoked or their password changes.

use super::name::tidy_line;
use super::user::select_users;
use super::{User, secret};
use crate::db::{Db, PublicId, Scope, Time};
use crate::error::{Error, Result};

/// Lets people and secret scanners tell what a leaked token is.
const PREFIX: &str = "cp_";
const MAX_PER_USER: i64 = 100;
const MAX_LABEL_CHARACTERS: usize = 64;

pub struct Token {
    pub id: PublicId,
    pub label: String,
    pub created_at: Time,
}

/// Returns the token, which cannot be shown again.
pub async fn create(db: &Db, user: &User, label: &str) -> Result<String> {
    if user.disabled {
        return Err(Error::Conflict(format!("The account “{}” is disabled.", user.name)));
    }
    let label = tidy_line(label, "A token's label", MAX_LABEL_CHARACTERS)?;
    let label = if label.is_empty() { "Unnamed" } else { &label };
    let token = format!("{PREFIX}{}", secret::generate());

    let mut transaction = db.write().await?;
    let held = sqlx::query_scalar!("SELECT count(*) FROM api_tokens WHERE user_id = ?", user.id);
    if held.fetch_one(&mut *transaction).await? >= MAX_PER_USER {
        return Err(Error::Conflict(format!("A user may hold at most {MAX_PER_USER} tokens. Revoke one first.")));
    }
    sqlx::query!(
        "INSERT INTO api_tokens (public_id, digest, user_id, label, created_at) VALUES (?, ?, ?, ?, ?)",
        PublicId::random(),
        secret::digest(&token),
        user.id,
        label,
        Time::now()
    )
    .execute(&mut *transaction)
    .await?;
    transaction.commit().await?;
    Ok(token)
}

pub async fn user(db: &Db, token: &str) -> Result<Option<User>> {
    let digest = secret::digest(token);
    let read = async {
        let query = select_users!("JOIN api_tokens ON user_id = users.id WHERE digest = ? AND NOT disabled", digest);
        Ok(query.fetch_optional(db.read()).await?)
    };
    db.cached("token", Scope::Site, &digest, read).await
}

/// Newest first.
pub async fn list(db: &Db, user: &User) -> Result<Vec<Token>> {
    let query = sqlx::query_as!(
        Token,
        r#"SELECT public_id AS "id: _", label, created_at AS "created_at: _"
           FROM api_tokens WHERE user_id = ? ORDER BY api_tokens.id DESC"#,
        user.id
    );
    Ok(query.fetch_all(db.read()).await?)
}

pub async fn revoke(db: &Db, user: &User, id: PublicId) -> Result<()> {
    let mut transaction = db.write().await?;
    let delete = sqlx::query!("DELETE FROM api_tokens WHERE public_id = ? AND user_id = ?", id, user.id);
    if delete.execute(&mut *transaction).await?.rows_affected() == 0 {
        return Err(Error::NotFound("token"));
    }
    Ok(transaction.commit().await?)
}
