//! An instructor's grade in place of the one that was earned.

use super::grades_of;
use crate::account::audit::{Change, Topic};
use crate::account::{User, name};
use crate::course::grade::Grade;
use crate::course::{Assignment, Class, Member, Points, stale};
use crate::db::{Db, Time, Transaction};
use crate::error::{Error, Result};

const MAX_REASON_CHARACTERS: usize = 500;

/// One learner's grade at one assignment.
pub struct Target<'a> {
    pub class: &'a Class,
    pub assignment: &'a Assignment,
    pub learner: &'a Member,
}

impl Target<'_> {
    /// More than the assignment's points is more often a slip than extra credit, so it has to be asked for.
    pub async fn set(
        &self,
        db: &Db,
        actor: &User,
        points: &str,
        is_extra_credit: bool,
        reason: &str,
        seen: &str,
    ) -> Result<Points> {
        let mut tx = db.write().await?;
        let grade = self.grade(db).await?;
        stale::check(seen, &grade.overridden, "This grade")?;
        let points = Points::parse(points)?;
        let most = self.assignment.points();
        if points > most && !is_extra_credit {
            return Err(Error::Invalid(format!(
                "{points} is more than the assignment's {most} points. If you mean it, tick “Extra credit”."
            )));
        }
        let reason = name::tidy_line(reason, "A reason", MAX_REASON_CHARACTERS)?;
        if reason.is_empty() {
            return Err(Error::invalid("An override needs a reason."));
        }
        let now = Time::now();
        let before = self.delete(&mut tx).await?.unwrap_or(grade.earned);
        sqlx::query!(
            "INSERT INTO grade_overrides (assignment_id, user_id, points, reason, created_at) VALUES (?, ?, ?, ?, ?)",
            self.assignment.id,
            self.learner.user_id,
            points,
            reason,
            now,
        )
        .execute(&mut *tx)
        .await?;
        let text = format!("Overrode the grade for “{}”, from {before} to {points}: {reason}", self.assignment.title);
        self.change(actor, text).record(&mut tx).await?;
        tx.commit().await?;
        Ok(points)
    }

    pub async fn remove(&self, db: &Db, actor: &User, seen: &str) -> Result<()> {
        let mut tx = db.write().await?;
        let Grade { earned, overridden, .. } = self.grade(db).await?;
        if overridden.is_some() && stale::is_stale(seen, &overridden) {
            return Err(Error::Conflict("The override was changed after you opened this page, so it stays.".into()));
        }
        if let Some(before) = self.delete(&mut tx).await? {
            let text = format!("Removed the override for “{}”, from {before} to {earned}.", self.assignment.title);
            self.change(actor, text).record(&mut tx).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn grade(&self, db: &Db) -> Result<Grade> {
        let grades = grades_of(db, self.class, std::slice::from_ref(self.assignment), self.learner).await?;
        grades.into_iter().next().ok_or(Error::NotFound("grade"))
    }

    /// Returns the points of the override that there was.
    async fn delete(&self, tx: &mut Transaction) -> Result<Option<Points>> {
        let query = sqlx::query_scalar!(
            "DELETE FROM grade_overrides WHERE assignment_id = ? AND user_id = ? RETURNING points",
            self.assignment.id,
            self.learner.user_id,
        );
        Ok(query.fetch_optional(&mut **tx).await?.map(Points))
    }

    fn change(&self, actor: &User, text: String) -> Change {
        let class_id = Some(self.class.id);
        let subject_id = Some(self.learner.user_id);
        Change { actor_id: Some(actor.id), topic: Topic::Grades, class_id, subject_id, text }
    }
}
