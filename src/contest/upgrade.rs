//! The part of migration 10 that needs the scoring rules, and so cannot be SQL.

use std::collections::hash_map::{Entry, HashMap};

use sqlx::types::Json;

use super::Contest;
use super::board::reveal;
use crate::catalog::Catalog;
use crate::db::Db;
use crate::error::Result;
use crate::judge::CodeReport;
use crate::judge::code::scoring;

const REPORTS_PER_WRITE: i64 = 500;

/// Call it before the server takes any work. Each step strikes out its own note as it commits, so a crash loses nothing.
pub async fn finish(db: &Db, catalog: &Catalog) -> Result<()> {
    while regroup_some_reports(db, catalog).await? {}
    let under_way = sqlx::query_scalar!(r#"SELECT contest_id AS "id!" FROM reveals_to_replay"#);
    for contest_id in under_way.fetch_all(db.read()).await? {
        let contest = Contest::get(db, contest_id).await?;
        let mut tx = db.write().await?;
        reveal::replay(db, &mut tx, &contest).await?;
        sqlx::query!("DELETE FROM reveals_to_replay WHERE contest_id = ?", contest_id).execute(&mut *tx).await?;
        tx.commit().await?;
    }
    Ok(())
}

/// Makes the groups in stored reports add up to their scores. False if none was left.
async fn regroup_some_reports(db: &Db, catalog: &Catalog) -> Result<bool> {
    let query = sqlx::query!(
        r#"SELECT note.rowid AS "note!: i64", note.judging_id, note.rejudge_id, note.submission_id,
                  coalesce(j.version_id, r.version_id) AS "version_id?: i64",
                  json_extract(coalesce(j.report, r.report), '$.code') AS "code?: String"
           FROM reports_to_regroup note LEFT JOIN judgings j ON j.id = note.judging_id
           LEFT JOIN rejudge_results r ON r.rejudge_id = note.rejudge_id AND r.submission_id = note.submission_id
           LIMIT ?"#,
        REPORTS_PER_WRITE,
    );
    let rows = query.fetch_all(db.read()).await?;
    if rows.is_empty() {
        return Ok(false);
    }
    let mut specs = HashMap::new();
    let mut tx = db.write().await?;
    for row in rows {
        sqlx::query!("DELETE FROM reports_to_regroup WHERE rowid = ?", row.note).execute(&mut *tx).await?;
        let Some((version_id, code)) = row.version_id.zip(row.code) else { continue };
        let spec = match specs.entry(version_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(catalog.version(version_id).await?),
        };
        let Some(root) = &spec.scoring else { continue };
        let groups = match scoring::regroup(root, &spec.tests, &serde_json::from_str::<CodeReport>(&code)?) {
            Ok(groups) => Json(groups),
            // One odd report must not keep the whole site from starting.
            Err(cause) => {
                tracing::error!(row.judging_id, %cause, "a report keeps its old groups until it is rejudged");
                continue;
            }
        };
        let judging = sqlx::query!(
            "UPDATE judgings SET report = json_set(report, '$.code.groups', json(?)) WHERE id = ?",
            groups,
            row.judging_id,
        );
        judging.execute(&mut *tx).await?;
        let awaiting_decision = sqlx::query!(
            "UPDATE rejudge_results SET report = json_set(report, '$.code.groups', json(?))
             WHERE rejudge_id = ? AND submission_id = ?",
            groups,
            row.rejudge_id,
            row.submission_id,
        );
        awaiting_decision.execute(&mut *tx).await?;
    }
    tx.commit().await?;
    Ok(true)
}
