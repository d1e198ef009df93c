//! A problem's editorial, with an explorer for each row that it works through.

use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::StoredProblem;
use crate::problem::markdown;
use crate::submission::editorial;
use crate::web::App;
use crate::web::page::{Reply, page, redirect};
use crate::web::play::Explorer;
use crate::web::visitor::{SignedIn, Visitor};

/// Bounds the size of the page. Further blocks stay as code.
const MAX_EXPLORERS: usize = 8;

#[derive(Template)]
#[template(path = "learn/editorial.html")]
struct EditorialPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    is_open: bool,
    explorer_locked: bool,
}

impl EditorialPage<'_> {
    /// The editorial's HTML in runs, each with the explorer that follows it.
    /// An `explorer` block whose row cannot be read or drawn stays as code, as all do while the explorer is locked.
    fn passages(&self) -> Vec<(&str, Option<Explorer>)> {
        let html = self.problem.editorial_html();
        let blocks = markdown::fences(html, "explorer").filter(|_| !self.explorer_locked);
        let explorers = blocks.filter_map(|(place, row)| Some((place, Explorer::of_typed(self.problem, &row)?)));
        let mut passages = Vec::new();
        let mut start = 0;
        for (place, explorer) in explorers.take(MAX_EXPLORERS) {
            passages.push((&html[start..place.start], Some(explorer)));
            start = place.end;
        }
        passages.push((&html[start..], None));
        passages
    }
}

pub async fn show(app: Data<App>, who: SignedIn, slug: Path<String>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let is_open = app.policy.permit_editorial(&who.user, &problem).await?.is_open;
    let explorer_locked = app.policy.locked(Some(&who.user), &problem).await?.explorer.is_some();
    page(EditorialPage { visitor: &who.visitor, problem: &problem, is_open, explorer_locked })
}

pub async fn open(app: Data<App>, who: SignedIn, slug: Path<String>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    editorial::open(&app.db, &app.policy.permit_editorial(&who.user, &problem).await?).await?;
    Ok(redirect(&format!("/problems/{}/editorial", problem.slug)))
}
