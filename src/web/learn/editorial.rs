//! A problem's editorial, for a reader who has solved the problem or asks for it.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::StoredProblem;
use crate::submission::editorial;
use crate::web::App;
use crate::web::explore::Editorial;
use crate::web::page::{Reply, page, redirect};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "learn/editorial.html")]
struct EditorialPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    /// None until the reader has opened it.
    editorial: Option<Editorial>,
}

pub async fn show(app: Data<App>, who: SignedIn, slug: Path<String>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let mut editorial = None;
    if app.policy.permit_editorial(&who.user, &problem).await?.is_open {
        let may_explore = app.policy.locked(Some(&who.user), &problem).await?.explorer.is_none();
        let problem = Arc::clone(&problem);
        let draw = move || Editorial::of(&problem, problem.editorial_html(), may_explore);
        editorial = Some(app.limits.compute(who.visitor.sender, draw).await?);
    }
    page(EditorialPage { visitor: &who.visitor, problem: &problem, editorial })
}

pub async fn open(app: Data<App>, who: SignedIn, slug: Path<String>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    editorial::open(&app.db, &app.policy.permit_editorial(&who.user, &problem).await?).await?;
    Ok(redirect(&format!("/problems/{}/editorial", problem.slug)))
}
