//! Hacks: reading another's accepted code, and sending a test case against it.

pub mod final_judging;
pub mod practice;
mod record;
mod target;

pub use record::{Hack, HackPage};
pub use target::{Target, guarded_families};

use crate::account::User;
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};

/// Where hacks are sent.
#[derive(Clone, Copy, Debug)]
pub enum HackScope {
    Contest(i64),
    Class(i64),
}

impl HackScope {
    pub async fn of_hack(db: &Db, id: PublicId) -> Result<Self> {
        let query = sqlx::query!(
            r#"SELECT h.class_id, (SELECT contest_id FROM teams WHERE id = h.team_id) AS "contest_id?: i64"
               FROM hacks h WHERE h.public_id = ?"#,
            id,
        );
        let row = query.fetch_optional(db.read()).await?;
        let scope = row.and_then(|row| row.contest_id.map(Self::Contest).or(row.class_id.map(Self::Class)));
        scope.ok_or(Error::NotFound("hack"))
    }

    pub fn contest_id(self) -> Option<i64> {
        if let Self::Contest(id) = self { Some(id) } else { None }
    }

    pub fn class_id(self) -> Option<i64> {
        if let Self::Class(id) = self { Some(id) } else { None }
    }
}

/// What one user may do with the hacks of a contest or a class, at one instant.
#[derive(Clone, Debug)]
pub struct HackContext {
    pub scope: HackScope,
    pub title: String,
    /// Of the page that lists its targets and hacks.
    pub path: String,
    pub user: User,
    pub team_id: Option<i64>,
    /// A juror, or one of the class's staff, sees every hack.
    pub oversees: bool,
    /// Why this user can read no code and send no hack now.
    pub closed: Option<String>,
    /// Others' work from this instant on is no target, since that would give away its verdict.
    pub frozen_since: Option<Time>,
    /// While a phase runs, a case is its sender's secret: it could be reused on other programs.
    pub shares_cases: bool,
    pub now: Time,
}
