//! Course pages: extensions.

use actix_web::web::ServiceConfig;

pub fn routes(_config: &mut ServiceConfig) {}
