//! Editing a problem's limits, function and checker flags.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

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

impl SettingsPage {
    fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Self {
        let saved = Settings::of(&problem.spec);
        Self {
            visitor,
            problem,
            typed: saved.clone(),
            seen: saved.fingerprint(),
            saved,
            is_disputed: false,
            error: None,
        }
    }
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(SettingsPage::new(visitor, problem))
}

pub async fn save(Author { visitor, problem, catalog }: Author, app: Data<App>, form: Form<Settings>) -> Reply {
    let seen = form.posted.values("seen").next().unwrap_or_default().to_owned();
    let is_sure = form.posted.values("choice").any(|choice| choice == "save_anyway");
    let choice = if is_sure { Choice::SaveAnyway } else { Choice::Ask };
    let judge = app.dispatcher.require_judge().ok();
    let (error, is_disputed) =
        match catalog.save_settings(problem.id, judge, seen.clone(), form.fields.clone(), choice).await {
            Ok(None) => return Ok(super::saved(&visitor, &problem, "/limits", "The settings are saved.")),
            Ok(Some(question)) => (Error::Conflict(question), true),
            Err(error) => (error, false),
        };
    let editor = SettingsPage::new(visitor, catalog.get(problem.id).await?);
    let seen = if matches!(error, Error::Conflict(_)) { editor.seen.clone() } else { seen };
    refused(error, |message| SettingsPage { typed: form.fields, seen, is_disputed, error: Some(message), ..editor })
}
