//! Adding and removing a problem's test cases.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::Removal;
use crate::catalog::author::{Choice, Dispute, Grouping, Placing, Tally, TypedCase, UploadedCase, fingerprint};
use crate::catalog::{Editor, MAX_SAMPLE_VALUES, StoredProblem};
use crate::db::{FileStore, PublicId};
use crate::error::{Error, Result};
use crate::problem::oracle::Input;
use crate::problem::{Content, Solution, Test, TestData, markdown};
use crate::submission::Work;
use crate::text::in_short;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::teach::author::Author;
use crate::web::visitor::{Instructor, Visitor};

const SHOWN_BYTES: usize = 200;

#[derive(Template)]
#[template(path = "teach/problem_tests.html")]
struct TestsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    tests: Vec<ListedTest>,
    typed: Fields,
    dispute: Option<Dispute>,
    error: Option<String>,
}

/// What takes time to work out about a test.
struct ListedTest {
    fingerprint: String,
    explanation_html: String,
    /// One for each of its rows.
    answers: Vec<String>,
    /// How its input and answer files begin.
    files: Option<(String, String)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    row: String,
    input: String,
    answer: String,
    sample: bool,
    group: String,
    explanation: String,
    choice: Choice,
    /// Which of the two forms these came from.
    #[serde(skip)]
    is_upload: bool,
}

impl Fields {
    fn placing(&self) -> Placing {
        Placing { sample: self.sample, group: self.group.clone(), explanation: self.explanation.clone() }
    }
}

#[derive(Deserialize)]
pub struct Promotion {
    /// Counts from 1.
    case: usize,
}

pub async fn show(Author { visitor, editor, .. }: Author) -> Reply {
    page(TestsPage::load(&editor, visitor).await?)
}

pub async fn add(author: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let added = if author.problem.spec.has_solver() {
        let (typed, solver) = match author.problem.spec.recurrence {
            Some(_) => (&form.input, "recurrence"),
            None => (&form.row, "reference solver"),
        };
        let answer = author.editor.add_test(typed.clone(), form.placing()).await;
        answer.map(|answer| Ok(format!("The test is added. The {solver}'s answer is {answer}.")))
    } else {
        add_general(&app, &author.editor, &form).await
    };
    conclude(author, Fields { is_upload: form.posted.file("file").is_some(), ..form.fields }, added).await
}

async fn add_general(app: &App, editor: &Editor, form: &Form<Fields>) -> Result<Result<String, Dispute>> {
    let sent = super::sent_files(&form.posted);
    let is_typed = sent.is_empty() || !form.input.trim().is_empty();
    let typed = is_typed.then(|| TypedCase { input: form.input.clone(), answer: form.answer.clone() });
    let judge = app.dispatcher.require_judge()?;
    Ok(editor.add_cases(judge, UploadedCase::pair(sent)?, typed, form.placing(), form.choice).await?.map(notice))
}

fn notice(Tally { added, replaced, unchanged, mended, answered }: Tally) -> String {
    let outcomes = [
        ("Added", added),
        ("Replaced", replaced),
        ("Damaged copy mended", mended),
        ("There already", unchanged),
        ("Answered by the reference solution", answered),
    ];
    let sentences = outcomes.iter().filter(|(_, names)| !names.is_empty());
    sentences.map(|(outcome, names)| format!("{outcome}: {}.", in_short(names))).collect::<Vec<_>>().join(" ")
}

pub async fn remove(author: Author, form: Form<Removal>) -> Reply {
    let removed = author.editor.remove_test(&form.name, form.seen.as_deref()).await;
    conclude(author, Fields::default(), removed.map(|()| Ok("The test is removed.".into()))).await
}

pub async fn refill(author: Author, app: Data<App>) -> Reply {
    let changed = author.editor.refill_answers(app.dispatcher.require_judge()?).await;
    let notice = changed.map(|count| Ok(format!("The answers are the reference solution's: {count} changed.")));
    conclude(author, Fields::default(), notice).await
}

pub async fn promote(instructor: Instructor, app: Data<App>, id: Path<PublicId>, form: Form<Promotion>) -> Reply {
    let submission = app.submission(&instructor.user, *id).await?;
    let author = Author::of(&app, instructor, &submission.summary.problem_slug).await?;
    let Work::Tests { cases, .. } = &submission.work else { return Err(Error::NotFound("test case")) };
    let case = form.case.checked_sub(1).and_then(|index| cases.get(index)).ok_or(Error::NotFound("test case"))?;
    let promoted = author.editor.promote(app.dispatcher.require_judge(), &case.input).await;
    let notice = promoted.map(|()| Ok("The case is now a hidden test. Rejudge to hold earlier programs to it.".into()));
    conclude(author, Fields::default(), notice).await
}

/// Goes back to the list of tests, with a notice or with why the change was refused.
async fn conclude(author: Author, typed: Fields, done: Result<Result<String, Dispute>>) -> Reply {
    let (error, dispute) = match done {
        Ok(Ok(notice)) => return Ok(super::saved(&author.visitor, &author.problem, "/tests", &notice)),
        Ok(Err(dispute)) => (Error::Conflict(dispute.question()), Some(dispute)),
        Err(error) => (error, None),
    };
    let listing = TestsPage::load(&author.editor, author.visitor).await?;
    refused(error, |error| TestsPage { typed, dispute, error, ..listing })
}

impl TestsPage {
    async fn load(editor: &Editor, visitor: Visitor) -> Result<Self> {
        let list = editor.inspect(|problem, files| {
            Ok(problem.spec.tests.iter().map(|test| ListedTest::new(problem, files, test)).collect())
        });
        let (problem, tests) = list.await?;
        Ok(Self { visitor, problem, tests, typed: Fields::default(), dispute: None, error: None })
    }

    fn fills_answers(&self) -> bool {
        let spec = &self.problem.spec;
        spec.solutions.iter().any(Solution::is_reference) && !spec.is_interactive() && !spec.has_solver()
    }
}

impl ListedTest {
    fn new(problem: &StoredProblem, files: &FileStore, test: &Test) -> Self {
        let shown = |content: &Content| match content.excerpt(files, SHOWN_BYTES) {
            Ok((text, true)) => text,
            Ok((text, false)) => text + "…",
            Err(_) => super::case::UNREADABLE.into(),
        };
        Self {
            fingerprint: fingerprint(test),
            explanation_html: markdown::render_for(&problem.slug, &test.explanation),
            answers: test.rows().iter().map_while(|row| problem.spec.solve(&Input::Row(row.clone())).ok()).collect(),
            files: match &test.data {
                TestData::Files { input, answer } => {
                    let in_notation = super::case::in_notation(&problem.spec, test).map(Content::Text);
                    Some((shown(in_notation.as_ref().unwrap_or(input)), shown(answer)))
                }
                _ => None,
            },
        }
    }
}
