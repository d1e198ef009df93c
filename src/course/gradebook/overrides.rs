//! An instructor's grade in place of the one that was earned.

use super::grades_of;
use crate::account::audit::{Change, Topic};
use crate::account::{User, name};
use crate::course::{Assignment, Class, Member, Points};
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
    ) -> Result<Points> {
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
        let (earned, now) = (self.earned(db).await?, Time::now());
        let mut tx = db.write().await?;
        let before = self.delete(&mut tx).await?.unwrap_or(earned);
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

    pub async fn remove(&self, db: &Db, actor: &User) -> Result<()> {
        let earned = self.earned(db).await?;
        let mut tx = db.write().await?;
        if let Some(before) = self.delete(&mut tx).await? {
            let text = format!("Removed the override for “{}”, from {before} to {earned}.", self.assignment.title);
            self.change(actor, text).record(&mut tx).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn earned(&self, db: &Db) -> Result<Points> {
        let grades = grades_of(db, self.class, std::slice::from_ref(self.assignment), self.learner).await?;
        Ok(grades.iter().map(|grade| grade.earned).sum())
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
        let (class_id, subject_id) = (Some(self.class.id), Some(self.learner.user_id));
        Change { actor_id: Some(actor.id), topic: Topic::Grades, class_id, subject_id, text }
    }
}
