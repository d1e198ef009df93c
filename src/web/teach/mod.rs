//! The pages under `/admin`, for instructors and admins.

mod author;
mod judging;
mod packages;
mod problems;
mod rejudges;
mod results;
mod status;
mod users;

use actix_web::web::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    packages::routes(config);
    rejudges::routes(config);
    problems::routes(config);
    results::routes(config);
    status::routes(config);
    users::routes(config);
}
