use serde::{Deserialize, Serialize};

use super::markdown;
use crate::game::Task;

/// Everything that makes a problem, wherever it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub slug: String,
    pub prose: Prose,
    pub spec: Spec,
}

/// What people read. Editing it never changes a verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Prose {
    pub title: String,
    /// Markdown with maths. The constraints and examples are shown after it, from the [`Spec`].
    pub statement: String,
    /// Markdown with maths.
    pub editorial: String,
}

impl Prose {
    /// Tidies the text, so that a trip through a browser's form does not count as an edit.
    pub fn new(title: &str, statement: &str, editorial: &str) -> Self {
        Self {
            title: title.split_whitespace().collect::<Vec<_>>().join(" "),
            statement: markdown::tidy(statement),
            editorial: markdown::tidy(editorial),
        }
    }
}

/// What decides verdicts. Each change to it is a new problem version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    /// The row game behind the problem, which gives it a reference solver and misconceptions.
    pub game: Option<Task>,
    pub tests: Vec<Test>,
}

impl Spec {
    /// The tests that the statement shows as examples.
    pub fn samples(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.sample)
    }

    pub fn test(&self, name: &str) -> Option<&Test> {
        self.tests.iter().find(|test| test.name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    /// Samples are shown in the statement as examples; the other tests are hidden.
    pub sample: bool,
    /// Markdown that explains a sample.
    pub explanation: String,
    pub data: TestData,
}

impl Test {
    pub fn rows(&self) -> &[Vec<i64>] {
        let TestData::Rows(rows) = &self.data;
        rows
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestData {
    /// Rows of a game, whose answers come from the reference solver.
    Rows(Vec<Vec<i64>>),
}
