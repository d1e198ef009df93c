//! The part of a result page that lists old judgings, and lets staff rejudge.

use crate::account::User;
use crate::error::Result;
use crate::submission::Summary;
use crate::submission::rejudge::{self, PastJudging};
use crate::web::App;

pub struct Judgings {
    pub history: Vec<PastJudging>,
    pub may_rejudge: bool,
}

impl Judgings {
    /// `summary` has come through the policy, so `user` may see it.
    pub async fn load(app: &App, user: &User, summary: &Summary) -> Result<Self> {
        Ok(Self {
            history: rejudge::history(&app.db, summary.id).await?,
            may_rejudge: app.policy.may_rejudge(user, summary).await?,
        })
    }
}
