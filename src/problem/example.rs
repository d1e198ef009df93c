//! A problem's examples, as the statement page and the API both give them.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Spec, markdown};
use crate::game::solver;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Example {
    /// As a test case's `input` is written.
    pub input: String,
    /// The reference solver's result.
    pub expected: String,
    /// Markdown with maths.
    pub explanation: String,
    #[serde(skip)]
    pub explanation_html: String,
    #[serde(skip)]
    pub row: Vec<i64>,
}

impl Spec {
    pub fn examples(&self) -> Vec<Example> {
        let Some(task) = &self.game else { return Vec::new() };
        let rows = self.samples().flat_map(|test| test.rows().iter().map(move |row| (row, test)));
        rows.map(|(row, test)| Example {
            input: format!("{row:?}"),
            expected: task.ask.outcome(solver::margin(&task.rules, row)).to_string(),
            explanation: test.explanation.clone(),
            explanation_html: markdown::render(&test.explanation),
            row: row.clone(),
        })
        .collect()
    }
}
