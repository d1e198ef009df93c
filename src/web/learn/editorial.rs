use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::StoredProblem;
use crate::web::App;
use crate::web::page::{Reply, page, redirect};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "learn/editorial.html")]
struct EditorialPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    is_open: bool,
}

pub async fn show(app: Data<App>, who: SignedIn, slug: Path<String>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    let is_open = app.policy.editorial_is_open(&who.user, &problem).await?;
    page(EditorialPage { visitor: &who.visitor, problem: &problem, is_open })
}

pub async fn open(app: Data<App>, who: SignedIn, slug: Path<String>) -> Reply {
    let problem = app.policy.problem(Some(&who.user), &slug).await?;
    app.policy.open_editorial(&who.user, &problem).await?;
    Ok(redirect(&format!("/problems/{}/editorial", problem.slug)))
}
