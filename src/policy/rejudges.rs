//! Who may start, see and apply a rejudge.

mod coverage;
mod preview;

use std::collections::HashMap;

pub use preview::Preview;

use super::{ClassAccess, Policy};
use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::contest::Contest;
use crate::course::gradebook::{self, GradeChange};
use crate::course::{Class, ClassRole};
use crate::db::{PublicId, Transaction};
use crate::error::{Error, Result};
use crate::submission::Summary;
use crate::submission::notice::{self, Cause};
use crate::submission::rejudge::{self, Effect, Rejudge};

const LISTED: usize = 50;
const FINAL: &str = "This contest's standings are final, so no rejudge can change them.";

/// A rejudge, as one user may deal with it.
pub struct RejudgeView {
    pub rejudge: Rejudge,
    /// Of the class whose grades it would change.
    pub access: Option<ClassAccess>,
    /// Whose standings it would change. The user is on its jury.
    pub contest: Option<Contest>,
}

impl RejudgeView {
    /// Grades are their instructor's to change, and not even an admin's.
    pub fn may_apply(&self) -> bool {
        let instructs = |access: &ClassAccess| {
            access.may_change() && access.member.as_ref().is_some_and(|member| member.role == ClassRole::Instructor)
        };
        self.access.as_ref().is_none_or(instructs) && !self.comes_too_late()
    }

    pub fn comes_too_late(&self) -> bool {
        self.contest.as_ref().is_some_and(|contest| contest.finalized_at.is_some())
    }

    /// The audit log's entry for a decision. A contest's is no class's, since a class's staff may be competing.
    fn entry(&self, actor: &User, deed: &str, outcome: &str) -> Change {
        let (topic, what) = match (&self.contest, &self.access) {
            (Some(contest), _) => (Topic::Grades, format!("of the contest “{}”", contest.title)),
            (None, Some(_)) => (Topic::Grades, "of the class's work".into()),
            (None, None) => (Topic::Problems, "of practice".into()),
        };
        let text = format!("{deed} a rejudge {what} ({}).{outcome}", self.rejudge.scope);
        Change { actor_id: Some(actor.id), topic, class_id: self.rejudge.class_id, subject_id: None, text }
    }
}

/// The rejudges that concern one user: those that wait for a decision, and then the latest closed ones.
#[derive(Default)]
pub struct RejudgeListing {
    pub views: Vec<RejudgeView>,
    /// Started by them and decided by others. They may know only how each stands.
    pub handed_over: Vec<Rejudge>,
}

impl Policy {
    /// For a submission that the user may see.
    pub async fn may_rejudge(&self, user: &User, summary: &Summary) -> Result<bool> {
        if !user.is_staff() || !rejudge::KINDS.contains(&summary.kind) {
            return Ok(false);
        }
        let Some(contest) = &summary.contest else { return Ok(true) };
        let access = self.contest_access(Some(user), Contest::get(&self.db, contest.row_id).await?).await?;
        Ok(access.is_some_and(|access| access.is_juror && access.contest.finalized_at.is_none()))
    }

    pub async fn rejudge(&self, user: &User, id: PublicId) -> Result<RejudgeView> {
        self.view_of(user, rejudge::find(&self.db, id).await?).await?.ok_or(Error::NotFound("rejudge"))
    }

    async fn view_of(&self, user: &User, rejudge: Rejudge) -> Result<Option<RejudgeView>> {
        if let Some(contest_id) = rejudge.contest_id {
            let access = self.contest_access(Some(user), Contest::get(&self.db, contest_id).await?).await?;
            let contest = access.filter(|access| access.is_juror).map(|access| access.contest);
            return Ok(contest.is_some().then_some(RejudgeView { rejudge, access: None, contest }));
        }
        let access = match rejudge.class_id {
            Some(class_id) => self.class_access(user, Class::get(&self.db, class_id).await?).await?,
            None => None,
        };
        let may_see = match rejudge.class_id {
            Some(_) => access.as_ref().is_some_and(ClassAccess::assists),
            None => user.is_admin() || rejudge.user_id == user.id,
        };
        Ok(may_see.then_some(RejudgeView { rejudge, access, contest: None }))
    }

    pub async fn rejudges(&self, user: &User) -> Result<RejudgeListing> {
        let mut listing = RejudgeListing::default();
        for id in rejudge::ids(&self.db).await? {
            let rejudge = match rejudge::find(&self.db, id).await {
                Err(Error::NotFound(_)) => continue,
                found => found?,
            };
            if !rejudge.is_open() && listing.views.len() + listing.handed_over.len() >= LISTED {
                break;
            }
            match self.view_of(user, rejudge.clone()).await? {
                Some(view) => listing.views.push(view),
                None if rejudge.user_id == user.id => listing.handed_over.push(rejudge),
                None => {}
            }
        }
        Ok(listing)
    }

    /// What applying it now would do to its class's grades.
    pub async fn grade_changes(&self, view: &RejudgeView) -> Result<Vec<GradeChange>> {
        let Some(access) = view.access.as_ref().filter(|_| view.rejudge.is_open()) else { return Ok(Vec::new()) };
        gradebook::changes_if(&self.db, &access.class, &rejudge::new_results(&self.db, view.rejudge.id).await?).await
    }

    /// `reason` replaces the one given at the start. Applying ends the retries, so `leave` says how many submissions
    /// that are still being tried the user has agreed to leave as they are.
    pub async fn apply_rejudge(&self, user: &User, id: PublicId, reason: Option<&str>, leave: i64) -> Result<()> {
        let view = self.rejudge(user, id).await?;
        if view.comes_too_late() {
            return Err(Error::Conflict(FINAL.into()));
        }
        if !view.may_apply() {
            return Err(Error::forbidden("Only an instructor of this class can apply this, while the class is open."));
        }
        let reason = rejudge::checked_reason(reason.unwrap_or(&view.rejudge.reason))?;
        let mut tx = self.db.write().await?;
        // Read while this holds the only writer, so that the log and the notices say what was in fact applied.
        let latest = rejudge::find(&self.db, id).await?;
        if !latest.is_running() && latest.retrying > leave {
            return Err(Error::Conflict(format!(
                "The judge is still trying {} of these. Wait for that, or choose to leave them as they are.",
                latest.retrying
            )));
        }
        let grades = self.grade_changes(&view).await?;
        let mut changes = rejudge::changes(&self.db, id).await?;
        changes.retain(|change| change.effect == Effect::Changed);
        if rejudge::apply(&mut tx, id, &reason).await? {
            tell_learners(&mut tx, &changes, &grades, &reason).await?;
            let left = match latest.failed {
                0 => String::new(),
                failed => format!(" Not judged, and left as they were: {failed}."),
            };
            let outcome = format!(" Results changed: {} of {}.{left}", changes.len(), latest.judged);
            view.entry(user, "Applied", &outcome).record(&mut tx).await?;
            for GradeChange { learner, assignment_title, before, after, .. } in grades {
                let text =
                    format!("A rejudge changed the points earned in “{assignment_title}” from {before} to {after}.");
                let subject_id = Some(learner.user_id);
                Change {
                    actor_id: Some(user.id),
                    topic: Topic::Grades,
                    class_id: view.rejudge.class_id,
                    subject_id,
                    text,
                }
                .record(&mut tx)
                .await?;
            }
        }
        Ok(tx.commit().await?)
    }

    pub async fn discard_rejudge(&self, user: &User, id: PublicId) -> Result<()> {
        let view = self.rejudge(user, id).await?;
        let oversees = view.contest.is_some() || view.access.as_ref().is_some_and(ClassAccess::oversees);
        if view.rejudge.user_id != user.id && !oversees && !user.is_admin() {
            return Err(Error::forbidden("Only whoever started this, or an instructor of its class, can discard it."));
        }
        let mut tx = self.db.write().await?;
        if rejudge::discard(&mut tx, id).await? {
            view.entry(user, "Discarded", "").record(&mut tx).await?;
        }
        Ok(tx.commit().await?)
    }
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
