//! Editing a problem's limits, function and checker flags.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::StoredProblem;
use crate::catalog::author::Settings;
use crate::error::Error;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{Instructor, Visitor};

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

pub async fn show(instructor: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    page(SettingsPage::new(instructor.visitor, app.catalog.find(&slug).await?))
}

pub async fn save(instructor: Instructor, app: Data<App>, slug: Path<String>, form: Form<Settings>) -> Reply {
    let problem = app.catalog.find(&slug).await?;
    let seen = form.posted.values("seen").next().unwrap_or_default().to_owned();
    let Err(error) = app.catalog.save_settings(problem.id, &seen, &form).await else {
        return Ok(super::saved(&instructor.visitor, &problem, "/limits", "The settings are saved."));
    };
    let editor = SettingsPage::new(instructor.visitor, app.catalog.find(&slug).await?);
    let seen = if matches!(error, Error::Conflict(_)) { editor.seen.clone() } else { seen };
    refused(error, |message| SettingsPage { typed: form.fields, seen, error: Some(message), ..editor })
}
