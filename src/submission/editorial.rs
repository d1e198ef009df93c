//! The record of who asked for an editorial before solving its problem.

use crate::db::{Db, Time};
use crate::error::Result;

/// Asking again keeps the first time.
pub async fn record_opening(db: &Db, user_id: i64, problem_id: i64) -> Result<()> {
    let mut tx = db.write().await?;
    let now = Time::now();
    sqlx::query!("INSERT INTO editorial_openings VALUES (?, ?, ?) ON CONFLICT DO NOTHING", user_id, problem_id, now)
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

pub async fn opened_at(db: &Db, user_id: i64, problem_id: i64) -> Result<Option<Time>> {
    let query = sqlx::query_scalar!(
        r#"SELECT created_at AS "created_at: Time" FROM editorial_openings WHERE user_id = ? AND problem_id = ?"#,
        user_id,
        problem_id,
    );
    Ok(query.fetch_optional(db.read()).await?)
}
