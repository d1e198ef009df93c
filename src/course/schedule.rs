//! An assignment's times as they hold for one learner, with extensions and the timed window taken into account.

pub mod agenda;
#[cfg(test)]
mod tests;
pub mod window;

use std::collections::{BTreeMap, HashMap};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Assignment, Class, Terms};
use crate::db::{Db, Time};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub opens_at: Time,
    pub due_at: Time,
    pub closes_at: Time,
    /// With any extra time.
    pub window_minutes: Option<u32>,
    pub started_at: Option<Time>,
    pub extended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Upcoming,
    /// Open, but the learner has not started their timed window.
    Unstarted,
    /// Work is taken, on time or late.
    Open,
    /// The learner's window has run out, though others may still be working.
    TimeUp,
    Closed,
}

impl Schedule {
    /// For someone with no extension who has not started.
    pub fn as_set(terms: &Terms) -> Self {
        let Terms { opens_at, due_at, closes_at, window_minutes, .. } = *terms;
        Self { opens_at, due_at, closes_at, window_minutes, started_at: None, extended: false }
    }

    /// The last instant at which work is taken.
    pub fn ends_at(&self) -> Time {
        let window = self.started_at.zip(self.window_minutes);
        let window_end = window.map(|(start, minutes)| start.plus(SignedDuration::from_mins(minutes.into())));
        window_end.map_or(self.closes_at, |end| end.min(self.closes_at))
    }

    /// A timed assignment keeps its problems back until the learner starts, or it is over.
    pub fn shows_problems(&self, now: Time) -> bool {
        !matches!(self.phase(now), Phase::Upcoming | Phase::Unstarted)
    }

    pub fn phase(&self, now: Time) -> Phase {
        if now < self.opens_at {
            Phase::Upcoming
        } else if now > self.closes_at {
            Phase::Closed
        } else if self.window_minutes.is_some() && self.started_at.is_none() {
            Phase::Unstarted
        } else if now > self.ends_at() {
            Phase::TimeUp
        } else {
            Phase::Open
        }
    }

    /// Where the learner stands, in a sentence.
    pub fn in_words(&self, class: &Class, now: &Time) -> String {
        let phase = self.phase(*now);
        let end = class.local(&self.ends_at());
        let timed = if phase == Phase::Unstarted { "Timed, and not started. " } else { "" };
        match phase {
            _ if class.archived => "The class is archived, and takes no more work.".into(),
            // Only an admin who is a learner of the class sees an assignment this early.
            Phase::Upcoming => format!("Opens {}.", class.local(&self.opens_at)),
            Phase::Closed => format!("Closed {}.", class.local(&self.closes_at)),
            Phase::TimeUp => format!("Your time ended {end}."),
            _ if *now > self.due_at => format!("{timed}Past due. Late work is taken until {end}."),
            _ if self.ends_at() < self.due_at => format!("Your time ends {end}."),
            _ => format!("{timed}Due {}.", class.local(&self.due_at)),
        }
    }

    /// Begun calendar days since the due time. A day ends when the class's clock shows the due time again.
    pub fn days_late(&self, received_at: Time, zone: &TimeZone) -> u32 {
        if received_at <= self.due_at {
            return 0;
        }
        let due = self.due_at.0.to_zoned(zone.clone());
        // A clock change moves a day's end by less than a day, so the count is at least this.
        let at_least = (received_at.0.duration_since(self.due_at.0).as_hours() / 24).max(1) as u32;
        let covers = |days: &u32| due.saturating_add(i64::from(*days).days()).timestamp() >= received_at.0;
        (at_least..).find(covers).unwrap_or(at_least)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoreTime {
    pub due_at: Option<Time>,
    pub closes_at: Option<Time>,
    pub extra_minutes: u32,
}

/// The extensions and window starts of some assignments.
#[derive(Default)]
pub struct Schedules {
    pub(super) for_learner: HashMap<(i64, i64), MoreTime>,
    pub(super) for_section: HashMap<i64, BTreeMap<String, MoreTime>>,
    started: HashMap<(i64, i64), Time>,
}

impl Schedules {
    /// With `only_user`, it answers for that learner alone.
    pub async fn load(db: &Db, assignments: &[Assignment], only_user: Option<i64>) -> Result<Self> {
        let mut schedules = Self::default();
        if assignments.is_empty() {
            return Ok(schedules);
        }
        let ids = serde_json::to_string(&assignments.iter().map(|assignment| assignment.id).collect::<Vec<_>>())?;
        let (first_user, last_user) = only_user.map_or((0, i64::MAX), |id| (id, id));
        let extensions = sqlx::query!(
            r#"SELECT assignment_id, user_id, section, due_at AS "due_at: Time", closes_at AS "closes_at: Time",
                      extra_minutes AS "extra_minutes: u32"
               FROM extensions
               WHERE assignment_id IN (SELECT value FROM json_each(?)) AND (user_id IS NULL OR user_id BETWEEN ? AND ?)"#,
            ids,
            first_user,
            last_user,
        );
        for row in extensions.fetch_all(db.read()).await? {
            let more = MoreTime { due_at: row.due_at, closes_at: row.closes_at, extra_minutes: row.extra_minutes };
            if let Some(user_id) = row.user_id {
                schedules.for_learner.insert((row.assignment_id, user_id), more);
            } else if let Some(section) = row.section {
                schedules.for_section.entry(row.assignment_id).or_default().insert(section, more);
            }
        }
        let starts = sqlx::query!(
            "SELECT assignment_id, user_id, started_at FROM window_starts
             WHERE assignment_id IN (SELECT value FROM json_each(?)) AND user_id BETWEEN ? AND ?",
            ids,
            first_user,
            last_user,
        );
        let starts = starts.fetch_all(db.read()).await?.into_iter();
        schedules.started = starts.map(|row| ((row.assignment_id, row.user_id), row.started_at.into())).collect();
        Ok(schedules)
    }

    /// Where a learner's own extension and their section's differ, they get the more generous of each time.
    pub fn of(&self, assignment: &Assignment, user_id: i64, section: &str) -> Schedule {
        let Terms { opens_at, due_at, closes_at, window_minutes, .. } = assignment.terms;
        let own = self.for_learner.get(&(assignment.id, user_id));
        let shared = self.for_section.get(&assignment.id).and_then(|sections| sections.get(section));
        let granted = || own.into_iter().chain(shared);
        let due_at = granted().filter_map(|more| more.due_at).fold(due_at, Time::max);
        let extra_minutes = granted().map(|more| more.extra_minutes).max().unwrap_or_default();
        Schedule {
            opens_at,
            due_at,
            closes_at: granted().filter_map(|more| more.closes_at).fold(closes_at.max(due_at), Time::max),
            window_minutes: window_minutes.map(|minutes| minutes.saturating_add(extra_minutes)),
            started_at: self.started.get(&(assignment.id, user_id)).copied(),
            extended: own.or(shared).is_some(),
        }
    }
}
