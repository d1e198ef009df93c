//! How well a problem explains wrong programs, and what its author could add.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::StoredProblem;
use crate::judge::evidence::Listing;
use crate::problem::{Content, Spec, TestData};
use crate::submission::coverage::Coverage;
use crate::web::App;
use crate::web::page::{Reply, page};
use crate::web::visitor::{Instructor, Visitor};

/// With fewer, the shape of the input is a guess.
const ENOUGH_TESTS: usize = 5;
const SMALL_TEST_BYTES: u64 = 1000;

#[derive(Template)]
#[template(path = "teach/problem_explanations.html")]
struct ExplanationsPage {
    visitor: Visitor,
    problem: Arc<StoredProblem>,
    coverage: Coverage,
    advice: Vec<Advice>,
    error: Option<String>,
}

enum Advice {
    Reference,
    Validator,
    Sample,
    MoreTests,
    SmallerTests,
    SecondSolution,
}

pub async fn show(instructor: Instructor, app: Data<App>, slug: Path<String>) -> Reply {
    let permit = app.policy.edit_problem(&instructor.user, &slug).await?;
    let coverage = Coverage::load(&app.db, &permit).await?;
    let problem = permit.into_inner().problem;
    let advice = advice(&app, &problem.spec);
    page(ExplanationsPage { visitor: instructor.visitor, problem, coverage, advice, error: None })
}

/// What helps most comes first.
fn advice(app: &App, spec: &Spec) -> Vec<Advice> {
    let is_searched = !spec.has_solver() && !spec.is_interactive();
    let learns_from_tests = is_searched && spec.signature.is_none();
    let references = spec.solutions.iter().filter(|solution| solution.is_reference()).count();
    let is_small = |data: &TestData| match data {
        TestData::Files { input: Content::Text(text), .. } => text.len() as u64 <= SMALL_TEST_BYTES,
        TestData::Files { input: Content::Stored(id), .. } => {
            app.db.files().path(id).metadata().is_ok_and(|file| file.len() <= SMALL_TEST_BYTES)
        }
        TestData::Rows(_) | TestData::Generated(_) | TestData::Drawn(_) => true,
    };
    let small_tests = spec.tests.iter().filter(|test| is_small(&test.data)).count();
    let has_enough = spec.tests.len() >= ENOUGH_TESTS;
    let advice = [
        (is_searched && references == 0, Advice::Reference),
        (is_searched && !spec.has_validation(), Advice::Validator),
        (!spec.takes_rows() && spec.samples().next().is_none(), Advice::Sample),
        (learns_from_tests && !has_enough, Advice::MoreTests),
        (learns_from_tests && has_enough && small_tests < 2, Advice::SmallerTests),
        (is_searched && references == 1, Advice::SecondSolution),
    ];
    advice.into_iter().filter_map(|(applies, advice)| applies.then_some(advice)).collect()
}
