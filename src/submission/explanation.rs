//! The second job on a program: adding an explanation, or a retest, to its stored verdict.
//!
//! The job is the only record that one is due. However it ends, the verdict stands and nothing is left waiting.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{Work, coverage, leads};
use crate::catalog::Catalog;
use crate::db::{Db, PublicId, Transaction};
use crate::error::Result;
use crate::explain::Explanation;
use crate::judge::Report;
use crate::queue::order::{Action, Order};

/// The judging to explain. An erased one's id may be used again, so its submission is named too.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Target {
    pub submission: PublicId,
    pub judging_id: i64,
}

impl Target {
    /// With the problem's slug, and its version that gave the verdict. None if a rejudge has replaced that verdict.
    pub async fn order(self, db: &Db, catalog: &Catalog) -> Result<Option<(String, i64, Order)>> {
        let query = sqlx::query!(
            r#"SELECT p.slug, s.problem_id, j.version_id, j.report AS "report: Json<Box<Report>>",
                      s.work AS "work: Json<Work>"
               FROM judgings j JOIN submissions s ON s.id = j.submission_id JOIN problems p ON p.id = s.problem_id
               WHERE j.id = ? AND s.public_id = ? AND j.current AND NOT s.erased"#,
            self.judging_id,
            self.submission,
        );
        let Some(row) = query.fetch_optional(db.read()).await? else { return Ok(None) };
        let Work::Code(code) = row.work.0 else { return Ok(None) };
        let spec = Arc::unwrap_or_clone(catalog.version(row.version_id).await?);
        let leads = leads::load(db, self.submission, row.problem_id, &spec).await?;
        let action = Action::Explain { code, report: row.report.0, leads };
        Ok(Some((row.slug, row.version_id, Order { spec, action })))
    }

    pub async fn record(self, tx: &mut Transaction, explanation: &Explanation) -> Result<()> {
        let query = sqlx::query!(
            r#"SELECT s.user_id, s.problem_id, j.version_id, j.report,
                      j.id = (SELECT min(id) FROM judgings WHERE submission_id = s.id) AS "is_first!: bool"
               FROM judgings j JOIN submissions s ON s.id = j.submission_id
               WHERE j.id = ? AND s.public_id = ? AND NOT s.erased"#,
            self.judging_id,
            self.submission,
        );
        let Some(stored) = query.fetch_optional(&mut **tx).await? else { return Ok(()) };
        let report = explanation.clone().added_to(serde_json::from_str(&stored.report)?);
        leads::record(tx, self.judging_id, stored.problem_id, &report).await?;
        if let Some(disagreement) = &explanation.disagreement {
            coverage::record(tx, stored.version_id, disagreement).await?;
        }
        let json = serde_json::to_string(&report)?;
        let misconception = report.diagnosis.map(|diagnosis| diagnosis.id);
        sqlx::query!(
            "UPDATE judgings SET report = ?, misconception = ? WHERE id = ?",
            json,
            misconception,
            self.judging_id
        )
        .execute(&mut **tx)
        .await?;
        // A rejudge is not the learner's doing, so only the first report takes their room.
        let added = if stored.is_first { json.len() as i64 - stored.report.len() as i64 } else { 0 };
        sqlx::query!("UPDATE users SET stored_bytes = stored_bytes + ? WHERE id = ?", added, stored.user_id)
            .execute(&mut **tx)
            .await?;
        Ok(())
    }
}
