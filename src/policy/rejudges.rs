//! Who may start, see and apply a rejudge.

mod coverage;
mod preview;

pub use preview::Preview;

use super::Policy;
use super::classes::ClassAction;
use super::permit::Permit;
use crate::account::User;
use crate::contest::Contest;
use crate::course::regrade::{ApplyRejudge, Decision, DiscardRejudge};
use crate::course::{AssistClass, Class, ClassRole};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::submission::Summary;
use crate::submission::rejudge::{self, Rejudge};

const LISTED: usize = 50;
const FINAL: &str = "This contest's standings are final, so no rejudge can change them.";

/// A rejudge, as one user may deal with it.
pub struct RejudgeView {
    pub rejudge: Rejudge,
    /// Of the class whose grades it would change.
    pub access: Option<Permit<AssistClass>>,
    /// Whose standings it would change. The user is on its jury.
    pub contest: Option<Contest>,
}

impl RejudgeView {
    /// Grades are their instructor's to change, and not even an admin's.
    pub fn may_apply(&self) -> bool {
        let instructs = |access: &Permit<AssistClass>| {
            access.may_change() && access.member.as_ref().is_some_and(|member| member.role == ClassRole::Instructor)
        };
        self.access.as_ref().is_none_or(instructs) && !self.comes_too_late()
    }

    fn decided_by(self, user: &User) -> Decision {
        let contest_title = self.contest.map(|contest| contest.title);
        Decision { by: user.clone(), rejudge: self.rejudge, class: self.access, contest_title }
    }

    pub fn comes_too_late(&self) -> bool {
        self.contest.as_ref().is_some_and(|contest| contest.finalized_at.is_some())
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
        let Some(class_id) = rejudge.class_id else {
            let may_see = user.is_admin() || rejudge.user_id == user.id;
            return Ok(may_see.then_some(RejudgeView { rejudge, access: None, contest: None }));
        };
        let access = self.class_access(user, Class::get(&self.db, class_id).await?).await?;
        let access = access.and_then(|access| AssistClass::allow(Permit::grant(access)).ok());
        Ok(access.is_some().then_some(RejudgeView { rejudge, access, contest: None }))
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

    pub async fn apply_rejudge(&self, user: &User, id: PublicId) -> Result<Permit<ApplyRejudge>> {
        let view = self.rejudge(user, id).await?;
        if view.comes_too_late() {
            return Err(Error::Conflict(FINAL.into()));
        }
        if !view.may_apply() {
            return Err(Error::forbidden("Only an instructor of this class can apply this, while the class is open."));
        }
        Ok(Permit::grant(ApplyRejudge(view.decided_by(user))))
    }

    pub async fn discard_rejudge(&self, user: &User, id: PublicId) -> Result<Permit<DiscardRejudge>> {
        let view = self.rejudge(user, id).await?;
        let oversees = view.contest.is_some() || view.access.as_ref().is_some_and(|access| access.oversees());
        if view.rejudge.user_id != user.id && !oversees && !user.is_admin() {
            return Err(Error::forbidden("Only whoever started this, or an instructor of its class, can discard it."));
        }
        Ok(Permit::grant(DiscardRejudge(view.decided_by(user))))
    }
}
