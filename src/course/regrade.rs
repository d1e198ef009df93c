//! Applying or discarding a rejudge, with what that does to grades and whom it tells.

use std::collections::HashMap;

use super::AssistClass;
use super::gradebook::{self, GradeChange};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::db::{Db, Transaction};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::notice::{self, Cause};
use crate::submission::rejudge::{self, Effect, Rejudge};

pub struct ApplyRejudge(pub Decision);
pub struct DiscardRejudge(pub Decision);

pub struct Decision {
    pub by: User,
    pub rejudge: Rejudge,
    /// Whose grades it would change.
    pub class: Option<Permit<AssistClass>>,
    pub contest_title: Option<String>,
}

impl Decision {
    /// The audit log's entry. A contest's is no class's, since a class's staff may be competing.
    fn entry(&self, deed: &str, outcome: &str) -> Change {
        let (topic, what) = match (&self.contest_title, &self.class) {
            (Some(title), _) => (Topic::Grades, format!("of the contest “{title}”")),
            (None, Some(_)) => (Topic::Grades, "of the class's work".into()),
            (None, None) => (Topic::Problems, "of practice".into()),
        };
        self.change(topic, &format!("{deed} a rejudge {what} ({}).{outcome}", self.rejudge.scope))
    }

    fn change(&self, topic: Topic, text: &str) -> Change {
        Change { class_id: self.rejudge.class_id, ..Change::by(&self.by, topic, text) }
    }
}

/// What applying it now would do to its class's grades.
pub async fn grade_changes(db: &Db, of: &Rejudge, class: Option<&Permit<AssistClass>>) -> Result<Vec<GradeChange>> {
    let Some(permit) = class.filter(|_| of.is_open()) else { return Ok(Vec::new()) };
    gradebook::changes_if(db, &permit.class, &rejudge::new_results(db, of.id).await?).await
}

/// `reason` replaces the one given at the start. Applying ends the retries, so `leave` says how many submissions
/// that are still being tried the user has agreed to leave as they are.
pub async fn apply(db: &Db, permit: &Permit<ApplyRejudge>, reason: Option<&str>, leave: i64) -> Result<()> {
    let decision = &permit.0;
    let id = decision.rejudge.id;
    let reason = rejudge::checked_reason(reason.unwrap_or(&decision.rejudge.reason))?;
    let mut tx = db.write().await?;
    // Read while this holds the only writer, so that the log and the notices say what was in fact applied.
    let latest = rejudge::find(db, id).await?;
    if !latest.is_running() && latest.retrying > leave {
        return Err(Error::Conflict(format!(
            "The judge is still trying {} of these. Wait for that, or choose to leave them as they are.",
            latest.retrying
        )));
    }
    let grades = grade_changes(db, &decision.rejudge, decision.class.as_ref()).await?;
    let mut changes = rejudge::changes(db, id).await?;
    changes.retain(|change| change.effect == Effect::Changed);
    if rejudge::apply(&mut tx, id, &reason).await? {
        tell_learners(&mut tx, &changes, &grades, &reason).await?;
        let left = match latest.failed {
            0 => String::new(),
            failed => format!(" Not judged, and left as they were: {failed}."),
        };
        let outcome = format!(" Results changed: {} of {}.{left}", changes.len(), latest.judged);
        decision.entry("Applied", &outcome).record(&mut tx).await?;
        for GradeChange { learner, assignment_title, before, after, .. } in grades {
            let text = format!("A rejudge changed the points earned in “{assignment_title}” from {before} to {after}.");
            let change = Change { subject_id: Some(learner.user_id), ..decision.change(Topic::Grades, &text) };
            change.record(&mut tx).await?;
        }
    }
    Ok(tx.commit().await?)
}

pub async fn discard(db: &Db, permit: &Permit<DiscardRejudge>) -> Result<()> {
    let mut tx = db.write().await?;
    if rejudge::discard(&mut tx, permit.0.rejudge.id).await? {
        permit.0.entry("Discarded", "").record(&mut tx).await?;
    }
    Ok(tx.commit().await?)
}

/// A grade that an override holds has not changed, so nothing is said of it.
async fn tell_learners(
    tx: &mut Transaction,
    changes: &[rejudge::Change],
    grades: &[GradeChange],
    reason: &str,
) -> Result<()> {
    let grades = grades.iter().filter(|grade| !grade.overridden);
    let grades: HashMap<_, _> =
        grades.map(|it| ((it.learner.user_id, Some(it.assignment_id)), (it.before.0, it.after.0))).collect();
    for change in changes {
        let grade = grades.get(&(change.user_id, change.assignment_id)).copied();
        notice::send(tx, change.submission, Cause { reason, failed_test: change.failed_test.as_deref(), grade })
            .await?;
    }
    Ok(())
}
