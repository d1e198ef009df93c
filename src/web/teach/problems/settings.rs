//! Editing a problem's limits, function and checker flags.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::catalog::author::{Choice, Settings};
use crate::error::Error;
use crate::web::App;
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
    /// Whether `error` says that the reference solution would fail.
    is_disputed: bool,
    error: Option<String>,
}

#[derive(Deserialize)]
pub struct Button {
    #[serde(default)]
    choice: Choice,
}

impl SettingsPage {
    fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Self {
        let saved = Settings::of(&problem.spec);
        let seen = saved.fingerprint();
        Self { visitor, problem, typed: saved.clone(), seen, saved, is_disputed: false, error: None }
    }
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(SettingsPage::new(visitor, problem))
}

pub async fn save(author: Author, app: Data<App>, form: Form<Settings>, button: Form<Button>) -> Reply {
    let Author { visitor, problem, editor } = author;
    let seen = form.posted.seen().to_owned();
    let judge = app.dispatcher.require_judge().ok();
    let (error, is_disputed) = match editor.save_settings(judge, seen.clone(), form.fields.clone(), button.choice).await
    {
        Ok(None) => return Ok(super::saved(&visitor, &problem, "/limits", "The settings are saved.")),
        Ok(Some(question)) => (Error::Conflict(question), true),
        Err(error) => (error, false),
    };
    let shown = SettingsPage::new(visitor, editor.problem().await?);
    let seen = if matches!(error, Error::Conflict(_)) { shown.seen.clone() } else { seen };
    refused(error, |error| SettingsPage { typed: form.fields, seen, is_disputed, error, ..shown })
}
