//! The stored verdict that a follow-up adds to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::Work;
use crate::catalog::Catalog;
use crate::db::{Db, PublicId, Transaction};
use crate::error::Result;
use crate::judge::Report;
use crate::judge::code::Code;
use crate::problem::Spec;

/// An erased judging's id may be used again, so its submission is named too.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Target {
    pub submission: PublicId,
    pub judging_id: i64,
    #[serde(default)]
    pub is_of_rejudge: bool,
}

/// A program with its report, and the version of its problem that gave the verdict.
pub struct Judged {
    pub problem_id: i64,
    pub problem_slug: String,
    pub version_id: i64,
    pub spec: Spec,
    pub code: Code,
    pub report: Box<Report>,
}

/// A report as it now stands, and what it is of.
pub struct Amended {
    pub problem_id: i64,
    pub version_id: i64,
    pub report: Report,
}

impl Target {
    /// The submission's current judging.
    pub async fn current(tx: &mut Transaction, submission: PublicId) -> Result<Self> {
        let query = sqlx::query_scalar!(
            r#"SELECT j.id AS "id!" FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
               WHERE s.public_id = ?"#,
            submission,
        );
        Ok(Self { submission, judging_id: query.fetch_one(&mut **tx).await?, is_of_rejudge: false })
    }

    /// None if a rejudge has replaced the verdict.
    pub async fn load(self, db: &Db, catalog: &Catalog) -> Result<Option<Judged>> {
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
        Ok(Some(Judged {
            problem_id: row.problem_id,
            problem_slug: row.slug,
            version_id: row.version_id,
            spec: Arc::unwrap_or_clone(catalog.version(row.version_id).await?),
            code,
            report: row.report.0,
        }))
    }

    /// Stores the report as `add` leaves it. None if its sender has been erased.
    pub async fn amend(self, tx: &mut Transaction, add: impl FnOnce(Report) -> Report) -> Result<Option<Amended>> {
        let query = sqlx::query!(
            r#"SELECT s.user_id, s.problem_id, j.version_id, j.report,
                      j.id = (SELECT min(id) FROM judgings WHERE submission_id = s.id) AS "is_first!: bool"
               FROM judgings j JOIN submissions s ON s.id = j.submission_id
               WHERE j.id = ? AND s.public_id = ? AND NOT s.erased"#,
            self.judging_id,
            self.submission,
        );
        let Some(stored) = query.fetch_optional(&mut **tx).await? else { return Ok(None) };
        let report = add(serde_json::from_str(&stored.report)?);
        let json = serde_json::to_string(&report)?;
        let misconception = report.diagnosis.as_ref().map(|diagnosis| &diagnosis.id);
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
        Ok(Some(Amended { problem_id: stored.problem_id, version_id: stored.version_id, report }))
    }
}
