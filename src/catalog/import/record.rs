//! What the last package of a problem held, against which the next is merged.

use crate::catalog::StoredProblem;
use crate::db::{Db, Transaction};
use crate::error::Result;
use crate::problem::{Problem, Prose};

pub async fn load(db: &Db, stored: &StoredProblem) -> Result<Option<Problem>> {
    let query = sqlx::query!(
        "SELECT title, statement, editorial, guide, assets, spec FROM imported_problems WHERE problem_id = ?",
        stored.id
    );
    let Some(row) = query.fetch_optional(db.read()).await? else { return Ok(None) };
    Ok(Some(Problem {
        slug: stored.slug.clone(),
        prose: Prose { title: row.title, statement: row.statement, editorial: row.editorial },
        guide: serde_json::from_str(&row.guide)?,
        assets: serde_json::from_str(&row.assets)?,
        spec: serde_json::from_str(&row.spec)?,
    }))
}

pub async fn save(transaction: &mut Transaction, id: i64, problem: &Problem) -> Result<()> {
    let guide = serde_json::to_string(&problem.guide)?;
    let assets = serde_json::to_string(&problem.assets)?;
    let spec = serde_json::to_string(&problem.spec)?;
    let query = sqlx::query!(
        "REPLACE INTO imported_problems (problem_id, title, statement, editorial, guide, assets, spec)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
        id,
        problem.prose.title,
        problem.prose.statement,
        problem.prose.editorial,
        guide,
        assets,
        spec
    );
    query.execute(&mut **transaction).await?;
    Ok(())
}
