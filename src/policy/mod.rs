//! Who may see or submit what: the one place that decides. Pages and the API both ask here.

mod hints;
mod leaderboard;
mod play;
mod problems;
mod submissions;

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::account::User;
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

fn may_see_work_of(user: &User, author_id: i64) -> bool {
    user.id == author_id || user.is_staff()
}
