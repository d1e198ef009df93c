//! How much a learner is told of why a result changed.

use super::Policy;
use super::permit::Permit;
use crate::account::User;
use crate::db::PublicId;
use crate::error::Result;
use crate::submission::notice::{self, MarkRead, Notice};

impl Policy {
    pub fn permit_marking_notices(&self, user: &User) -> Permit<MarkRead> {
        Permit::grant(MarkRead { user_id: user.id })
    }

    /// The user's own, as [`notice::list`] gives them. A lock on reports keeps back the failed test, and also the
    /// reason, whose writer may know nothing of the lock.
    pub async fn notices(
        &self,
        user: &User,
        about: Option<PublicId>,
        before: Option<i64>,
        limit: i64,
    ) -> Result<Vec<Notice>> {
        let mut notices = notice::list(&self.db, user.id, about, before, limit).await?.open();
        let locks = self.locks(user).await?;
        for notice in notices.iter_mut().filter(|_| !locks.is_empty()) {
            notice.withheld = locks.on(&*self.catalog.get(notice.problem_id).await?).reports;
            if notice.withheld.is_some() {
                notice.failed_test = None;
                notice.reason.clear();
            }
        }
        Ok(notices)
    }
}
