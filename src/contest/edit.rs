//! What the jury does to a contest as a whole: making, changing, extending, finalizing and deleting it.

mod draft;
pub mod people;
pub mod problems;

pub use draft::Draft;
use jiff::SignedDuration;

use super::backlog::Backlog;
use super::hack::final_judging;
use super::{Contest, ContestPhase};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::course::edit_assignment::fields::MAX_MINUTES;
use crate::course::{Class, stale};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};

/// The classes that this juror may hold a contest for: those that they teach, and the one that it has now.
pub async fn classes_on_offer(db: &Db, juror: &User, contest: Option<&Contest>) -> Result<Vec<Class>> {
    let taught = sqlx::query_scalar!(
        r#"SELECT class_id AS "id!" FROM members WHERE user_id = ? AND role = 'instructor'"#,
        juror.id
    );
    let taught = taught.fetch_all(db.read()).await?;
    let present = contest.and_then(|contest| contest.class_id);
    let mut classes = Class::all(db).await?;
    classes.retain(|it| present == Some(it.id) || !it.archived && (juror.is_admin() || taught.contains(&it.id)));
    Ok(classes)
}

/// The maker becomes its first juror.
pub async fn create(db: &Db, maker: &User, draft: &Draft) -> Result<Contest> {
    let terms = draft.checked(&classes_on_offer(db, maker, None).await?)?;
    let public_id = PublicId::random();
    let now = Time::now();
    let mut tx = db.write().await?;
    let made = sqlx::query!(
        "INSERT INTO contests (public_id, title, entry, class_id, team_size, scoring, penalty_minutes, time_zone,
                               starts_at, ends_at, freezes_at, hack_minutes, hack_points, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        public_id,
        terms.title,
        draft.entry,
        terms.class_id,
        terms.team_size,
        draft.scoring,
        terms.penalty_minutes,
        terms.time_zone,
        terms.starts_at,
        terms.ends_at,
        terms.freezes_at,
        terms.hack_minutes,
        terms.hack_points,
        now,
    );
    let id = made.execute(&mut *tx).await?.last_insert_rowid();
    sqlx::query!("INSERT INTO jurors (contest_id, user_id) VALUES (?, ?)", id, maker.id).execute(&mut *tx).await?;
    let text = format!("Made the contest “{}”, from {} to {}.", terms.title, terms.starts_at, terms.ends_at);
    Change { actor_id: Some(maker.id), topic: Topic::Deadlines, class_id: None, subject_id: None, text }
        .record(&mut tx)
        .await?;
    tx.commit().await?;
    Contest::get(db, id).await
}

/// Only before the start, so that nobody's work is scored by rules that they did not know.
pub async fn update(db: &Db, juror: &User, contest: &Contest, draft: &Draft, seen: &str) -> Result<()> {
    if contest.phase(Time::now()) != ContestPhase::Upcoming {
        return Err(Error::Conflict("The contest has started, so its rules stand. You can still extend it.".into()));
    }
    let mut tx = db.write().await?;
    stale::check(seen, &Draft::of(db, &Contest::get(db, contest.id).await?).await?, "This contest")?;
    let terms = draft.checked(&classes_on_offer(db, juror, Some(contest)).await?)?;
    let too_large = sqlx::query!(
        "SELECT team_id FROM team_members WHERE contest_id = ? GROUP BY team_id HAVING count(*) > ?",
        contest.id,
        terms.team_size,
    );
    if too_large.fetch_optional(&mut *tx).await?.is_some() {
        let size = terms.team_size;
        return Err(Error::Conflict(format!("A team of more than {size} has entered. Remove it under Teams first.")));
    }
    let saved = sqlx::query!(
        "UPDATE contests SET title = ?, entry = ?, class_id = ?, team_size = ?, scoring = ?, penalty_minutes = ?,
             time_zone = ?, starts_at = ?, ends_at = ?, freezes_at = ?, hack_minutes = ?, hack_points = ?
         WHERE id = ?",
        terms.title,
        draft.entry,
        terms.class_id,
        terms.team_size,
        draft.scoring,
        terms.penalty_minutes,
        terms.time_zone,
        terms.starts_at,
        terms.ends_at,
        terms.freezes_at,
        terms.hack_minutes,
        terms.hack_points,
        contest.id,
    );
    saved.execute(&mut *tx).await?;
    let text = format!("Changed the rules. It runs from {} to {}.", terms.starts_at, terms.ends_at);
    commit(tx, juror, contest, Topic::Deadlines, None, &text).await
}

pub async fn rename(db: &Db, juror: &User, contest: &Contest, draft: &Draft, seen: &str) -> Result<()> {
    let mut tx = db.write().await?;
    stale::check(seen, &Contest::get(db, contest.id).await?.title, "The title")?;
    let title = draft.checked_title()?;
    sqlx::query!("UPDATE contests SET title = ? WHERE id = ?", title, contest.id).execute(&mut *tx).await?;
    commit(tx, juror, contest, Topic::Deadlines, None, &format!("Renamed it “{title}”.")).await
}

/// A freeze that is still to come moves with the end. `seen_end` keeps a double click from extending twice.
pub async fn extend(db: &Db, juror: &User, contest: &Contest, typed: &str, seen_end: Option<Time>) -> Result<()> {
    let minutes = draft::number("extension in minutes", typed, 1..=MAX_MINUTES)?;
    if contest.length().as_mins() + minutes > MAX_MINUTES.into() {
        return Err(Error::Invalid(format!("A contest may last at most {MAX_MINUTES} minutes.")));
    }
    let mut tx = db.write().await?;
    let now = Time::now();
    let extra = SignedDuration::from_mins(minutes);
    if contest.phase(now) != ContestPhase::Running {
        return Err(Error::Conflict("A contest can be extended only while it runs.".into()));
    }
    let ends_at = contest.ends_at.plus(extra);
    let seen_end = seen_end.unwrap_or(contest.ends_at);
    let freezes_at = contest.freezes_at.map(|freeze| if freeze > now { freeze.plus(extra) } else { freeze });
    let moved = sqlx::query!(
        "UPDATE contests SET ends_at = ?, freezes_at = ? WHERE id = ? AND ends_at = ?",
        ends_at,
        freezes_at,
        contest.id,
        seen_end,
    );
    if moved.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Error::Conflict("The end has just been moved. Check it before you extend it again.".into()));
    }
    commit(tx, juror, contest, Topic::Deadlines, None, &format!("Added {minutes} minutes, until {ends_at}.")).await
}

/// Declares the standings final. A freeze stays, since a resolver needs final standings that nobody has seen.
pub async fn finalize(db: &Db, juror: &User, contest: &Contest) -> Result<()> {
    let mut tx = db.write().await?;
    let now = Time::now();
    let obstacles = [
        (contest.finalized_at.is_some(), "The standings are final already."),
        (contest.phase(now) != ContestPhase::Over, "The contest is not over yet."),
    ];
    if let Some((_, why)) = obstacles.into_iter().find(|(stands, _)| *stands) {
        return Err(Error::Conflict(why.into()));
    }
    Backlog::of(&mut *tx, contest).await?.require_empty("Closing the contest")?;
    if final_judging::is_due(&mut *tx, contest).await? {
        let why = "Not every program has been judged on the successful hacks. Start the final judging under Hacks, and apply it.";
        return Err(Error::Conflict(why.into()));
    }
    sqlx::query!("UPDATE contests SET finalized_at = ? WHERE id = ?", now, contest.id).execute(&mut *tx).await?;
    commit(tx, juror, contest, Topic::Grades, None, "Declared the standings final.").await
}

/// Its problems stay, hidden, with their owners.
pub async fn delete(db: &Db, juror: &User, contest: &Contest) -> Result<()> {
    let mut tx = db.write().await?;
    let id = contest.id;
    let teams = sqlx::query_scalar!(r#"SELECT id AS "id!" FROM teams WHERE contest_id = ?"#, id);
    for team_id in teams.fetch_all(&mut *tx).await? {
        if !super::entering::dissolve(&mut tx, team_id).await? {
            return Err(Error::Conflict("Work has been sent to this contest, so it cannot be deleted.".into()));
        }
    }
    sqlx::query!("DELETE FROM clarifications WHERE contest_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM contest_problems WHERE contest_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM contest_invitations WHERE contest_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM jurors WHERE contest_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM contests WHERE id = ?", id).execute(&mut *tx).await?;
    commit(tx, juror, contest, Topic::Deadlines, None, "Deleted it.").await
}

/// Commits with an entry in the audit log. The entry is no class's, since a class's staff may be competing.
async fn commit(
    mut tx: Transaction,
    actor: &User,
    contest: &Contest,
    topic: Topic,
    subject_id: Option<i64>,
    sentence: &str,
) -> Result<()> {
    let text = format!("Contest “{}”: {sentence}", contest.title);
    Change { actor_id: Some(actor.id), topic, class_id: None, subject_id, text }.record(&mut tx).await?;
    Ok(tx.commit().await?)
}
