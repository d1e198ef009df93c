//! An instructor's grade in place of the one that was earned.

use std::slice;

use super::Records;
use crate::account::audit::Topic;
use crate::account::name;
use crate::course::grade::{Grade, Override};
use crate::course::{ChangeClass, OnGrade, Points, stale};
use crate::db::{Db, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const MAX_REASON_CHARACTERS: usize = 500;

type ChangeGrade = OnGrade<ChangeClass>;

pub struct NewGrade<'a> {
    pub points: Points,
    /// More than the assignment's points is more often a slip than extra credit, so it has to be asked for.
    pub is_extra_credit: bool,
    pub reason: &'a str,
}

pub async fn set(db: &Db, permit: &Permit<ChangeGrade>, new: NewGrade<'_>, seen: &str) -> Result<Points> {
    let NewGrade { points, is_extra_credit, reason } = new;
    let mut tx = db.write().await?;
    let grade = grade(db, permit).await?;
    stale::check(seen, &grade.overridden, "This grade")?;
    let most = permit.assignment.points();
    if points > most && !is_extra_credit {
        return Err(Error::Invalid(format!(
            "{points} is more than the assignment's {most} points. If you mean it, tick “Extra credit”."
        )));
    }
    let reason = name::tidy_line(reason, "A reason", MAX_REASON_CHARACTERS)?;
    if reason.is_empty() {
        return Err(Error::invalid("An override needs a reason."));
    }
    let set = Override { points, reason, created_at: Time::now() };
    set.store(&mut tx, permit.assignment.id, permit.learner.user_id).await?;
    let title = &permit.assignment.title;
    let text = format!("Overrode the grade for “{title}”, from {} to {points}: {}", grade.points, set.reason);
    permit.access.log(&mut tx, Topic::Grades, Some(permit.learner.user_id), &text).await?;
    tx.commit().await?;
    Ok(points)
}

pub async fn remove(db: &Db, permit: &Permit<ChangeGrade>, seen: &str) -> Result<()> {
    let mut tx = db.write().await?;
    let Grade { points, earned, overridden, .. } = grade(db, permit).await?;
    if overridden.is_none() {
        return Ok(());
    }
    if stale::is_stale(seen, &overridden) {
        return Err(Error::Conflict("The override was changed after you opened this page, so it stays.".into()));
    }
    let OnGrade { access, assignment, learner } = &**permit;
    sqlx::query!("DELETE FROM grade_overrides WHERE assignment_id = ? AND user_id = ?", assignment.id, learner.user_id)
        .execute(&mut *tx)
        .await?;
    let text = format!("Removed the override for “{}”, from {points} to {earned}.", assignment.title);
    access.log(&mut tx, Topic::Grades, Some(learner.user_id), &text).await?;
    Ok(tx.commit().await?)
}

async fn grade(db: &Db, of: &ChangeGrade) -> Result<Grade> {
    let records = Records::load(db, &of.access.class, slice::from_ref(&of.assignment), slice::from_ref(&of.learner));
    Ok(records.await?.grade(&of.assignment, &of.learner))
}

impl Override {
    pub(in crate::course) async fn store(&self, tx: &mut Transaction, assignment_id: i64, user_id: i64) -> Result<()> {
        let replace = sqlx::query!(
            "REPLACE INTO grade_overrides (assignment_id, user_id, points, reason, created_at) VALUES (?, ?, ?, ?, ?)",
            assignment_id,
            user_id,
            self.points,
            self.reason,
            self.created_at,
        );
        replace.execute(&mut **tx).await?;
        Ok(())
    }
}
