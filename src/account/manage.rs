//! Finding users, and changing what they may do.

use sqlx::SqliteExecutor;

use super::audit::Change;
use super::user::{ERASED_KEY, select_users};
use super::{Administer, ListUsers, Role, User, name, password, session};
use crate::db::{Db, PublicId, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const PAGE_SIZE: i64 = 50;

pub struct Found {
    pub users: Vec<User>,
    /// How many match, on all pages.
    pub total: i64,
    /// Counted from 1.
    pub page: i64,
    pub pages: i64,
}

/// Users whose name holds `text`, by name. A page past either end gives the nearest one.
pub async fn search(db: &Db, permit: &Permit<ListUsers>, text: &str, page: i64) -> Result<Found> {
    let key = name::key(text);
    let count = sqlx::query_scalar!(
        "SELECT count(*) FROM users WHERE instr(name_key, ?1) AND name_key != ?2
           AND (?3 IS NULL OR id IN (SELECT learner_id FROM taught WHERE instructor_id = ?3))",
        key,
        ERASED_KEY,
        permit.taught_by
    );
    let total = count.fetch_one(db.read()).await?;
    let pages = (total - 1).max(0) / PAGE_SIZE + 1;
    let page = page.clamp(1, pages);
    let skipped = (page - 1) * PAGE_SIZE;
    let query = select_users!(
        "WHERE instr(name_key, ?1) AND name_key != ?2
           AND (?3 IS NULL OR id IN (SELECT learner_id FROM taught WHERE instructor_id = ?3))
         ORDER BY name_key LIMIT ?4 OFFSET ?5",
        key,
        ERASED_KEY,
        permit.taught_by,
        PAGE_SIZE,
        skipped
    );
    Ok(Found { users: query.fetch_all(db.read()).await?, total, page, pages })
}

pub async fn find(db: &Db, id: PublicId) -> Result<User> {
    User::with_id(db.read(), id).await
}

/// By name.
pub async fn with_row_ids(db: &Db, ids: &[i64]) -> Result<Vec<User>> {
    let ids = serde_json::to_string(ids)?;
    let query = select_users!("WHERE id IN (SELECT value FROM json_each(?)) ORDER BY name_key", ids);
    Ok(query.fetch_all(db.read()).await?)
}

/// Whom to ask for what an instructor may not do.
pub async fn admins(db: &Db) -> Result<Vec<User>> {
    Ok(select_users!("WHERE role = 'admin' AND NOT disabled ORDER BY name_key").fetch_all(db.read()).await?)
}

pub async fn set_role(db: &Db, permit: &Permit<Administer>, id: PublicId, role: Role) -> Result<User> {
    let admin = &permit.0;
    let mut transaction = db.write().await?;
    let user = User::with_id(&mut *transaction, id).await?;
    sqlx::query!("UPDATE users SET role = ? WHERE id = ?", role, user.id).execute(&mut *transaction).await?;
    if role != user.role {
        password::cancel_reset_link(&mut transaction, &user).await?;
        let text = format!("Changed the site role from {} to {role}.", user.role);
        Change::to_account(&user, Some(admin), &text).record(&mut transaction).await?;
    }
    commit_if_an_admin_remains(transaction).await?;
    tracing::info!(by = %admin.public_id, user = %id, %role, "role set");
    Ok(User { role, ..user })
}

/// Disabling ends the user's sessions. Their tokens do nothing until they are enabled again.
pub async fn set_disabled(db: &Db, permit: &Permit<Administer>, id: PublicId, disabled: bool) -> Result<User> {
    let admin = &permit.0;
    let mut transaction = db.write().await?;
    let user = User::with_id(&mut *transaction, id).await?;
    sqlx::query!("UPDATE users SET disabled = ? WHERE id = ?", disabled, user.id).execute(&mut *transaction).await?;
    if disabled != user.disabled {
        session::end_all(&mut transaction, &user).await?;
        password::cancel_reset_link(&mut transaction, &user).await?;
        let text = if disabled { "Disabled the account." } else { "Enabled the account." };
        Change::to_account(&user, Some(admin), text).record(&mut transaction).await?;
    }
    commit_if_an_admin_remains(transaction).await?;
    tracing::info!(by = %admin.public_id, user = %id, disabled, "access set");
    Ok(User { disabled, ..user })
}

pub(super) async fn has_admin(connection: impl SqliteExecutor<'_>) -> Result<bool> {
    let admins = sqlx::query_scalar!("SELECT count(*) FROM users WHERE role = 'admin' AND NOT disabled");
    Ok(admins.fetch_one(connection).await? > 0)
}

/// Checked inside the transaction, so that two admins cannot demote each other at once.
pub async fn commit_if_an_admin_remains(mut transaction: Transaction) -> Result<()> {
    if !has_admin(&mut *transaction).await? {
        return Err(Error::Conflict("This is the last admin. Make someone else an admin first.".into()));
    }
    Ok(transaction.commit().await?)
}
