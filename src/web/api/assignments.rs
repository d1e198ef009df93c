//! The caller's assignments.

use actix_web::web::{Data, Json, Path};
use serde::Serialize;
use utoipa::ToSchema;

use super::List;
use super::caller::Caller;
use crate::account::User;
use crate::course::schedule::agenda::{self, Entry};
use crate::course::schedule::window;
use crate::course::{ClassAccess, Counting, Feedback, Part, Phase, SuspectLines, gradebook};
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::submission::Kind;
use crate::web::App;

/// An assignment with your own times, extensions included.
#[derive(Serialize, ToSchema)]
pub struct Assignment {
    id: PublicId,
    title: String,
    /// Markdown with maths. Empty while a timed window waits to be started.
    description: String,
    class: PublicId,
    class_name: String,
    /// The zone whose calendar counts the days of lateness.
    time_zone: String,
    phase: Phase,
    opens_at: Time,
    due_at: Time,
    closes_at: Time,
    /// The last instant at which your work is taken: the cut-off, or the end of your window if that comes first.
    ends_at: Time,
    window_minutes: Option<u32>,
    started_at: Option<Time>,
    extended: bool,
    late_percent_per_day: u8,
    counting: Counting,
    /// For each part.
    attempt_limit: Option<u32>,
    feedback: Feedback,
    suspect_lines: SuspectLines,
    editorials: bool,
    hints: bool,
    explorer: bool,
    /// If false, the editorial, the explorer and the hints are locked on each problem whose `recurrence` earns points.
    recurrence_help: bool,
    points: f64,
    /// Your grade: what your attempts earn, or what an instructor set in its place.
    grade: f64,
    /// Empty while a timed window waits to be started.
    parts: Vec<AssignmentPart>,
}

#[derive(Serialize, ToSchema)]
pub struct AssignmentPart {
    problem: String,
    kind: Kind,
    points: f64,
    /// What you have of them.
    earned: f64,
    solved: bool,
}

impl Assignment {
    async fn load(db: &Db, user: &User, entry: Entry, now: Time) -> Result<Self> {
        let Entry { class, assignment, schedule } = entry;
        let grade = gradebook::grade_of(db, &class, &assignment, schedule, user.id).await?;
        let terms = &assignment.terms;
        let shown = if schedule.shows_problems(now) { &assignment.parts[..] } else { &[] };
        let part = |part: &Part| AssignmentPart {
            problem: part.problem_slug.clone(),
            kind: part.kind,
            points: part.points.as_f64(),
            earned: grade.earned_at(part).as_f64(),
            solved: grade.solves(part),
        };
        Ok(Self {
            id: assignment.public_id,
            title: assignment.title.clone(),
            description: if schedule.shows_problems(now) { assignment.description.clone() } else { String::new() },
            class: class.public_id,
            class_name: class.name,
            time_zone: class.time_zone,
            phase: schedule.phase(now),
            opens_at: schedule.opens_at,
            due_at: schedule.due_at,
            closes_at: schedule.closes_at,
            ends_at: schedule.ends_at(),
            window_minutes: schedule.window_minutes,
            started_at: schedule.started_at,
            extended: schedule.extended,
            late_percent_per_day: terms.late_percent_per_day,
            counting: terms.counting,
            attempt_limit: terms.attempt_limit,
            feedback: terms.feedback,
            suspect_lines: terms.allowed_suspect_lines(),
            editorials: terms.editorials,
            hints: terms.hints,
            explorer: terms.allows_explorer(),
            recurrence_help: terms.recurrence_help,
            points: assignment.points().as_f64(),
            grade: grade.points.as_f64(),
            parts: shown.iter().map(part).collect(),
        })
    }
}

/// List your assignments
///
/// Those that have opened in the classes that you attend, by your due time. Archived classes are left out.
#[utoipa::path(get, path = "/api/v1/assignments", operation_id = "list_assignments",
    responses((status = 200, description = "Your assignments", body = List<Assignment>)))]
pub async fn list(app: Data<App>, Caller(user): Caller) -> Result<Json<List<Assignment>>> {
    let now = Time::now();
    let mut items = Vec::new();
    for entry in agenda::of(&app.db, &user, now).await? {
        items.push(Assignment::load(&app.db, &user, entry, now).await?);
    }
    Ok(Json(items.into_iter().collect()))
}

/// Start your timed window
///
/// It cannot be paused. Starting again changes nothing.
#[utoipa::path(post, path = "/api/v1/assignments/{id}/start", operation_id = "start_assignment",
    params(("id" = PublicId, Path)),
    responses((status = 200, description = "The assignment, with its parts", body = Assignment)))]
pub async fn start(app: Data<App>, Caller(user): Caller, id: Path<PublicId>) -> Result<Json<Assignment>> {
    let permit = app.policy.assignment::<ClassAccess>(&user, *id).await?;
    let schedule = window::start(&app.db, &permit).await?;
    let entry = Entry { class: permit.class.clone(), assignment: permit.into_inner().assignment, schedule };
    Ok(Json(Assignment::load(&app.db, &user, entry, Time::now()).await?))
}
