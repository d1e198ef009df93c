//! The record of who asked for an editorial before solving its problem.

use crate::db::{Db, Time};
use crate::error::Result;

pub struct Opening {
    pub user_name: String,
    pub problem_title: String,
    pub created_at: Time,
}

/// Asking again keeps the first time.
pub async fn record_opening(db: &Db, user_id: i64, problem_id: i64) -> Result<()> {
    let (mut tx, now) = (db.write().await?, Time::now());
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

pub async fn latest_openings(db: &Db, count: i64) -> Result<Vec<Opening>> {
    let query = sqlx::query_as!(
        Opening,
        r#"SELECT u.name AS user_name, p.title AS problem_title, o.created_at AS "created_at: Time"
           FROM editorial_openings o JOIN users u ON u.id = o.user_id JOIN problems p ON p.id = o.problem_id
           ORDER BY o.created_at DESC LIMIT ?"#,
        count,
    );
    Ok(query.fetch_all(db.read()).await?)
}
