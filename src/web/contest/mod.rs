//! The pages of contests.

pub mod clarifications;
pub mod entering;
pub mod events;
pub mod hacks;
pub mod manage;
pub mod overview;
pub mod scoreboard;

use actix_web::web::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    // First, since `/contests/{id}` would take `/contests/new`.
    manage::routes(config);
    clarifications::routes(config);
    entering::routes(config);
    events::routes(config);
    hacks::routes(config);
    overview::routes(config);
    scoreboard::routes(config);
}
