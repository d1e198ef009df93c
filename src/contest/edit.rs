//! What the jury does to a contest as a whole: making, changing, extending, finalizing and deleting it.

pub mod people;
pub mod problems;
pub mod rules;

use jiff::SignedDuration;

use self::rules::Rules;
use super::backlog::Backlog;
use super::hack::final_judging;
use super::{Contest, ContestPhase, ManageContest};
use crate::account::audit::{Change, Topic};
use crate::account::{Teach, User};
use crate::course::bounds::MAX_MINUTES;
use crate::course::{Class, stale};
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::text::counted;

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
pub async fn create(db: &Db, permit: &Permit<Teach>, mut rules: Rules) -> Result<Contest> {
    let maker = &permit.0;
    let class_id = rules.check(&classes_on_offer(db, maker, None).await?)?;

    let mut tx = db.write().await?;
    let id = store(&mut tx, PublicId::random(), &rules, class_id).await?;
    sqlx::query!("INSERT INTO jurors (contest_id, user_id) VALUES (?, ?)", id, maker.id).execute(&mut *tx).await?;
    let text = format!(
        "Made the contest “{}”, from {} to {}.",
        rules.title,
        rules.starts_at.in_utc(),
        rules.ends_at().in_utc()
    );
    Change::by(maker, Topic::Deadlines, &text).record(&mut tx).await?;
    tx.commit().await?;
    Contest::get(db, id).await
}

/// Rules change only before the start, so that nobody's work is scored by rules that they did not know.
pub fn require_upcoming(contest: &Contest) -> Result<()> {
    if contest.phase(Time::now()) != ContestPhase::Upcoming {
        return Err(Error::Conflict("The contest has started, so its rules stand. You can still extend it.".into()));
    }
    Ok(())
}

pub async fn update(db: &Db, permit: &Permit<ManageContest>, mut rules: Rules, seen: &str) -> Result<()> {
    require_upcoming(&permit.contest)?;
    let mut tx = db.write().await?;
    stale::check(seen, &Rules::of(db, &permit.contest).await?, "This contest")?;
    let class_id = rules.check(&classes_on_offer(db, &permit.user, Some(&permit.contest)).await?)?;

    let too_large = sqlx::query!(
        "SELECT team_id FROM team_members WHERE contest_id = ? GROUP BY team_id HAVING count(*) > ?",
        permit.contest.id,
        rules.team_size,
    );
    if too_large.fetch_optional(&mut *tx).await?.is_some() {
        let size = rules.team_size;
        return Err(Error::Conflict(format!("A team of more than {size} has entered. Remove it under Teams first.")));
    }
    store(&mut tx, permit.contest.public_id, &rules, class_id).await?;
    let text = format!("Changed the rules. It runs from {} to {}.", rules.starts_at.in_utc(), rules.ends_at().in_utc());
    commit(tx, permit, Topic::Deadlines, None, &text).await
}

/// Returns the contest's row id.
async fn store(tx: &mut Transaction, id: PublicId, rules: &Rules, class_id: Option<i64>) -> Result<i64> {
    let query = sqlx::query_scalar!(
        r#"INSERT INTO contests (public_id, created_at, title, entry, class_id, team_size, scoring, penalty_minutes,
                                 time_zone, starts_at, ends_at, freezes_at, hack_minutes, hack_points)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
           ON CONFLICT (public_id) DO UPDATE SET title = ?3, entry = ?4, class_id = ?5, team_size = ?6, scoring = ?7,
               penalty_minutes = ?8, time_zone = ?9, starts_at = ?10, ends_at = ?11, freezes_at = ?12,
               hack_minutes = ?13, hack_points = ?14
           RETURNING id AS "id!""#,
        id,
        Time::now(),
        rules.title,
        rules.entry,
        class_id,
        rules.team_size,
        rules.scoring,
        rules.penalty_minutes,
        rules.time_zone,
        rules.starts_at,
        rules.ends_at(),
        rules.freezes_at(),
        rules.hack_minutes,
        rules.hack_points,
    );
    Ok(query.fetch_one(&mut **tx).await?)
}

pub async fn rename(db: &Db, permit: &Permit<ManageContest>, title: &str, seen: &str) -> Result<()> {
    let mut tx = db.write().await?;
    stale::check(seen, &Contest::get(db, permit.contest.id).await?.title, "The title")?;
    let title = rules::checked_title(title)?;
    sqlx::query!("UPDATE contests SET title = ? WHERE id = ?", title, permit.contest.id).execute(&mut *tx).await?;
    commit(tx, permit, Topic::Deadlines, None, &format!("Renamed it “{title}”.")).await
}

/// A freeze that is still to come moves with the end. `seen_end` keeps a double click from extending twice.
pub async fn extend(db: &Db, permit: &Permit<ManageContest>, minutes: u32, seen_end: Option<Time>) -> Result<()> {
    let minutes = i64::from(rules::EXTENSION_MINUTES.check(minutes)?);
    if permit.contest.length().as_mins() + minutes > MAX_MINUTES.into() {
        return Err(Error::Invalid(format!("A contest may last at most {MAX_MINUTES} minutes.")));
    }
    let mut tx = db.write().await?;
    let now = Time::now();
    let extra = SignedDuration::from_mins(minutes);
    if permit.contest.phase(now) != ContestPhase::Running {
        return Err(Error::Conflict("A contest can be extended only while it runs.".into()));
    }
    let ends_at = permit.contest.ends_at.plus(extra);
    let seen_end = seen_end.unwrap_or(permit.contest.ends_at);
    let freezes_at = permit.contest.freezes_at.map(|freeze| if freeze > now { freeze.plus(extra) } else { freeze });
    let moved = sqlx::query!(
        "UPDATE contests SET ends_at = ?, freezes_at = ? WHERE id = ? AND ends_at = ?",
        ends_at,
        freezes_at,
        permit.contest.id,
        seen_end,
    );
    if moved.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Error::Conflict("The end has just been moved. Check it before you extend it again.".into()));
    }
    let text = format!("Added {}, until {}.", counted(minutes, "minute"), ends_at.in_utc());
    commit(tx, permit, Topic::Deadlines, None, &text).await
}

/// Declares the standings final. A freeze stays, since a resolver needs final standings that nobody has seen.
pub async fn finalize(db: &Db, permit: &Permit<ManageContest>) -> Result<()> {
    let mut tx = db.write().await?;
    let now = Time::now();
    if permit.contest.finalized_at.is_some() {
        return Err(Error::Conflict("The standings are final already.".into()));
    }
    if permit.contest.phase(now) != ContestPhase::Over {
        return Err(Error::Conflict("The contest is not over yet.".into()));
    }
    Backlog::of(&mut *tx, &permit.contest).await?.require_empty("Closing the contest")?;
    if final_judging::is_due(&mut *tx, &permit.contest).await? {
        let why = "Not every program has been judged on the successful hacks. Start the final judging under Hacks, and apply it.";
        return Err(Error::Conflict(why.into()));
    }
    sqlx::query!("UPDATE contests SET finalized_at = ? WHERE id = ?", now, permit.contest.id).execute(&mut *tx).await?;
    commit(tx, permit, Topic::Grades, None, "Declared the standings final.").await
}

/// Its problems stay, hidden, with their owners.
pub async fn delete(db: &Db, permit: &Permit<ManageContest>) -> Result<()> {
    let mut tx = db.write().await?;
    let id = permit.contest.id;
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
    commit(tx, permit, Topic::Deadlines, None, "Deleted it.").await
}

/// Commits with an entry in the audit log. The entry is no class's, since a class's staff may be competing.
async fn commit(
    mut tx: Transaction,
    by: &ManageContest,
    topic: Topic,
    subject_id: Option<i64>,
    sentence: &str,
) -> Result<()> {
    let text = format!("Contest “{}”: {sentence}", by.contest.title);
    Change { subject_id, ..Change::by(&by.user, topic, &text) }.record(&mut tx).await?;
    Ok(tx.commit().await?)
}
