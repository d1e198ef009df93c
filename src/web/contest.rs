//! The pages of contests.

pub mod clarifications;
pub mod entering;
pub mod events;
pub mod hacks;
pub mod manage;
pub mod overview;
pub mod scoreboard;

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    // First, since `/contests/{id}` would take `/contests/new`.
    manage::routes(router);
    clarifications::routes(router);
    entering::routes(router);
    events::routes(router);
    hacks::routes(router);
    overview::routes(router);
    scoreboard::routes(router);
}
