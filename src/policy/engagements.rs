//! The assignments and contests that bind a user now. Every page asks several times, so the answer is kept.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::SignedDuration;

use super::Policy;
use super::locks::Locks;
use super::placement::Duty;
use crate::db::Time;
use crate::error::Result;

const MINUTE_MS: i64 = 60_000;

pub(super) struct Engagements {
    pub duties: Vec<Duty>,
    pub locks: Arc<Locks>,
    holds: Range<Time>,
}

/// Emptied by each write that could change an answer, and each minute.
#[derive(Default)]
pub(super) struct Remembered(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    /// The database's generation, and the minute.
    stamp: (u64, i64),
    by_user: HashMap<i64, Arc<Engagements>>,
}

impl Remembered {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Policy {
    pub(super) async fn engagements(&self, user_id: i64, now: Time) -> Result<Arc<Engagements>> {
        // Assignments open and contests start on a whole minute. A virtual run starts with a write.
        let stamp = (self.db.generation(), now.0.as_millisecond() / MINUTE_MS);
        {
            let mut shelf = self.remembered.shelf();
            if shelf.stamp != stamp {
                *shelf = Shelf { stamp, by_user: HashMap::new() };
            }
            if let Some(known) = shelf.by_user.get(&user_id).filter(|known| known.holds.contains(&now)) {
                return Ok(Arc::clone(known));
            }
        }
        let (duties, races) = (self.load_duties(user_id, now).await?, self.races(user_id, now).await?);
        let deadlines = duties.iter().flat_map(|duty| [duty.schedule.ends_at(), duty.schedule.closes_at]);
        let changes = deadlines.chain(races.iter().map(|(_, until)| *until)).filter(|&change| change >= now);
        let holds = now..changes.fold(now.plus(SignedDuration::from_mins(1)), Time::min);
        let locks = Arc::new(self.load_locks(&duties, &races).await?);
        let found = Arc::new(Engagements { duties, locks, holds });
        let mut shelf = self.remembered.shelf();
        if shelf.stamp == stamp {
            shelf.by_user.insert(user_id, Arc::clone(&found));
        }
        Ok(found)
    }
}
