//! The learner's pages.

mod assets;
mod best_play;
mod code;
mod editorial;
mod events;
mod fault;
mod growth_plot;
mod hints;
pub mod history;
mod home;
mod judgings;
mod leaderboard;
mod notices;
mod problem;
mod problem_list;
mod result;
mod submit;
mod suite_text;
mod table;

use actix_web::web::{get, post};

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    assets::routes(router);
    fault::routes(router);
    hints::routes(router);
    leaderboard::routes(router);
    notices::routes(router);
    table::routes(router);
    router
        .route("/", get().to(home::home))
        .route("/problems", get().to(problem_list::show))
        .route("/problems/{slug}", get().to(problem::show))
        .route("/problems/{slug}/answer", post().to(submit::answer))
        .route("/problems/{slug}/tests", post().to(submit::tests))
        .route("/problems/{slug}/code", post().to(code::submit))
        .route("/problems/{slug}/trials", post().to(code::trial))
        .route("/problems/{slug}/editorial", get().to(editorial::show))
        .route("/problems/{slug}/editorial", post().to(editorial::open))
        .route("/submissions", get().to(history::show))
        .route("/submissions/{id}", get().to(result::show))
        .route("/submissions/{id}/events", get().to(events::stream));
}
