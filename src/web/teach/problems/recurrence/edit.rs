//! The Recurrence tab: a problem's function, constraints, recurrence and named mistakes.

use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;

use super::Fields;
use crate::catalog::StoredProblem;
use crate::catalog::author::RecurrenceEdit;
use crate::error::{Error, Result};
use crate::problem::Spec;
use crate::problem::solver::{MAX_MISTAKES, WrongRecurrence};
use crate::web::App;
use crate::web::form::Form;
use crate::web::learn::Preview;
use crate::web::once::unchanged;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::teach::problems::saved;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "teach/problem_recurrence.html")]
struct RecurrencePage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    saved: Fields,
    typed: Fields,
    preview: Preview,
    /// Whether `error` says that written answers differ from the recurrence's.
    is_disputed: bool,
    /// Whether the form holds what is not saved.
    is_unsaved: bool,
    error: Option<String>,
}

impl Fields {
    fn of(spec: &Spec) -> Result<Self> {
        let (signature, text) =
            spec.signature.as_ref().zip(spec.recurrence.as_ref()).ok_or(Error::NotFound("recurrence"))?;
        let each = |part: fn(&WrongRecurrence) -> &String| text.mistakes.iter().map(part).cloned().collect();
        Ok(Self {
            signature: signature.to_string(),
            constraints: signature.constraints.join("\n"),
            source: Some(text.source.clone()),
            seen: RecurrenceEdit::fingerprint(spec),
            mistake_name: each(|it| &it.name),
            mistake_explanation: each(|it| &it.explanation),
            mistake_source: each(|it| &it.source),
            ..Self::default()
        })
    }

    /// Those that are not blank, each with whether it is to be removed.
    fn mistakes(&self) -> Vec<(WrongRecurrence, bool)> {
        let parts = [&self.mistake_name, &self.mistake_explanation, &self.mistake_source];
        let mistake = |at: usize| {
            let [name, explanation, source] = parts.map(|all| all.get(at).cloned().unwrap_or_default());
            let is_blank = [&name, &explanation, &source].iter().all(|part| part.trim().is_empty());
            (!is_blank).then(|| (WrongRecurrence { name, explanation, source }, self.remove.contains(&at)))
        };
        // The form has no more boxes than this.
        (0..parts.map(Vec::len).into_iter().max().unwrap_or(0).min(2 * MAX_MISTAKES)).filter_map(mistake).collect()
    }

    fn edit(&self) -> Result<RecurrenceEdit> {
        Ok(RecurrenceEdit {
            signature: self.function()?,
            source: self.source().into(),
            mistakes: self.mistakes().into_iter().filter(|(_, is_removed)| !is_removed).map(|(it, _)| it).collect(),
            seen: self.seen.clone(),
            choice: self.choice,
        })
    }
}

impl RecurrencePage {
    async fn load(app: &App, visitor: Visitor, problem: Arc<StoredProblem>, typed: Option<Fields>) -> Result<Self> {
        let saved = Fields::of(&problem.spec)?;
        let is_unsaved = typed.is_some();
        let typed = typed.unwrap_or_else(|| saved.clone());
        let preview = typed.previewed(app, &visitor).await?;
        Ok(Self { visitor, problem, saved, typed, preview, is_disputed: false, is_unsaved, error: None })
    }

    /// With a blank one at the end, while there is room for it.
    fn mistake_boxes(&self) -> Vec<(WrongRecurrence, bool)> {
        let mut boxes = self.typed.mistakes();
        boxes.extend((boxes.len() < MAX_MISTAKES).then(Default::default));
        boxes
    }
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>) -> Reply {
    page(RecurrencePage::load(&app, visitor, problem, None).await?)
}

pub async fn save_or_preview(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    problem.spec.require_recurrence()?;
    let mut typed = form.fields;
    if typed.alone.is_some() {
        return unchanged(page(typed.previewed(&app, &visitor).await?));
    } else if typed.preview {
        return unchanged(page(RecurrencePage::load(&app, visitor, problem, Some(typed)).await?));
    }
    let (error, is_disputed) = match async { editor.save_recurrence(typed.edit()?).await }.await {
        Ok(Ok(notice)) => return Ok(saved(&visitor, &problem, "/recurrence", &notice)),
        Ok(Err(question)) => (Error::Conflict(question), true),
        Err(error) => (error, false),
    };
    let problem = editor.problem().await?;
    if matches!(error, Error::Conflict(_)) && !is_disputed {
        typed.seen = RecurrenceEdit::fingerprint(&problem.spec);
    }
    let shown = RecurrencePage::load(&app, visitor, problem, Some(typed)).await?;
    refused(error, |error| RecurrencePage { is_disputed, error, ..shown })
}
