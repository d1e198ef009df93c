//! Judging submissions again on their problem's current version.
//!
//! New results are kept apart from the judgings, so nothing that a learner sees changes until they are applied.
//! Applying adds judgings, which is all that progress and the leaderboard need in order to follow.

mod history;
mod preview;
mod selection;

use std::collections::BTreeSet;

pub use history::{PastJudging, history};
pub use preview::{Change, Effect, Rejudge, State, changes, covered_within, find, ids, new_results};
pub use selection::{Destination, Selection, erased_in, matching};
use sqlx::types::Json;

use super::bug::place;
use super::job::{self, Job};
use super::{Dispatcher, Kind};
use crate::account::name;
use crate::db::{PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::judge::{Report, Verdict};
use crate::policy::permit::Permit;
use crate::queue::{self, Urgency};

pub const MAX_REASON_CHARACTERS: usize = 500;

/// The other ways are marked against the row that was dealt or played, which no new version changes.
pub const KINDS: [Kind; 3] = [Kind::Code, Kind::Recurrence, Kind::Tests];

const NOTHING: &str = "No code, recurrence or test-case submission matches, so there is nothing to rejudge.";

#[derive(Default)]
pub struct StartRejudge {
    pub user_id: i64,
    pub selection: Selection,
    /// Decided by others, out of the starter's sight.
    pub handed_over: BTreeSet<Destination>,
    /// For the starter: what went to others, and what was left out.
    pub remarks: Vec<&'static str>,
}

pub fn checked_reason(typed: &str) -> Result<String> {
    name::tidy_line(typed, "The reason", MAX_REASON_CHARACTERS)
}

/// Queues the submissions behind all live work. Each class's work and each contest's makes a rejudge of its own, so
/// that its instructor or jury decides on it alone. Returns those that the starter may see.
///
/// `scope` says in words which submissions were asked for. `reason` is for the learners whose results change.
pub async fn start(
    dispatcher: &Dispatcher,
    permit: &Permit<StartRejudge>,
    scope: &str,
    reason: &str,
) -> Result<Vec<PublicId>> {
    let reason = checked_reason(reason)?;
    dispatcher.require_judging()?;
    if permit.selection.is_empty() {
        return Err(Error::Invalid([&[NOTHING], &permit.remarks[..]].concat().join(" ")));
    }
    let mut tx = dispatcher.db.write().await?;
    let mut own = Vec::new();
    for (destination, submissions) in &permit.selection {
        let public_id = PublicId::random();
        let insert = sqlx::query!(
            "INSERT INTO rejudges (public_id, user_id, class_id, contest_id, scope, reason, remarks, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            public_id,
            permit.user_id,
            destination.class_id,
            destination.contest_id,
            scope,
            reason,
            Json(&permit.remarks),
            Time::now(),
        );
        let rejudge_id = insert.execute(&mut *tx).await?.last_insert_rowid();
        sqlx::query!(
            "INSERT INTO rejudge_results (rejudge_id, submission_id)
         SELECT ?, id FROM submissions WHERE public_id IN (SELECT value FROM json_each(?))",
            rejudge_id,
            Json(submissions),
        )
        .execute(&mut *tx)
        .await?;
        let jobs: Vec<Job> = submissions.iter().map(|&submission| Job::Rejudge { rejudge_id, submission }).collect();
        queue::push_batch(&mut tx, permit.user_id, rejudge_id, &jobs).await?;
        own.extend((!permit.handed_over.contains(destination)).then_some(public_id));
    }
    tx.commit().await?;
    dispatcher.queue.wake();
    Ok(own)
}

pub(super) async fn record(
    tx: &mut Transaction,
    rejudge_id: i64,
    submission: PublicId,
    version_id: i64,
    report: &Report,
) -> Result<()> {
    let misconception = report.diagnosis.as_ref().map(|diagnosis| &diagnosis.id);
    let failed_test = failed_test(tx, submission, report).await?;
    sqlx::query!(
        "UPDATE rejudge_results SET version_id = ?, verdict = ?, score = ?, misconception = ?, failed_test = ?, report = ?
         WHERE rejudge_id = ? AND submission_id = (SELECT id FROM submissions WHERE public_id = ?)",
        version_id,
        report.verdict.id(),
        report.score,
        misconception,
        failed_test,
        Json(report),
        rejudge_id,
        submission,
    )
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The first test that fails now and did not before, or else the first that fails. Of a suite, its first wrong case.
async fn failed_test(tx: &mut Transaction, submission: PublicId, report: &Report) -> Result<Option<String>> {
    if let Some(suite) = &report.suite {
        return Ok(suite.claims.iter().position(|claim| !claim.right).map(|index| format!("case {}", index + 1)));
    }
    if let Some(run) = &report.recurrence {
        let failed = run.tests.iter().find(|test| test.verdict.is_some_and(|verdict| verdict != Verdict::Accepted));
        return Ok(failed.map(|test| test.name.clone()));
    }
    let failed_before = sqlx::query_scalar!(
        r#"SELECT test.value ->> 'name' AS "name!: String"
           FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current,
                json_each(j.report, '$.code.tests') test
           WHERE s.public_id = ? AND test.value ->> 'verdict' != 'accepted'"#,
        submission,
    );
    let failed_before = failed_before.fetch_all(&mut **tx).await?;
    let tests = report.code.iter().flat_map(|code| &code.tests);
    let failed = tests.filter(|test| test.verdict.is_some_and(|verdict| verdict != Verdict::Accepted));
    Ok(failed.min_by_key(|test| failed_before.contains(&test.name)).map(|test| test.name.clone()))
}

/// Makes the new results current, all at once. False if it had been applied already.
pub async fn apply(tx: &mut Transaction, id: PublicId, reason: &str) -> Result<bool> {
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
    let next_id = sqlx::query_scalar!(r#"SELECT coalesce(max(id), 0) + 1 AS "id!: i64" FROM judgings"#);
    let first_new = next_id.fetch_one(&mut **tx).await?;
    // On the same tests, an edit is still proved.
    sqlx::query!(
        "INSERT INTO judgings (submission_id, version_id, current, verdict, score, misconception, created_at, report)
         SELECT e.submission_id, e.version_id, 1, e.verdict, e.score, e.misconception, ?,
                iif(e.effect = 'same' AND old.version_id = e.version_id,
                    json_set(e.report, '$.suspect', old.report -> '$.suspect'), e.report)
         FROM rejudge_effects e LEFT JOIN judgings old ON old.id = e.old_id
         WHERE e.rejudge_id = ? AND e.effect IN ('same', 'changed')",
        Time::now(),
        rejudge_id,
    )
    .execute(&mut **tx)
    .await?;
    job::explain_from(tx, first_new, Urgency::Background).await?;
    place::place_rejudged(tx, first_new).await?;
    sqlx::query!("UPDATE rejudges SET reason = ? WHERE id = ?", reason, rejudge_id).execute(&mut **tx).await?;
    drop_reports(tx, rejudge_id).await?;
    Ok(true)
}

/// Also stops a rejudge that is running. False if it had been discarded already.
pub async fn discard(tx: &mut Transaction, id: PublicId) -> Result<bool> {
    let Some(rejudge_id) = close(tx, id, State::Discarded).await? else { return Ok(false) };
    drop_reports(tx, rejudge_id).await?;
    Ok(true)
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
    // Even a finished rejudge may have jobs: those that met a judge error wait to be tried again.
    queue::cancel_batch(tx, found.id).await?;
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
