//! Setting, changing and deleting an assignment.

mod draft;
mod earnable;
pub mod fields;
mod words;

use std::sync::Arc;

pub use draft::{Draft, MAX_ATTEMPTS, MAX_TITLE_CHARACTERS};
pub use earnable::clear_unearnable;
pub use words::duration;

use super::{Assignment, Class};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::catalog::StoredProblem;
use crate::db::{Db, PublicId, Time, Transaction};
use crate::error::{Error, Result};
use crate::submission::leaderboard;

/// `problems` are those that the actor may choose from.
pub async fn create(
    db: &Db,
    actor: &User,
    class: &Class,
    draft: &Draft,
    problems: &[Arc<StoredProblem>],
) -> Result<Assignment> {
    let (title, terms, parts) = draft.parse(&class.zone(), problems)?;
    let public_id = PublicId::random();
    let now = Time::now();
    let mut tx = db.write().await?;
    let insert = sqlx::query!(
        "INSERT INTO assignments (public_id, class_id, title, opens_at, due_at, closes_at, late_percent_per_day,
             counting, attempt_limit, window_minutes, feedback, editorials, hints, explorer, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        public_id,
        class.id,
        title,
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
        now,
    );
    let id = insert.execute(&mut *tx).await?.last_insert_rowid();
    let assignment = Assignment { id, public_id, class_id: class.id, title, terms, parts };
    earnable::require(&assignment, &[], problems)?;
    store_parts(&mut tx, &assignment).await?;
    let due = class.local(&assignment.terms.due_at);
    let text = format!("Set “{}”, due {due} and worth {} points.", assignment.title, assignment.points());
    record(&mut tx, actor, class, Topic::Deadlines, text).await?;
    tx.commit().await?;
    Ok(assignment)
}

/// Grades are worked out when they are read, so they follow the new terms at once.
pub async fn update(
    db: &Db,
    actor: &User,
    class: &Class,
    id: i64,
    draft: &Draft,
    problems: &[Arc<StoredProblem>],
) -> Result<()> {
    let (title, terms, parts) = draft.parse(&class.zone(), problems)?;
    let mut tx = db.write().await?;
    // Read while no one else can write, so that the log says what really changed.
    let before = Assignment::get(db, id).await?;
    if !draft.seen.is_empty() && draft.seen != draft::fingerprint(&before) {
        return Err(Error::Conflict(
            "This assignment was changed while you were editing it. Save again to replace that change with yours."
                .into(),
        ));
    }
    let update = sqlx::query!(
        "UPDATE assignments SET title = ?, opens_at = ?, due_at = ?, closes_at = ?, late_percent_per_day = ?,
             counting = ?, attempt_limit = ?, window_minutes = ?, feedback = ?, editorials = ?, hints = ?, explorer = ?
         WHERE id = ?",
        title,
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
        id,
    );
    update.execute(&mut *tx).await?;
    let after = Assignment { title, terms, parts, ..before.clone() };
    earnable::require(&after, &before.parts, problems)?;
    store_parts(&mut tx, &after).await?;
    if after.parts != before.parts {
        leaderboard::rewind(&mut tx, None, Some(id)).await?;
    }
    for (topic, text) in words::changes(class, &before, &after) {
        record(&mut tx, actor, class, topic, text).await?;
    }
    Ok(tx.commit().await?)
}

/// Refused once it holds a learner's work or a grade.
pub async fn delete(db: &Db, actor: &User, class: &Class, assignment: &Assignment) -> Result<()> {
    let id = assignment.id;
    let mut tx = db.write().await?;
    if holds_work(db, assignment).await? {
        return Err(Error::Conflict("This assignment has submissions or grades, so it cannot be deleted.".into()));
    }
    sqlx::query!("DELETE FROM assignment_parts WHERE assignment_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM extensions WHERE assignment_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM window_starts WHERE assignment_id = ?", id).execute(&mut *tx).await?;
    sqlx::query!("DELETE FROM assignments WHERE id = ?", id).execute(&mut *tx).await?;
    record(&mut tx, actor, class, Topic::Deadlines, format!("Deleted “{}”.", assignment.title)).await?;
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

async fn store_parts(tx: &mut Transaction, assignment: &Assignment) -> Result<()> {
    sqlx::query!("DELETE FROM assignment_parts WHERE assignment_id = ?", assignment.id).execute(&mut **tx).await?;
    for (position, part) in (0_i64..).zip(&assignment.parts) {
        let insert = sqlx::query!(
            "INSERT INTO assignment_parts (assignment_id, problem_id, kind, position, points) VALUES (?, ?, ?, ?, ?)",
            assignment.id,
            part.problem_id,
            part.kind,
            position,
            part.points,
        );
        insert.execute(&mut **tx).await?;
    }
    Ok(())
}

async fn record(tx: &mut Transaction, actor: &User, class: &Class, topic: Topic, text: String) -> Result<()> {
    Change { actor_id: Some(actor.id), topic, class_id: Some(class.id), subject_id: None, text }.record(tx).await
}
