//! The front page: an introduction for a visitor, and their own progress for a user.

mod activity_plot;

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

use self::activity_plot::ActivityPlot;
use super::tracks::TrackCards;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::schedule::agenda::{self, Entry, NextWork};
use crate::db::Time;
use crate::error::{Error, Result};
use crate::submission::Kind;
use crate::submission::insight::{self, MadeMistake, Reason, Step};
use crate::submission::progress::{ANSWERS_IN_A_ROW, Progress};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, page};
use crate::web::paging::{PageNumber, Pager};
use crate::web::visitor::Visitor;

const SHOWN_ROW: [i64; 4] = [5, 3, 4, 5];
/// The two games, which lead the page.
const FIRST_PROBLEMS: usize = 2;
const STEPS: usize = 3;
const TRACKS: usize = 15;
const PROGRESS_ROWS: usize = 10;
const UNFOLDED_MISTAKES: usize = 6;

#[derive(Template)]
#[template(path = "learn/welcome.html")]
struct WelcomePage<'a> {
    visitor: &'a Visitor,
    /// The problem in whose explorer the shown row opens without an account.
    explored: Option<&'a StoredProblem>,
    first: &'a [Arc<StoredProblem>],
    cards: TrackCards<'a>,
}

#[derive(Template)]
#[template(path = "learn/home.html")]
struct HomePage<'a> {
    visitor: &'a Visitor,
    user: &'a User,
    problems: &'a [Arc<StoredProblem>],
    /// Those on this page of the progress table.
    shown: Vec<&'a Arc<StoredProblem>>,
    pager: Pager,
    progress: &'a Progress,
    due: &'a [Entry],
    assigned: Option<NextWork<'a>>,
    cards: TrackCards<'a>,
    now: Time,
    solved: usize,
    steps: Vec<Step<'a>>,
    mistakes: &'a [MadeMistake],
    /// The slugs of the problems whose rows cannot be explored now.
    unexplorable: Vec<&'a str>,
    activity: Option<ActivityPlot>,
    has_leaderboard: bool,
}

impl HomePage<'_> {
    fn may_explore(&self, slug: &str) -> bool {
        !self.unexplorable.contains(&slug)
    }

    fn problem_of(&self, made: &MadeMistake) -> Option<&Arc<StoredProblem>> {
        self.problems.iter().find(|problem| problem.slug == made.latest.problem_slug)
    }
}

pub async fn home(app: Data<App>, visitor: Visitor, asked: Query<PageNumber>) -> Reply {
    let problems = app.policy.listed_problems(visitor.user()).await?;
    let first = &problems[..problems.len().min(FIRST_PROBLEMS)];
    let tracks = app.policy.tracks(visitor.user()).await?;
    let cards = TrackCards { tracks: &tracks[..tracks.len().min(TRACKS)], progress: None };
    let Some(user) = visitor.user() else {
        let explored = open_to_visitors(&app, &problems).await?;
        return page(WelcomePage { visitor: &visitor, explored, first, cards });
    };
    let progress = Progress::of(&app.db, user.id).await?;
    let mistakes = app.policy.misconceptions(user).await?;
    let locks = app.policy.locks(user).await?;
    let locked = problems.iter().filter(|problem| locks.on(problem).explorer.is_some());
    let others = &problems[first.len()..];
    let tried = progress.latest_first().into_iter().filter_map(|id| others.iter().find(|problem| problem.id == id));
    let rows = first.iter().chain(tried).collect();
    let (pager, shown) = Pager::cut(rows, PROGRESS_ROWS, asked.page, "/#progress".into());
    let now = Time::now();
    let due = agenda::due(&app.db, user, now).await?;
    let assigned = agenda::next_work(&app.db, user, &due, now).await?;
    let assigned_way = assigned.as_ref().and_then(|work| work.part).map(|part| (part.problem_id, part.kind));
    let mut steps = insight::next_steps(&problems, &tracks, &progress, &mistakes, assigned_way);
    steps.truncate(STEPS - usize::from(assigned.is_some()));
    page(HomePage {
        due: &due,
        assigned,
        cards: TrackCards { progress: Some(&progress), ..cards },
        now,
        visitor: &visitor,
        user,
        problems: &problems,
        shown,
        pager,
        progress: &progress,
        solved: problems.iter().filter(|problem| progress.has_solved(problem.id)).count(),
        steps,
        mistakes: &mistakes,
        unexplorable: locked.map(|problem| problem.slug.as_str()).collect(),
        activity: ActivityPlot::of(&insight::activity(&app.db, user.id).await?),
        has_leaderboard: app.policy.may_see_leaderboard(user).await?,
    })
}

/// The first game whose explorer is locked for nobody.
async fn open_to_visitors<'a>(app: &App, problems: &'a [Arc<StoredProblem>]) -> Result<Option<&'a StoredProblem>> {
    for problem in problems.iter().filter(|problem| problem.spec.has_engine()) {
        match app.policy.require_explorer(None, problem).await {
            Err(Error::SignInRequired) => {}
            allowed => return allowed.map(|()| Some(&**problem)),
        }
    }
    Ok(None)
}
