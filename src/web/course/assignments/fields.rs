//! An assignment as it is typed into its form.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::catalog::{StoredProblem, Track};
use crate::course::edit_assignment::{ATTEMPTS, LATE_PERCENT, Settings, WINDOW_MINUTES};
use crate::course::{Assignment, Counting, Feedback, Part, Points, SuspectLines, Terms};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::problem::Difficulty;
use crate::submission::Kind;
use crate::web::fields;
use crate::web::input::{count, deadline, local_time, time_value};
use crate::web::shelves::{Shelf, shelves};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AssignmentForm {
    pub title: String,
    /// None from a script, or a page, that is older than the field.
    #[serde(deserialize_with = "fields::sent")]
    pub description: Option<String>,
    /// The slugs of the problems that come first, with spaces between.
    pub order: String,
    pub opens_at: String,
    pub due_at: String,
    pub closes_at: String,
    pub late_percent_per_day: String,
    pub counting: Counting,
    pub attempt_limit: String,
    pub window_minutes: String,
    pub feedback: Feedback,
    /// None from a script, or a page, that is older than the setting.
    pub suspect_lines: Option<SuspectLines>,
    pub editorials: bool,
    pub hints: bool,
    pub explorer: bool,
    pub recurrence_help: bool,
    /// Those named `points.SLUG.KIND` give the parts.
    #[serde(flatten)]
    other_fields: BTreeMap<String, String>,
}

impl AssignmentForm {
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

    /// With points for code on each of the track's problems that is among `assignable`, since the other ways can be
    /// computed elsewhere. A harder problem is worth more.
    pub fn setting(self, track: &Track, assignable: &[Arc<StoredProblem>]) -> Self {
        let mut problems = track.problems.clone();
        problems.retain(|problem| !problem.spec.tests.is_empty() && assignable.iter().any(|it| it.id == problem.id));
        let points = |problem: &Arc<StoredProblem>| {
            let points = match problem.guide.difficulty {
                Difficulty::Easy => "10",
                Difficulty::Medium => "15",
                Difficulty::Hard => "20",
            };
            (points_field(&problem.slug, Kind::Code), points.to_owned())
        };
        Self {
            title: track.title.clone(),
            description: Some(track.description.clone()),
            order: problems.iter().map(|problem| problem.slug.as_str()).collect::<Vec<_>>().join(" "),
            other_fields: problems.iter().map(points).collect(),
            ..self
        }
    }

    pub fn of(assignment: &Assignment, zone: &TimeZone) -> Self {
        let terms = &assignment.terms;
        let optional = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
        let minute = |deadline: Time| time_value(deadline.whole_minute(), zone);
        let points = |part: &Part| (points_field(&part.problem_slug, part.kind), part.points.to_string());
        let mut slugs: Vec<_> = assignment.parts.iter().map(|part| part.problem_slug.as_str()).collect();
        slugs.dedup();
        Self {
            title: assignment.title.clone(),
            description: Some(assignment.description.clone()),
            order: slugs.join(" "),
            opens_at: time_value(terms.opens_at, zone),
            due_at: minute(terms.due_at),
            closes_at: if terms.closes_at == terms.due_at { String::new() } else { minute(terms.closes_at) },
            late_percent_per_day: terms.late_percent_per_day.to_string(),
            counting: terms.counting,
            attempt_limit: optional(terms.attempt_limit),
            window_minutes: optional(terms.window_minutes),
            feedback: terms.feedback,
            suspect_lines: Some(terms.suspect_lines),
            editorials: terms.editorials,
            hints: terms.hints,
            explorer: terms.explorer,
            recurrence_help: terms.recurrence_help,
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

    /// Those that have points come first, so that none is folded away.
    pub fn shelves(&self, problems: &[Arc<StoredProblem>]) -> Vec<Shelf> {
        let has_points =
            |problem: &&Arc<StoredProblem>| Kind::ALL.iter().any(|way| !self.points(problem, way).is_empty());
        let mut chosen: Vec<_> = problems.iter().filter(has_points).map(|problem| problem.slug.as_str()).collect();
        chosen.sort_by_cached_key(|slug| self.order.split(' ').position(|it| it == *slug).unwrap_or(usize::MAX));
        shelves(problems, &chosen)
    }

    pub fn parse(&self, zone: &TimeZone, problems: &[Arc<StoredProblem>]) -> Result<Settings> {
        Ok(Settings {
            title: self.title.clone(),
            description: self.description.clone().unwrap_or_default(),
            terms: self.terms(zone)?,
            parts: self.parts(problems)?,
            order: self.order.split_whitespace().take(problems.len()).map(String::from).collect(),
        })
    }

    fn terms(&self, zone: &TimeZone) -> Result<Terms> {
        let missing = |field: &str| Error::Invalid(format!("Give the {field}."));
        let opens_at = local_time("opening time", &self.opens_at, zone)?.ok_or_else(|| missing("opening time"))?;
        let due_at = deadline("due time", &self.due_at, zone)?.ok_or_else(|| missing("due time"))?;
        let closes_at = deadline("cut-off", &self.closes_at, zone)?.unwrap_or(due_at);
        let penalty = count(&LATE_PERCENT, self.late_percent_per_day.trim().trim_end_matches('%'))?;
        Ok(Terms {
            opens_at,
            due_at,
            closes_at,
            late_percent_per_day: penalty.unwrap_or_default() as u8,
            counting: self.counting,
            attempt_limit: count(&ATTEMPTS, &self.attempt_limit)?,
            window_minutes: count(&WINDOW_MINUTES, &self.window_minutes)?,
            feedback: self.feedback,
            suspect_lines: self.suspect_lines.unwrap_or_default(),
            editorials: self.editorials,
            hints: self.hints,
            explorer: self.explorer,
            recurrence_help: self.recurrence_help,
        })
    }

    fn parts(&self, problems: &[Arc<StoredProblem>]) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for (field, typed) in self.other_fields.iter().filter(|(_, typed)| !typed.trim().is_empty()) {
            let Some(named) = field.strip_prefix("points.") else { continue };
            let (slug, kind_id) = named.rsplit_once('.').unwrap_or((named, ""));
            let problem = problems.iter().find(|problem| problem.slug == slug);
            let problem = problem.ok_or_else(|| Error::Invalid(format!("There is no problem “{slug}” to assign.")))?;
            let title = &problem.description.title;
            let kind = Kind::from_id(kind_id);
            let kind = kind.ok_or_else(|| Error::Invalid(format!("{title} cannot be solved by “{kind_id}”.")))?;
            let points =
                Points::parse(typed).map_err(|cause| Error::Invalid(format!("{title}, {}: {cause}", kind.label())))?;
            parts.push(Part::new(problem, kind, points));
        }
        Ok(parts)
    }
}

fn points_field(slug: &str, kind: Kind) -> String {
    format!("points.{slug}.{}", kind.id())
}
