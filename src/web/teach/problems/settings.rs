//! Editing a problem's limits, function and checker flags.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::catalog::author::{Choice, Settings, fingerprint};
use crate::error::{Error, Result};
use crate::problem::Limits;
use crate::problem::signature::{Signature, WrittenSignature};
use crate::text;
use crate::web::App;
use crate::web::form::Form;
use crate::web::input::whole_number;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "teach/problem_settings.html")]
struct SettingsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    saved: Fields,
    typed: Fields,
    seen: String,
    /// Whether `error` says that the reference solution would fail.
    is_disputed: bool,
    error: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    seconds: String,
    memory_mib: String,
    output_mib: String,
    scale_by_language: bool,
    signature: String,
    constraints: String,
    checker_flags: String,
    choice: Choice,
}

impl Fields {
    fn of(settings: &Settings) -> Self {
        Self {
            seconds: settings.seconds.to_string(),
            memory_mib: settings.memory_mib.to_string(),
            output_mib: settings.output_mib.to_string(),
            scale_by_language: settings.scale_by_language,
            signature: settings.signature.as_ref().map(Signature::to_string).unwrap_or_default(),
            constraints: settings.signature.as_ref().map(|it| it.constraints.join("\n")).unwrap_or_default(),
            checker_flags: settings.checker_flags.join(" "),
            choice: Choice::default(),
        }
    }

    fn signature(&self) -> Result<Option<Signature>> {
        match [&self.signature, &self.constraints].map(|text| text.trim().is_empty()) {
            [true, true] => Ok(None),
            [true, false] => {
                Err(Error::invalid("Constraints are about a function's parameters, so give a signature too."))
            }
            _ => WrittenSignature::from_line(&self.signature, &self.constraints)?.read().map(Some),
        }
    }

    fn parse(&self, now: &Limits) -> Result<Settings> {
        let (time, memory, output) = Settings::allowed(now);
        let seconds = text::decimal(self.seconds.trim().trim_end_matches('s'), usize::MAX);
        Ok(Settings {
            seconds: time.check_typed(seconds, &self.seconds)?,
            memory_mib: whole_number(&memory, &self.memory_mib)?,
            output_mib: whole_number(&output, &self.output_mib)?,
            scale_by_language: self.scale_by_language,
            signature: self.signature()?,
            checker_flags: self.checker_flags.split_whitespace().map(str::to_owned).collect(),
        })
    }
}

impl SettingsPage {
    fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Self {
        let settings = Settings::of(&problem.spec);
        let seen = fingerprint(&settings);
        let saved = Fields::of(&settings);
        Self { visitor, problem, typed: saved.clone(), seen, saved, is_disputed: false, error: None }
    }
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    page(SettingsPage::new(visitor, problem))
}

pub async fn save(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let seen = form.posted.seen().to_owned();
    let judge = app.dispatcher.require_judge().ok();
    let saved =
        async { editor.save_settings(judge, seen.clone(), form.parse(&problem.spec.limits)?, form.choice).await };
    let (error, is_disputed) = match saved.await {
        Ok(Ok(())) => return Ok(super::saved(&visitor, &problem, "/limits", "The settings are saved.")),
        Ok(Err(question)) => (Error::Conflict(question), true),
        Err(error) => (error, false),
    };
    let shown = SettingsPage::new(visitor, editor.problem().await?);
    let seen = if matches!(error, Error::Conflict(_)) { shown.seen.clone() } else { seen };
    refused(error, |error| SettingsPage { typed: form.fields, seen, is_disputed, error, ..shown })
}
