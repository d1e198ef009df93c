//! The assignments and contests that bind a user now. Every page asks several times, so the answer is kept.

use std::ops::Range;
use std::sync::Arc;

use jiff::SignedDuration;

use super::Policy;
use super::locks::Locks;
use super::placement::Duty;
use crate::contest::Contest;
use crate::db::{Scope, Time};
use crate::error::Result;

pub(super) struct Engagements {
    pub duties: Vec<Duty>,
    /// Each contest in which the user's clock is running, with when it stops.
    pub races: Vec<(Contest, Time)>,
    pub locks: Arc<Locks>,
    /// Until the next deadline, and never past a whole minute, on which assignments open and contests start.
    holds: Range<Time>,
}

impl Policy {
    pub(super) async fn engagements(&self, user_id: i64, now: Time) -> Result<Arc<Engagements>> {
        let kept = self.db.kept("engagements", Scope::Site, user_id, self.load_engagements(user_id, now)).await?;
        if kept.holds.contains(&now) { Ok(kept) } else { self.load_engagements(user_id, now).await }
    }

    async fn load_engagements(&self, user_id: i64, now: Time) -> Result<Arc<Engagements>> {
        let (duties, races) = (self.load_duties(user_id, now).await?, self.races(user_id, now).await?);
        let deadlines = duties.iter().flat_map(|duty| [duty.schedule.ends_at(), duty.schedule.closes_at]);
        let changes = deadlines.chain(races.iter().map(|(_, until)| *until)).filter(|&change| change >= now);
        let holds = now..changes.fold(now.whole_minute().plus(SignedDuration::from_mins(1)), Time::min);
        let locks = Arc::new(self.load_locks(&duties, &races).await?);
        Ok(Arc::new(Engagements { duties, races, locks, holds }))
    }
}
