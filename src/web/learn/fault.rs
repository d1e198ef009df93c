//! The part of a result page that says what becomes of a judge error.

use actix_web::web::{Data, Path};

use crate::account::User;
use crate::db::PublicId;
use crate::error::Result;
use crate::judge::Verdict;
use crate::submission::{Summary, fault};
use crate::web::App;
use crate::web::page::{Reply, redirect};
use crate::web::visitor::SignedIn;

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
        Ok(Some(match fault::cause(&app.db, summary.id).await? {
            Some(cause) => Self { is_retried: true, cause: app.policy.redact_cause(user, summary, cause).await? },
            None => Self { is_retried: false, cause: None },
        }))
    }
}

pub async fn stop_retrying(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    fault::stop_retrying(&app.db, app.policy.permit_stopping_retries(&who.user, *id).await?).await?;
    Ok(redirect(&format!("/submissions/{id}")))
}
