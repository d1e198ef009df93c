//! The read side of the ICPC Contest API.

mod events;
mod reader;

use actix_web::HttpResponse;
use actix_web::http::header::{self, ContentDisposition, HeaderMap, HeaderValue};
use actix_web::web::{Data, Json, Path, get};
use serde::Deserialize;
use serde_json::Value;

use self::reader::Reader;
use super::App;
use super::router::Routes;
use crate::contest::feed::{self, Collection};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::web::fields::Query;

pub fn routes(router: &mut Routes) {
    router
        .route("/api/ccs", get().to(information))
        .route("/api/ccs/", get().to(information))
        .route("/api/ccs/contests", get().to(contests))
        .route("/api/ccs/contests/{id}", get().to(contest))
        .route("/api/ccs/contests/{id}/access", get().to(access))
        .route("/api/ccs/contests/{id}/state", get().to(state))
        .route("/api/ccs/contests/{id}/scoreboard", get().to(scoreboard))
        .route("/api/ccs/contests/{id}/event-feed", get().to(events::follow))
        .route("/api/ccs/contests/{id}/{collection}", get().to(list))
        .route("/api/ccs/contests/{id}/{collection}/{item}", get().to(item))
        .route("/api/ccs/contests/{id}/submissions/{item}/files", get().to(files));
}

pub fn serves(path: &str) -> bool {
    path.strip_prefix("/api/ccs").is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Lets an overlay on another origin read the replies. With `*`, a browser adds no credentials of its own.
pub fn allow_other_origins(headers: &mut HeaderMap) {
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, HeaderValue::from_static("authorization"));
}

async fn information() -> Json<Value> {
    Json(feed::information())
}

async fn contests(app: Data<App>, reader: Reader) -> Result<Json<Vec<Value>>> {
    let contests = app.policy.contests(reader.user(&app).await?.as_ref()).await?;
    Ok(Json(contests.iter().map(|access| feed::contest_object(&access.contest)).collect()))
}

async fn contest(app: Data<App>, reader: Reader, id: Path<PublicId>) -> Result<Json<Value>> {
    Ok(Json(feed::contest_object(&reader.feed(&app, *id).await?.access.contest)))
}

async fn access(app: Data<App>, reader: Reader, id: Path<PublicId>) -> Result<Json<Value>> {
    Ok(Json(reader.feed(&app, *id).await?.endpoints()))
}

async fn state(app: Data<App>, reader: Reader, id: Path<PublicId>) -> Result<Json<Value>> {
    Ok(Json(reader.feed(&app, *id).await?.state()))
}

#[derive(Deserialize)]
struct Group {
    group_id: Option<String>,
}

async fn scoreboard(app: Data<App>, reader: Reader, id: Path<PublicId>, query: Query<Group>) -> Result<Json<Value>> {
    let feed = reader.feed(&app, *id).await?;
    if query.group_id.is_some() {
        return Err(Error::NotFound("group"));
    }
    Ok(Json(feed.scoreboard(&app.boards).await?))
}

async fn list(
    app: Data<App>,
    reader: Reader,
    path: Path<(PublicId, Collection)>,
    filters: Query<Vec<(String, String)>>,
) -> Result<Json<Vec<Value>>> {
    let (id, collection) = path.into_inner();
    Ok(Json(reader.feed(&app, id).await?.list(collection, &filters).await?))
}

async fn item(app: Data<App>, reader: Reader, path: Path<(PublicId, Collection, String)>) -> Result<Json<Value>> {
    let (id, collection, item) = path.into_inner();
    Ok(Json(reader.feed(&app, id).await?.item(collection, &item).await?))
}

async fn files(app: Data<App>, reader: Reader, path: Path<(PublicId, PublicId)>) -> Result<HttpResponse> {
    let (id, submission) = path.into_inner();
    let user = reader.user(&app).await?.ok_or(Error::SignInRequired)?;
    let access = app.policy.contest_as_juror(&user, id).await?;
    let archive = feed::source_archive(&app.db, &access, submission).await?;
    Ok(HttpResponse::Ok()
        .content_type("application/zip")
        .insert_header(ContentDisposition::attachment("files.zip"))
        .body(archive))
}
