//! The explorer's page: any input's table as it fills, then the way back through it to a solution.

mod arrow;
mod board;
mod call_tree;
mod editorial;
mod explorer;
mod game_tree;

use std::sync::Arc;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::{Deserialize, Serialize};

use self::call_tree::CallTrees;
use self::editorial::Maths;
pub use self::editorial::{Editorial, editorial_markdown};
use self::explorer::Explorer;
use self::game_tree::GameTreePicture;
use crate::catalog::StoredProblem;
use crate::error::{Error, Result};
use crate::policy::ReadableProblem;
use crate::problem::abilities::exploration::{Explorable, Exploration, Wording};
use crate::problem::oracle::Oracle;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, link, page, redirect, refused};
use crate::web::router::Routes;
use crate::web::visitor::Visitor;

const WHY_SIGN_IN: &str = "An assignment or a contest is using this problem, so for now its explorer needs an account.";
/// The most bytes of an input that go in an address. Common proxies take 4 KiB of a reply's headers, and the way through
/// the sign-in page encodes the input a second time.
pub const LONGEST_QUERY: usize = 1_500;

pub fn routes(router: &mut Routes) {
    router.route("/problems/{slug}/explore", get().to(show)).route("/problems/{slug}/explore", post().to(send));
}

#[derive(Default, Deserialize, Serialize)]
struct ExploreQuery {
    input: Option<String>,
    /// A game's name for its input.
    row: Option<String>,
    /// Text, so that a mangled link still shows its input.
    step: Option<String>,
    view: Option<String>,
}

impl ExploreQuery {
    /// None if it would be too long.
    fn link(&self, problem: &StoredProblem) -> Option<String> {
        let query = link("", self);
        (query.len() <= LONGEST_QUERY).then(|| format!("/problems/{}/explore{query}", problem.slug))
    }
}

/// Where the explorer shows this call of a recurrence's function. None if it is not one legal call, or is too long.
pub fn address_of_call(problem: &StoredProblem, input: &str) -> Option<String> {
    let solver = problem.spec.recurrence_solver().filter(|_| input.len() <= LONGEST_QUERY)?;
    let values = solver.values_of(&solver.read_input(input).ok()?).ok()?;
    ExploreQuery { input: Some(solver.signature.named(&values).join(", ")), ..ExploreQuery::default() }.link(problem)
}

#[derive(Template)]
#[template(path = "explore/page.html")]
struct ExplorePage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    wording: Wording,
    typed: &'a str,
    projector: bool,
    solved: Option<Solved>,
    error: Option<String>,
}

struct Solved {
    result: String,
    /// One that can be played.
    row: Option<Vec<i64>>,
    /// Or why there is none.
    explorer: Result<Explorer, String>,
    calls: Option<CallTrees>,
    game_tree: Option<GameTreePicture>,
    maths: Option<Maths>,
}

async fn show(app: Data<App>, visitor: Visitor, slug: Path<String>, address: Query<ExploreQuery>) -> Reply {
    explore(&app, &visitor, &slug, &address).await
}

/// The input is posted, since it may not fit in an address. One that does fit gets its address, to share and to reload.
async fn send(app: Data<App>, visitor: Visitor, slug: Path<String>, form: Form<ExploreQuery>) -> Reply {
    let problem = app.policy.problem(visitor.user(), &slug).await?;
    unchanged(match form.link(&problem) {
        Some(address) => Ok(redirect(&address)),
        None => explore(&app, &visitor, &slug, &form).await,
    })
}

fn ability(problem: &StoredProblem) -> Result<&dyn Explorable> {
    problem.spec.explorable().ok_or(Error::NotFound("explorer"))
}

async fn explore(app: &App, visitor: &Visitor, slug: &str, address: &ExploreQuery) -> Reply {
    let problem = app.policy.problem(visitor.user(), slug).await?;
    let wording = ability(&problem)?.wording();
    let typed = match address.input.as_ref().or(address.row.as_ref()) {
        Some(typed) => typed.clone(),
        None => {
            let problem = Arc::clone(&problem);
            app.limits.compute(visitor.sender, move || ability(&problem).map(|it| it.example(&problem.spec))).await??
        }
    };
    let step = address.step.as_deref().and_then(|step| step.trim().parse().ok());
    let projector = address.view.as_deref() == Some("projector");

    let solving = async {
        app.policy.require_explorer(visitor.user(), &problem).await?;
        app.policy.require_not_dealt(visitor.user(), &problem, &[&typed]).await?;
        let shows_maths = has_opened_editorial(app, visitor, &problem).await?;
        let shared = Arc::clone(&problem);
        let typed = typed.clone();
        let solve = move || -> Result<Solved> {
            let problem = shared;
            let ability = ability(&problem)?;
            let Exploration { result, row, walk } = ability.explore(&typed)?;
            let drawn = walk.as_ref().ok();
            Ok(Solved {
                result,
                row: row.filter(|row| row.len() <= crate::play::OWN_ROWS.max_len),
                calls: drawn.and_then(|walk| walk.calls.as_ref()).map(CallTrees::of),
                game_tree: drawn.and_then(|walk| walk.game_tree.as_ref()).map(GameTreePicture::of),
                maths: shows_maths.then(|| Maths::of(&problem.spec, "")).flatten(),
                explorer: walk.map(|walk| Explorer::of(&problem.slug, ability, walk).on_its_own_page(step, projector)),
            })
        };
        app.limits.compute(visitor.sender, solve).await?
    };
    let solved = solving.await;
    let form =
        ExplorePage { visitor, problem: &problem, wording, typed: &typed, projector: false, solved: None, error: None };
    let error = match (solved, address.link(&problem)) {
        (Ok(solved), _) => {
            let projector = projector && solved.explorer.is_ok();
            return page(ExplorePage { projector, solved: Some(solved), ..form });
        }
        (Err(Error::SignInRequired), Some(here)) => {
            return Ok(visitor.redirect_with_notice(&link("/login", [("next", here)]), WHY_SIGN_IN));
        }
        // The way back from signing in could not carry this input.
        (Err(Error::SignInRequired), None) => {
            Error::Conflict(format!("{WHY_SIGN_IN} Copy your {}, and sign in.", form.wording.field))
        }
        (Err(error), _) => error,
    };
    refused(error, |error| ExplorePage { error, ..form })
}

/// A problem's recurrence belongs to its editorial.
async fn has_opened_editorial(app: &App, visitor: &Visitor, problem: &ReadableProblem) -> Result<bool> {
    let Some(user) = visitor.user().filter(|_| problem.spec.recurrence.is_some()) else { return Ok(false) };
    match app.policy.permit_editorial(user, problem).await {
        Err(Error::Forbidden(_)) => Ok(false),
        permit => Ok(permit?.is_open),
    }
}
