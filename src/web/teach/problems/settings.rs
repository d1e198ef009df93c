//! Editing a problem's limits, function and checker flags.

use std::sync::Arc;

use askama::Template;

use crate::catalog::StoredProblem;
use crate::catalog::author::Settings;
use crate::error::Error;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "teach/problem_settings.html")]
struct SettingsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    saved: Settings,
    typed: Settings,
    seen: String,
    error: Option<String>,
}

impl SettingsPage {
    fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Self {
        let saved = Settings::of(&problem.spec);
        Self { visitor, problem, typed: saved.clone(), seen: saved.fingerprint(), saved, error: None }
    }
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(SettingsPage::new(visitor, problem))
}

pub async fn save(Author { visitor, problem, catalog }: Author, form: Form<Settings>) -> Reply {
    let seen = form.posted.values("seen").next().unwrap_or_default().to_owned();
    let Err(error) = catalog.save_settings(problem.id, &seen, &form).await else {
        return Ok(super::saved(&visitor, &problem, "/limits", "The settings are saved."));
    };
    let editor = SettingsPage::new(visitor, catalog.get(problem.id).await?);
    let seen = if matches!(error, Error::Conflict(_)) { editor.seen.clone() } else { seen };
    refused(error, |message| SettingsPage { typed: form.fields, seen, error: Some(message), ..editor })
}
