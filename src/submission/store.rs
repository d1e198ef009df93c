//! Writing a submission and its judgings.

use sqlx::types::Json;

use super::attempts::Attempts;
use super::{Work, job};
use crate::db::{PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::{Report, Verdict};
use crate::policy::permit::Permit;
use crate::queue::Urgency;

/// Whose work arrived for which problem, when, and what it then belonged to. That never changes.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    pub user_id: i64,
    pub problem_id: i64,
    pub at: Time,
    pub assignment_id: Option<i64>,
    /// False if the assignment is known to have no limit on attempts.
    pub is_limited: bool,
    pub team_id: Option<i64>,
}

impl Receipt {
    pub fn practice(user_id: i64, problem_id: i64, at: Time) -> Self {
        Self { user_id, problem_id, at, assignment_id: None, is_limited: false, team_id: None }
    }
}

/// For work that another feature has judged, as a finished game is.
pub async fn insert_judged(
    tx: &mut Transaction,
    receipt: &Permit<Receipt>,
    work: &Work,
    version_id: i64,
    report: &Report,
) -> Result<PublicId> {
    let id = insert(tx, receipt, work, None).await?;
    record_judging(tx, id, version_id, report).await?;
    Ok(id)
}

/// The attempt limit is checked here, under the write lock, so that parallel requests cannot pass it.
pub(super) async fn insert(
    tx: &mut Transaction,
    receipt: &Receipt,
    work: &Work,
    question_id: Option<i64>,
) -> Result<PublicId> {
    let &Receipt { user_id, problem_id, at, assignment_id, is_limited, team_id } = receipt;
    let public_id = PublicId::random();
    let kind = work.kind();
    if let Some(assignment_id) = assignment_id.filter(|_| is_limited) {
        let attempts = Attempts { assignment_id, user_id, problem_id, kind };
        attempts.require_one_left(tx).await?;
    }
    let language = if let Work::Code(code) = work { Some(code.language.id()) } else { None };
    sqlx::query!(
        "INSERT INTO submissions (public_id, user_id, problem_id, kind, language, question_id, created_at,
                                  assignment_id, team_id, work)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        public_id,
        user_id,
        problem_id,
        kind,
        language,
        question_id,
        at,
        assignment_id,
        team_id,
        Json(work),
    )
    .execute(&mut **tx)
    .await
    .map_err(|error| match error.as_database_error() {
        Some(error) if error.is_unique_violation() && question_id.is_some() => {
            Error::Conflict("This question has been answered already, and only the first answer counts.".into())
        }
        _ => error.into(),
    })?;
    Ok(public_id)
}

/// Records the judging of a submission that has no current one.
pub(super) async fn record_judging(tx: &mut Transaction, id: PublicId, version_id: i64, report: &Report) -> Result<()> {
    let misconception = report.diagnosis.as_ref().map(|diagnosis| &diagnosis.id);
    let inserted = sqlx::query!(
        "INSERT INTO judgings (submission_id, version_id, current, verdict, score, misconception, created_at, report)
         VALUES ((SELECT id FROM submissions WHERE public_id = ?), ?, 1, ?, ?, ?, ?, ?)",
        id,
        version_id,
        report.verdict.id(),
        report.score,
        misconception,
        Time::now(),
        Json(report),
    )
    .execute(&mut **tx)
    .await?;
    if report.explaining {
        job::explain_from(tx, inserted.last_insert_rowid(), Urgency::Awaited).await?;
    }
    Ok(())
}

/// Lets `query_as!` read a stored verdict.
impl From<String> for Verdict {
    fn from(id: String) -> Self {
        Self::from_id(&id).unwrap_or(Self::JudgeError)
    }
}
