use actix_web::web::ServiceConfig;

pub fn routes(_: &mut ServiceConfig) {}

pub struct Hints;

impl Hints {
    pub async fn load(
        _: &crate::web::App,
        _: &crate::web::visitor::Visitor,
        _: &crate::catalog::StoredProblem,
    ) -> crate::error::Result<Self> {
        Ok(Self)
    }
}
