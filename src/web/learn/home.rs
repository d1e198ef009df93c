//! The front page: an introduction for a visitor, and their own progress for a user.

mod activity_plot;

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

use self::activity_plot::ActivityPlot;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::course::schedule::agenda::{self, Entry};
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
const PROGRESS_ROWS: usize = 25;

#[derive(Template)]
#[template(path = "learn/welcome.html")]
struct WelcomePage<'a> {
    visitor: &'a Visitor,
    /// The problem in whose explorer the shown row opens without an account.
    explored: Option<&'a StoredProblem>,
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
    due: Vec<Entry>,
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
}

pub async fn home(app: Data<App>, visitor: Visitor, asked: Query<PageNumber>) -> Reply {
    let problems = app.policy.listed_problems(visitor.user()).await?;
    let Some(user) = visitor.user() else {
        let explored = open_to_visitors(&app, &problems).await?;
        return page(WelcomePage { visitor: &visitor, explored });
    };
    let progress = Progress::of(&app.db, user.id).await?;
    let mistakes = app.policy.misconceptions(user).await?;
    let locks = app.policy.locks(user).await?;
    let locked = problems.iter().filter(|problem| locks.on(problem).explorer.is_some());
    let mut rows: Vec<_> = problems.iter().collect();
    if rows.len() > PROGRESS_ROWS {
        rows.sort_by_key(|problem| !progress.has_tried(problem.id));
    }
    let (pager, shown) = Pager::cut(rows, PROGRESS_ROWS, asked.page, "/#progress".into());
    let now = Time::now();
    page(HomePage {
        due: agenda::due(&app.db, user, now).await?,
        now,
        visitor: &visitor,
        user,
        problems: &problems,
        shown,
        pager,
        progress: &progress,
        solved: problems.iter().filter(|problem| progress.has_solved(problem.id)).count(),
        steps: insight::next_steps(&problems, &progress, &mistakes),
        mistakes: &mistakes,
        unexplorable: locked.map(|problem| problem.slug.as_str()).collect(),
        activity: ActivityPlot::of(&insight::activity(&app.db, user.id).await?),
        has_leaderboard: app.policy.may_see_leaderboard(user).await?,
    })
}

/// The first problem whose explorer is locked for nobody.
async fn open_to_visitors<'a>(app: &App, problems: &'a [Arc<StoredProblem>]) -> Result<Option<&'a StoredProblem>> {
    for problem in problems.iter().filter(|problem| problem.spec.has_explorer()) {
        match app.policy.require_explorer(None, problem).await {
            Err(Error::SignInRequired) => {}
            allowed => return allowed.map(|()| Some(&**problem)),
        }
    }
    Ok(None)
}
