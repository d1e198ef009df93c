//! Editing a problem's summary, what it teaches, its difficulty, tags and hints.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::error::{Error, Result};
use crate::problem::{Difficulty, Guide, MAX_HINTS};
use crate::submission::hint;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;
use crate::web::{App, fields};

const BLANK_HINT_BOXES: usize = 2;

#[derive(Template)]
#[template(path = "teach/problem_guide.html")]
struct GuidePage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    draft: Guide,
    /// The latest revision that the writer has been shown.
    revision: i64,
    learners_by_hint: Vec<i64>,
    error: Option<String>,
}

impl GuidePage {
    async fn load(app: &App, visitor: Visitor, slug: &str) -> Result<Self> {
        let problem = app.catalog.find(slug).await?;
        let learners_by_hint = hint::learners_by_hint(&app.db, problem.id).await?;
        let draft = problem.guide.clone();
        let revision = problem.revision;
        Ok(Self { visitor, problem, draft, revision, learners_by_hint, error: None })
    }

    fn hint_boxes(&self) -> Vec<&str> {
        let blanks = MAX_HINTS.saturating_sub(self.draft.hints.len()).min(BLANK_HINT_BOXES);
        self.draft.hints.iter().map(String::as_str).chain(std::iter::repeat_n("", blanks)).collect()
    }

    /// Each saved hint as HTML, with how many learners have opened it.
    fn saved_hints(&self) -> Vec<(&String, i64)> {
        let learners = self.learners_by_hint.iter().copied().chain(std::iter::repeat(0));
        self.problem.hints_html().iter().zip(learners).collect()
    }
}

#[derive(Deserialize)]
pub struct Fields {
    summary: String,
    /// None from a script, or a page, that is older than the field.
    #[serde(default, deserialize_with = "fields::sent")]
    teaches: Option<String>,
    difficulty: Difficulty,
    tags: String,
    #[serde(default)]
    hint: Vec<String>,
    revision: i64,
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>) -> Reply {
    page(GuidePage::load(&app, visitor, &problem.slug).await?)
}

pub async fn save(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let tags = form.tags.split([',', ';', '，', '、']).map(str::to_owned).collect();
    let hints = form.hint.clone();
    let teaches = form.teaches.as_ref().unwrap_or(&problem.guide.teaches).clone();
    let draft = Guide { summary: form.summary.clone(), teaches, difficulty: form.difficulty, tags, hints }.tidied();
    let Err(error) = editor.save_guide(form.revision, &draft).await else {
        return Ok(super::saved(&visitor, &problem, "/hints", "The hints and tags are saved."));
    };
    let shown = GuidePage::load(&app, visitor, &problem.slug).await?;
    let revision = if matches!(error, Error::Conflict(_)) { shown.revision } else { form.revision };
    refused(error, |error| GuidePage { draft, revision, error, ..shown })
}
