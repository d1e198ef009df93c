//! The pages of a game against the engine: starting it, the board, and the review.

mod board;
mod game_page;
mod margin_plot;
mod review;
mod start;
mod words;

use actix_web::web::{get, post};

pub use start::StartForm;
pub use words::taking;

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    router
        .route("/problems/{slug}/play", get().to(start::show))
        .route("/problems/{slug}/play", post().to(start::start))
        .route("/games/{id}", get().to(game_page::show))
        .route("/games/{id}", post().to(game_page::act));
}
