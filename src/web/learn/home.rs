//! The front page.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

use crate::catalog::StoredProblem;
use crate::submission::Kind;
use crate::submission::progress::Progress;
use crate::web::App;
use crate::web::page::{Reply, page};
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "learn/home.html")]
struct HomePage<'a> {
    visitor: &'a Visitor,
    problems: &'a [Arc<StoredProblem>],
    progress: &'a Progress,
    next: Option<&'a Arc<StoredProblem>>,
}

pub async fn home(app: Data<App>, visitor: Visitor) -> Reply {
    let problems = app.policy.problems(visitor.user()).await?;
    let progress = app.policy.progress(visitor.user()).await?;
    let next = problems.iter().find(|problem| !progress.has_solved(problem.id));
    page(HomePage { visitor: &visitor, problems: &problems, progress: &progress, next })
}
