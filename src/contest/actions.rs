//! What the policy can permit in a contest. Each action holds the permit of the next lesser one, and serves in its place.

use super::{Contest, ContestPhase, ContestProblem, Team};
use crate::account::User;
use crate::db::{Db, Time};
use crate::error::Result;
use crate::policy::permit::{Permit, includes};

/// A contest, with the part that someone plays in it. Its permit is to see what that part shows.
#[derive(Clone, Debug)]
pub struct ContestAccess {
    pub contest: Contest,
    /// An admin is on every jury, unless they have entered.
    pub is_juror: bool,
    pub team: Option<Team>,
    /// One instant for the whole request.
    pub now: Time,
}

/// To enter, leave and ask, as far as the contest's rules allow.
pub struct Participate {
    pub access: Permit<ContestAccess>,
    pub user: User,
}

/// To do what its jury does.
pub struct ManageContest(pub Permit<Participate>);
includes!(Participate.access => ContestAccess, ManageContest.0 => Participate);

impl ContestAccess {
    pub fn phase(&self) -> ContestPhase {
        self.contest.phase(self.now)
    }

    /// Whether the problems' titles, and how many there are, may be shown.
    pub fn knows_problems(&self) -> bool {
        self.is_juror || self.phase() > ContestPhase::Upcoming
    }

    /// Empty until they may be shown.
    pub async fn known_problems(&self, db: &Db) -> Result<Vec<ContestProblem>> {
        if self.knows_problems() { self.contest.problems(db).await } else { Ok(Vec::new()) }
    }

    /// Submissions and hacks are for the teams and the jury, and not for onlookers.
    pub fn takes_part(&self) -> bool {
        self.is_juror || self.team.is_some()
    }

    /// While the contest runs, statements are for those who have entered.
    pub fn reads_problems(&self) -> bool {
        self.is_juror
            || self.phase() > ContestPhase::Running
            || self.phase() == ContestPhase::Running && self.team.is_some()
    }
}
