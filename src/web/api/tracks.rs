//! Tracks.

use actix_web::web::{Data, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::List;
use super::caller::Anyone;
use crate::error::Result;
use crate::web::App;

#[derive(Serialize, ToSchema)]
pub struct Track {
    id: String,
    title: String,
    description: String,
    /// The slugs of those that you can read, in order.
    problems: Vec<String>,
}

/// List the tracks
///
/// The built-in ones come first, and then those of instructors that you may see.
#[utoipa::path(get, path = "/api/v1/tracks", operation_id = "list_tracks", security((), ("token" = [])),
    responses((status = 200, description = "The tracks", body = List<Track>)))]
pub async fn list(app: Data<App>, Anyone(user): Anyone) -> Result<Json<List<Track>>> {
    let items = app.policy.tracks(user.as_ref()).await?.into_iter().map(|track| Track {
        id: track.id,
        title: track.title,
        description: track.description,
        problems: track.problems.iter().map(|problem| problem.slug.clone()).collect(),
    });
    Ok(Json(items.collect()))
}
