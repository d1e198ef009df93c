use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

use crate::catalog::StoredProblem;
use crate::submission::progress::Progress;
use crate::web::App;
use crate::web::page::{Reply, page};
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "learn/problems.html")]
struct ProblemsPage<'a> {
    visitor: &'a Visitor,
    problems: &'a [Arc<StoredProblem>],
    progress: &'a Progress,
}

pub async fn show(app: Data<App>, visitor: Visitor) -> Reply {
    let problems = app.policy.problems(visitor.user()).await?;
    let progress = app.policy.progress(visitor.user()).await?;
    page(ProblemsPage { visitor: &visitor, problems: &problems, progress: &progress })
}
