//! The learner's pages.

mod assets;
mod editorial;
mod events;
mod fault;
mod form_values;
mod growth_plot;
mod hints;
pub mod history;
mod home;
mod leaderboard;
mod marked_source;
mod notices;
mod problem;
mod problem_list;
mod recurrence;
mod result;
mod sheet;
mod submit;
mod suite_text;
mod tracks;

use actix_web::web::{get, post};

pub use self::recurrence::Preview;
use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    router
        .route("/", get().to(home::home))
        .route("/tracks", get().to(tracks::list))
        .route("/tracks/{id}", get().to(tracks::show))
        .route("/problems", get().to(problem_list::show))
        .route("/problems/{slug}", get().to(problem::show))
        .route("/problems/{slug}/files/{name}", get().to(assets::show))
        .route("/problems/{slug}/hints/{number}", post().to(hints::open))
        .route("/problems/{slug}/answer", post().to(submit::answer))
        .route("/problems/{slug}/table", post().to(submit::table))
        .route("/problems/{slug}/tests", post().to(submit::tests))
        .route("/problems/{slug}/recurrence", post().to(submit::recurrence))
        .route("/problems/{slug}/recurrence/preview", post().to(recurrence::preview))
        .route("/problems/{slug}/code", post().to(submit::code))
        .route("/problems/{slug}/trials", post().to(submit::trial))
        .route("/problems/{slug}/editorial", get().to(editorial::show))
        .route("/problems/{slug}/editorial", post().to(editorial::open))
        .route("/submissions", get().to(history::show))
        .route("/submissions/{id}", get().to(result::show))
        .route("/submissions/{id}/events", get().to(events::stream))
        .route("/submissions/{id}/stop-retrying", post().to(fault::stop_retrying))
        .route("/notices", get().to(notices::list))
        .route("/notices/read", post().to(notices::mark_read))
        .route("/leaderboard", get().to(leaderboard::show))
        .route("/leaderboard/listed", post().to(leaderboard::set_listed))
        .route("/leaderboard/enabled", post().to(leaderboard::set_enabled));
}
