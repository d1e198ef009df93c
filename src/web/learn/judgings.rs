//! The part of a result page that lists old judgings, and lets staff rejudge.

use crate::account::User;
use crate::error::Result;
use crate::submission::Summary;
use crate::submission::notice::Notice;
use crate::submission::rejudge::{self, PastJudging};
use crate::web::App;

pub struct Judgings {
    pub history: Vec<PastJudging>,
    /// What the reader was told of them.
    pub notices: Vec<Notice>,
    pub may_rejudge: bool,
}

impl Judgings {
    /// `summary` has come through the policy, so `user` may see it.
    pub async fn load(app: &App, user: &User, summary: &Summary) -> Result<Self> {
        let history = rejudge::history(&app.db, summary.id).await?;
        let notices = match history.len() {
            0 | 1 => Vec::new(),
            judgings => app.policy.notices(user, Some(summary.id), None, judgings as i64).await?,
        };
        Ok(Self { history, notices, may_rejudge: app.policy.may_rejudge(user, summary).await? })
    }
}
