//! How far a rejudge has come, and what applying it changes.

use std::collections::{HashMap, HashSet};

use anyhow::Context;
use sqlx::types::Json;
use sqlx::{QueryBuilder, Sqlite};

use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::Verdict;
use crate::submission::search::Restriction;

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum State {
    Open,
    Applied,
    Discarded,
}

/// Why a submission is worth a line in the preview.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Effect {
    Changed,
    /// The new result is a judge error, so the old one stays.
    Failed,
    /// The submission has since been judged on a newer version, and that result stays.
    Overtaken,
}

#[derive(Clone)]
pub struct Rejudge {
    pub id: PublicId,
    pub scope: String,
    pub reason: String,
    pub remarks: Json<Vec<String>>,
    /// Set if it covers work for this class's assignments.
    pub class_id: Option<i64>,
    /// Set if it covers the work of this contest's teams.
    pub contest_id: Option<i64>,
    pub user_id: i64,
    pub started_by: String,
    pub created_at: Time,
    pub state: State,
    pub total: i64,
    /// Those with a new result that is no judge error.
    pub judged: i64,
    pub changed: i64,
    /// Judge errors, which are never applied.
    pub failed: i64,
    /// Those of them that the queue is still trying again.
    pub retrying: i64,
    /// Results on a version that is no longer their problem's current one.
    pub outdated: i64,
}

impl Rejudge {
    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    pub fn is_running(&self) -> bool {
        self.is_open() && self.judged + self.failed < self.total
    }

    pub fn status(&self) -> &'static str {
        match self.state {
            State::Open if self.is_running() => "Running",
            State::Open if self.retrying > 0 => "Held up by judge errors",
            State::Open => "Ready to apply",
            State::Applied => "Applied",
            State::Discarded => "Discarded",
        }
    }
}

pub struct Change {
    pub submission: PublicId,
    pub user_id: i64,
    pub user_name: String,
    pub assignment_id: Option<i64>,
    pub problem_id: i64,
    pub problem_title: String,
    pub effect: Effect,
    pub old_verdict: Verdict,
    pub old_score: i64,
    pub new_verdict: Verdict,
    pub new_score: i64,
    pub failed_test: Option<String>,
    /// Of each group, in an IOI contest.
    pub old_points: Option<Json<Vec<f64>>>,
    pub new_points: Option<Json<Vec<f64>>>,
}

pub async fn find(db: &Db, id: PublicId) -> Result<Rejudge> {
    let query = sqlx::query_as!(
        Rejudge,
        r#"SELECT r.public_id AS "id!: PublicId", r.scope AS "scope!", r.class_id, r.user_id AS "user_id!",
                  r.contest_id, u.name AS "started_by!",
                  r.created_at AS "created_at!: Time", r.state AS "state!: State", count(*) AS "total!: i64",
                  sum(e.effect NOT IN ('waiting', 'failed')) AS "judged!: i64", sum(e.effect = 'changed') AS "changed!: i64",
                  sum(e.effect = 'failed') AS "failed!: i64", r.reason AS "reason!",
                  (SELECT count(*) FROM jobs WHERE retry_at IS NOT NULL AND batch = r.id) AS "retrying!: i64",
                  r.remarks AS "remarks!: Json<Vec<String>>",
                  sum(EXISTS (SELECT 1 FROM problem_versions used JOIN problem_versions later USING (problem_id)
                              WHERE used.id = e.version_id AND later.number > used.number)) AS "outdated!: i64"
           FROM rejudges r JOIN users u ON u.id = r.user_id JOIN rejudge_effects e ON e.rejudge_id = r.id
           WHERE r.public_id = ? GROUP BY r.id"#,
        id,
    );
    query.fetch_optional(db.read()).await?.ok_or(Error::NotFound("rejudge"))
}

/// Those that wait for a decision, and then the closed ones; newest first.
pub async fn ids(db: &Db) -> Result<Vec<PublicId>> {
    let ids = sqlx::query_scalar!(
        r#"SELECT public_id AS "id!: PublicId" FROM rejudges ORDER BY state = 'open' DESC, rejudges.id DESC"#
    );
    Ok(ids.fetch_all(db.read()).await?)
}

/// The verdict and score of each result that would change, by its submission's row.
pub async fn new_results(db: &Db, id: PublicId) -> Result<HashMap<i64, (Verdict, u8)>> {
    let query = sqlx::query!(
        r#"SELECT e.submission_id AS "submission_id!: i64", e.verdict AS "verdict!: String", e.score AS "score!: u8"
           FROM rejudges r JOIN rejudge_effects e ON e.rejudge_id = r.id WHERE r.public_id = ? AND e.effect = 'changed'"#,
        id,
    );
    let rows = query.fetch_all(db.read()).await?.into_iter();
    Ok(rows.filter_map(|row| Some((row.submission_id, (Verdict::from_id(&row.verdict)?, row.score)))).collect())
}

/// Changes by user, and then the results that stay as they are.
pub async fn changes(db: &Db, id: PublicId) -> Result<Vec<Change>> {
    let query = sqlx::query_as!(
        Change,
        r#"SELECT s.public_id AS "submission!: PublicId", u.name AS "user_name!", p.title AS "problem_title!",
                  e.effect AS "effect!: Effect", e.old_verdict AS "old_verdict!: String",
                  e.old_score AS "old_score!: i64", e.verdict AS "new_verdict!: String", e.score AS "new_score!: i64",
                  s.problem_id AS "problem_id!", e.old_points AS "old_points?: Json<Vec<f64>>",
                  e.points AS "new_points?: Json<Vec<f64>>", e.failed_test AS "failed_test?: String",
                  s.user_id AS "user_id!", s.assignment_id AS "assignment_id?"
           FROM rejudges r JOIN rejudge_effects e ON e.rejudge_id = r.id JOIN submissions s ON s.id = e.submission_id
           JOIN users u ON u.id = s.user_id JOIN problems p ON p.id = s.problem_id
           WHERE r.public_id = ? AND e.effect NOT IN ('waiting', 'same')
           ORDER BY e.effect, u.name_key, s.id"#,
        id,
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// Those of a rejudge's submissions that a rule of the policy's lets through.
pub async fn covered_within(db: &Db, id: PublicId, restriction: Restriction) -> Result<HashSet<PublicId>> {
    let (before, after) = restriction.condition.split_once('?').context("a restriction has no place for its user")?;
    let mut query = QueryBuilder::<Sqlite>::new(
        "SELECT s.public_id FROM rejudges r JOIN rejudge_results result ON result.rejudge_id = r.id
         JOIN submissions s ON s.id = result.submission_id LEFT JOIN assignments a ON a.id = s.assignment_id
         LEFT JOIN teams t ON t.id = s.team_id LEFT JOIN contests c ON c.id = t.contest_id
         WHERE r.public_id = ",
    );
    query.push_bind(id).push(" AND ").push(before).push_bind(restriction.user_id).push(after);
    Ok(query.build_query_scalar::<PublicId>().fetch_all(db.read()).await?.into_iter().collect())
}
