//! Who may see or submit what: the one place that decides. Pages and the API both ask here.

mod authoring;
mod classes;
mod comments;
mod contest_work;
mod contests;
mod dealt_rows;
mod faults;
mod feedback;
mod hacks;
mod hints;
mod leaderboard;
mod listing;
mod locks;
mod notices;
pub mod operator;
mod participation;
mod people;
pub mod permit;
mod play;
mod problems;
mod receipt;
mod rejudges;
mod submissions;
mod visibility;

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

pub use authoring::may_edit;
pub use classes::{ClassAccess, ClassAction};
pub use contests::ContestAccess;
pub use locks::Locked;
pub use receipt::{AssignmentOption, SubmitOptions};
pub use rejudges::{Preview, RejudgeListing, RejudgeView};

use crate::budget::Turns;
use crate::catalog::Catalog;
use crate::db::Db;
use crate::submission::Dispatcher;
use crate::submission::search::Readers;

pub struct Policy {
    db: Db,
    catalog: Catalog,
    dispatcher: Dispatcher,
    rate_limit: Option<RateLimit>,
    storage_mib: u32,
    /// Test suites are marked outside the queue, so each user's go one at a time.
    suites: Turns<i64>,
    readers: Readers,
}

/// How fast each user may submit.
struct RateLimit {
    per_minute: NonZeroU32,
    limiter: DefaultKeyedRateLimiter<i64>,
}

impl Policy {
    /// Both limits are for each user, and 0 lifts either.
    pub fn new(
        db: Db,
        catalog: Catalog,
        dispatcher: Dispatcher,
        submissions_per_minute: u32,
        storage_mib: u32,
    ) -> Self {
        let rate_limit = NonZeroU32::new(submissions_per_minute)
            .map(|per_minute| RateLimit { per_minute, limiter: RateLimiter::keyed(Quota::per_minute(per_minute)) });
        Self { db, catalog, dispatcher, rate_limit, storage_mib, suites: Turns::each(1), readers: Readers::default() }
    }
}
