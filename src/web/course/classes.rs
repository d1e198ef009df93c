//! Course pages: classes.

use actix_web::web::ServiceConfig;

pub fn routes(_config: &mut ServiceConfig) {}
