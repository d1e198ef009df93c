use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::{PublicId, Time};

/// Each role may do all that the ones before it may.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, sqlx::Type, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Role {
    Learner,
    Instructor,
    Admin,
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
}
