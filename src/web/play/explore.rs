//! The explorer's page: any row's table as it fills, then best play through it.

mod board;
mod explorer;
mod story;
mod tree;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::{Deserialize, Serialize};

use crate::catalog::StoredProblem;
use crate::error::{Error, Result};
use crate::game::solver::{self, Solver};
use crate::game::{Rules, reader};
use crate::text::grouped;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, link, page, redirect, refused};
use crate::web::router::Routes;
use crate::web::visitor::Visitor;
pub use explorer::Explorer;
use tree::GameTree;

const DEFAULT_ROW: &str = "[3, 9, 1, 2, 7, 4]";
const WHY_SIGN_IN: &str = "An assignment or a contest is using this game, so for now its explorer needs an account.";
/// Anyone may ask, so a row must be solved in moments. The lower limit is for a game with only a quadratic solver.
const MAX_SOLVED: usize = 10_000;
const MAX_SOLVED_QUADRATIC: usize = 1_000;
/// The most bytes of a row that go in an address. Common proxies take 4 KiB of a reply's headers, and the way through
/// the sign-in page encodes the row a second time.
pub const LONGEST_QUERY: usize = 1_500;

pub fn routes(router: &mut Routes) {
    router.route("/problems/{slug}/explore", get().to(show)).route("/problems/{slug}/explore", post().to(send));
}

#[derive(Deserialize, Serialize)]
struct ExploreQuery {
    row: Option<String>,
    /// Text, so that a mangled link still shows its row.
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

#[derive(Template)]
#[template(path = "play/explore/page.html")]
struct ExplorePage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    rules: &'a Rules,
    typed: &'a str,
    projector: bool,
    solved: Option<Solved>,
    error: Option<String>,
}

struct Solved {
    row: Vec<i64>,
    result: String,
    explorer: Option<Explorer>,
    tree: Option<GameTree>,
}

async fn show(app: Data<App>, visitor: Visitor, slug: Path<String>, address: Query<ExploreQuery>) -> Reply {
    explore(&app, &visitor, &slug, &address).await
}

/// The row is posted, since it may not fit in an address. One that does fit gets its address, to share and to reload.
async fn send(app: Data<App>, visitor: Visitor, slug: Path<String>, form: Form<ExploreQuery>) -> Reply {
    let problem = app.policy.problem(visitor.user(), &slug).await?;
    unchanged(match form.link(&problem) {
        Some(address) => Ok(redirect(&address)),
        None => explore(&app, &visitor, &slug, &form).await,
    })
}

async fn explore(app: &App, visitor: &Visitor, slug: &str, address: &ExploreQuery) -> Reply {
    let problem = app.policy.problem(visitor.user(), slug).await?;
    let rules = &problem.spec.row_game().map_err(|_| Error::NotFound("game"))?.rules;
    let typed = address.row.as_deref().unwrap_or(DEFAULT_ROW);
    let step = address.step.as_deref().and_then(|step| step.trim().parse().ok());
    let projector = address.view.as_deref() == Some("projector");

    let solving = async {
        app.policy.require_explorer(visitor.user(), &problem).await?;
        app.policy.require_not_dealt(visitor.user(), &problem, &[typed]).await?;
        let slug = problem.slug.clone();
        let game = rules.clone();
        let text = typed.to_owned();
        let solve = move || -> Result<Solved> {
            let row = read_row(&game, &text)?;
            let explorer = Explorer::of(&slug, &game, &row).map(|explorer| explorer.on_its_own_page(step, projector));
            let result = story::result(&game, &solver::solve(&game, &row));
            Ok(Solved { result, tree: GameTree::of(&game, &row), explorer, row })
        };
        app.limits.compute(visitor.sender, solve).await?
    };
    let form = ExplorePage { visitor, problem: &problem, rules, typed, projector: false, solved: None, error: None };
    let error = match (solving.await, address.link(&problem)) {
        (Ok(solved), _) => {
            let projector = projector && solved.explorer.is_some();
            return page(ExplorePage { projector, solved: Some(solved), ..form });
        }
        (Err(Error::SignInRequired), Some(here)) => {
            return Ok(visitor.redirect_with_notice(&link("/login", [("next", here)]), WHY_SIGN_IN));
        }
        // The way back from signing in could not carry this row.
        (Err(Error::SignInRequired), None) => Error::Conflict(format!("{WHY_SIGN_IN} Copy your row, and sign in.")),
        (Err(error), _) => error,
    };
    refused(error, |error| ExplorePage { error, ..form })
}

fn read_row(rules: &Rules, text: &str) -> Result<Vec<i64>> {
    let row = reader::read_row(text).map_err(Error::invalid)?;
    let is_quadratic = Solver::fastest(rules).max_len() < reader::MAX_VALUES;
    let limit = if is_quadratic { MAX_SOLVED_QUADRATIC } else { MAX_SOLVED };
    match row.len() {
        0 => Err(Error::invalid(format!("The row is empty. Type at least one value, such as {DEFAULT_ROW}."))),
        len if len > limit => Err(Error::TooLarge(format!(
            "The row has {} values, but the explorer takes at most {} for this game. \
             The command `counterplay solve` takes longer rows.",
            grouped(len as i128),
            grouped(limit as i128)
        ))),
        _ => Ok(row),
    }
}
