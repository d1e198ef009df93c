//! The contests that the caller can see, and entering one.

use actix_web::web::{Data, Json, Path};
use serde::Serialize;
use utoipa::ToSchema;

use super::List;
use super::body::Body;
use super::caller::{Anyone, Caller};
use crate::contest::entering::{self, Application, TeamDetails};
use crate::contest::{ContestAccess, ContestProblem, Entry, Scoring, Team};
use crate::db::{Db, PublicId, Time};
use crate::error::Result;
use crate::web::App;

/// A contest, with your part in it.
#[derive(Serialize, ToSchema)]
pub struct Contest {
    id: PublicId,
    title: String,
    entry: Entry,
    team_size: i64,
    scoring: Scoring,
    starts_at: Time,
    ends_at: Time,
    freezes_at: Option<Time>,
    hack_minutes: i64,
    juror: bool,
    /// Null unless you have entered.
    team: Option<OwnTeam>,
    /// Empty until you may read them.
    problems: Vec<LetteredProblem>,
}

#[derive(Serialize, ToSchema)]
pub struct OwnTeam {
    id: PublicId,
    name: String,
    members: Vec<String>,
    /// What teammates join with.
    code: Option<String>,
    disqualified: bool,
    /// The start of your own clock, in a virtual run.
    virtual_start: Option<Time>,
}

#[derive(Serialize, ToSchema)]
pub struct LetteredProblem {
    label: String,
    slug: String,
    title: String,
}

impl Contest {
    async fn of(db: &Db, access: ContestAccess) -> Result<Self> {
        let problems = if access.reads_problems() { access.contest.problems(db).await? } else { Vec::new() };
        let ContestAccess { contest, is_juror, team, .. } = access;
        let team = match team {
            Some(team) => {
                let TeamDetails { team, members, code } = TeamDetails::of(db, team).await?;
                let Team { public_id: id, name, disqualified, virtual_start, .. } = team;
                Some(OwnTeam { id, name, members, code, disqualified, virtual_start })
            }
            None => None,
        };
        let lettered = |ContestProblem { label, slug, title, .. }| LetteredProblem { label: label.into(), slug, title };
        Ok(Self {
            id: contest.public_id,
            title: contest.title,
            entry: contest.entry,
            team_size: contest.team_size,
            scoring: contest.scoring,
            starts_at: contest.starts_at,
            ends_at: contest.ends_at,
            freezes_at: contest.freezes_at,
            hack_minutes: contest.hack_minutes,
            juror: is_juror,
            team,
            problems: problems.into_iter().map(lettered).collect(),
        })
    }
}

/// List the contests
///
/// Those that you can see, latest start first.
#[utoipa::path(get, path = "/api/v1/contests", operation_id = "list_contests", security((), ("token" = [])),
    responses((status = 200, description = "The contests", body = List<Contest>)))]
pub async fn list(app: Data<App>, Anyone(user): Anyone) -> Result<Json<List<Contest>>> {
    let mut items = Vec::new();
    for access in app.policy.contests(user.as_ref()).await? {
        items.push(Contest::of(&app.db, access).await?);
    }
    Ok(Json(items.into_iter().collect()))
}

/// Enter a contest
///
/// Send no body to enter alone. While the contest runs, the code that you submit for its problems counts for your team.
#[utoipa::path(post, path = "/api/v1/contests/{id}/entries", operation_id = "enter_contest",
    params(("id" = PublicId, Path)), request_body = Application,
    responses((status = 200, description = "The contest, with your team", body = Contest)))]
pub async fn enter(app: Data<App>, Caller(user): Caller, id: Path<PublicId>, body: Body) -> Result<Json<Contest>> {
    let permit = app.policy.participate(&user, *id).await?;
    entering::enter(&app.db, &permit, &body.parse::<Application>()?).await?;
    Ok(Json(Contest::of(&app.db, app.policy.contest(Some(&user), *id).await?.into_inner()).await?))
}
