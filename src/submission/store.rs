//! Writing a submission and its judgings, and reading one back.

use sqlx::types::Json;

use super::attempts::Attempts;
use super::search::{self, Filter};
use super::{Submission, Work};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::Report;

/// When work arrived, and what it then belonged to.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    pub at: Time,
    pub assignment_id: Option<i64>,
    pub team_id: Option<i64>,
}

pub struct NewSubmission<'a> {
    pub user_id: i64,
    pub problem_id: i64,
    pub question_id: Option<i64>,
    pub receipt: Receipt,
    pub work: &'a Work,
}

/// The attempt limit is checked here, under the write lock, so that parallel requests cannot pass it.
pub async fn insert(tx: &mut Transaction, new: NewSubmission<'_>) -> Result<PublicId> {
    let (public_id, kind, work) = (PublicId::random(), new.work.kind(), Json(new.work));
    if let Some(assignment_id) = new.receipt.assignment_id {
        let attempts = Attempts { assignment_id, user_id: new.user_id, problem_id: new.problem_id, kind };
        attempts.require_one_left(&mut **tx).await?;
    }
    let language = if let Work::Code(code) = new.work { Some(code.language.id()) } else { None };
    sqlx::query!(
        "INSERT INTO submissions (public_id, user_id, problem_id, kind, language, question_id, created_at,
                                  assignment_id, team_id, work)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        public_id,
        new.user_id,
        new.problem_id,
        kind,
        language,
        new.question_id,
        new.receipt.at,
        new.receipt.assignment_id,
        new.receipt.team_id,
        work,
    )
    .execute(&mut **tx)
    .await?;
    Ok(public_id)
}

/// Records a submission's first judging.
pub async fn record_judging(tx: &mut Transaction, id: PublicId, version_id: i64, report: &Report) -> Result<()> {
    let (verdict, now, json) = (report.verdict.id(), Time::now(), Json(report));
    let misconception = report.diagnosis.as_ref().map(|diagnosis| &diagnosis.id);
    sqlx::query!(
        "INSERT INTO judgings (submission_id, version_id, current, verdict, score, misconception, created_at, report)
         VALUES ((SELECT id FROM submissions WHERE public_id = ?), ?, 1, ?, ?, ?, ?, ?)",
        id,
        version_id,
        verdict,
        report.score,
        misconception,
        now,
        json,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn find(db: &Db, id: PublicId) -> Result<Submission> {
    find_seen_by(db, id, None).await
}

/// `seen_by` narrows as it does in a [`Filter`].
pub async fn find_seen_by(db: &Db, id: PublicId, seen_by: Option<i64>) -> Result<Submission> {
    let found = search::page(db, &Filter { id: Some(id), seen_by, ..Filter::default() }, None, 1).await?;
    let summary = found.items.into_iter().next().ok_or(Error::NotFound("submission"))?;
    let work = sqlx::query_scalar!(r#"SELECT work AS "work: Json<Work>" FROM submissions WHERE public_id = ?"#, id);
    Ok(Submission { summary, work: work.fetch_one(db.read()).await?.0 })
}
