//! The API's description of itself.

use actix_web::HttpResponse;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Ref, ResponseBuilder};
use utoipa::{Modify, OpenApi};

use super::{classes, code, contests, play, problems, progress, submissions};
use crate::web::failure::ProblemDetails;

#[derive(OpenApi)]
#[openapi(
    info(title = "Counterplay", version = "1"),
    paths(
        code::languages,
        code::start_trial,
        code::trial,
        play::start,
        play::show,
        play::act,
        submissions::create,
        submissions::list,
        submissions::show,
    ),
    components(schemas(ProblemDetails)),
    security(("token" = [])),
)]
struct Api;

/// What holds for every operation: the token, and the form of errors.
struct Conventions;

impl Modify for Conventions {
    fn modify(&self, api: &mut utoipa::openapi::OpenApi) {
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        api.components.get_or_insert_default().add_security_scheme("token", bearer);
        let details = ContentBuilder::new().schema(Some(Ref::from_schema_name("ProblemDetails"))).build();
        let error = ResponseBuilder::new().description("An error").content("application/problem+json", details).build();
        for path in api.paths.paths.values_mut() {
            for operation in [&mut path.get, &mut path.post].into_iter().flatten() {
                operation.responses.responses.insert("default".into(), error.clone().into());
            }
        }
    }
}

pub async fn document() -> HttpResponse {
    let mut api = Api::openapi().merge_from(problems::Api::openapi()).merge_from(progress::Api::openapi());
    api.merge(classes::Api::openapi());
    api.merge(contests::Api::openapi());
    Conventions.modify(&mut api);
    HttpResponse::Ok().json(api)
}
