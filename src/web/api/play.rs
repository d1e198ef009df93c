//! Games against the engine.

use actix_web::HttpResponse;
use actix_web::http::header::LOCATION;
use actix_web::web::{Data, Json, Path};
use serde::Deserialize;
use utoipa::ToSchema;

use super::body::Body;
use super::caller::Caller;
use crate::db::PublicId;
use crate::error::Result;
use crate::play::{self, Action, Setup};
use crate::web::App;
use crate::web::play::Game;

/// Start a game
///
/// Reaching the best margin on a dealt row against the perfect engine, with no help, solves the problem by play.
#[utoipa::path(post, path = "/api/v1/problems/{slug}/games", operation_id = "start_game", request_body = Setup,
    params(("slug" = String, Path, example = "stone-game")),
    responses((status = 201, description = "A new game, or one that began the same way and has no move yet", body = Game)))]
pub async fn start(app: Data<App>, Caller(user): Caller, slug: Path<String>, body: Body) -> Result<HttpResponse> {
    let problem = app.policy.problem(Some(&user), &slug).await?;
    let setup: Setup = body.parse()?;
    let game = Game::from(play::start(&app.db, app.policy.permit_game(&user, &problem, &setup).await?).await?);
    Ok(HttpResponse::Created().insert_header((LOCATION, format!("/api/v1/games/{}", game.id))).json(game))
}

/// Read a game
#[utoipa::path(get, path = "/api/v1/games/{id}", operation_id = "get_game", params(("id" = PublicId, Path)),
    responses((status = 200, description = "The game", body = Game)))]
pub async fn show(app: Data<App>, Caller(user): Caller, id: Path<PublicId>) -> Result<Json<Game>> {
    Ok(Json(app.policy.game(&user, *id).await?.into()))
}

#[derive(Deserialize, ToSchema)]
pub struct NewAction {
    /// The game's revision as you last saw it. Any other gets 409 and changes nothing.
    revision: i64,
    #[serde(flatten)]
    action: Action,
}

/// Move, undo, ask for a hint or retry
#[utoipa::path(post, path = "/api/v1/games/{id}/actions", operation_id = "act_in_game", request_body = NewAction,
    params(("id" = PublicId, Path)),
    responses((status = 200, description = "The game afterwards; for a retry, the new game", body = Game)))]
pub async fn act(app: Data<App>, Caller(user): Caller, id: Path<PublicId>, body: Body) -> Result<Json<Game>> {
    let NewAction { revision, action } = body.parse()?;
    let permit = app.policy.permit_game_action(&user, *id, action).await?;
    Ok(Json(play::act(&app.db, permit, revision).await?.into()))
}
