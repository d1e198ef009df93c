//! Course pages: personal_data.

use actix_web::web::ServiceConfig;

pub fn routes(_config: &mut ServiceConfig) {}
