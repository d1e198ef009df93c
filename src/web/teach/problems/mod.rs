//! The instructor's list of problems, from which they are published, hidden and edited.

mod cases;
mod guide;
mod text;

use std::sync::Arc;

use actix_web::web::{self, Data, Path, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page};
use crate::web::visitor::{Instructor, Visitor};

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/admin/problems", web::get().to(list))
        .route("/admin/problems/{slug}", web::get().to(text::show))
        .route("/admin/problems/{slug}", web::post().to(text::save_or_preview))
        .route("/admin/problems/{slug}/hints", web::get().to(guide::show))
        .route("/admin/problems/{slug}/hints", web::post().to(guide::save))
        .route("/admin/problems/{slug}/published", web::post().to(set_published))
        .route("/admin/problems/{slug}/tests", web::get().to(cases::show))
        .route("/admin/problems/{slug}/tests", web::post().to(cases::add))
        .route("/admin/problems/{slug}/tests/remove", web::post().to(cases::remove));
}

#[derive(Template)]
#[template(path = "teach/problems.html")]
struct ListPage {
    visitor: Visitor,
    problems: Vec<Arc<StoredProblem>>,
}

async fn list(instructor: Instructor, app: Data<App>) -> Reply {
    page(ListPage { visitor: instructor.visitor, problems: app.catalog.list().await? })
}

#[derive(Deserialize)]
struct Visibility {
    published: bool,
}

async fn set_published(instructor: Instructor, app: Data<App>, slug: Path<String>, form: Form<Visibility>) -> Reply {
    let problem = app.catalog.find(&slug).await?;
    app.catalog.set_published(problem.id, form.published).await?;
    let state = if form.published { "published" } else { "hidden from learners" };
    Ok(instructor.visitor.redirect_with_notice("/admin/problems", &format!("{} is {state}.", problem.prose.title)))
}
