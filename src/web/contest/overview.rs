//! The list of contests, and a contest's first page.

mod submissions;

use std::collections::HashMap;

use actix_web::web::{Data, Path, get};
use askama::Template;

use crate::contest::entering::{self, Application, ProblemStatus, TeamDetails};
use crate::contest::{ContestAccess, ContestPhase, ContestProblem, Entry, Scoring};
use crate::db::PublicId;
use crate::error::Result;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, page};
use crate::web::paging::{PageNumber, Pager};
use crate::web::router::Routes;
use crate::web::visitor::Visitor;

const PAST_ON_A_PAGE: usize = 50;

pub fn routes(router: &mut Routes) {
    router
        .route("/contests", get().to(list))
        .route("/contests/{id}", get().to(show))
        .route("/contests/{id}/submissions", get().to(submissions::list));
}

#[derive(Template)]
#[template(path = "contest/list.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    may_make: bool,
    /// Each with its heading. None is empty.
    groups: Vec<(&'static str, Vec<ContestAccess>)>,
    /// Of the past contests.
    pager: Pager,
}

#[derive(Template)]
#[template(path = "contest/overview.html")]
pub(super) struct Overview<'a> {
    pub visitor: &'a Visitor,
    pub access: &'a ContestAccess,
    pub problems: Vec<ContestProblem>,
    pub statuses: HashMap<i64, ProblemStatus>,
    pub details: Option<TeamDetails>,
    pub typed: Application,
    pub error: Option<String>,
}

impl<'a> Overview<'a> {
    pub async fn of(app: &App, visitor: &'a Visitor, access: &'a ContestAccess) -> Result<Self> {
        let problems = access.known_problems(&app.db).await?;
        let mut details = None;
        let mut statuses = HashMap::new();
        if let Some(team) = &access.team {
            details = Some(TeamDetails::of(&app.db, team.clone()).await?);
            statuses = entering::statuses(&app.db, team).await?;
            if access.contest.scoring == Scoring::Ioi {
                for (problem_id, points) in app.boards.points_of(&access.contest, team).await? {
                    statuses.entry(problem_id).and_modify(|status| status.points = Some(points));
                }
            }
        }
        Ok(Self { visitor, access, problems, statuses, details, typed: Application::default(), error: None })
    }

    /// What stands in the way of the kind of entry that fits the phase.
    fn obstacle(&self) -> Option<&'static str> {
        entering::obstacle(self.access, self.access.phase() > ContestPhase::Running)
    }
}

async fn list(app: Data<App>, visitor: Visitor, asked: Query<PageNumber>) -> Reply {
    let contests = app.policy.contests(visitor.user()).await?.into_iter();
    let (past, rest): (Vec<_>, Vec<_>) = contests.partition(|access| access.phase() == ContestPhase::Over);
    let (now, mut upcoming): (Vec<_>, _) = rest.into_iter().partition(|access| access.phase() > ContestPhase::Upcoming);
    upcoming.reverse();
    let (pager, past) = Pager::cut(past, PAST_ON_A_PAGE, asked.page, "/contests".into());
    let mut groups = vec![("Now", now), ("Upcoming", upcoming), ("Past", past)];
    groups.retain(|(_, contests)| !contests.is_empty());
    page(ListPage { visitor: &visitor, may_make: visitor.user().is_some_and(|user| user.is_staff()), groups, pager })
}

async fn show(app: Data<App>, visitor: Visitor, id: Path<PublicId>) -> Reply {
    let access = app.policy.contest(visitor.user(), *id).await?;
    page(Overview::of(&app, &visitor, &access).await?)
}
