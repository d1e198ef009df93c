//! A problem's examples, as the statement page and the API both give them.

use serde::Serialize;
use utoipa::ToSchema;

use crate::game::solver;
use crate::problem::{Spec, TestData, markdown};

#[derive(Serialize, ToSchema)]
pub struct Example {
    /// As a test case's `input` is written.
    pub input: String,
    /// The reference solver's result.
    pub expected: String,
    /// Markdown with maths.
    pub explanation: String,
    #[serde(skip)]
    pub row: Vec<i64>,
}

impl Example {
    pub fn explanation_html(&self) -> String {
        markdown::render(&self.explanation)
    }
}

pub fn examples(spec: &Spec) -> Vec<Example> {
    let Some(task) = &spec.game else { return Vec::new() };
    let mut examples = Vec::new();
    for test in spec.samples() {
        let TestData::Rows(rows) = &test.data;
        examples.extend(rows.iter().enumerate().map(|(index, row)| Example {
            input: format!("{row:?}"),
            expected: task.ask.outcome(solver::margin(&task.rules, row)).to_string(),
            explanation: if index + 1 == rows.len() { test.explanation.clone() } else { String::new() },
            row: row.clone(),
        }));
    }
    examples
}
