//! Reading, downloading and editing one test.

use std::io;
use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;
use tokio::task::spawn_blocking;

use crate::catalog::StoredProblem;
use crate::catalog::author::{
    Choice, Dispute, MAX_EDITED_BYTES, Tally, TestEdit, TestPart, TestText, names, test_fingerprint,
};
use crate::error::{Error, Result};
use crate::problem::{Content, Test, TestData};
use crate::text::in_short;
use crate::web::App;
use crate::web::download;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::Visitor;

pub const UNREADABLE: &str = "The stored copy of this file is missing or damaged. Upload it again.";

#[derive(Template)]
#[template(path = "teach/problem_test.html")]
struct TestPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    saved: Test,
    /// The input and the answer as they are saved, each with its field's name and its label.
    files: [(&'static str, &'static str, TestText); 2],
    typed: Fields,
    dispute: Option<Dispute>,
    /// The fields whose files the dispute is about, which a browser does not keep.
    needed_files: Vec<&'static str>,
    error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    test: String,
    seen: String,
    name: String,
    sample: bool,
    explanation: String,
    input: Option<String>,
    answer: Option<String>,
    choice: Choice,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Download {
    test: String,
    part: TestPart,
}

impl TestPage {
    /// A form for a test that is gone comes back with `missing` in its place.
    async fn load(app: &App, visitor: Visitor, id: i64, name: &str, missing: Option<Test>) -> Result<Self> {
        let problem = app.catalog.get(id).await?;
        let saved = problem.spec.test(name).cloned().or(missing).ok_or(Error::NotFound("test"))?;
        let store = app.db.files().clone();
        let shared = Arc::clone(&problem);
        let read = move || -> Result<_> {
            let text = |part: TestPart| Ok::<_, Error>(TestText::of(&part.of(&shared.spec, &saved)?, &store));
            let files = [("input", "Input", text(TestPart::Input)?), ("answer", "Answer", text(TestPart::Answer)?)];
            Ok((saved, files))
        };
        let (saved, files) = spawn_blocking(read).await??;
        let typed = Fields::of(&saved, &files);
        Ok(Self { visitor, problem, saved, files, typed, dispute: None, needed_files: Vec::new(), error: None })
    }

    fn has_files(&self) -> bool {
        matches!(self.saved.data, TestData::Files { .. })
    }

    fn typed_text(&self, field: &str) -> Option<&str> {
        if field == "input" { &self.typed.input } else { &self.typed.answer }.as_deref()
    }
}

impl Fields {
    fn of(test: &Test, files: &[(&str, &str, TestText); 2]) -> Self {
        let [input, answer] = files.each_ref().map(|(_, _, text)| match (&test.data, text) {
            (TestData::Files { .. }, TestText::Whole(text)) => Some(text.clone()),
            _ => None,
        });
        let row = if let [row] = test.rows() { Some(format!("{row:?}")) } else { None };
        Self {
            test: test.name.clone(),
            seen: test_fingerprint(test),
            name: test.name.clone(),
            sample: test.sample,
            explanation: test.explanation.clone(),
            input: input.or(row.filter(|row| row.len() <= MAX_EDITED_BYTES)),
            answer,
            choice: Choice::Ask,
        }
    }
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>, query: Query<Fields>) -> Reply {
    page(TestPage::load(&app, visitor, problem.id, &query.test, None).await?)
}

pub async fn save(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let edit = TestEdit {
        test: form.test.clone(),
        seen: form.seen.clone(),
        name: form.name.clone(),
        sample: form.sample,
        explanation: form.explanation.clone(),
        input: form.input.clone(),
        answer: form.answer.clone(),
        input_file: form.posted.file("input_file").map(super::sent_file),
        answer_file: form.posted.file("answer_file").map(super::sent_file),
        choice: form.choice,
    };
    let (error, dispute) = match editor.edit_test(app.dispatcher.require_judge().ok(), edit).await {
        Ok(Ok(tally)) => return Ok(super::saved(&visitor, &problem, "/tests", &notice(&tally))),
        Ok(Err(dispute)) => (Error::Conflict(dispute.question()), Some(dispute)),
        Err(error) => (error, None),
    };
    let blank = || Content::Text(String::new());
    let missing = Test::hidden(&form.test, TestData::Files { input: blank(), answer: blank() });
    let shown = TestPage::load(&app, visitor, problem.id, &form.test, Some(missing)).await?;
    let is_stale = matches!(error, Error::Conflict(_)) && dispute.is_none();
    let seen = if is_stale { &shown.typed.seen } else { &form.seen }.clone();
    let mut needed_files = vec!["input", "answer"];
    needed_files.retain(|field| dispute.is_some() && form.posted.file(&format!("{field}_file")).is_some());
    let typed = Fields { seen, ..form.fields };
    refused(error, |error| TestPage { typed, dispute, needed_files, error, ..shown })
}

fn notice(tally: &Tally) -> String {
    let mut notice = "The test is saved.".to_owned();
    if !tally.answered.is_empty() {
        notice += " The reference solution made its answer.";
    }
    if !tally.replaced.is_empty() {
        notice += &format!(" Its answer also went to {}, for the same input.", in_short(&tally.replaced));
    }
    notice
}

pub async fn download(Author { problem, .. }: Author, app: Data<App>, query: Query<Download>) -> Reply {
    let Download { test, part } = query.0;
    let name = format!("{}.{}", names::stem(&test), if part == TestPart::Input { "in" } else { "ans" });
    let files = app.db.files().clone();
    let open = move || -> Result<_> {
        let content = part.of(&problem.spec, problem.spec.test(&test).ok_or(Error::NotFound("test"))?)?;
        if let Content::Stored(id) = &content {
            return files.open(id).map_err(|_| Error::Unavailable(UNREADABLE.into()));
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut content.open(&files)?, &mut copy)?;
        Ok(copy)
    };
    download::download(spawn_blocking(open).await??, name, "text/plain; charset=utf-8", ())
}
