//! The queue's rows.

use std::time::Duration;

use jiff::SignedDuration;
use serde::Serialize;
use sqlx::types::Json;

use super::Capacity;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::Result;

/// A worker that has not renewed its lease for this long is given up for dead.
pub const LEASE: SignedDuration = SignedDuration::from_secs(60);

/// A failed job's wait doubles up to this.
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A job that has failed this often is tried only when nothing else waits.
const MANY_FAILURES: i64 = 8;
const MAX_CAUSE_BYTES: usize = 2000;
/// The rank of the follow-ups that nobody is waiting for.
const LAST_RANK: i64 = i64::MAX;

/// Whether a follow-up goes before the batches or after them.
#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    Awaited,
    Background,
}

/// How many jobs there are in each state.
pub struct Depth {
    /// In the line, or waiting for a place in it.
    pub waiting: i64,
    /// When the first of those arrived.
    oldest: Option<Time>,
    pub follow_ups: i64,
    /// In batches.
    pub background: i64,
    pub running: i64,
    /// To be tried again.
    pub failed: i64,
    /// Among those that run, and the follow-ups.
    pub side_jobs: i64,
}

impl Depth {
    pub fn longest_wait(&self) -> Duration {
        self.oldest.and_then(|oldest| Time::now().0.duration_since(oldest.0).try_into().ok()).unwrap_or_default()
    }

    /// All that neither run nor have failed.
    pub fn queued(&self) -> i64 {
        self.waiting + self.follow_ups + self.background
    }
}

/// One worker's hold on a job.
#[derive(Debug)]
pub struct Lease {
    job_id: i64,
    user_id: i64,
    token: PublicId,
    pub payload: String,
    /// Counts this one.
    pub tries: i64,
    /// How often it has been put off.
    pub failures: i64,
    pub queued_at: Time,
    pub is_follow_up: bool,
    pub is_side: bool,
}

/// Adds a job in the caller's transaction, so that it is stored with what it is about or not at all.
pub async fn push(tx: &mut Transaction, user_id: i64, job: &impl Serialize) -> Result<()> {
    sqlx::query!("INSERT INTO jobs (user_id, payload, created_at) VALUES (?, ?, ?)", user_id, Json(job), Time::now())
        .execute(&mut **tx)
        .await?;
    enqueue_next(tx, user_id).await
}

/// Adds background jobs, in order. `batch` is the caller's name for them.
pub async fn push_batch(tx: &mut Transaction, user_id: i64, batch: i64, jobs: &[impl Serialize]) -> Result<()> {
    let payloads = jobs.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    sqlx::query!(
        "INSERT INTO jobs (user_id, batch, created_at, payload) SELECT ?, ?, ?, value FROM json_each(?) ORDER BY key",
        user_id,
        batch,
        Time::now(),
        Json(payloads),
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn push_follow_up(tx: &mut Transaction, user_id: i64, job: &impl Serialize, urgency: Urgency) -> Result<()> {
    push_ranked(tx, user_id, job, urgency, false).await
}

pub async fn push_side_job(tx: &mut Transaction, user_id: i64, job: &impl Serialize, urgency: Urgency) -> Result<()> {
    push_ranked(tx, user_id, job, urgency, true).await
}

/// It ranks just behind the user's own, and ahead of the rest of anyone's flood.
async fn push_ranked(
    tx: &mut Transaction,
    user_id: i64,
    job: &impl Serialize,
    urgency: Urgency,
    is_side: bool,
) -> Result<()> {
    let insert = sqlx::query!(
        "INSERT INTO jobs (user_id, payload, created_at, is_side, follow_up_rank) VALUES (?1, ?2, ?3, ?6, CASE WHEN ?4 THEN
             (SELECT coalesce(max(follow_up_rank) + 1, 0) FROM jobs
              WHERE user_id = ?1 AND is_side = ?6 AND follow_up_rank < ?5) ELSE ?5 END)",
        user_id,
        Json(job),
        Time::now(),
        urgency == Urgency::Awaited,
        LAST_RANK,
        is_side,
    );
    insert.execute(&mut **tx).await?;
    Ok(())
}

/// Jobs that are being done run to their end, but their results are not taken.
pub async fn cancel_batch(tx: &mut Transaction, batch: i64) -> Result<()> {
    sqlx::query!("DELETE FROM jobs WHERE batch = ?", batch).execute(&mut **tx).await?;
    Ok(())
}

/// Puts the user's oldest job at the back of the shared line, unless one of theirs is waiting there.
async fn enqueue_next(tx: &mut Transaction, user_id: i64) -> Result<()> {
    sqlx::query!(
        "UPDATE jobs SET place = (SELECT coalesce(max(place), 0) + 1 FROM jobs)
         WHERE id = (SELECT min(id) FROM jobs WHERE user_id = ?1 AND coalesce(place, batch, retry_at, follow_up_rank) IS NULL)
           AND NOT EXISTS (SELECT 1 FROM jobs WHERE user_id = ?1 AND place IS NOT NULL AND lease IS NULL)",
        user_id,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Takes the first that nobody holds of: the line, failed jobs that are due, awaited follow-ups, awaited side jobs,
/// batches, jobs that fail again and again, the other follow-ups, and the other side jobs.
pub async fn claim(db: &Db, now: Time, capacity: Capacity) -> Result<Option<Lease>> {
    let mut tx = db.write_tracked().await?;
    let take = sqlx::query_as!(
        Lease,
        r#"UPDATE jobs SET lease = ?6, lease_until = ?7, tries = tries + 1 WHERE id = coalesce(
            (SELECT id FROM jobs j WHERE place IS NOT NULL AND (lease IS NULL OR lease_until < ?1)
               AND (?2 OR NOT EXISTS (SELECT 1 FROM jobs held
                                      WHERE held.user_id = j.user_id AND held.place IS NOT NULL AND held.lease_until >= ?1))
             ORDER BY place LIMIT 1),
            (SELECT id FROM jobs WHERE ?2 AND retry_at <= ?1 AND failures < ?3 AND (lease IS NULL OR lease_until < ?1)
             ORDER BY retry_at LIMIT 1),
            (SELECT id FROM jobs WHERE ?4 AND is_side = 0 AND follow_up_rank < ?5 AND (lease IS NULL OR lease_until < ?1)
             ORDER BY follow_up_rank, id LIMIT 1),
            (SELECT id FROM jobs WHERE ?8 AND is_side = 1 AND follow_up_rank < ?5 AND (lease IS NULL OR lease_until < ?1)
             ORDER BY follow_up_rank, id LIMIT 1),
            (SELECT id FROM jobs WHERE ?2 AND batch IS NOT NULL AND retry_at IS NULL AND (lease IS NULL OR lease_until < ?1)
             ORDER BY id LIMIT 1),
            (SELECT id FROM jobs WHERE ?2 AND retry_at <= ?1 AND (lease IS NULL OR lease_until < ?1)
             ORDER BY retry_at LIMIT 1),
            (SELECT id FROM jobs WHERE ?4 AND is_side = 0 AND follow_up_rank = ?5 AND (lease IS NULL OR lease_until < ?1)
             ORDER BY id LIMIT 1),
            (SELECT id FROM jobs WHERE ?8 AND is_side = 1 AND follow_up_rank = ?5 AND (lease IS NULL OR lease_until < ?1)
             ORDER BY id LIMIT 1))
           RETURNING id AS "job_id!", user_id, lease AS "token!: _", payload, tries, failures,
                     created_at AS "queued_at: _", follow_up_rank IS NOT NULL AS "is_follow_up!: bool",
                     is_side AS "is_side!: bool""#,
        now,
        capacity > Capacity::LastSlot,
        MANY_FAILURES,
        capacity > Capacity::NoFollowUp,
        LAST_RANK,
        PublicId::random(),
        now.plus(LEASE),
        capacity == Capacity::Any,
    );
    let Some(lease) = take.fetch_optional(&mut *tx).await? else { return Ok(None) };
    enqueue_next(&mut tx, lease.user_id).await?;
    tx.commit().await?;
    Ok(Some(lease))
}

impl Lease {
    pub async fn renew(&self, db: &Db, now: Time) -> Result<()> {
        let mut tx = db.write_tracked().await?;
        let until = now.plus(LEASE);
        sqlx::query!("UPDATE jobs SET lease_until = ? WHERE id = ? AND lease = ?", until, self.job_id, self.token)
            .execute(&mut *tx)
            .await?;
        Ok(tx.commit().await?)
    }

    /// Deletes the job. False if it has passed to another worker, whose result is then the one to keep.
    pub async fn finish(&self, tx: &mut Transaction) -> Result<bool> {
        let query = sqlx::query!("DELETE FROM jobs WHERE id = ? AND lease = ?", self.job_id, self.token);
        Ok(query.execute(&mut **tx).await?.rows_affected() == 1)
    }

    /// Takes the job out of the line, to be tried again. False as for [`Self::finish`].
    pub async fn retry_later(&self, tx: &mut Transaction, cause: &str, ran: Duration) -> Result<bool> {
        let cause = &cause[..cause.floor_char_boundary(MAX_CAUSE_BYTES)];
        let wait = SignedDuration::try_from(backoff(self.failures, ran)).map_err(anyhow::Error::from)?;
        let retry_at = Time::now().plus(wait);
        let query = sqlx::query!(
            "UPDATE jobs SET place = NULL, lease = NULL, lease_until = NULL, tries = 0, failures = failures + 1,
                             cause = ?, retry_at = ?
             WHERE id = ? AND lease = ?",
            cause,
            retry_at,
            self.job_id,
            self.token,
        );
        Ok(query.execute(&mut **tx).await?.rows_affected() == 1)
    }
}

/// A try that costs little is repeated often. One that costs much takes an ever smaller share of the judge's time.
fn backoff(earlier_failures: i64, ran: Duration) -> Duration {
    let count = u32::try_from(earlier_failures).unwrap_or(u32::MAX);
    Duration::from_secs(2u64.saturating_pow(count)).min(LONGEST_BACKOFF) + ran.saturating_mul(count)
}

/// Makes every failed job due.
pub async fn retry_all(db: &Db) -> Result<()> {
    let mut tx = db.write_tracked().await?;
    sqlx::query!("UPDATE jobs SET retry_at = 0 WHERE retry_at IS NOT NULL").execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

/// A stop or a crash is not the job's fault, so the try is not counted.
pub async fn release_all(db: &Db) -> Result<()> {
    let mut tx = db.write_tracked().await?;
    sqlx::query!("UPDATE jobs SET lease = NULL, lease_until = NULL, tries = tries - 1 WHERE lease IS NOT NULL")
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

pub async fn depth(db: &Db) -> Result<Depth> {
    let query = sqlx::query_as!(
        Depth,
        r#"SELECT count(*) FILTER (WHERE coalesce(lease, retry_at, batch, follow_up_rank) IS NULL) AS "waiting!: i64",
                  min(created_at) FILTER (WHERE coalesce(lease, retry_at, batch, follow_up_rank) IS NULL) AS "oldest?: Time",
                  count(follow_up_rank) FILTER (WHERE lease IS NULL) AS "follow_ups!: i64",
                  count(batch) FILTER (WHERE coalesce(lease, retry_at) IS NULL) AS "background!: i64",
                  count(lease) AS "running!: i64", count(retry_at) AS "failed!: i64",
                  count(*) FILTER (WHERE is_side) AS "side_jobs!: i64"
           FROM jobs"#
    );
    Ok(query.fetch_one(db.read()).await?)
}
