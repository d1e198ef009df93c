//! Reading and writing one problem's rows. Every write raises the revision, which the cache relies on.

use std::sync::OnceLock;

use sqlx::SqliteExecutor;
use sqlx::types::Json;

use super::{StoredProblem, assigned, family};
use crate::db::{Time, Transaction};
use crate::error::{Error, Result};
use crate::problem::{Description, Problem, Spec};

pub async fn load(db: impl SqliteExecutor<'_>, id: i64) -> Result<StoredProblem> {
    let query = sqlx::query!(
        r#"SELECT slug, builtin, title, statement, editorial, published AS "published: bool", revision, prose_revision,
                  guide, guide_revision, assets, versions.id AS version_id, number, spec, owner_id, family,
                  (SELECT contest_id FROM contest_problems WHERE problem_id = problems.id) AS "contest_id?: i64",
                  (SELECT json_group_array(user_id) FROM problem_shares WHERE problem_id = problems.id)
                      AS "shared_with!: String"
           FROM problems JOIN problem_versions AS versions ON versions.problem_id = problems.id
           WHERE problems.id = ? ORDER BY number DESC LIMIT 1"#,
        id
    );
    let row = query.fetch_optional(db).await?.ok_or(Error::NotFound("problem"))?;
    Ok(StoredProblem {
        id,
        version_id: row.version_id,
        version: row.number,
        revision: row.revision,
        prose_revision: row.prose_revision,
        guide_revision: row.guide_revision,
        family: row.family,
        published: row.published,
        contest_id: row.contest_id,
        owner_id: row.owner_id,
        shared_with: serde_json::from_str(&row.shared_with)?,
        slug: row.slug,
        builtin: row.builtin,
        searched_text: OnceLock::new(),
        description: Description { title: row.title, statement: row.statement, editorial: row.editorial },
        guide: serde_json::from_str(&row.guide)?,
        assets: serde_json::from_str(&row.assets)?,
        spec: serde_json::from_str(&row.spec)?,
        statement_html: OnceLock::new(),
        editorial_html: OnceLock::new(),
        hints_html: OnceLock::new(),
        sample_rows: OnceLock::new(),
    })
}

/// Stores a new problem, published, and returns its id. Without a known `family`, it is recognised by its content.
pub async fn insert(transaction: &mut Transaction, problem: &Problem, family: Option<i64>) -> Result<i64> {
    let description = &problem.description;
    let query = sqlx::query!(
        "INSERT INTO problems (slug, title, statement, editorial, guide, assets, published, created_at)
         VALUES (?, ?, ?, ?, ?, ?, 1, ?)",
        problem.slug,
        description.title,
        description.statement,
        description.editorial,
        Json(&problem.guide),
        Json(&problem.assets),
        Time::now()
    );
    let id = query.execute(&mut **transaction).await?.last_insert_rowid();
    insert_version(transaction, id, 1, &problem.spec).await?;
    match family {
        Some(family) => family::join(transaction, id, family).await?,
        None => family::recognise(transaction, id).await?,
    }
    Ok(id)
}

/// Writes the parts that differ, unless that would take from learners what they have been set.
pub async fn update(transaction: &mut Transaction, stored: &StoredProblem, problem: &Problem) -> Result<()> {
    assigned::require_still_judgeable(transaction, stored, &problem.spec).await?;
    assigned::require_still_earnable(transaction, stored, &problem.spec).await?;
    save(transaction, stored, problem).await
}

/// Does nothing if the problem is unchanged. A changed specification is a new version.
pub async fn save(transaction: &mut Transaction, stored: &StoredProblem, problem: &Problem) -> Result<()> {
    let Problem { description, guide, assets, spec, .. } = problem;
    let has_new_description = *description != stored.description;
    let has_new_guide = *guide != stored.guide;
    let has_new_spec = *spec != stored.spec;
    if !(has_new_description || has_new_guide || has_new_spec || *assets != stored.assets) {
        return Ok(());
    }
    let query = sqlx::query!(
        "UPDATE problems SET title = ?, statement = ?, editorial = ?, guide = ?, assets = ?, revision = revision + 1,
                             prose_revision = iif(?, revision + 1, prose_revision),
                             guide_revision = iif(?, revision + 1, guide_revision)
         WHERE id = ?",
        description.title,
        description.statement,
        description.editorial,
        Json(guide),
        Json(assets),
        has_new_description,
        has_new_guide,
        stored.id
    );
    query.execute(&mut **transaction).await?;
    if has_new_spec {
        insert_version(transaction, stored.id, stored.version + 1, spec).await?;
    }
    // A problem stays in its family when its recurrence is edited.
    if spec.recurrence.is_none() && spec.family_key().is_some_and(|key| Some(key) != stored.spec.family_key()) {
        family::recognise(transaction, stored.id).await?;
    }
    Ok(())
}

pub async fn set_published(transaction: &mut Transaction, id: i64, published: bool) -> Result<()> {
    let query = sqlx::query!("UPDATE problems SET published = ?, revision = revision + 1 WHERE id = ?", published, id);
    query.execute(&mut **transaction).await?;
    Ok(())
}

pub async fn set_owner(transaction: &mut Transaction, id: i64, owner_id: Option<i64>) -> Result<()> {
    let query = sqlx::query!("UPDATE problems SET owner_id = ?, revision = revision + 1 WHERE id = ?", owner_id, id);
    query.execute(&mut **transaction).await?;
    Ok(())
}

/// Returns whether that changed anything.
pub async fn set_shared(transaction: &mut Transaction, id: i64, user_id: i64, shared: bool) -> Result<bool> {
    let query = if shared {
        sqlx::query!("INSERT OR IGNORE INTO problem_shares VALUES (?, ?)", id, user_id)
    } else {
        sqlx::query!("DELETE FROM problem_shares WHERE problem_id = ? AND user_id = ?", id, user_id)
    };
    let done = query.execute(&mut **transaction).await?;
    sqlx::query!("UPDATE problems SET revision = revision + 1 WHERE id = ?", id).execute(&mut **transaction).await?;
    Ok(done.rows_affected() > 0)
}

async fn insert_version(transaction: &mut Transaction, problem_id: i64, number: i64, spec: &Spec) -> Result<()> {
    // It may be the repair that a failed job waits for.
    sqlx::query!("UPDATE jobs SET retry_at = 0 WHERE retry_at IS NOT NULL").execute(&mut **transaction).await?;
    let query = sqlx::query!(
        "INSERT INTO problem_versions (problem_id, number, spec, family_key, created_at) VALUES (?, ?, ?, ?, ?)",
        problem_id,
        number,
        Json(spec),
        spec.family_key(),
        Time::now()
    );
    query.execute(&mut **transaction).await?;
    Ok(())
}
