//! Editing a problem's title, statement and editorial.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::{StoredProblem, check_description};
use crate::error::{Error, Result};
use crate::problem::{Description, markdown};
use crate::web::App;
use crate::web::explore::Editorial;
use crate::web::form::Form;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "teach/problem_text.html")]
struct TextPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    draft: Description,
    /// The latest revision that the writer has been shown.
    revision: i64,
    error: Option<String>,
    beside: SidePanel,
}

/// What is shown beside the form.
enum SidePanel {
    Saved,
    Preview {
        statement: String,
        editorial: Editorial,
    },
    /// The source that someone else saved first, to merge from.
    Conflict,
}

#[derive(Deserialize)]
pub struct Fields {
    title: String,
    statement: String,
    editorial: String,
    revision: i64,
    /// Present when the preview button sent the form.
    preview: Option<String>,
    /// Present when the text is to be published as well, since what is published must be what the writer sees.
    publish: Option<String>,
}

pub async fn show(Author { visitor, problem, .. }: Author) -> Reply {
    let draft = problem.description.clone();
    let revision = problem.revision;
    page(TextPage { visitor, problem, draft, revision, error: None, beside: SidePanel::Saved })
}

pub async fn save_or_preview(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let mut shown = TextPage {
        visitor,
        problem,
        draft: Description::new(&form.title, &form.statement, &form.editorial),
        revision: form.revision,
        error: None,
        beside: SidePanel::Saved,
    };
    let error = if form.preview.is_some() {
        match preview(Arc::clone(&shown.problem), shown.draft.clone()).await {
            Ok(beside) => return unchanged(page(TextPage { beside, ..shown })),
            Err(error) => error,
        }
    } else {
        match editor.save_description(form.revision, &shown.draft).await {
            Ok(()) if form.publish.is_some() => {
                let notice =
                    format!("The text is saved, and the problem is {}.", super::visibility(&shown.problem, true));
                let done = super::saved(&shown.visitor, &shown.problem, "", &notice);
                return super::publish(&app, &editor, shown.visitor, &shown.problem, done).await;
            }
            Ok(()) => return Ok(super::saved(&shown.visitor, &shown.problem, "", "The text is saved.")),
            Err(error) => error,
        }
    };
    if matches!(error, Error::Conflict(_)) {
        shown.problem = editor.problem().await?;
        shown.revision = shown.problem.revision;
        shown.beside = SidePanel::Conflict;
    }
    refused(error, |error| TextPage { error, ..shown })
}

async fn preview(problem: Arc<StoredProblem>, draft: Description) -> Result<SidePanel> {
    check_description(&draft)?;
    let render = move || SidePanel::Preview {
        statement: markdown::render_for(&problem.slug, &draft.statement),
        editorial: Editorial::of(&problem, &markdown::render_for(&problem.slug, &draft.editorial), true),
    };
    Ok(tokio::task::spawn_blocking(render).await?)
}
