//! Who may see or submit what: the one place that decides. Pages and the API both ask here.

mod authoring;
mod bugs;
mod classes;
mod comments;
mod contest_work;
mod contests;
mod dealt_rows;
mod faults;
mod feedback;
mod hacks;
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
mod rate_limit;
mod receipt;
mod rejudges;
mod submissions;
mod submitting;
mod suspects;
mod traces;
mod tracks;
mod visibility;

pub use authoring::may_edit;
pub use bugs::Reach;
pub use locks::Locked;
pub use problems::ReadableProblem;
pub use receipt::{AssignmentOption, SubmitOptions};
pub use rejudges::{Preview, RejudgeListing, RejudgeView};

use self::rate_limit::RateLimit;
use crate::catalog::Catalog;
use crate::db::Db;

pub struct Policy {
    db: Db,
    catalog: Catalog,
    rate_limit: RateLimit,
    storage_mib: u32,
}

impl Policy {
    /// Both limits are for each user, and 0 lifts either.
    pub fn new(db: Db, catalog: Catalog, submissions_per_minute: u32, storage_mib: u32) -> Self {
        Self { db, catalog, rate_limit: RateLimit::new(submissions_per_minute), storage_mib }
    }
}
