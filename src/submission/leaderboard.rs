//! The practice leaderboard: a point for each published problem in each way that it is solved.
//! A team's work in a contest never counts.
//!
//! Points are kept in a table. A reading first recounts only the users who were judged since the last one.

use std::mem;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::progress::Progress;
use crate::account::Administer;
use crate::db::{Db, Scope, Transaction, Write};
use crate::error::Result;
use crate::policy::permit::Permit;

/// Keeps each transaction short, so that a long recount holds up no submission.
const CHANGES_PER_WRITE: usize = 200;
const ENTRIES_SHOWN: usize = 50;

#[derive(Clone)]
pub struct Entry {
    /// Equal points share a rank, and the next rank skips as many.
    pub rank: u32,
    pub user_id: i64,
    pub name: String,
    pub problems: i64,
    pub points: i64,
}

/// The leaderboard as one user sees it.
pub struct Leaderboard {
    pub enabled: bool,
    /// Whether this user has chosen to be on it.
    pub listed: bool,
    /// The first places, and then the user's own if it is further down.
    pub entries: Vec<Entry>,
    pub ranked: usize,
}

/// Reading the leaderboard, and joining or leaving it.
pub struct UseLeaderboard {
    pub user_id: i64,
}

pub async fn read(db: &Db, permit: &Permit<UseLeaderboard>) -> Result<Leaderboard> {
    let user_id = permit.user_id;
    recount(db).await?;
    let ranking = db.cached("leaderboard", Scope::Leaderboard, (), ranking(db)).await?;
    let (first, rest) = ranking.split_at(ranking.len().min(ENTRIES_SHOWN));
    let entries = first.iter().chain(rest.iter().find(|entry| entry.user_id == user_id)).cloned().collect();
    let listed = sqlx::query_scalar!(r#"SELECT on_leaderboard AS "listed: bool" FROM users WHERE id = ?"#, user_id);
    let listed = listed.fetch_one(db.read()).await?;
    Ok(Leaderboard { enabled: is_enabled(db).await?, listed, entries, ranked: ranking.len() })
}

/// The learners who have a point and have chosen to be listed.
async fn ranking(db: &Db) -> Result<Arc<[Entry]>> {
    let query = sqlx::query_as!(
        Entry,
        r#"SELECT rank() OVER (ORDER BY sum(l.ways) DESC) AS "rank!: u32", u.id AS "user_id!", u.name AS "name!",
                  count(*) AS "problems!: i64", sum(l.ways) AS "points!: i64"
           FROM users u JOIN leaderboard_points l ON l.user_id = u.id JOIN problems p ON p.id = l.problem_id
           WHERE u.on_leaderboard AND u.role = 'learner' AND NOT u.disabled AND p.published
           GROUP BY u.id ORDER BY 1, u.name_key"#,
    );
    Ok(query.fetch_all(db.read()).await?.into())
}

/// Keeps the next reader from paying for all the judgings since the last one.
pub async fn recount_regularly(db: Db) {
    loop {
        tokio::time::sleep(std::time::Duration::from_mins(10)).await;
        if let Err(error) = recount(&db).await {
            tracing::warn!(error = format!("{error:#}"), "the leaderboard was not recounted");
        }
    }
}

/// Has the next reading count a user's work afresh, or an assignment's answers, whose worth depends on its parts.
/// It never leaves the mark past the last judging, since new judgings may take the ids of deleted ones.
pub async fn rewind(tx: &mut Transaction, user_id: Option<i64>, assignment_id: Option<i64>) -> Result<()> {
    let rewind = sqlx::query!(
        "UPDATE leaderboard SET counted_judging = min(counted_judging, coalesce(
             (SELECT min(j.id) - 1 FROM submissions s JOIN judgings j ON j.submission_id = s.id
              WHERE (s.user_id = ? OR s.assignment_id = ? AND s.kind = 'answer') AND +s.team_id IS NULL),
             (SELECT max(id) FROM judgings), 0))",
        user_id,
        assignment_id,
    );
    rewind.execute(&mut **tx).await?;
    Ok(())
}

async fn recount(db: &Db) -> Result<()> {
    // One at a time, or a slow recount could write its older points over a newer one's.
    static RECOUNTING: Mutex<()> = Mutex::const_new(());
    let _turn = RECOUNTING.lock().await;
    let marks = sqlx::query!(
        r#"SELECT counted_judging, (SELECT coalesce(max(id), 0) FROM judgings) AS "latest!: i64" FROM leaderboard"#
    );
    let marks = marks.fetch_one(db.read()).await?;
    if marks.counted_judging == marks.latest {
        return Ok(());
    }
    // CROSS JOIN makes SQLite start from the new judgings, and not from every submission in order of user.
    let judged = sqlx::query_scalar!(
        "SELECT DISTINCT s.user_id FROM judgings j CROSS JOIN submissions s ON s.id = j.submission_id WHERE j.id > ?",
        marks.counted_judging,
    );
    let mut changes = Vec::new();
    for user_id in judged.fetch_all(db.read()).await? {
        changes.extend(changes_of(db, user_id).await?);
        if changes.len() >= CHANGES_PER_WRITE {
            db.write_batched(Recounted { changes: mem::take(&mut changes), up_to: None }).await?;
        }
    }
    db.write_batched(Recounted { changes, up_to: Some(marks.latest) }).await
}

struct Change {
    user_id: i64,
    problem_id: i64,
    /// Zero if a rejudge has taken them all.
    ways: u32,
}

/// Where a user's judgings and their stored points differ.
async fn changes_of(db: &Db, user_id: i64) -> Result<Vec<Change>> {
    let mut solved = Progress::outside_contests(db, user_id).await?.ways_solved();
    let stored =
        sqlx::query!(r#"SELECT problem_id, ways AS "ways: u32" FROM leaderboard_points WHERE user_id = ?"#, user_id);
    for row in stored.fetch_all(db.read()).await? {
        if *solved.entry(row.problem_id).or_default() == row.ways {
            solved.remove(&row.problem_id);
        }
    }
    Ok(solved.into_iter().map(|(problem_id, ways)| Change { user_id, problem_id, ways }).collect())
}

struct Recounted {
    changes: Vec<Change>,
    /// The last judging counted, once the recount is whole.
    up_to: Option<i64>,
}

impl Write for Recounted {
    type Output = ();

    async fn apply(&self, tx: &mut Transaction) -> Result<()> {
        for &Change { user_id, problem_id, ways } in &self.changes {
            let delete = sqlx::query!(
                "DELETE FROM leaderboard_points WHERE user_id = ? AND problem_id = ?",
                user_id,
                problem_id
            );
            delete.execute(&mut **tx).await?;
            // The user may have been erased since they were counted.
            let insert = sqlx::query!(
                "INSERT INTO leaderboard_points (user_id, problem_id, ways) SELECT ?1, ?2, ?3
                 WHERE ?3 > 0 AND EXISTS (SELECT 1 FROM submissions WHERE user_id = ?1 AND problem_id = ?2)",
                user_id,
                problem_id,
                ways,
            );
            insert.execute(&mut **tx).await?;
        }
        if let Some(judging_id) = self.up_to {
            let mark = sqlx::query!(
                "UPDATE leaderboard SET counted_judging = min(?, (SELECT coalesce(max(id), 0) FROM judgings))",
                judging_id,
            );
            mark.execute(&mut **tx).await?;
        }
        Ok(())
    }
}

pub async fn is_enabled(db: &Db) -> Result<bool> {
    Ok(sqlx::query_scalar!(r#"SELECT enabled AS "enabled: bool" FROM leaderboard"#).fetch_one(db.read()).await?)
}

pub async fn set_enabled(db: &Db, _: &Permit<Administer>, enabled: bool) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE leaderboard SET enabled = ?", enabled).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

pub async fn set_listed(db: &Db, permit: &Permit<UseLeaderboard>, listed: bool) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE users SET on_leaderboard = ? WHERE id = ?", listed, permit.user_id).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}
