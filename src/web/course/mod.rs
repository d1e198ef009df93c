//! The pages of classes and their assignments.

pub mod assignments;
pub mod audit;
pub mod classes;
pub mod comments;
pub mod extensions;
pub mod gradebook;
pub mod insight;
pub mod personal_data;
pub mod roster;
pub mod similarity;

use actix_web::web::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    // First, since `/classes/{id}` would take `/classes/new`.
    classes::routes(config);
    assignments::routes(config);
    audit::routes(config);
    extensions::routes(config);
    gradebook::routes(config);
    insight::routes(config);
    personal_data::routes(config);
    roster::routes(config);
    similarity::routes(config);
    comments::routes(config);
}
