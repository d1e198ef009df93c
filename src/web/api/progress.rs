//! Who the caller is, and how far they have come.

use actix_web::web::{Data, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::List;
use super::caller::Caller;
use crate::account::Role;
use crate::db::PublicId;
use crate::error::Result;
use crate::problem::abilities::Example;
use crate::submission::Kind;
use crate::submission::progress::{self, KindProgress};
use crate::web::App;

#[derive(Serialize, ToSchema)]
pub struct Me {
    id: PublicId,
    name: String,
    role: Role,
}

/// See whose token this is
#[utoipa::path(get, path = "/api/v1/me", operation_id = "get_me",
    responses((status = 200, description = "The token's user", body = Me)))]
pub async fn me(Caller(user): Caller) -> Json<Me> {
    Json(Me { id: user.public_id, name: user.name, role: user.role })
}

#[derive(Serialize, ToSchema)]
pub struct Progress {
    problem: String,
    kind: Kind,
    #[serde(flatten)]
    #[schema(inline)]
    so_far: KindProgress,
}

/// See your progress
///
/// One item for each problem and way of solving.
#[utoipa::path(get, path = "/api/v1/progress", operation_id = "list_progress",
    responses((status = 200, description = "Your progress", body = List<Progress>)))]
pub async fn list(app: Data<App>, Caller(user): Caller) -> Result<Json<List<Progress>>> {
    let progress = progress::Progress::of(&app.db, user.id).await?;
    let problems = app.policy.problems(Some(&user)).await?;
    let items = problems.iter().flat_map(|problem| {
        Kind::offered(&problem.spec).into_iter().map(|kind| Progress {
            problem: problem.slug.clone(),
            kind,
            so_far: progress.get(problem.id, kind),
        })
    });
    Ok(Json(items.collect()))
}

#[derive(Serialize, ToSchema)]
pub struct Misconception {
    id: String,
    name: String,
    explanation: String,
    /// How many of your submissions were diagnosed with it.
    times: u32,
    latest_submission: PublicId,
    /// The shortest row on which it led you wrong; null if none had at most 12 values.
    row: Option<Vec<i64>>,
    /// The same for a function: its arguments.
    input: Option<String>,
    /// The problem that `row` or `input` belongs to.
    problem: String,
    /// The submission that overcame it; null while it is open.
    overcome_by: Option<PublicId>,
}

/// See the misconceptions that you have met
///
/// The open ones come first. One is overcome by a later right answer or table on an input dealt against it, or by
/// later accepted code on the problem where it last showed, if that problem's question can catch it.
#[utoipa::path(get, path = "/api/v1/misconceptions", operation_id = "list_misconceptions",
    responses((status = 200, description = "Your misconceptions", body = List<Misconception>)))]
pub async fn misconceptions(app: Data<App>, Caller(user): Caller) -> Result<Json<List<Misconception>>> {
    let items = app.policy.misconceptions(&user).await?.into_iter().map(|made| Misconception {
        id: made.misconception.id,
        name: made.misconception.name,
        explanation: made.misconception.explanation,
        times: made.times,
        latest_submission: made.latest.submission,
        row: made.smallest.example.as_ref().and_then(Example::row).map(<[i64]>::to_vec),
        input: made.smallest.example.as_ref().and_then(Example::input).map(str::to_owned),
        problem: made.smallest.problem_slug,
        overcome_by: made.overcome_by,
    });
    Ok(Json(items.collect()))
}
