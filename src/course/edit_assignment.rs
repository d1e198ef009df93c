//! Setting, changing and deleting an assignment.

mod earnable;
mod settings;
mod words;

use std::fmt::Debug;

pub(super) use earnable::clear_unearnable;
pub use settings::{ATTEMPTS, LATE_PERCENT, MAX_TITLE_CHARACTERS, Settings, WINDOW_MINUTES};
pub use words::duration;

use super::{AssignProblems, Assignment, ChangeAssignment, ChangeClass, stale};
use crate::account::audit::Topic;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::leaderboard;
use crate::text::counted;

pub async fn create(
    db: &Db,
    permit: &Permit<ChangeClass>,
    settings: Settings,
    problems: &Permit<AssignProblems>,
) -> Result<Assignment> {
    let Settings { title, description, terms, parts, .. } = settings.checked()?;
    let mut assignment = Assignment {
        id: 0,
        public_id: PublicId::random(),
        class_id: permit.class.id,
        title,
        description,
        terms,
        parts,
    };
    earnable::require(&assignment, &[], &problems.0)?;
    let mut tx = db.write().await?;
    assignment.id = store(&mut tx, &assignment).await?;
    let due = permit.class.local(&assignment.terms.due_at);
    let text = format!("Set “{}”, due {due} and worth {}.", assignment.title, counted(assignment.points(), "point"));
    permit.log(&mut tx, Topic::Deadlines, None, &text).await?;
    tx.commit().await?;
    Ok(assignment)
}

/// Grades are worked out when they are read, so they follow the new terms at once.
pub async fn update(
    db: &Db,
    permit: &Permit<ChangeAssignment>,
    settings: Settings,
    seen: &str,
    problems: &Permit<AssignProblems>,
) -> Result<()> {
    let Settings { title, description, terms, parts, .. } = settings.checked()?;
    let mut tx = db.write().await?;
    let id = permit.assignment.id;
    // Read while no one else can write, so that the log says what really changed.
    let before = Assignment::get(db, id).await?;
    stale::check(seen, &shown(&before), "This assignment")?;

    let after = Assignment { title, description, terms, parts, ..before.clone() };
    earnable::require(&after, &before.parts, &problems.0)?;
    store(&mut tx, &after).await?;
    if after.parts != before.parts {
        leaderboard::rewind(&mut tx, None, Some(id)).await?;
    }
    for (topic, text) in words::changes(&permit.class, &before, &after) {
        permit.log(&mut tx, topic, None, &text).await?;
    }
    Ok(tx.commit().await?)
}

/// Refused once it holds a learner's work or a grade.
pub async fn delete(db: &Db, permit: &Permit<ChangeAssignment>) -> Result<()> {
    let assignment = &permit.assignment;
    let id = assignment.id;
    let mut tx = db.write().await?;
    if holds_work(db, assignment).await? {
        return Err(Error::Conflict("This assignment has submissions or grades, so it cannot be deleted.".into()));
    }
    sqlx::query!("DELETE FROM assignment_parts WHERE assignment_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM extensions WHERE assignment_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM window_starts WHERE assignment_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM assignments WHERE id = ?", id).execute(&mut *tx).await?;
    permit.log(&mut tx, Topic::Deadlines, None, &format!("Deleted “{}”.", assignment.title)).await?;
    Ok(tx.commit().await?)
}

pub async fn holds_work(db: &Db, assignment: &Assignment) -> Result<bool> {
    let query = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT 1 FROM submissions WHERE assignment_id = ?1)
               OR EXISTS (SELECT 1 FROM grade_overrides WHERE assignment_id = ?1) AS "held!: bool""#,
        assignment.id,
    );
    Ok(query.fetch_one(db.read()).await?)
}

/// Returns its row id.
pub(super) async fn store(tx: &mut Transaction, assignment: &Assignment) -> Result<i64> {
    let terms = &assignment.terms;
    let upsert = sqlx::query_scalar!(
        r#"INSERT INTO assignments (public_id, class_id, created_at, title, opens_at, due_at, closes_at,
               late_percent_per_day, counting, attempt_limit, window_minutes, feedback, editorials, hints, explorer,
               suspect_lines, description, recurrence_help)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)
           ON CONFLICT (public_id) DO UPDATE SET title = ?4, opens_at = ?5, due_at = ?6, closes_at = ?7,
               late_percent_per_day = ?8, counting = ?9, attempt_limit = ?10, window_minutes = ?11, feedback = ?12,
               editorials = ?13, hints = ?14, explorer = ?15, suspect_lines = ?16, description = ?17,
               recurrence_help = ?18
           RETURNING id AS "id!""#,
        assignment.public_id,
        assignment.class_id,
        Time::now(),
        assignment.title,
        terms.opens_at,
        terms.due_at,
        terms.closes_at,
        terms.late_percent_per_day,
        terms.counting,
        terms.attempt_limit,
        terms.window_minutes,
        terms.feedback,
        terms.editorials,
        terms.hints,
        terms.explorer,
        terms.suspect_lines,
        assignment.description,
        terms.recurrence_help,
    );
    let id = upsert.fetch_one(&mut **tx).await?;
    sqlx::query!("DELETE FROM assignment_parts WHERE assignment_id = ?", id).execute(&mut **tx).await?;
    for (position, part) in (0_i64..).zip(&assignment.parts) {
        let insert = sqlx::query!(
            "INSERT INTO assignment_parts (assignment_id, problem_id, kind, position, points) VALUES (?, ?, ?, ?, ?)",
            id,
            part.problem_id,
            part.kind,
            position,
            part.points,
        );
        insert.execute(&mut **tx).await?;
    }
    Ok(id)
}

/// What [`update`] compares with the fingerprint that was seen.
pub fn shown(assignment: &Assignment) -> impl Debug {
    let parts: Vec<_> = assignment.parts.iter().map(|part| (part.problem_id, part.kind, part.points)).collect();
    (&assignment.title, &assignment.description, &assignment.terms, parts)
}
