//! Who a user is, apart from how they sign in.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use sqlx::{SqliteExecutor, Type};
use strum::Display;
use utoipa::ToSchema;

use super::name::{self, Name};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};

/// A checked query for whole users, given what follows `FROM users`.
macro_rules! select_users {
    ($rest:literal $(, $argument:expr)*) => {
        sqlx::query_as!(
            $crate::account::User,
            r#"SELECT users.id AS "id!", users.public_id AS "public_id!: _", users.name AS "name!", users.role AS "role!: _",
                      users.disabled AS "disabled!: _", users.created_at AS "created_at!: _" FROM users "# + $rest
            $(, $argument)*
        )
    };
}
pub(super) use select_users;

/// Of the row that stands for every erased user. No name has this key, since keys are trimmed.
pub(super) const ERASED_KEY: &str = " erased";

/// Each role may do all that the ones before it may.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, Type, ValueEnum, Display,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Learner,
    Instructor,
    Admin,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Learner, Self::Instructor, Self::Admin];
}

#[derive(Clone, Debug)]
pub struct User {
    pub id: i64,
    pub public_id: PublicId,
    pub name: String,
    pub role: Role,
    pub disabled: bool,
    pub created_at: Time,
}

impl User {
    pub fn is_staff(&self) -> bool {
        self.role >= Role::Instructor
    }

    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    /// Finds a user by any spelling of their name that differs only in case, width or spacing.
    pub async fn named(db: &Db, name: &str) -> Result<Option<Self>> {
        Ok(select_users!("WHERE name_key = ?", name::key(name)).fetch_optional(db.read()).await?)
    }

    pub(super) async fn with_id(connection: impl SqliteExecutor<'_>, id: PublicId) -> Result<Self> {
        let query = select_users!("WHERE public_id = ? AND name_key != ?", id, ERASED_KEY);
        query.fetch_optional(connection).await?.ok_or(Error::NotFound("user"))
    }

    /// The row to which what erased users wrote for others is attributed. Nobody can sign in as it.
    pub async fn stand_in_for_erased(transaction: &mut Transaction) -> Result<i64> {
        let query = sqlx::query_scalar!(
            "INSERT INTO users (public_id, name, name_key, role, disabled, created_at)
             VALUES (?, 'an erased user', ?, 'learner', 1, 0)
             ON CONFLICT (name_key) DO UPDATE SET disabled = 1 RETURNING id",
            PublicId::random(),
            ERASED_KEY
        );
        Ok(query.fetch_one(&mut **transaction).await?)
    }

    pub async fn insert(transaction: &mut Transaction, name: Name, role: Role) -> Result<Self> {
        let public_id = PublicId::random();
        let created_at = Time::now();
        let id = sqlx::query_scalar!(
            "INSERT INTO users (public_id, name, name_key, role, created_at) VALUES (?, ?, ?, ?, ?)
             ON CONFLICT (name_key) DO NOTHING RETURNING id",
            public_id,
            name.shown,
            name.key,
            role,
            created_at
        )
        .fetch_optional(&mut **transaction)
        .await?
        .ok_or_else(|| taken(&name))?;
        Ok(Self { id, public_id, name: name.shown, role, disabled: false, created_at })
    }
}

pub(super) fn taken(name: &Name) -> Error {
    Error::Conflict(format!("The name “{}” is taken. Choose another.", name.shown))
}
