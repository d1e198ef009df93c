//! The JSON API, under `/api/v1`.

mod assignments;
mod body;
mod caller;
mod code;
mod contests;
mod new_submission;
mod openapi;
mod play;
mod problems;
mod progress;
mod submissions;
mod traces;
mod tracks;

use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::web::{get, post};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

pub use self::body::Body;
pub use self::caller::identify;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::router::Routes;

const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub fn routes(router: &mut Routes) {
    router
        .route("/api/v1/problems", get().to(problems::list))
        .route("/api/v1/problems/{slug}", get().to(problems::show))
        .route("/api/v1/problems/{slug}/questions", post().to(problems::question))
        .route("/api/v1/problems/{slug}/editorial", get().to(problems::editorial))
        .route("/api/v1/problems/{slug}/editorial", post().to(problems::open_editorial))
        .route("/api/v1/problems/{slug}/hints", get().to(problems::hints))
        .route("/api/v1/problems/{slug}/hints/{number}", post().to(problems::open_hint))
        .route("/api/v1/problems/{slug}/languages", get().to(code::languages))
        .route("/api/v1/problems/{slug}/trials", post().to(code::start_trial))
        .route("/api/v1/trials/{id}", get().to(code::trial))
        .route("/api/v1/submissions", get().to(submissions::list))
        .route("/api/v1/submissions", post().to(submissions::create))
        .route("/api/v1/submissions/{id}", get().to(submissions::show))
        .route("/api/v1/submissions/{id}/trace", get().to(traces::of_submission))
        .route("/api/v1/trials/{id}/trace", get().to(traces::of_trial))
        .route("/api/v1/tracks", get().to(tracks::list))
        .route("/api/v1/me", get().to(progress::me))
        .route("/api/v1/progress", get().to(progress::list))
        .route("/api/v1/misconceptions", get().to(progress::misconceptions))
        .route("/api/v1/assignments", get().to(assignments::list))
        .route("/api/v1/assignments/{id}/start", post().to(assignments::start))
        .route("/api/v1/contests", get().to(contests::list))
        .route("/api/v1/contests/{id}/entries", post().to(contests::enter))
        .route("/api/v1/problems/{slug}/games", post().to(play::start))
        .route("/api/v1/games/{id}", get().to(play::show))
        .route("/api/v1/games/{id}/actions", post().to(play::act))
        .route("/api/v1/openapi.json", get().to(openapi::document));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// Hold the reply until it is judged, for at most this many seconds. More than 600 counts as 600.
    #[param(minimum = 0)]
    wait: Option<f64>,
}

impl Wait {
    /// `is_judged` is not run unless there is time to wait. It should hold nothing large.
    async fn until(
        &self,
        app: &App,
        request: &HttpRequest,
        id: PublicId,
        is_judged: impl Future<Output = Result<bool>>,
    ) -> Result<()> {
        let patience = self.patience()?;
        let channel = app.dispatcher.status(id);
        if !patience.is_zero() && !is_judged.await? {
            app.limits.lend_slot(request, app.dispatcher.wait_for(channel, patience)).await;
        }
        Ok(())
    }

    fn patience(&self) -> Result<Duration> {
        let seconds = self.wait.unwrap_or_default().clamp(f64::MIN, LONGEST_WAIT.as_secs_f64());
        Duration::try_from_secs_f64(seconds).map_err(|_| Error::invalid("`wait` must be zero or more seconds."))
    }
}

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub struct List<T> {
    items: Vec<T>,
    /// The URL of the next page, or null on the last.
    next: Option<String>,
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), next: None }
    }
}
