//! The part of a result page that says what becomes of a judge error.

use actix_web::web::{Data, Path, post};

use crate::account::User;
use crate::db::PublicId;
use crate::error::Result;
use crate::judge::Verdict;
use crate::submission::{Summary, fault};
use crate::web::App;
use crate::web::page::{Reply, redirect};
use crate::web::router::Routes;
use crate::web::visitor::SignedIn;

pub fn routes(router: &mut Routes) {
    router.route("/submissions/{id}/stop-retrying", post().to(stop_retrying));
}

pub struct Fault {
    pub is_retried: bool,
    /// Only for those who can do something about it.
    pub cause: Option<String>,
}

impl Fault {
    /// `summary` has come through the policy, so `user` may see it.
    pub async fn load(app: &App, user: &User, summary: &Summary) -> Result<Option<Self>> {
        if summary.report().is_none_or(|report| report.verdict != Verdict::JudgeError) {
            return Ok(None);
        }
        let cause = fault::cause(&app.db, summary.id).await?;
        let may_handle = app.policy.may_handle_fault(user, summary).await?;
        Ok(Some(Self { is_retried: cause.is_some(), cause: cause.filter(|_| may_handle) }))
    }
}

async fn stop_retrying(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    app.policy.stop_retrying(&who.user, *id).await?;
    Ok(redirect(&format!("/submissions/{id}")))
}
