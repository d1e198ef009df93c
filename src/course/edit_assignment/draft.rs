//! An assignment as it is typed into its form.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::fields::{MAX_MINUTES, count, deadline, local_time, time_value};
use crate::account::secret;
use crate::catalog::StoredProblem;
use crate::course::{Assignment, Counting, Feedback, Part, Points, Terms};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::submission::Kind;

pub const MAX_TITLE_CHARACTERS: usize = 100;
pub const MAX_ATTEMPTS: u32 = 1000;
const MAX_PARTS: usize = 100;

#[derive(Deserialize)]
#[serde(default)]
pub struct Draft {
    pub title: String,
    pub opens_at: String,
    pub due_at: String,
    pub closes_at: String,
    pub late_percent_per_day: String,
    pub counting: Counting,
    pub attempt_limit: String,
    pub window_minutes: String,
    pub feedback: Feedback,
    pub editorials: bool,
    pub hints: bool,
    pub explorer: bool,
    /// The fingerprint of the assignment that the form was filled from.
    pub seen: String,
    /// Those named `points.SLUG.KIND` give the parts.
    #[serde(flatten)]
    other_fields: BTreeMap<String, String>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            title: String::new(),
            opens_at: String::new(),
            due_at: String::new(),
            closes_at: String::new(),
            late_percent_per_day: String::new(),
            counting: Counting::Best,
            attempt_limit: String::new(),
            window_minutes: String::new(),
            feedback: Feedback::Full,
            editorials: false,
            hints: false,
            explorer: false,
            seen: String::new(),
            other_fields: BTreeMap::new(),
        }
    }
}

impl Draft {
    /// Open from now, and due at the end of the day a week on.
    pub fn suggested(zone: &TimeZone) -> Self {
        let now = zone.to_datetime(Time::now().0);
        Self {
            opens_at: now.strftime("%Y-%m-%dT%H:%M").to_string(),
            due_at: format!("{}T23:59", now.date().saturating_add(7.days())),
            late_percent_per_day: "0".into(),
            hints: true,
            explorer: true,
            ..Self::default()
        }
    }

    pub fn of(assignment: &Assignment, zone: &TimeZone) -> Self {
        let terms = &assignment.terms;
        let optional = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
        let minute = |deadline: Time| time_value(deadline.whole_minute(), zone);
        let points = |part: &Part| (points_field(&part.problem_slug, part.kind), part.points.to_string());
        Self {
            title: assignment.title.clone(),
            opens_at: time_value(terms.opens_at, zone),
            due_at: minute(terms.due_at),
            closes_at: if terms.closes_at == terms.due_at { String::new() } else { minute(terms.closes_at) },
            late_percent_per_day: terms.late_percent_per_day.to_string(),
            counting: terms.counting,
            attempt_limit: optional(terms.attempt_limit),
            window_minutes: optional(terms.window_minutes),
            feedback: terms.feedback,
            editorials: terms.editorials,
            hints: terms.hints,
            explorer: terms.explorer,
            seen: fingerprint(assignment),
            other_fields: assignment.parts.iter().map(points).collect(),
        }
    }

    /// Empty for a kind that is no part of the assignment.
    pub fn points(&self, problem: &StoredProblem, kind: &Kind) -> &str {
        self.other_fields.get(&points_field(&problem.slug, *kind)).map_or("", |typed| typed.trim())
    }

    /// Points that were given before the problem changed keep their field, so that saving never drops them unseen.
    pub fn offers(&self, problem: &StoredProblem, kind: &Kind) -> bool {
        kind.can_score(&problem.spec) || !self.points(problem, kind).is_empty()
    }

    pub(super) fn parse(&self, zone: &TimeZone, problems: &[Arc<StoredProblem>]) -> Result<(String, Terms, Vec<Part>)> {
        let title = self.title.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=MAX_TITLE_CHARACTERS).contains(&title.chars().count()) || title.contains(char::is_control) {
            return Err(Error::Invalid(format!("A title is 1 to {MAX_TITLE_CHARACTERS} printable characters.")));
        }
        Ok((title, self.terms(zone)?, self.parts(problems)?))
    }

    fn terms(&self, zone: &TimeZone) -> Result<Terms> {
        let missing = |field: &str| Error::Invalid(format!("Give the {field}."));
        let opens_at = local_time("opening time", &self.opens_at, zone)?.ok_or_else(|| missing("opening time"))?;
        let due_at = deadline("due time", &self.due_at, zone)?.ok_or_else(|| missing("due time"))?;
        let closes_at = deadline("cut-off", &self.closes_at, zone)?.unwrap_or(due_at);
        if due_at.whole_minute() <= opens_at {
            return Err(Error::invalid("The due time must come after the opening time."));
        }
        if closes_at < due_at {
            return Err(Error::invalid("The cut-off cannot come before the due time."));
        }
        let penalty = count("late penalty", self.late_percent_per_day.trim().trim_end_matches('%'), 0..=100)?;
        Ok(Terms {
            opens_at,
            due_at,
            closes_at,
            late_percent_per_day: penalty.unwrap_or_default() as u8,
            counting: self.counting,
            attempt_limit: count("attempt limit", &self.attempt_limit, 1..=MAX_ATTEMPTS)?,
            window_minutes: count("timed window, in minutes,", &self.window_minutes, 1..=MAX_MINUTES)?,
            feedback: self.feedback,
            editorials: self.editorials,
            hints: self.hints,
            explorer: self.explorer,
        })
    }

    /// In the order of the catalogue.
    fn parts(&self, problems: &[Arc<StoredProblem>]) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for (field, typed) in self.other_fields.iter().filter(|(_, typed)| !typed.trim().is_empty()) {
            let Some(named) = field.strip_prefix("points.") else { continue };
            let (slug, kind_id) = named.rsplit_once('.').unwrap_or((named, ""));
            let problem = problems.iter().find(|problem| problem.slug == slug);
            let problem = problem.ok_or_else(|| Error::Invalid(format!("There is no problem “{slug}” to assign.")))?;
            let title = &problem.prose.title;
            let kind = Kind::from_id(kind_id);
            let kind = kind.ok_or_else(|| Error::Invalid(format!("{title} cannot be solved by “{kind_id}”.")))?;
            let points =
                Points::parse(typed).map_err(|cause| Error::Invalid(format!("{title}, {}: {cause}", kind.label())))?;
            parts.push(Part {
                problem_id: problem.id,
                problem_slug: problem.slug.clone(),
                problem_title: title.clone(),
                kind,
                points,
            });
        }
        if parts.is_empty() {
            return Err(Error::invalid("Give points to at least one way of solving a problem."));
        }
        if parts.len() > MAX_PARTS {
            return Err(Error::Invalid(format!("An assignment may have at most {MAX_PARTS} parts.")));
        }
        parts.sort_by_key(|part| (part.problem_id, part.kind as u8));
        Ok(parts)
    }
}

fn points_field(slug: &str, kind: Kind) -> String {
    format!("points.{slug}.{}", kind.id())
}

pub(super) fn fingerprint(assignment: &Assignment) -> String {
    let parts: Vec<_> = assignment.parts.iter().map(|part| (part.problem_id, part.kind, part.points)).collect();
    secret::digest(&format!("{:?}", (&assignment.title, &assignment.terms, parts)))
}
