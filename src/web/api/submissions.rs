//! Sending work, and reading what came of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use actix_web::http::header::{ContentType, LOCATION};
use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::body::Body;
use super::caller::Caller;
use super::new_submission::NewSubmission;
use super::{List, Wait};
use crate::budget::Turn;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::judge::{Counterexample, FailingInput, Report, Suspect, Verdict, WrongCell};
use crate::language::{Crash, Language};
use crate::problem::oracle::Mistake;
use crate::submission::bug::note::StaffNote;
use crate::submission::search::Filter;
use crate::submission::{self, Kind, SubmitTo, Summary, Work};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, link};

const DEFAULT_PAGE_SIZE: usize = 50;
const MAX_PAGE_SIZE: usize = 200;
const LONGEST_WAIT_FOR_EXPLANATION: Duration = Duration::from_secs(20);

#[derive(Serialize, ToSchema)]
pub struct Submission {
    id: PublicId,
    problem: String,
    kind: Kind,
    /// Null unless it is code.
    language: Option<Language>,
    created_at: Time,
    /// The assignment that it belongs to, if any.
    assignment: Option<PublicId>,
    /// The contest that it counts in, if any.
    contest: Option<PublicId>,
    #[serde(flatten)]
    report: ReportSoFar,
    /// Why and until when part of the report is locked; null if none is.
    withheld: Option<String>,
    /// What staff wrote on a wrong program's bug. Empty while a lock limits feedback.
    staff_notes: Vec<StaffNote>,
    /// What was sent. Lists leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<Work>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum ReportSoFar {
    Judged(Box<Report>),
    Waiting(Box<Waiting>),
}

/// The report's fields before there is one.
#[derive(Default, Serialize, ToSchema)]
struct Waiting {
    #[schema(schema_with = null_only)]
    verdict: Option<Verdict>,
    score: u8,
    counterexample: Option<Counterexample>,
    failing_input: Option<FailingInput>,
    crash: Option<Crash>,
    suspect: Option<Suspect>,
    first_wrong_cell: Option<WrongCell>,
    diagnosis: Option<Mistake>,
    explaining: bool,
}

fn null_only() -> utoipa::openapi::Object {
    utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::Null).build()
}

impl From<Summary> for Submission {
    fn from(summary: Summary) -> Self {
        let report = match summary.judging {
            Some(judging) => ReportSoFar::Judged(Box::new(judging.report.in_words())),
            None => ReportSoFar::Waiting(Box::default()),
        };
        let Summary { id, problem_slug: problem, kind, language, created_at, withheld, staff_notes, .. } = summary;
        let assignment = summary.assignment.map(|assignment| assignment.id);
        let contest = summary.contest.map(|contest| contest.id);
        Self { id, problem, kind, language, created_at, assignment, contest, report, withheld, staff_notes, work: None }
    }
}

async fn whole(submission: submission::Submission) -> Result<Vec<u8>> {
    json(Submission { work: Some(submission.work), ..submission.summary.into() }, submission.turn).await
}

/// What took a turn to read is large, and writing it out would hold up every other request on this thread.
async fn json(value: impl Serialize + Send + 'static, turn: Option<Arc<Turn>>) -> Result<Vec<u8>> {
    let is_large = turn.is_some();
    let write = move || {
        let _turn = turn;
        serde_json::to_vec(&value)
    };
    Ok(if is_large { tokio::task::spawn_blocking(write).await? } else { write() }?)
}

/// Submit
#[utoipa::path(post, path = "/api/v1/submissions", operation_id = "create_submission", request_body = NewSubmission,
    responses((status = 201, description = "The stored submission", body = Submission)))]
pub async fn create(app: Data<App>, Caller(user): Caller, body: Body) -> Result<HttpResponse> {
    let NewSubmission { problem, assignment, contest, attempt } = body.parse()?;
    let problem = app.policy.problem(Some(&user), &problem).await?;
    let submit_to = contest.map(SubmitTo::Contest).or(assignment);
    let id = app.dispatcher.submit(app.policy.permit_submission(&user, &problem, attempt, submit_to).await?).await?;
    let body = whole(app.submission(&user, id).await?).await?;
    Ok(HttpResponse::Created()
        .content_type(ContentType::json())
        .insert_header((LOCATION, format!("/api/v1/submissions/{id}")))
        .body(body))
}

#[derive(Clone, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// Only this problem's slug.
    problem: Option<String>,
    kind: Option<Kind>,
    /// Only work for this assignment.
    assignment: Option<PublicId>,
    /// Only submissions older than this one.
    before: Option<PublicId>,
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<usize>,
}

/// List your submissions
///
/// Newest first. A page ends early where its reports are large, so follow `next`.
#[utoipa::path(get, path = "/api/v1/submissions", operation_id = "list_submissions", params(ListQuery),
    responses((status = 200, description = "One page", body = List<Submission>)))]
pub async fn list(app: Data<App>, Caller(user): Caller, request: HttpRequest, query: Query<ListQuery>) -> Reply {
    let size = query.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    if !(1..=MAX_PAGE_SIZE).contains(&size) {
        return Err(Error::Invalid(format!("`limit` must be from 1 to {MAX_PAGE_SIZE}.")));
    }
    let filter = Filter {
        user_id: Some(user.id),
        problem_slug: query.problem.clone(),
        kind: query.kind,
        assignment: query.assignment,
        ..Filter::default()
    };
    let permit = app.policy.permit_reading(&user);
    let found = app.readers.list_with_reports(&app.db, &permit, filter, query.before, size).await?;
    let found = app.policy.redact_page(&user, found).await?;
    let url = format!("{}{}", app.deployment.base_url(&request), request.path());
    let next = found.next.map(|last| link(&url, ListQuery { before: Some(last), ..query.0.clone() }));
    let list = List { items: found.items.into_iter().map(Submission::from).collect(), next };
    Ok(HttpResponse::Ok().content_type(ContentType::json()).body(json(list, found.turn).await?))
}

/// Read a submission
///
/// `wait` also holds the reply while `explaining` is true, for at most 20 seconds past the verdict.
#[utoipa::path(get, path = "/api/v1/submissions/{id}", operation_id = "get_submission", params(("id" = PublicId, Path), Wait),
    responses((status = 200, description = "The submission", body = Submission)))]
pub async fn show(
    app: Data<App>,
    Caller(user): Caller,
    id: Path<PublicId>,
    wait: Query<Wait>,
    request: HttpRequest,
) -> Reply {
    let deadline = Instant::now() + wait.patience()?;
    let channel = app.dispatcher.status(*id);
    wait.until(&app, &request, *id, async { Ok(app.policy.summary(&user, *id).await?.judging.is_some()) }).await?;
    let deadline = deadline.min(Instant::now() + LONGEST_WAIT_FOR_EXPLANATION);
    let mut status = channel.subscribe();
    // How many of the jobs are worth waiting for depends on the reader, so the policy is asked after each step.
    while Instant::now() < deadline && app.policy.summary(&user, *id).await?.is_explaining() {
        let patience = deadline.saturating_duration_since(Instant::now());
        if !app.limits.lend_slot(&request, app.dispatcher.wait_for_change(&mut status, patience)).await {
            break;
        }
    }
    let body = whole(app.submission(&user, *id).await?).await?;
    Ok(HttpResponse::Ok().content_type(ContentType::json()).body(body))
}
