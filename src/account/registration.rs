//! Making users who sign in with a password.

use std::net::IpAddr;

use sqlx::SqliteExecutor;

use super::audit::{Change, Topic};
use super::name::Name;
use super::{Administer, Role, SignInThrottle, User, password, password_hash, user};
use crate::db::{Db, Scope, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

/// Adds a learner at their own request.
pub async fn register(db: &Db, throttle: &SignInThrottle, address: IpAddr, name: &str, password: &str) -> Result<User> {
    throttle.registering(address, add_learner_if_open(db, name, password)).await
}

async fn add_learner_if_open(db: &Db, name: &str, password: &str) -> Result<User> {
    require_open(db.read()).await?;
    // A refusal is not counted against its address, so it must not cost a hash.
    if User::named(db, name).await?.is_some() {
        return Err(user::taken(&Name::parse(name)?));
    }
    let applicant = Applicant::parse(name, password).await?;
    let mut transaction = db.write().await?;
    require_open(&mut *transaction).await?;
    let user = applicant.admit(&mut transaction, Role::Learner).await?;
    transaction.commit().await?;
    Ok(user)
}

/// Adds a user for the operator, whether or not registration is open.
pub async fn add(db: &Db, name: &str, password: &str, role: Role) -> Result<User> {
    let applicant = Applicant::parse(name, password).await?;
    let mut transaction = db.write().await?;
    let user = applicant.admit(&mut transaction, role).await?;
    Change::to_account(&user, None, &format!("Added the account, as {role}.")).record(&mut transaction).await?;
    transaction.commit().await?;
    Ok(user)
}

/// Cached, since every page that a visitor opens asks.
pub async fn is_open(db: &Db) -> Result<bool> {
    db.cached("registration", Scope::Site, (), read_is_open(db.read())).await
}

pub async fn set_open(db: &Db, permit: &Permit<Administer>, open: bool) -> Result<()> {
    let admin = &permit.0;
    let mut transaction = db.write().await?;
    store_open(&mut transaction, admin, open).await?;
    transaction.commit().await?;
    tracing::info!(by = %admin.public_id, open, "registration set");
    Ok(())
}

pub(super) async fn store_open(transaction: &mut Transaction, admin: &User, open: bool) -> Result<()> {
    sqlx::query!("UPDATE account_settings SET registration_open = ?", open).execute(&mut **transaction).await?;
    let text = if open { "Opened registration." } else { "Closed registration." };
    Change::by(admin, Topic::Roles, text).record(transaction).await
}

async fn read_is_open(connection: impl SqliteExecutor<'_>) -> Result<bool> {
    let query = sqlx::query_scalar!(r#"SELECT registration_open AS "open: bool" FROM account_settings"#);
    Ok(query.fetch_one(connection).await?)
}

async fn require_open(connection: impl SqliteExecutor<'_>) -> Result<()> {
    if read_is_open(connection).await? {
        return Ok(());
    }
    Err(Error::forbidden("Registration is closed. Ask your instructor or an admin for an account."))
}

/// A valid name and a hashed password: the slow part, done before the write transaction starts.
pub(super) struct Applicant {
    name: Name,
    hash: String,
}

impl Applicant {
    pub async fn parse(name: &str, password: &str) -> Result<Self> {
        Ok(Self { name: Name::parse(name)?, hash: password_hash::create(password).await? })
    }

    pub async fn admit(self, transaction: &mut Transaction, role: Role) -> Result<User> {
        let user = User::insert(transaction, self.name, role).await?;
        password::store(transaction, &user, &self.hash).await?;
        Ok(user)
    }
}
