//! The record of which hints each learner has opened.

use crate::db::{Db, Scope, Time};
use crate::error::Result;

/// Opening a hint again keeps the first time.
pub async fn record_opening(db: &Db, user_id: i64, problem_id: i64, number: usize) -> Result<()> {
    let mut transaction = db.write_tracked().await?;
    let number = number as i64;
    let now = Time::now();
    let query = sqlx::query!(
        "INSERT INTO hint_openings VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        user_id,
        problem_id,
        number,
        now
    );
    query.execute(&mut *transaction).await?;
    Ok(transaction.commit().await?)
}

pub async fn count_opened(db: &Db, user_id: i64, problem_id: i64) -> Result<usize> {
    let read = async {
        let query = sqlx::query_scalar!(
            "SELECT COUNT(*) FROM hint_openings WHERE user_id = ? AND problem_id = ?",
            user_id,
            problem_id
        );
        Ok(query.fetch_one(db.read()).await? as usize)
    };
    db.cached("hints", Scope::WorkOf(user_id), (user_id, problem_id), read).await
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
