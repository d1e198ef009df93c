//! What becomes of two accounts' grades. An instructor's override ends only if an instructor says so.

use std::collections::HashMap;

use crate::account::audit::Topic;
use crate::course::grade::{Grade, Override};
use crate::course::gradebook::Records;
use crate::course::{Assignment, ChangeClass, Member, Points, stale};
use crate::db::{Db, Time, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const REASON: &str = "Kept from before two accounts were merged.";

/// The two accounts' grades at one assignment.
pub struct GradePair {
    pub assignment: Assignment,
    pub grades: [Grade; 2],
}

impl GradePair {
    /// The answer that ends every override. Any other answer is the points of the one to keep.
    pub const ATTEMPTS: &str = "attempts";

    pub async fn all(db: &Db, permit: &Permit<ChangeClass>, accounts: [&Member; 2]) -> Result<Vec<Self>> {
        let assignments = Assignment::of_class(db, permit.class.id).await?;
        let records = Records::load(db, &permit.class, &assignments, &accounts.map(Member::clone)).await?;
        let pair = |assignment| Self { grades: accounts.map(|member| records.grade(&assignment, member)), assignment };
        Ok(assignments.into_iter().map(pair).collect())
    }

    pub fn has_a_grade(&self) -> bool {
        self.grades.iter().any(Grade::is_given)
    }

    /// Those that an instructor set, oldest first.
    pub fn overrides(&self) -> Vec<&Override> {
        let mut overrides: Vec<_> = self.grades.iter().filter_map(own_override).collect();
        overrides.sort_by_key(|set| (set.created_at, set.points));
        overrides
    }

    /// Whether an override differs from a grade that the other account has.
    pub fn is_in_conflict(&self) -> bool {
        let [first, second] = &self.grades;
        !self.overrides().is_empty() && first.is_given() && second.is_given() && first.points != second.points
    }

    /// A name that changes with the overrides, so that no answer ends one that its giver has not seen.
    pub fn question(&self) -> String {
        format!("grade.{}", stale::fingerprint(&(self.assignment.id, self.overrides())))
    }

    pub fn answer_in<'a>(&self, answers: &'a HashMap<String, String>) -> &'a str {
        answers.get(&self.question()).map_or("", String::as_str)
    }

    /// The better of the two grades, leaving instructors' overrides aside.
    pub fn better_earned(&self) -> Points {
        let earned = |grade: &Grade| if own_override(grade).is_some() { grade.earned } else { grade.points };
        earned(&self.grades[0]).max(earned(&self.grades[1]))
    }

    /// The override that holds after the merge.
    pub(super) fn kept(&self, answers: &HashMap<String, String>) -> Result<Option<&Override>> {
        let mut overrides = self.overrides().into_iter();
        if !self.is_in_conflict() {
            return Ok(overrides.next());
        }
        let answer = self.answer_in(answers);
        match overrides.find(|set| set.points.to_string() == answer) {
            None if answer != Self::ATTEMPTS => Err(Error::Invalid(format!(
                "Nothing was merged. Choose which grade holds for “{}”, where an override differs from the other \
                 account's grade.",
                self.assignment.title
            ))),
            kept => Ok(kept),
        }
    }

    /// Two sets of attempts can earn less together than one did alone, as under a limit on attempts. So where no
    /// override is kept, one of the merge's making holds the better grade.
    pub(super) async fn store(
        &self,
        tx: &mut Transaction,
        permit: &Permit<ChangeClass>,
        user_id: i64,
        kept: Option<&Override>,
    ) -> Result<()> {
        for set in self.overrides() {
            let status = if kept.is_some_and(|kept| std::ptr::eq(kept, set)) { "kept" } else { "ended" };
            let title = &self.assignment.title;
            let text = format!("A merge {status} the override of {} for “{title}”: {}", set.points, set.reason);
            permit.log(tx, Topic::Grades, Some(user_id), &text).await?;
        }
        let holding = Override { points: self.better_earned(), reason: REASON.into(), created_at: Time::now() };
        if kept.is_none() && holding.points == Points(0) {
            return Ok(());
        }
        kept.unwrap_or(&holding).store(tx, self.assignment.id, user_id).await
    }
}

/// Not one that an earlier merge made.
fn own_override(grade: &Grade) -> Option<&Override> {
    grade.overridden.as_ref().filter(|set| set.reason != REASON)
}

/// What the merged attempts earn is known only once they are stored. A crash before this leaves no grade too low.
/// Returns whether any override of the merge's making is still needed.
pub async fn release_needless_overrides(db: &Db, permit: &Permit<ChangeClass>, learner: &Member) -> Result<bool> {
    let mut tx = db.write().await?;
    let assignments = Assignment::of_class(db, permit.class.id).await?;
    let records = Records::load(db, &permit.class, &assignments, std::slice::from_ref(learner)).await?;
    let mut is_any_needed = false;
    for assignment in &assignments {
        let Grade { points, earned, overridden, .. } = records.grade(assignment, learner);
        if overridden.is_none_or(|set| set.reason != REASON) {
            continue;
        }
        if earned >= points {
            let release = sqlx::query!(
                "DELETE FROM grade_overrides WHERE assignment_id = ? AND user_id = ?",
                assignment.id,
                learner.user_id,
            );
            release.execute(&mut *tx).await?;
        } else {
            let text = format!("Overrode the grade for “{}”, from {earned} to {points}: {REASON}", assignment.title);
            permit.log(&mut tx, Topic::Grades, Some(learner.user_id), &text).await?;
            is_any_needed = true;
        }
    }
    tx.commit().await?;
    Ok(is_any_needed)
}
