//! Adding and removing a problem's test cases.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use super::Removal;
use crate::catalog::author::{Choice, Dispute, Grouping, Placing, Tally, TypedCase, UploadedCase, test_fingerprint};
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

struct ListedTest {
    name: String,
    fingerprint: String,
    sample: bool,
    group: String,
    explanation_html: String,
    rows: Vec<ListedRow>,
    /// What a generated test holds, in place of its rows.
    recipe: Option<&'static str>,
    /// How a test's input and answer files begin.
    files: Option<(String, String)>,
}

struct ListedRow {
    opening: Vec<i64>,
    unshown: usize,
    answer: String,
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

#[derive(Deserialize)]
pub struct Promotion {
    /// Counts from 1.
    case: usize,
}

pub async fn show(Author { visitor, problem, .. }: Author, app: Data<App>) -> Reply {
    page(TestsPage::load(&app, visitor, &problem.slug).await?)
}

pub async fn add(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Fields>) -> Reply {
    let added = if problem.spec.has_solver() {
        let placing = Placing { sample: form.sample, explanation: form.explanation.clone(), ..Placing::default() };
        let answer = editor.add_test(form.row.clone(), placing).await;
        answer.map(|answer| format!("The test is added. The reference solver's answer is {answer}.")).map(Ok)
    } else {
        add_general(&app, &editor, &form).await
    };
    let typed = Fields { is_upload: form.posted.file("file").is_some(), ..form.fields };
    let (error, dispute) = match added {
        Ok(Ok(notice)) => return Ok(super::saved(&visitor, &problem, "/tests", &notice)),
        Ok(Err(dispute)) => (Error::Conflict(dispute.question()), Some(dispute)),
        Err(error) => (error, None),
    };
    let listing = TestsPage::load(&app, visitor, &problem.slug).await?;
    refused(error, |error| TestsPage { typed, dispute, error, ..listing })
}

async fn add_general(app: &App, editor: &Editor, form: &Form<Fields>) -> Result<Result<String, Dispute>> {
    let sent = super::sent_files(&form.posted);
    let is_typed = sent.is_empty() || !form.input.trim().is_empty();
    let typed = is_typed.then(|| TypedCase { input: form.input.clone(), answer: form.answer.clone() });
    let placing = Placing { sample: form.sample, group: form.group.clone(), explanation: form.explanation.clone() };
    let judge = app.dispatcher.require_judge()?;
    Ok(editor.add_cases(judge, UploadedCase::pair(sent)?, typed, placing, form.choice).await?.map(notice))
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

pub async fn remove(Author { visitor, problem, editor }: Author, app: Data<App>, form: Form<Removal>) -> Reply {
    let removed = editor.remove_test(&form.name, form.seen.as_deref()).await.map(|()| "The test is removed.".into());
    conclude(&app, visitor, &problem, removed).await
}

pub async fn refill(Author { visitor, problem, editor }: Author, app: Data<App>) -> Reply {
    let changed = editor.refill_answers(app.dispatcher.require_judge()?).await;
    let notice = changed.map(|count| format!("The answers are the reference solution's: {count} changed."));
    conclude(&app, visitor, &problem, notice).await
}

pub async fn promote(instructor: Instructor, app: Data<App>, id: Path<PublicId>, form: Form<Promotion>) -> Reply {
    let submission = app.submission(&instructor.user, *id).await?;
    let Author { visitor, problem, editor } = Author::of(&app, instructor, &submission.summary.problem_slug).await?;
    let Work::Tests { cases, .. } = &submission.work else { return Err(Error::NotFound("test case")) };
    let case = form.case.checked_sub(1).and_then(|index| cases.get(index)).ok_or(Error::NotFound("test case"))?;
    let promoted = editor.promote(app.dispatcher.require_judge(), &case.input).await;
    let notice = promoted.map(|()| "The case is now a hidden test. Rejudge to hold earlier programs to it.".into());
    conclude(&app, visitor, &problem, notice).await
}

/// Goes back to the list of tests, with a notice or with why the change was refused.
async fn conclude(app: &App, visitor: Visitor, problem: &StoredProblem, done: Result<String>) -> Reply {
    match done {
        Ok(notice) => Ok(super::saved(&visitor, problem, "/tests", &notice)),
        Err(error) => {
            let listing = TestsPage::load(app, visitor, &problem.slug).await?;
            refused(error, |error| TestsPage { error, ..listing })
        }
    }
}

impl TestsPage {
    async fn load(app: &App, visitor: Visitor, slug: &str) -> Result<Self> {
        let problem = app.catalog.find(slug).await?;
        let shared = Arc::clone(&problem);
        let files = app.db.files().clone();
        let list = move || shared.spec.tests.iter().map(|test| ListedTest::new(&shared, &files, test)).collect();
        let tests = tokio::task::spawn_blocking(list).await?;
        Ok(Self { visitor, problem, tests, typed: Fields::default(), dispute: None, error: None })
    }

    fn fills_answers(&self) -> bool {
        self.problem.spec.solutions.iter().any(Solution::is_reference) && !self.problem.spec.is_interactive()
    }

    fn group_names(&self) -> Vec<String> {
        Grouping::earning(&self.problem.spec).into_iter().map(|group| group.name.clone()).collect()
    }
}

impl ListedTest {
    fn new(problem: &StoredProblem, files: &FileStore, test: &Test) -> Self {
        let rows = test.rows().iter().filter_map(|row| {
            Some(ListedRow {
                opening: row.iter().copied().take(MAX_SAMPLE_VALUES).collect(),
                unshown: row.len().saturating_sub(MAX_SAMPLE_VALUES),
                answer: problem.spec.solve(&Input::Row(row.clone())).ok()?,
            })
        });
        let shown = |content: &Content| match content.excerpt(files, SHOWN_BYTES) {
            Ok((text, true)) => text,
            Ok((text, false)) => text + "…",
            Err(_) => super::case::UNREADABLE.into(),
        };
        let (recipe, files) = match &test.data {
            TestData::Generated(recipe) => (Some(recipe.description()), None),
            TestData::Files { input, answer } => (None, Some((shown(input), shown(answer)))),
            TestData::Rows(_) => (None, None),
        };
        Self {
            name: test.name.clone(),
            fingerprint: test_fingerprint(test),
            sample: test.sample,
            group: test.group.clone(),
            explanation_html: markdown::render_for(&problem.slug, &test.explanation),
            rows: rows.collect(),
            recipe,
            files,
        }
    }
}
