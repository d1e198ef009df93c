//! A contest's rules as they are typed.

use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::contest::edit::rules::{self, Rules};
use crate::contest::{Entry, Scoring};
use crate::course::bounds::Bounds;
use crate::course::edit_class::zone_named;
use crate::error::{Error, Result};
use crate::web::input;

#[derive(Deserialize)]
#[serde(default)]
pub struct RulesForm {
    pub title: String,
    pub entry: Entry,
    pub class: String,
    pub team_size: String,
    pub scoring: Scoring,
    pub penalty_minutes: String,
    pub starts_at: String,
    pub time_zone: String,
    pub minutes: String,
    pub freeze_minutes: String,
    pub hack_minutes: String,
    pub hack_points: String,
}

impl Default for RulesForm {
    fn default() -> Self {
        let mut form = Self::of(Rules::default());
        form.starts_at.clear();
        form
    }
}

impl RulesForm {
    pub fn of(rules: Rules) -> Self {
        Self {
            title: rules.title,
            entry: rules.entry,
            class: rules.class.map(|id| id.to_string()).unwrap_or_default(),
            team_size: rules.team_size.to_string(),
            scoring: rules.scoring,
            penalty_minutes: rules.penalty_minutes.to_string(),
            starts_at: input::time_value(rules.starts_at, &TimeZone::get(&rules.time_zone).unwrap_or(TimeZone::UTC)),
            time_zone: rules.time_zone,
            minutes: rules.minutes.to_string(),
            freeze_minutes: rules.freeze_minutes.to_string(),
            hack_minutes: rules.hack_minutes.to_string(),
            hack_points: rules.hack_points.to_string(),
        }
    }

    pub fn parse(&self) -> Result<Rules> {
        let time_zone = zone_named(&self.time_zone)?;
        let starts_at =
            input::local_time("start", &self.starts_at, &TimeZone::get(&time_zone).map_err(Error::invalid)?)?;
        Ok(Rules {
            title: self.title.clone(),
            entry: self.entry,
            class: self.class.parse().ok(),
            starts_at: starts_at.ok_or_else(|| Error::invalid("Give the contest a start."))?,
            time_zone,
            minutes: number(&rules::MINUTES, &self.minutes)?,
            freeze_minutes: number(&rules::FREEZE_MINUTES, &self.freeze_minutes)?,
            team_size: number(&rules::TEAM_SIZE, &self.team_size)?,
            scoring: self.scoring,
            penalty_minutes: number(&rules::PENALTY_MINUTES, &self.penalty_minutes)?,
            hack_minutes: number(&rules::HACK_MINUTES, &self.hack_minutes)?,
            hack_points: number(&rules::HACK_POINTS, &self.hack_points)?,
        })
    }
}

/// An empty field stands for 0.
pub fn number(bounds: &Bounds, typed: &str) -> Result<u32> {
    Ok(input::count(bounds, typed)?.unwrap_or_default())
}
