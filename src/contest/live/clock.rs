//! Where a contest stands in time, for one reader.

use serde::Serialize;

use crate::contest::{Contest, ContestPhase, Team};
use crate::db::Time;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Clock {
    pub stage: &'static str,
    /// Words that the countdown completes.
    pub label: &'static str,
    /// What the countdown runs to.
    pub until: Option<Time>,
    pub starts_at: Time,
    pub ends_at: Time,
    pub frozen: bool,
}

impl Clock {
    /// A virtual team gets its own times while it competes.
    pub fn of(contest: &Contest, team: Option<&Team>, now: Time) -> Self {
        let own_run = team.filter(|team| team.virtual_start.is_some() && team.is_competing(contest, now));
        let (starts_at, ends_at) = match own_run {
            Some(team) => (team.starts_at(contest), team.ends_at(contest)),
            None => (contest.starts_at, contest.ends_at),
        };
        let (stage, label, until) = match contest.phase(now) {
            _ if own_run.is_some() => ("virtual", "Your virtual run ends in", Some(ends_at)),
            ContestPhase::Upcoming => ("upcoming", "Starts in", Some(starts_at)),
            ContestPhase::Running => ("running", "Running, ends in", Some(ends_at)),
            ContestPhase::Hacking => ("hacking", "Hacking phase, ends in", Some(contest.hacking_ends_at())),
            ContestPhase::Over if contest.finalized_at.is_some() => ("final", "Over, with final standings", None),
            ContestPhase::Over => ("over", "Over", None),
        };
        Self { stage, label, until, starts_at, ends_at, frozen: contest.frozen_since(now).is_some() }
    }

    /// As `1:05:00` or `2 d 1:05:00`. Rounded up, so that zero means that the time has come.
    pub fn countdown(&self, now: Time) -> String {
        let Some(until) = self.until else { return String::new() };
        let seconds = until.0.duration_since(now.0).unsigned_abs().as_millis().div_ceil(1000);
        let within_day = format!("{}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        match seconds / 86_400 {
            0 => within_day,
            days => format!("{days} d {within_day}"),
        }
    }
}
