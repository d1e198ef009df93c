//! The read side of the ICPC Contest API.

use actix_web::web::ServiceConfig;

pub fn routes(_config: &mut ServiceConfig) {}
