//! Judging submissions again on their problem's current version.
//!
//! New results are kept apart from the judgings, so nothing that a learner sees changes until they are applied.
//! Applying adds judgings, which is all that progress and the leaderboard need in order to follow.

mod history;
mod preview;

use std::collections::BTreeMap;

pub use history::{PastJudging, history};
pub use preview::{Change, Effect, Rejudge, State, changes, find, ids, new_results};
use sqlx::types::Json;

use super::search::{self, Filter};
use super::worker::Job;
use super::{Desk, Kind};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::Report;
use crate::queue;

const SEARCH_BATCH: usize = 1000;

/// The other ways are marked against the row that was dealt or played, which no new version changes.
pub const KINDS: [Kind; 2] = [Kind::Code, Kind::Tests];

/// What a submission was sent to. Practice has neither.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Home {
    class_id: Option<i64>,
    contest_id: Option<i64>,
}

/// Queues every submission that matches, behind all live work. `scope` describes the filter for people.
/// Each class's work and each contest's makes a rejudge of its own, so that its instructor or jury decides on it alone.
pub async fn start(desk: &Desk, user_id: i64, filter: &Filter, scope: &str) -> Result<Vec<PublicId>> {
    desk.require_judging()?;
    let by_home = matching(&desk.db, filter).await?;
    if by_home.is_empty() {
        return Err(Error::invalid("No code or test-case submission matches, so there is nothing to rejudge."));
    }
    let (mut tx, mut started) = (desk.db.write().await?, Vec::new());
    for (home, submissions) in by_home {
        started.push(insert(&mut tx, user_id, home, scope, submissions).await?);
    }
    tx.commit().await?;
    desk.queue.wake();
    Ok(started)
}

async fn insert(
    tx: &mut Transaction,
    user_id: i64,
    home: Home,
    scope: &str,
    submissions: Vec<PublicId>,
) -> Result<PublicId> {
    let (public_id, now, listed) = (PublicId::random(), Time::now(), serde_json::to_string(&submissions)?);
    let insert = sqlx::query!(
        "INSERT INTO rejudges (public_id, user_id, class_id, contest_id, scope, created_at) VALUES (?, ?, ?, ?, ?, ?)",
        public_id,
        user_id,
        home.class_id,
        home.contest_id,
        scope,
        now,
    );
    let rejudge_id = insert.execute(&mut **tx).await?.last_insert_rowid();
    sqlx::query!(
        "INSERT INTO rejudge_results (rejudge_id, submission_id)
         SELECT ?, id FROM submissions WHERE public_id IN (SELECT value FROM json_each(?))",
        rejudge_id,
        listed,
    )
    .execute(&mut **tx)
    .await?;
    let jobs: Vec<Job> = submissions.into_iter().map(|submission| Job::Rejudge { rejudge_id, submission }).collect();
    queue::push_batch(tx, user_id, rejudge_id, &jobs).await?;
    Ok(public_id)
}

async fn matching(db: &Db, filter: &Filter) -> Result<BTreeMap<Home, Vec<PublicId>>> {
    let (mut ids, mut before) = (BTreeMap::<_, Vec<_>>::new(), None);
    loop {
        let page = search::page(db, filter, before, SEARCH_BATCH).await?;
        for found in page.items.iter().filter(|found| KINDS.contains(&found.kind)) {
            let class_id = found.assignment.as_ref().map(|assignment| assignment.class_id);
            let contest_id = found.contest.as_ref().map(|contest| contest.row_id);
            ids.entry(Home { class_id, contest_id }).or_default().push(found.id);
        }
        before = page.next;
        if before.is_none() {
            return Ok(ids);
        }
    }
}

pub(super) async fn record(
    tx: &mut Transaction,
    rejudge_id: i64,
    submission: PublicId,
    version_id: i64,
    report: &Report,
) -> Result<()> {
    let (verdict, json) = (report.verdict.id(), Json(report));
    let misconception = report.diagnosis.as_ref().map(|diagnosis| &diagnosis.id);
    sqlx::query!(
        "UPDATE rejudge_results SET version_id = ?, verdict = ?, score = ?, misconception = ?, report = ?
         WHERE rejudge_id = ? AND submission_id = (SELECT id FROM submissions WHERE public_id = ?)",
        version_id,
        verdict,
        report.score,
        misconception,
        json,
        rejudge_id,
        submission,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Makes the new results current, all at once. False if it had been applied already.
pub async fn apply(tx: &mut Transaction, id: PublicId) -> Result<bool> {
    let now = Time::now();
    let Some(rejudge_id) = close(tx, id, State::Applied).await? else { return Ok(false) };
    // This also waits for first judgings that are still in the queue, so that none can arrive on top of a newer one.
    let waiting = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!: i64" FROM rejudge_effects WHERE rejudge_id = ? AND effect = 'waiting'"#,
        rejudge_id,
    );
    if waiting.fetch_one(&mut **tx).await? > 0 {
        return Err(Error::Conflict("This rejudge is still running. Apply it when it has finished.".into()));
    }
    sqlx::query!(
        "UPDATE judgings SET current = 0
         WHERE id IN (SELECT old_id FROM rejudge_effects WHERE rejudge_id = ? AND effect IN ('same', 'changed'))",
        rejudge_id,
    )
    .execute(&mut **tx)
    .await?;
    sqlx::query!(
        "INSERT INTO judgings (submission_id, version_id, current, verdict, score, misconception, created_at, report)
         SELECT submission_id, version_id, 1, verdict, score, misconception, ?, report
         FROM rejudge_effects WHERE rejudge_id = ? AND effect IN ('same', 'changed')",
        now,
        rejudge_id,
    )
    .execute(&mut **tx)
    .await?;
    drop_reports(tx, rejudge_id).await?;
    Ok(true)
}

/// Also stops a rejudge that is running. Doing it again does nothing.
pub async fn discard(db: &Db, id: PublicId) -> Result<()> {
    let mut tx = db.write().await?;
    let Some(rejudge_id) = close(&mut tx, id, State::Discarded).await? else { return Ok(()) };
    queue::cancel_batch(&mut tx, rejudge_id).await?;
    drop_reports(&mut tx, rejudge_id).await?;
    Ok(tx.commit().await?)
}

/// Sets the state, and pins the comparison to today's judgings. None if the rejudge is in that state already.
async fn close(tx: &mut Transaction, id: PublicId, state: State) -> Result<Option<i64>> {
    let found = sqlx::query!(r#"SELECT id, state AS "state: State" FROM rejudges WHERE public_id = ?"#, id);
    let found = found.fetch_optional(&mut **tx).await?.ok_or(Error::NotFound("rejudge"))?;
    match found.state {
        State::Open => {}
        closed if closed == state => return Ok(None),
        State::Applied => return Err(Error::Conflict("This rejudge has been applied already.".into())),
        State::Discarded => return Err(Error::Conflict("This rejudge has been discarded. Start a new one.".into())),
    }
    sqlx::query!("UPDATE rejudges SET state = ? WHERE id = ?", state, found.id).execute(&mut **tx).await?;
    sqlx::query!(
        "UPDATE rejudge_results
         SET compared_with = (SELECT id FROM judgings WHERE submission_id = rejudge_results.submission_id AND current)
         WHERE rejudge_id = ?",
        found.id,
    )
    .execute(&mut **tx)
    .await?;
    Ok(Some(found.id))
}

async fn drop_reports(tx: &mut Transaction, rejudge_id: i64) -> Result<()> {
    sqlx::query!(
        "UPDATE rejudge_results AS r SET report = NULL, kept_points = (
             SELECT points FROM rejudge_effects e WHERE e.rejudge_id = r.rejudge_id AND e.submission_id = r.submission_id)
         WHERE rejudge_id = ?",
        rejudge_id,
    )
        .execute(&mut **tx)
        .await?;
    Ok(())
}
