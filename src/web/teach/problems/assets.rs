//! Uploading and removing a statement's images and attachments.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::Removal;
use crate::catalog::StoredProblem;
use crate::catalog::author::MAX_ASSET_MIB;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{Instructor, Visitor};

#[derive(Template)]
#[template(path = "teach/problem_files.html")]
struct FilesPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    error: Option<String>,
}

impl FilesPage {
    fn is_image(name: &str) -> bool {
        mime_guess::from_path(name).first().is_some_and(|kind| kind.type_() == "image")
    }
}

#[derive(Deserialize)]
pub struct Fields {
    #[serde(default)]
    replace: bool,
}

pub async fn show(instructor: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    page(FilesPage { visitor: instructor.visitor, problem: app.catalog.find(&slug).await?, error: None })
}

pub async fn add(instructor: Instructor, app: Data<App>, slug: Path<String>, form: Form<Fields>) -> Reply {
    let (visitor, problem) = (instructor.visitor, app.catalog.find(&slug).await?);
    match app.catalog.add_assets(problem.id, super::sent_files(&form.posted), form.replace).await {
        Ok(()) => Ok(super::saved(&visitor, &problem, "/files", "The upload is saved.")),
        Err(error) => refused(error, |message| FilesPage { visitor, problem, error: Some(message) }),
    }
}

pub async fn remove(instructor: Instructor, app: Data<App>, slug: Path<String>, form: Form<Removal>) -> Reply {
    let problem = app.catalog.find(&slug).await?;
    app.catalog.remove_asset(problem.id, &form.name).await?;
    Ok(super::saved(&instructor.visitor, &problem, "/files", "The file is removed."))
}
