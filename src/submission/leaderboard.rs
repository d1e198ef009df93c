//! The practice leaderboard: a point for each published problem in each way that it is solved.
//! A team's work in a contest never counts.
//!
//! Points are kept in a table. A reading first recounts only the users who were judged since the last one.

use tokio::sync::Mutex;

use super::progress::Progress;
use crate::db::Db;
use crate::error::Result;

/// Keeps each transaction short, so that a long recount holds up no submission.
const USERS_PER_TRANSACTION: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Equal points share a rank, and the next rank skips as many.
    pub rank: usize,
    pub user_id: i64,
    pub name: String,
    pub problems: i64,
    pub points: i64,
}

/// The leaderboard as one user sees it.
pub struct Leaderboard {
    pub enabled: bool,
    /// False if this user has stayed out.
    pub listed: bool,
    /// The first places, and then the user's own if it is further down.
    pub places: Vec<Place>,
    pub ranked: usize,
}

/// Every learner who has a point and has not stayed out, best first.
pub async fn places(db: &Db) -> Result<Vec<Place>> {
    recount(db).await?;
    let query = sqlx::query!(
        r#"SELECT u.id AS "id!", u.name AS "name!", count(*) AS "problems!: i64", sum(l.ways) AS "points!: i64"
           FROM leaderboard_points l JOIN users u ON u.id = l.user_id JOIN problems p ON p.id = l.problem_id
           WHERE p.published AND u.role = 'learner' AND NOT u.disabled
             AND u.id NOT IN (SELECT user_id FROM leaderboard_absences)
           GROUP BY l.user_id ORDER BY sum(l.ways) DESC, u.name_key"#,
    );
    let mut places: Vec<Place> = Vec::new();
    for row in query.fetch_all(db.read()).await? {
        let tied = places.last().filter(|above| above.points == row.points);
        let rank = tied.map_or(places.len() + 1, |above| above.rank);
        places.push(Place { rank, user_id: row.id, name: row.name, problems: row.problems, points: row.points });
    }
    Ok(places)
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
    for user_ids in judged.fetch_all(db.read()).await?.chunks(USERS_PER_TRANSACTION) {
        store_points(db, user_ids).await?;
    }
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE leaderboard SET counted_judging = ?", marks.latest).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

async fn store_points(db: &Db, user_ids: &[i64]) -> Result<()> {
    let mut counted = Vec::new();
    for &user_id in user_ids {
        counted.push((user_id, Progress::outside_contests(db, user_id).await?.ways_solved()));
    }
    let mut tx = db.write().await?;
    for (user_id, solved) in counted {
        sqlx::query!("DELETE FROM leaderboard_points WHERE user_id = ?", user_id).execute(&mut *tx).await?;
        for (problem_id, ways) in solved {
            let insert = sqlx::query!(
                "INSERT INTO leaderboard_points (user_id, problem_id, ways) VALUES (?, ?, ?)",
                user_id,
                problem_id,
                ways,
            );
            insert.execute(&mut *tx).await?;
        }
    }
    Ok(tx.commit().await?)
}

pub async fn is_enabled(db: &Db) -> Result<bool> {
    Ok(sqlx::query_scalar!(r#"SELECT enabled AS "enabled: bool" FROM leaderboard"#).fetch_one(db.read()).await?)
}

pub async fn set_enabled(db: &Db, enabled: bool) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE leaderboard SET enabled = ?", enabled).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

pub async fn is_listed(db: &Db, user_id: i64) -> Result<bool> {
    let absence = sqlx::query_scalar!("SELECT user_id FROM leaderboard_absences WHERE user_id = ?", user_id);
    Ok(absence.fetch_optional(db.read()).await?.is_none())
}

pub async fn set_listed(db: &Db, user_id: i64, listed: bool) -> Result<()> {
    let mut tx = db.write().await?;
    if listed {
        sqlx::query!("DELETE FROM leaderboard_absences WHERE user_id = ?", user_id).execute(&mut *tx).await?;
    } else {
        let insert = sqlx::query!("INSERT OR IGNORE INTO leaderboard_absences (user_id) VALUES (?)", user_id);
        insert.execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}
