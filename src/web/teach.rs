//! The pages under `/admin`, for instructors and admins.

mod author;
mod judging;
mod packages;
mod problems;
mod rejudges;
mod results;
mod status;
mod tracks;
mod users;

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    packages::routes(router);
    rejudges::routes(router);
    problems::routes(router);
    results::routes(router);
    status::routes(router);
    tracks::routes(router);
    users::routes(router);
}
