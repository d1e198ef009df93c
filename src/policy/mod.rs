//! Who may see or submit what: the one place that decides. Pages and the API both ask here.

mod authoring;
mod classes;
mod comments;
mod contest_work;
mod contests;
mod dealt_rows;
mod engagements;
mod faults;
mod feedback;
mod hacks;
mod hints;
mod leaderboard;
mod listing;
mod locks;
mod notices;
mod people;
mod placement;
mod play;
mod problems;
mod rejudges;
mod sight;
mod submissions;

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

pub use authoring::may_edit;
pub use classes::{Need, Seat};
pub use contests::Pass;
pub use locks::Locked;
pub use placement::{Placement, Placements};
pub use rejudges::{Preview, RejudgeListing, RejudgeView};

use crate::catalog::Catalog;
use crate::db::Db;
use crate::submission::Desk;

pub struct Policy {
    db: Db,
    catalog: Catalog,
    desk: Desk,
    pace: Option<Pace>,
}

/// How fast each user may submit.
struct Pace {
    per_minute: NonZeroU32,
    limiter: DefaultKeyedRateLimiter<i64>,
}

impl Policy {
    /// `submissions_per_minute` of 0 lifts the limit.
    pub fn new(db: Db, catalog: Catalog, desk: Desk, submissions_per_minute: u32) -> Self {
        let pace = NonZeroU32::new(submissions_per_minute)
            .map(|per_minute| Pace { per_minute, limiter: RateLimiter::keyed(Quota::per_minute(per_minute)) });
        Self { db, catalog, desk, pace }
    }
}
