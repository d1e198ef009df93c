//! The record of who asked for an editorial before solving its problem.

use crate::db::{Db, Time};
use crate::error::Result;
use crate::policy::permit::Permit;

/// An editorial that no lock keeps from its user.
pub struct OpenEditorial {
    pub user_id: i64,
    pub problem_id: i64,
    /// Whether they may read it without asking.
    pub is_open: bool,
}

/// Records the request, unless there was no need of one.
pub async fn open(db: &Db, permit: &Permit<OpenEditorial>) -> Result<()> {
    let OpenEditorial { user_id, problem_id, is_open: false } = **permit else { return Ok(()) };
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
