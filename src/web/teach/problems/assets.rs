//! Uploading and removing a statement's images and attachments.

use std::sync::Arc;

use askama::Template;
use serde::Deserialize;

use super::Removal;
use crate::catalog::StoredProblem;
use crate::catalog::author::MAX_ASSET_MIB;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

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

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(FilesPage { visitor, problem, error: None })
}

pub async fn add(Author { visitor, problem, editor }: Author, form: Form<Fields>) -> Reply {
    match editor.add_assets(super::sent_files(&form.posted), form.replace).await {
        Ok(()) => Ok(super::saved(&visitor, &problem, "/files", "The upload is saved.")),
        Err(error) => refused(error, |error| FilesPage { visitor, problem, error }),
    }
}

pub async fn remove(Author { visitor, problem, editor }: Author, form: Form<Removal>) -> Reply {
    editor.remove_asset(&form.name).await?;
    Ok(super::saved(&visitor, &problem, "/files", "The file is removed."))
}
