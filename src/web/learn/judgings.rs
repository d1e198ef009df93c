pub struct Judgings;

impl Judgings {
    pub async fn load(
        _: &crate::web::App,
        _: &crate::account::User,
        _: &crate::submission::Summary,
    ) -> crate::error::Result<Self> {
        Ok(Self)
    }
}
