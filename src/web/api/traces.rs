//! The steps of a run.

use std::time::Duration;

use actix_web::http::header::{ContentType, RETRY_AFTER};
use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse};
use serde::Serialize;
use utoipa::ToSchema;

use super::caller::Caller;
use crate::account::User;
use crate::db::PublicId;
use crate::language::trace::Trace;
use crate::submission::trace::Subject;
use crate::web::limits::Sender;
use crate::web::page::Reply;
use crate::web::{App, trace};

const PATIENCE: Duration = Duration::from_secs(20);
const RETRY_AFTER_SECONDS: u32 = 1;

#[derive(Serialize, ToSchema)]
pub struct TracedRun {
    /// The whole of standard input.
    input: String,
    #[serde(flatten)]
    trace: Trace,
}

#[derive(Serialize, ToSchema)]
pub struct AwaitedTrace {
    detail: &'static str,
}

/// Step through a submission
///
/// The run on its failing input. The trace is made if need be, and the reply is held for it for at most 20 seconds.
#[utoipa::path(get, path = "/api/v1/submissions/{id}/trace", operation_id = "get_submission_trace",
    params(("id" = PublicId, Path)),
    responses((status = 200, description = "The trace", body = TracedRun),
        (status = 202, description = "It is still being made", body = AwaitedTrace,
            headers(("Retry-After" = u32, description = "Seconds to wait before asking again")))))]
pub async fn of_submission(app: Data<App>, Caller(user): Caller, id: Path<PublicId>, request: HttpRequest) -> Reply {
    show(&app, &request, &user, Subject::Submission(*id)).await
}

/// Step through a trial
///
/// The trace is made if need be, and the reply is held for it for at most 20 seconds.
#[utoipa::path(get, path = "/api/v1/trials/{id}/trace", operation_id = "get_trial_trace",
    params(("id" = PublicId, Path)),
    responses((status = 200, description = "The trace", body = TracedRun),
        (status = 202, description = "It is still being made", body = AwaitedTrace,
            headers(("Retry-After" = u32, description = "Seconds to wait before asking again")))))]
pub async fn of_trial(app: Data<App>, Caller(user): Caller, id: Path<PublicId>, request: HttpRequest) -> Reply {
    show(&app, &request, &user, Subject::Trial(*id)).await
}

async fn show(app: &App, request: &HttpRequest, user: &User, subject: Subject) -> Reply {
    let (run, Some(json)) = trace::load(app, request, user, subject, PATIENCE).await? else {
        let awaited = AwaitedTrace { detail: "The trace is still being made. Ask again." };
        return Ok(HttpResponse::Accepted().insert_header((RETRY_AFTER, RETRY_AFTER_SECONDS)).json(awaited));
    };
    let input = run.into_inner().input;
    let write = move || serde_json::to_vec(&TracedRun { input, trace: serde_json::from_str(&json)? });
    let body = app.limits.compute(Sender::User(user.id), write).await??;
    Ok(HttpResponse::Ok().content_type(ContentType::json()).body(body))
}
