//! Languages, starter code, and trial runs on the caller's own input.

use actix_web::http::header::LOCATION;
use actix_web::web::{Data, Json, Path};
use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::body::Body;
use super::caller::{Anyone, Caller};
use super::{List, Wait};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::judge::TrialReport;
use crate::judge::code::Code;
use crate::language::Language;
use crate::submission::trial::has_run;
use crate::web::App;
use crate::web::fields::Query;

#[derive(Serialize, ToSchema)]
pub struct OfferedLanguage {
    id: Language,
    name: &'static str,
    /// The toolchain's own description of itself.
    version: String,
    /// Code to begin from.
    starter: String,
    /// Whether it takes a bare function, where the problem has one, as well as a whole program.
    takes_functions: bool,
}

/// List the languages for a problem
///
/// Only those that work on this server; none when code judging is off.
#[utoipa::path(get, path = "/api/v1/problems/{slug}/languages", operation_id = "list_languages",
    security((), ("token" = [])), params(("slug" = String, Path, example = "stone-game")),
    responses((status = 200, description = "The languages", body = List<OfferedLanguage>)))]
pub async fn languages(
    app: Data<App>,
    Anyone(user): Anyone,
    slug: Path<String>,
) -> Result<Json<List<OfferedLanguage>>> {
    let problem = app.policy.problem(user.as_ref(), &slug).await?;
    let offered = app.dispatcher.languages().await?.into_iter().filter_map(|(id, version)| {
        let starter = id.starter(problem.spec.signature.as_ref());
        Some(OfferedLanguage {
            id,
            name: id.label(),
            version: version.ok()?,
            starter,
            takes_functions: id.takes_functions(),
        })
    });
    Ok(Json(offered.collect()))
}

#[derive(Deserialize, ToSchema)]
pub struct NewTrial {
    language: Language,
    source: String,
    /// Written as a test case's `input` is. Give either this or `rerun`.
    #[serde(default, deserialize_with = "given_input")]
    #[schema(example = "[5,3,4,5]")]
    input: Option<String>,
    /// One of your submissions to this problem. The code is run on its `failing_input`, byte for byte.
    rerun: Option<PublicId>,
}

fn given_input<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    crate::judge::suite::typed::as_typed(deserializer).map(Some)
}

#[derive(Serialize, ToSchema)]
pub struct Trial {
    id: PublicId,
    problem: String,
    /// Null until it has run.
    report: Option<TrialReport>,
}

/// Run code on your own input
///
/// It counts for nothing, and only your latest trials are kept.
#[utoipa::path(post, path = "/api/v1/problems/{slug}/trials", operation_id = "create_trial", request_body = NewTrial,
    params(("slug" = String, Path, example = "stone-game")),
    responses((status = 201, description = "The queued trial", body = Trial)))]
pub async fn start_trial(app: Data<App>, Caller(user): Caller, slug: Path<String>, body: Body) -> Result<HttpResponse> {
    let NewTrial { language, source, input, rerun } = body.parse()?;
    let problem = app.policy.problem(Some(&user), &slug).await?;
    let code = Code { language, source };
    let permit = match (&input, rerun) {
        (Some(input), None) => app.policy.permit_trial(&user, &problem, code, input).await?,
        (None, Some(submission)) => app.policy.permit_rerun(&user, &problem, code, submission).await?,
        _ => return Err(Error::invalid("Give either `input` or `rerun`.")),
    };
    let id = app.dispatcher.start_trial(permit).await?;
    let trial = Trial { id, problem: problem.slug.clone(), report: None };
    Ok(HttpResponse::Created().insert_header((LOCATION, format!("/api/v1/trials/{id}"))).json(trial))
}

/// Read a trial
#[utoipa::path(get, path = "/api/v1/trials/{id}", operation_id = "get_trial", params(("id" = PublicId, Path), Wait),
    responses((status = 200, description = "The trial", body = Trial)))]
pub async fn trial(
    app: Data<App>,
    Caller(user): Caller,
    id: Path<PublicId>,
    wait: Query<Wait>,
    request: HttpRequest,
) -> Result<Json<Trial>> {
    wait.until(&app, &request, *id, has_run(&app.db, *id, user.id)).await?;
    let trial = app.policy.trial(&user, *id).await?;
    Ok(Json(Trial { id: trial.id, problem: trial.problem_slug, report: trial.report.map(TrialReport::in_words) }))
}
