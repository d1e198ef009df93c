//! An assignment's limit on attempts, which holds for each of its parts.

use sqlx::SqliteConnection;

use super::Kind;
use crate::db::{Db, Scope};
use crate::error::{Error, Result};

/// One learner's work on one way of solving one problem, for one assignment.
#[derive(Clone, Copy, Debug)]
pub struct Attempts {
    pub assignment_id: i64,
    pub user_id: i64,
    pub problem_id: i64,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    pub limit: u32,
    pub left: u32,
}

impl Attempts {
    /// None where there is no limit. Work in the queue takes an attempt, and a compile error gives it back.
    /// So does a judge error, for good, since the learner may spend it before the retry. A game takes one when it begins.
    pub async fn allowance(self, db: &Db) -> Result<Option<Allowance>> {
        let read = async { self.count(&mut *db.read().acquire().await?).await };
        db.cached("allowance", Scope::WorkOf(self.user_id), self, read).await
    }

    async fn count(self, db: &mut SqliteConnection) -> Result<Option<Allowance>> {
        let query = sqlx::query!(
            r#"SELECT a.attempt_limit AS "limit!: u32",
                      (SELECT count(*) FROM submissions s LEFT JOIN judgings j ON j.submission_id = s.id AND j.current
                       WHERE s.assignment_id = a.id AND s.user_id = ?1 AND s.problem_id = p.problem_id AND s.kind = p.kind
                         AND j.verdict IS NOT 'compile_error' AND NOT EXISTS
                             (SELECT 1 FROM judgings e WHERE e.submission_id = s.id AND e.verdict = 'judge_error'))
                      + (SELECT count(*) FROM games g
                         WHERE p.kind = 'play' AND g.assignment_id = a.id AND g.user_id = ?1
                           AND g.problem_id = p.problem_id AND g.takes_attempt AND g.submission_id IS NULL) AS "used!: u32"
               FROM assignments a JOIN assignment_parts p ON p.assignment_id = a.id
               WHERE a.id = ?2 AND p.problem_id = ?3 AND p.kind = ?4 AND a.attempt_limit IS NOT NULL"#,
            self.user_id,
            self.assignment_id,
            self.problem_id,
            self.kind,
        );
        let found = query.fetch_optional(db).await?;
        Ok(found.map(|row| Allowance { limit: row.limit, left: row.limit.saturating_sub(row.used) }))
    }

    pub async fn require_one_left(self, db: &mut SqliteConnection) -> Result<()> {
        match self.count(db).await? {
            Some(Allowance { limit, left: 0 }) => Err(Error::Conflict(format!(
                "You have no attempts left at this part of the assignment. Its limit is {limit}."
            ))),
            _ => Ok(()),
        }
    }
}
