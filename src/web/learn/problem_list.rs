//! The list of problems, with its search.

use std::collections::BTreeSet;

use actix_web::web::Data;
use askama::Template;

use crate::catalog::{Search, StoredProblem, Track};
use crate::policy::may_edit;
use crate::problem::Difficulty;
use crate::submission::progress::Progress;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, link, page_or_refusal};
use crate::web::paging::{PageNumber, Pager};
use crate::web::visitor::Visitor;

const PAGE_SIZE: usize = 50;

#[derive(Template)]
#[template(path = "learn/problems.html")]
struct ProblemsPage<'a> {
    visitor: &'a Visitor,
    search: &'a Search,
    found: Vec<&'a StoredProblem>,
    pager: Pager,
    matching: usize,
    total: usize,
    solved: usize,
    tags: BTreeSet<&'a str>,
    tracks: &'a [Track],
    progress: &'a Progress,
    error: Option<String>,
}

impl ProblemsPage<'_> {
    fn may_edit(&self, problem: &StoredProblem) -> bool {
        self.visitor.user().is_some_and(|user| may_edit(user, problem))
    }
}

fn tag_link(tag: &str) -> String {
    link("/problems", Search { tag: tag.to_owned(), ..Search::default() })
}

pub async fn show(app: Data<App>, visitor: Visitor, search: Query<Search>, asked: Query<PageNumber>) -> Reply {
    let problems = app.policy.listed_problems(visitor.user()).await?;
    let progress = match visitor.user() {
        Some(user) => Progress::of(&app.db, user.id).await?,
        None => Progress::default(),
    };
    let tracks = app.policy.tracks(visitor.user()).await?;
    let (found, refusal) = match search.among(&problems, &tracks) {
        Ok(found) => (found, None),
        Err(error) => (Vec::new(), Some(error)),
    };
    let matching = found.len();
    let (pager, found) = Pager::cut(found, PAGE_SIZE, asked.page, link("/problems", &*search));
    page_or_refusal(refusal, |error| ProblemsPage {
        visitor: &visitor,
        search: &search,
        found,
        pager,
        matching,
        total: problems.len(),
        solved: problems.iter().filter(|problem| progress.has_solved(problem.id)).count(),
        tags: problems.iter().flat_map(|problem| &problem.guide.tags).map(String::as_str).collect(),
        tracks: &tracks,
        progress: &progress,
        error,
    })
}
