//! Submissions that the judge failed on. Each has a judge error as its result until a retry gives it a real one.

use sqlx::types::Json;

use super::store::{self, Receipt};
use super::{Summary, Work, notice};
use crate::account::audit::{Change, Topic};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::Result;
use crate::judge::{Report, Verdict};
use crate::policy::permit::{Permit, Unredacted};

const CAUSES_READ: i64 = 500;

/// One cause, and the jobs that wait for it to go.
pub struct Fault {
    /// It may quote a hidden test, and the machine's paths.
    pub cause: String,
    pub jobs: i64,
    pub since: Time,
    /// None for hacks.
    pub example: Option<PublicId>,
    pub problem_id: Option<i64>,
    pub contest_id: Option<i64>,
}

/// Records the result of a queued submission. It may take the place of a judge error, and of nothing else.
/// False if it was dropped.
pub(super) async fn record(tx: &mut Transaction, id: PublicId, version_id: i64, report: &Report) -> Result<bool> {
    let current = sqlx::query!(
        r#"SELECT j.id AS "id!", j.verdict FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
           WHERE s.public_id = ?"#,
        id,
    );
    let Some(current) = current.fetch_optional(&mut **tx).await? else {
        return store::record_judging(tx, id, version_id, report).await.map(|()| true);
    };
    if current.verdict != Verdict::JudgeError.id() || report.verdict == Verdict::JudgeError {
        return Ok(false);
    }
    sqlx::query!("UPDATE judgings SET current = 0 WHERE id = ?", current.id).execute(&mut **tx).await?;
    store::record_judging(tx, id, version_id, report).await?;
    notice::send(tx, id, notice::Cause::default()).await?;
    Ok(true)
}

/// The same program, sent for the same purpose, that waits for a retry; it is made due. People send their work again
/// when the judge fails, and in a contest each wrong copy would cost a penalty.
pub(super) async fn sent_before(tx: &mut Transaction, receipt: &Receipt, work: &Work) -> Result<Option<PublicId>> {
    if !matches!(work, Work::Code(_) | Work::Recurrence { .. }) {
        return Ok(None);
    }
    let earlier = sqlx::query!(
        r#"SELECT retried.job_id AS "job_id!: i64", s.public_id AS "id!: PublicId"
           FROM retried_submissions retried JOIN submissions s ON s.id = retried.submission_id
           WHERE retried.user_id = ?
             AND s.problem_id = ? AND s.assignment_id IS ? AND s.team_id IS ? AND s.work = ?
             AND s.id = (SELECT max(id) FROM submissions WHERE user_id = s.user_id AND problem_id = s.problem_id)"#,
        receipt.user_id,
        receipt.problem_id,
        receipt.assignment_id,
        receipt.team_id,
        Json(work),
    );
    let Some(earlier) = earlier.fetch_optional(&mut **tx).await? else { return Ok(None) };
    sqlx::query!("UPDATE jobs SET retry_at = 0 WHERE id = ?", earlier.job_id).execute(&mut **tx).await?;
    Ok(Some(earlier.id))
}

/// Why this submission waits for a retry, if it does.
pub async fn cause(db: &Db, id: PublicId) -> Result<Option<Unredacted<String>>> {
    let query = sqlx::query_scalar!(
        r#"SELECT cause AS "cause!" FROM jobs WHERE retry_at IS NOT NULL AND payload ->> '$.submission' = ?"#,
        id,
    );
    Ok(query.fetch_optional(db.read()).await?.map(Unredacted::new))
}

pub struct StopRetrying {
    pub actor_id: i64,
    pub submission: Summary,
}

/// Leaves the submission with its judge error, until someone rejudges it.
pub async fn stop_retrying(db: &Db, permit: Permit<StopRetrying>) -> Result<()> {
    let StopRetrying { actor_id, submission } = permit.into_inner();
    let id = submission.id;
    let mut tx = db.write().await?;
    // Its cell on a scoreboard is pending no longer.
    sqlx::query!(
        "UPDATE contests SET revision = revision + 1
         WHERE id = (SELECT contest_id FROM submissions s JOIN teams t ON t.id = s.team_id WHERE s.public_id = ?)",
        id,
    )
    .execute(&mut *tx)
    .await?;
    let query = sqlx::query!("DELETE FROM jobs WHERE retry_at IS NOT NULL AND payload ->> '$.submission' = ?", id);
    if query.execute(&mut *tx).await?.rows_affected() > 0 {
        let place = submission.contest.map(|contest| format!(" in “{}”", contest.title)).unwrap_or_default();
        let text = format!("Left a submission to “{}”{place} with a judge error.", submission.problem_title);
        let class_id = submission.assignment.map(|assignment| assignment.class_id);
        Change { actor_id: Some(actor_id), topic: Topic::Grades, class_id, subject_id: Some(submission.user_id), text }
            .record(&mut tx)
            .await?;
    }
    Ok(tx.commit().await?)
}

/// Of all jobs, or of one rejudge's. The commonest first.
pub async fn list(db: &Db, rejudge: Option<PublicId>) -> Result<Unredacted<Vec<Fault>>> {
    let query = sqlx::query_as!(
        Fault,
        r#"SELECT job.cause AS "cause!", count(*) AS "jobs!: i64", min(job.created_at) AS "since!: Time",
                  min(s.public_id) AS "example?: PublicId", s.problem_id AS "problem_id?", t.contest_id AS "contest_id?"
           FROM jobs job
           LEFT JOIN submissions s
               ON s.public_id = coalesce(job.payload ->> '$.submission', job.payload ->> '$.rejudge.submission')
           LEFT JOIN teams t ON t.id = s.team_id
           WHERE job.retry_at IS NOT NULL AND (?1 IS NULL OR job.batch = (SELECT id FROM rejudges WHERE public_id = ?1))
           GROUP BY job.cause, s.problem_id, t.contest_id
           ORDER BY count(*) DESC, min(job.id) LIMIT ?2"#,
        rejudge,
        CAUSES_READ,
    );
    Ok(Unredacted::new(query.fetch_all(db.read()).await?))
}
