//! The record of which hints each learner has opened.

use crate::catalog::StoredProblem;
use crate::db::{Db, Scope, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

pub struct ReadHints<'a> {
    pub user_id: i64,
    pub problem: &'a StoredProblem,
}

/// Hints count from 1. The request names its hint, so sending it twice gives away no more, and keeps the first time.
pub async fn open(db: &Db, permit: &Permit<ReadHints<'_>>, number: usize) -> Result<()> {
    let ReadHints { user_id, problem } = **permit;
    if !(1..=problem.guide.hints.len()).contains(&number) {
        return Err(Error::NotFound("hint"));
    }
    let next = count_opened(db, permit).await? + 1;
    if number > next {
        return Err(Error::Conflict(format!("Hints open in order. Open hint {next} first.")));
    }
    let mut tx = db.write_tracked().await?;
    let number = number as i64;
    let now = Time::now();
    sqlx::query!("INSERT OR IGNORE INTO hint_openings VALUES (?, ?, ?, ?)", user_id, problem.id, number, now)
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

/// How many hints, from the first, the user has opened. Never more than the problem now has.
pub async fn count_opened(db: &Db, permit: &Permit<ReadHints<'_>>) -> Result<usize> {
    let ReadHints { user_id, problem } = **permit;
    let id = problem.id;
    let read = async {
        let query = sqlx::query!("SELECT number FROM hint_openings WHERE user_id = ? AND problem_id = ?", user_id, id);
        Ok(query.fetch_all(db.read()).await?.len())
    };
    Ok(db.cached("hints", Scope::WorkOf(user_id), (user_id, id), read).await?.min(problem.guide.hints.len()))
}

/// How many learners have opened each of a problem's hints, up to the last that any has.
pub async fn learners_by_hint(db: &Db, problem_id: i64) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar!(
        r#"SELECT COUNT(*) AS "learners!: i64" FROM hint_openings JOIN users ON users.id = user_id
           WHERE problem_id = ? AND role = 'learner' GROUP BY number ORDER BY number"#,
        problem_id
    );
    Ok(query.fetch_all(db.read()).await?)
}
