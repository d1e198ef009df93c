//! A contest's terms, its problems and its phases.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::{Db, PublicId, Scope, Time};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Contest {
    pub id: i64,
    pub public_id: PublicId,
    pub title: String,
    pub entry: Entry,
    pub class_id: Option<i64>,
    pub team_size: i64,
    pub scoring: Scoring,
    pub penalty_minutes: i64,
    pub starts_at: Time,
    pub ends_at: Time,
    pub freezes_at: Option<Time>,
    pub hack_minutes: i64,
    /// Added to an IOI score, or taken off an ICPC penalty, for each successful hack.
    pub hack_points: i64,
    /// How many steps the reveal has taken.
    pub revealed: i64,
    pub thawed_at: Option<Time>,
    pub finalized_at: Option<Time>,
    pub revision: i64,
}

/// Who may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Entry {
    Open,
    Class,
    Invitation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Scoring {
    Icpc,
    Ioi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContestPhase {
    Upcoming,
    Running,
    Hacking,
    Over,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContestProblem {
    pub id: i64,
    /// The problem that this one was copied from for the contest.
    pub original_id: Option<i64>,
    /// `A` for the first.
    pub label: char,
    pub slug: String,
    pub title: String,
}

/// Tells a contest's problems apart on pages that also serve where there is no contest.
pub struct Letters(Vec<ContestProblem>);

impl Letters {
    pub async fn of(db: &Db, contest_id: Option<i64>) -> Result<Self> {
        let Some(id) = contest_id else { return Ok(Self(Vec::new())) };
        Ok(Self(Contest::get(db, id).await?.problems(db).await?))
    }

    /// What goes before the problem's title: `A. `, or nothing.
    pub fn prefix(&self, problem_id: i64) -> String {
        let problem = self.0.iter().find(|problem| problem.id == problem_id);
        problem.map(|problem| format!("{}. ", problem.label)).unwrap_or_default()
    }
}

/// What ties a user to a contest, apart from a team.
pub struct Relation {
    pub is_juror: bool,
    /// By name, or by being in its class.
    pub is_invited: bool,
}

/// A checked query for whole contests, given what follows `FROM contests c`.
macro_rules! select_contests {
    ($rest:literal $(, $argument:expr)*) => {
        sqlx::query_as!(
            Contest,
            r#"SELECT c.id AS "id!", c.public_id AS "public_id!: _", c.title, c.entry AS "entry: _", c.class_id, c.team_size,
                      c.scoring AS "scoring: _", c.penalty_minutes, c.starts_at AS "starts_at: _",
                      c.ends_at AS "ends_at: _", c.freezes_at AS "freezes_at: _", c.hack_minutes, c.hack_points,
                      c.revealed, c.thawed_at AS "thawed_at: _", c.finalized_at AS "finalized_at: _", c.revision
               FROM contests c "# + $rest
            $(, $argument)*
        )
    };
}

impl Contest {
    /// One for each letter.
    pub const MAX_PROBLEMS: usize = 26;

    pub async fn find(db: &Db, id: PublicId) -> Result<Self> {
        let read = async {
            select_contests!("WHERE public_id = ?", id)
                .fetch_optional(db.read())
                .await?
                .ok_or(Error::NotFound("contest"))
        };
        db.cached("contest by public id", Scope::Standings, id, read).await
    }

    pub async fn get(db: &Db, id: i64) -> Result<Self> {
        let read = async {
            select_contests!("WHERE id = ?", id).fetch_optional(db.read()).await?.ok_or(Error::NotFound("contest"))
        };
        db.cached("contest by id", Scope::Standings, id, read).await
    }

    /// Latest start first.
    pub async fn all(db: &Db) -> Result<Vec<Self>> {
        Ok(select_contests!("ORDER BY starts_at DESC, id DESC").fetch_all(db.read()).await?)
    }

    pub async fn problems(&self, db: &Db) -> Result<Vec<ContestProblem>> {
        let query = sqlx::query!(
            "SELECT c.problem_id, c.original_id, p.slug, p.title
             FROM contest_problems c JOIN problems p ON p.id = c.problem_id
             WHERE c.contest_id = ? ORDER BY c.position",
            self.id,
        );
        let rows = query.fetch_all(db.read()).await?.into_iter().zip('A'..='Z');
        Ok(rows
            .map(|(row, label)| ContestProblem {
                id: row.problem_id,
                original_id: row.original_id,
                label,
                slug: row.slug,
                title: row.title,
            })
            .collect())
    }

    pub async fn relation_to(&self, db: &Db, user_id: i64) -> Result<Relation> {
        let query = sqlx::query_as!(
            Relation,
            r#"SELECT EXISTS (SELECT 1 FROM jurors WHERE contest_id = ?1 AND user_id = ?2) AS "is_juror!: bool",
                      (EXISTS (SELECT 1 FROM contest_invitations WHERE contest_id = ?1 AND user_id = ?2)
                       OR EXISTS (SELECT 1 FROM members WHERE class_id = ?3 AND user_id = ?2 AND accepted))
                          AS "is_invited!: bool""#,
            self.id,
            user_id,
            self.class_id,
        );
        Ok(query.fetch_one(db.read()).await?)
    }

    pub fn length(&self) -> SignedDuration {
        self.ends_at.0.duration_since(self.starts_at.0)
    }

    pub fn hacking_ends_at(&self) -> Time {
        self.ends_at.plus(SignedDuration::from_mins(self.hack_minutes))
    }

    pub fn phase(&self, now: Time) -> ContestPhase {
        match now {
            _ if now < self.starts_at => ContestPhase::Upcoming,
            _ if now < self.ends_at => ContestPhase::Running,
            _ if now < self.hacking_ends_at() => ContestPhase::Hacking,
            _ => ContestPhase::Over,
        }
    }

    /// Verdicts of what was received from this instant on are the jury's secret. None before the freeze and after the thaw.
    pub fn frozen_since(&self, now: Time) -> Option<Time> {
        self.freezes_at.filter(|&freeze| freeze <= now && self.thawed_at.is_none())
    }

    pub fn path(&self) -> String {
        format!("/contests/{}", self.public_id)
    }
}
