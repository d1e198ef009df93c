//! The API's description of itself.

use actix_web::HttpResponse;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Ref, ResponseBuilder};

use super::{assignments, code, contests, play, problems, progress, submissions, traces, tracks};
use crate::web::failure::ProblemDetails;

// An operation's tag is its module's name.
#[derive(OpenApi)]
#[openapi(info(title = "Counterplay", version = "1"), components(schemas(ProblemDetails)), security(("token" = [])),
    paths(
        assignments::list, assignments::start,
        code::languages, code::start_trial, code::trial,
        contests::list, contests::enter,
        play::start, play::show, play::act,
        problems::list, problems::show, problems::question,
        problems::editorial, problems::open_editorial, problems::hints, problems::open_hint,
        progress::me, progress::list, progress::misconceptions,
        submissions::create, submissions::list, submissions::show,
        traces::of_submission, traces::of_trial,
        tracks::list,
    ))]
struct Api;

pub async fn document() -> HttpResponse {
    let mut api = Api::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    let details = ContentBuilder::new().schema(Some(Ref::from_schema_name("ProblemDetails"))).build();
    let error = ResponseBuilder::new().description("An error").content("application/problem+json", details).build();
    for operation in api.paths.paths.values_mut().flat_map(|path| [&mut path.get, &mut path.post]).flatten() {
        operation.responses.responses.insert("default".into(), error.clone().into());
    }
    HttpResponse::Ok().json(api)
}
