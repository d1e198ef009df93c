//! The assignments and contests that bind a user now. Every page asks several times, so the answer is cached.

use std::ops::Range;
use std::sync::Arc;

use jiff::SignedDuration;

use super::Policy;
use super::locks::Locks;
use super::receipt::ActiveAssignment;
use crate::contest::{Contest, Team};
use crate::db::{Scope, Time};
use crate::error::Result;

pub(super) struct Participation {
    pub assignments: Vec<ActiveAssignment>,
    /// Each contest in which the user's clock is running, with when it stops.
    pub running_contests: Vec<(Contest, Time)>,
    pub locks: Arc<Locks>,
    /// Until the next opening, start or deadline, and never past this minute, as later openings are not read.
    holds: Range<Time>,
}

impl Policy {
    pub(super) async fn participation(&self, user_id: i64, now: Time) -> Result<Arc<Participation>> {
        let cached =
            self.db.cached("participation", Scope::Site, user_id, self.load_participation(user_id, now)).await?;
        if cached.holds.contains(&now) { Ok(cached) } else { self.load_participation(user_id, now).await }
    }

    async fn load_participation(&self, user_id: i64, now: Time) -> Result<Arc<Participation>> {
        let mut assignments = self.load_assignments(user_id, now).await?;
        let clocks = Team::unfinished_clocks(&self.db, user_id, now).await?;
        let schedules = assignments.iter().map(|active| active.schedule);
        let dates = schedules.flat_map(|schedule| [schedule.opens_at, schedule.ends_at(), schedule.closes_at]);
        let starts_and_stops = clocks.iter().map(|(_, clock)| if now < clock.start { clock.start } else { clock.end });
        let changes = dates.chain(starts_and_stops).filter(|&change| change >= now);
        let holds = now..changes.fold(now.whole_minute().plus(SignedDuration::from_mins(1)), Time::min);
        assignments.retain(|active| active.schedule.opens_at <= now);
        let running = clocks.into_iter().filter(|(_, clock)| clock.start <= now);
        let running_contests: Vec<_> = running.map(|(contest, clock)| (contest, clock.end)).collect();
        let locks = Arc::new(self.load_locks(&assignments, &running_contests).await?);
        Ok(Arc::new(Participation { assignments, running_contests, locks, holds }))
    }
}
