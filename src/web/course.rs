//! The pages of classes and their assignments.

pub mod assignments;
pub mod audit;
pub mod bugs;
pub mod classes;
pub mod comments;
pub mod extensions;
mod finder;
pub mod gradebook;
pub mod insight;
pub mod personal_data;
pub mod roster;
pub mod similarity;

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    // First, since `/classes/{id}` would take `/classes/new`.
    classes::routes(router);
    assignments::routes(router);
    audit::routes(router);
    extensions::routes(router);
    gradebook::routes(router);
    insight::routes(router);
    personal_data::routes(router);
    roster::routes(router);
    similarity::routes(router);
    comments::routes(router);
    bugs::routes(router);
}
