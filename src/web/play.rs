//! All that shows a row game being played: against the engine, and as best play beside a result.

mod best_play;
mod board;
mod game_page;
mod margin_plot;
mod start;
mod view;
mod words;
mod working;

use actix_web::web::{get, post};

pub use best_play::BestPlay;
pub use start::StartForm;
pub use view::Game;
pub use working::Working;

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    router
        .route("/problems/{slug}/play", get().to(start::show))
        .route("/problems/{slug}/play", post().to(start::start))
        .route("/games/{id}", get().to(game_page::show))
        .route("/games/{id}", post().to(game_page::act));
}
