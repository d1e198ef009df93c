//! Adding and removing a problem's test cases.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::catalog::{MAX_EXAMPLE_VALUES, NewTest, StoredProblem};
use crate::error::Result;
use crate::game::{Outcome, Task, solver};
use crate::problem::{Test, TestData, markdown};
use crate::text::grouped;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{Instructor, Visitor};

#[derive(Template)]
#[template(path = "teach/problem_tests.html")]
struct TestsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    tests: Vec<ListedTest>,
    typed: Fields,
    error: Option<String>,
}

struct ListedTest {
    name: String,
    sample: bool,
    explanation_html: String,
    rows: Vec<ListedRow>,
    /// What a generated test holds, in place of its rows.
    recipe: Option<&'static str>,
}

struct ListedRow {
    opening: Vec<i64>,
    unshown: usize,
    answer: Outcome,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    row: String,
    sample: bool,
    explanation: String,
}

#[derive(Deserialize)]
pub struct Removal {
    name: String,
}

pub async fn show(instructor: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    page(TestsPage::new(instructor.visitor, app.catalog.find(&slug).await?).await?)
}

pub async fn add(instructor: Instructor, app: Data<App>, slug: Path<String>, form: Form<Fields>) -> Reply {
    let problem = app.catalog.find(&slug).await?;
    let test = NewTest { row: form.row.clone(), sample: form.sample, explanation: form.explanation.clone() };
    match app.catalog.add_test(&problem, test).await {
        Ok(answer) => {
            let notice = format!("The test is added. The reference solver's answer is {answer}.");
            Ok(instructor.visitor.redirect_with_notice(&location(&problem), &notice))
        }
        Err(error) => {
            let listing = TestsPage::new(instructor.visitor, problem).await?;
            refused(error, |message| TestsPage { typed: form.fields, error: Some(message), ..listing })
        }
    }
}

pub async fn remove(instructor: Instructor, app: Data<App>, slug: Path<String>, form: Form<Removal>) -> Reply {
    let problem = app.catalog.find(&slug).await?;
    app.catalog.remove_test(problem.id, &form.name).await?;
    Ok(instructor.visitor.redirect_with_notice(&location(&problem), "The test is removed."))
}

fn location(problem: &StoredProblem) -> String {
    format!("/admin/problems/{}/tests", problem.slug)
}

impl TestsPage {
    async fn new(visitor: Visitor, problem: Arc<StoredProblem>) -> Result<Self> {
        let shared = Arc::clone(&problem);
        let list = move || match &shared.spec.game {
            Some(task) => shared.spec.tests.iter().map(|test| ListedTest::new(task, test)).collect(),
            None => Vec::new(),
        };
        let tests = tokio::task::spawn_blocking(list).await?;
        Ok(Self { visitor, problem, tests, typed: Fields::default(), error: None })
    }

    fn row_hint(task: &Task) -> String {
        let bounds = task.bounds;
        let (least, most) = (grouped(bounds.min_value.into()), grouped(bounds.max_value.into()));
        format!("Up to {} values, each from {least} to {most}.", grouped(bounds.max_len as i128))
    }
}

impl ListedTest {
    fn new(task: &Task, test: &Test) -> Self {
        let rows = test.rows().iter().map(|row| ListedRow {
            opening: row.iter().copied().take(MAX_EXAMPLE_VALUES).collect(),
            unshown: row.len().saturating_sub(MAX_EXAMPLE_VALUES),
            answer: task.ask.outcome(solver::margin(&task.rules, row)),
        });
        Self {
            name: test.name.clone(),
            sample: test.sample,
            explanation_html: markdown::render(&test.explanation),
            rows: rows.collect(),
            recipe: match &test.data {
                TestData::Generated(recipe) => Some(recipe.description()),
                TestData::Rows(_) | TestData::Files { .. } => None,
            },
        }
    }
}
