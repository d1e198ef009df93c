//! The pages under `/admin`, for instructors and admins.

mod judging;
mod problems;
mod results;
mod users;

use actix_web::web::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    problems::routes(config);
    results::routes(config);
    users::routes(config);
}
