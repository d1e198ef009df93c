//! Stepping through a run: getting its trace, for the page and the API alike.

mod changes;
mod page;
mod story;

use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::web::get;

use crate::account::User;
use crate::error::Result;
use crate::policy::permit::Permit;
use crate::submission::trace::{self, Cached, ReadTrace, Subject};
use crate::web::App;
use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    router
        .route("/submissions/{id}/trace", get().to(page::of_submission))
        .route("/trials/{id}/trace", get().to(page::of_trial));
}

/// The run, and its trace as JSON if that is there within `patience`. It is made if need be.
pub async fn load(
    app: &App,
    request: &HttpRequest,
    user: &User,
    subject: Subject,
    patience: Duration,
) -> Result<(Permit<ReadTrace>, Option<String>)> {
    let run = permit(app, user, subject).await?;
    let id = match trace::find(&app.db, &run).await? {
        Some(Cached::Made(json)) => return Ok((run, Some(json))),
        Some(Cached::Waiting(id)) => id,
        None => app.dispatcher.start_trace(app.policy.permit_tracing(user, &run)?).await?,
    };
    // A trial's input may be large, and any number of requests may wait.
    drop(run);
    app.limits.lend_slot(request, app.dispatcher.wait_for_trace(id, patience)).await?;
    // A lock may have begun meanwhile.
    let run = permit(app, user, subject).await?;
    Ok(match trace::find(&app.db, &run).await? {
        Some(Cached::Made(json)) => (run, Some(json)),
        _ => (run, None),
    })
}

async fn permit(app: &App, user: &User, subject: Subject) -> Result<Permit<ReadTrace>> {
    match subject {
        Subject::Submission(id) => {
            let submission = app.readers.read(&app.db, &app.policy.permit_reading(user), id).await?;
            app.policy.permit_trace(user, submission).await
        }
        Subject::Trial(id) => app.policy.permit_trial_trace(user, id).await,
    }
}
