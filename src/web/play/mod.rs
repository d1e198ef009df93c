use actix_web::web::ServiceConfig;

pub fn routes(_: &mut ServiceConfig) {}

/// The Play tab of the problem page.
pub struct StartForm;

impl StartForm {
    pub async fn load(
        _: &super::App,
        _: &super::visitor::Visitor,
        _: &crate::catalog::StoredProblem,
    ) -> crate::error::Result<Self> {
        Ok(Self)
    }
}
