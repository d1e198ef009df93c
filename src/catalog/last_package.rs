//! What the last package of a problem held, against which the next is merged.

use sqlx::SqliteConnection;
use sqlx::types::Json;

use crate::error::Result;
use crate::problem::Problem;

/// A built-in problem may be replaced by an import, and still follows upgrades. So it may have a record of each.
#[derive(Clone, Copy, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Origin {
    Builtin,
    Import,
}

pub async fn load(db: &mut SqliteConnection, id: i64, origin: Origin) -> Result<Option<Problem>> {
    let query =
        sqlx::query_scalar!("SELECT problem FROM last_packages WHERE problem_id = ? AND origin = ?", id, origin);
    Ok(query.fetch_optional(db).await?.as_deref().map(serde_json::from_str).transpose()?)
}

pub async fn save(db: &mut SqliteConnection, id: i64, origin: Origin, problem: &Problem) -> Result<()> {
    sqlx::query!("REPLACE INTO last_packages VALUES (?, ?, ?)", id, origin, Json(problem)).execute(db).await?;
    Ok(())
}
