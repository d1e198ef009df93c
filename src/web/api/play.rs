//! Games against the engine.

use actix_web::HttpResponse;
use actix_web::http::header::LOCATION;
use actix_web::web::{Data, Json, Path, get, post};
use serde::{Deserialize, Serialize};
use utoipa::{OpenApi, ToSchema};

use super::body::Body;
use super::caller::Caller;
use crate::db::PublicId;
use crate::error::Result;
use crate::game::Move;
use crate::play::{self, Action, Practice, Setup};
use crate::web::App;
use crate::web::router::Routes;

#[derive(OpenApi)]
#[openapi(paths(start, show, act))]
pub struct Api;

pub fn routes(router: &mut Routes) {
    router
        .route("/api/v1/problems/{slug}/games", post().to(start))
        .route("/api/v1/games/{id}", get().to(show))
        .route("/api/v1/games/{id}/actions", post().to(act));
}

#[derive(Serialize, ToSchema)]
pub struct Game {
    id: PublicId,
    problem: String,
    /// Send it with your next action.
    revision: i64,
    row: Vec<i64>,
    /// What is still on the table.
    remaining: Vec<i64>,
    learner_first: bool,
    engine: &'static str,
    /// Both players' moves, in order.
    moves: Vec<Move>,
    legal_moves: Vec<Move>,
    /// The best moves now, after you have asked for a hint.
    hint: Option<Vec<Move>>,
    learner_total: i128,
    engine_total: i128,
    finished: bool,
    /// Why the game does not count, or null while it does.
    practice: Option<Practice>,
    /// Null until the game is finished, and while it is withheld.
    review: Option<Review>,
    /// Why and until when the review is locked; null if it is not.
    withheld: Option<String>,
    /// The result of a finished game that counts.
    submission: Option<PublicId>,
}

#[derive(Serialize, ToSchema)]
struct Review {
    /// Your total minus the engine's.
    margin: i128,
    /// That margin when both play their best.
    best_margin: i128,
    /// For each of `moves`, how much margin its mover gave away.
    costs: Vec<i128>,
}

impl From<play::Game> for Game {
    fn from(game: play::Game) -> Self {
        let (learner_total, engine_total) = game.totals();
        let review = game.has_review().then(|| Review {
            margin: game.margin(),
            best_margin: game.best_margin(),
            costs: game.turns().iter().map(|reviewed| reviewed.cost).collect(),
        });
        Self {
            id: game.id,
            revision: game.revision,
            remaining: game.row[game.span()].to_vec(),
            learner_first: game.learner_first,
            engine: game.engine.id(),
            legal_moves: game.legal_moves(),
            hint: game.hint(),
            learner_total,
            engine_total,
            finished: game.is_finished(),
            practice: game.practice(),
            review,
            withheld: game.withheld.review,
            submission: game.submission,
            problem: game.problem_slug,
            row: game.row,
            moves: game.moves,
        }
    }
}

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
