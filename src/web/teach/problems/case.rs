//! Reading, downloading and editing one test.

use std::io;
use std::sync::Arc;

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::author::{Dispute, MAX_EDITED_BYTES, Tally, TestEdit, TestPart, TestText, fingerprint, names};
use crate::catalog::{Editor, StoredProblem};
use crate::error::{Error, Result};
use crate::problem::{Content, Spec, Test, TestData};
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
    typed: TestEdit,
    dispute: Option<Dispute>,
    error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Download {
    test: String,
    part: TestPart,
}

impl TestPage {
    /// A form for a test that is gone comes back with `missing` in its place.
    async fn load(editor: &Editor, visitor: Visitor, name: String, missing: Option<Test>) -> Result<Self> {
        let read = editor.inspect(move |problem, store| {
            let saved = problem.spec.test(&name).cloned().or(missing).ok_or(Error::NotFound("test"))?;
            let text = |part: TestPart| Ok::<_, Error>(TestText::of(&part.of(&problem.spec, &saved)?, store));
            let files = [("input", "Input", text(TestPart::Input)?), ("answer", "Answer", text(TestPart::Answer)?)];
            Ok((saved, files))
        });
        let (problem, (saved, files)) = read.await?;
        let mut typed = unedited(&saved, &files);
        if problem.spec.recurrence.is_some() {
            typed = TestEdit { input: in_notation(&problem.spec, &saved), answer: None, ..typed };
        }
        Ok(Self { visitor, problem, typed, saved, files, dispute: None, error: None })
    }

    fn typed_text(&self, field: &str) -> Option<&str> {
        if field == "input" { &self.typed.input } else { &self.typed.answer }.as_deref()
    }

    /// Whether the dispute is about a file in this field, which a browser does not keep.
    fn needs_file(&self, field: &str) -> bool {
        let file = if field == "input" { &self.typed.input_file } else { &self.typed.answer_file };
        self.dispute.is_some() && file.is_some()
    }
}

/// The arguments of a test that was typed for a recurrence to answer.
pub fn in_notation(spec: &Spec, test: &Test) -> Option<String> {
    let TestData::Files { input: Content::Text(input), .. } = &test.data else { return None };
    spec.recurrence_solver()?.signature.arguments_shown(input)
}

fn unedited(test: &Test, files: &[(&str, &str, TestText); 2]) -> TestEdit {
    let [input, answer] = files.each_ref().map(|(_, _, text)| match (&test.data, text) {
        (TestData::Files { .. }, TestText::Whole(text)) => Some(text.clone()),
        _ => None,
    });
    let row = if let [row] = test.rows() { Some(format!("{row:?}")) } else { None };
    TestEdit {
        test: test.name.clone(),
        seen: fingerprint(test),
        name: test.name.clone(),
        sample: test.sample,
        explanation: test.explanation.clone(),
        input: input.or(row.filter(|row| row.len() <= MAX_EDITED_BYTES)),
        answer,
        ..TestEdit::default()
    }
}

pub async fn show(Author { visitor, editor, .. }: Author, query: Query<TestEdit>) -> Reply {
    page(TestPage::load(&editor, visitor, query.0.test, None).await?)
}

pub async fn save(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<TestEdit>) -> Reply {
    let input_file = form.posted.file("input_file").map(super::sent_file);
    let answer_file = form.posted.file("answer_file").map(super::sent_file);
    let mut typed = TestEdit { input_file, answer_file, ..form.fields };
    let (error, dispute) = match editor.edit_test(app.dispatcher.require_judge().ok(), typed.clone()).await {
        Ok(Ok(tally)) => return Ok(super::saved(&visitor, &problem, "/tests", &notice(&tally))),
        Ok(Err(dispute)) => (Error::Conflict(dispute.question()), Some(dispute)),
        Err(error) => (error, None),
    };
    let blank = || Content::Text(String::new());
    let missing = Test::hidden(&typed.test, TestData::Files { input: blank(), answer: blank() });
    let shown = TestPage::load(&editor, visitor, typed.test.clone(), Some(missing)).await?;
    if matches!(error, Error::Conflict(_)) && dispute.is_none() {
        typed.seen.clone_from(&shown.typed.seen);
    }
    refused(error, |error| TestPage { typed, dispute, error, ..shown })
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

pub async fn download(Author { editor, .. }: Author, query: Query<Download>) -> Reply {
    let Download { test, part } = query.0;
    let name = format!("{}.{}", names::stem(&test), if part == TestPart::Input { "in" } else { "ans" });
    let open = editor.inspect(move |problem, files| {
        let content = part.of(&problem.spec, problem.spec.test(&test).ok_or(Error::NotFound("test"))?)?;
        if let Content::Stored(id) = &content {
            return files.open(id).map_err(|_| Error::Unavailable(UNREADABLE.into()));
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut content.open(files)?, &mut copy)?;
        Ok(copy)
    });
    download::download(open.await?.1, name, "text/plain; charset=utf-8", ())
}
