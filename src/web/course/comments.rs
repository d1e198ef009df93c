//! Course pages: comments.

use actix_web::web::ServiceConfig;

pub fn routes(_config: &mut ServiceConfig) {}

#[derive(askama::Template)]
#[template(path = "course/comments.html")]
pub struct Comments {}

impl Comments {
    pub async fn load(
        _app: &crate::web::App,
        _who: &crate::web::visitor::SignedIn,
        _summary: &crate::submission::Summary,
    ) -> crate::error::Result<Self> {
        Ok(Self {})
    }
}
