//! Writing a submission and its judgings, and reading one back.

use sqlx::types::Json;

use super::attempts::Attempts;
use super::search;
use super::{Submission, Work};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::Report;

/// When work arrived, and what it then belonged to.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    pub at: Time,
    pub assignment_id: Option<i64>,
    /// False if the assignment is known to have no limit on attempts.
    pub is_limited: bool,
    pub team_id: Option<i64>,
}

impl Receipt {
    pub fn practice(at: Time) -> Self {
        Self { at, assignment_id: None, is_limited: false, team_id: None }
    }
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
    let public_id = PublicId::random();
    let kind = new.work.kind();
    let work = Json(new.work);
    if let Some(assignment_id) = new.receipt.assignment_id.filter(|_| new.receipt.is_limited) {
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
    .await
    .map_err(|error| match error.as_database_error() {
        Some(error) if error.is_unique_violation() && new.question_id.is_some() => {
            Error::Conflict("This row has been answered already, and only the first answer counts.".into())
        }
        _ => error.into(),
    })?;
    Ok(public_id)
}

/// Records the judging of a submission that has no current one.
pub async fn record_judging(tx: &mut Transaction, id: PublicId, version_id: i64, report: &Report) -> Result<()> {
    let verdict = report.verdict.id();
    let now = Time::now();
    let json = Json(report);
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

/// However large it is, so it is for the queue's workers, whose number is bounded.
pub async fn find(db: &Db, id: PublicId) -> Result<Submission> {
    search::whole(db, id, Vec::new(), None).await
}
