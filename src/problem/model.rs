use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::signature::Signature;
use super::{Guide, markdown};
use crate::game::Task;
use crate::game::recipe::Recipe;

/// Everything that makes a problem, wherever it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub slug: String,
    pub prose: Prose,
    pub guide: Guide,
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
    #[serde(default)]
    pub limits: Limits,
    /// The function that a learner may send instead of a whole program.
    #[serde(default)]
    pub signature: Option<Signature>,
    pub tests: Vec<Test>,
}

/// What a program may use on one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Limits {
    /// CPU time, before a slow language's factor.
    pub time_ms: u64,
    /// The stack may use all of it.
    pub memory_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time_ms: 2_000, memory_mib: 512 }
    }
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
    /// The hidden tests that every game gets.
    pub fn generated() -> impl Iterator<Item = Self> {
        Recipe::standard().into_iter().map(|(name, recipe)| Self {
            name: name.to_owned(),
            sample: false,
            explanation: String::new(),
            data: TestData::Generated(recipe),
        })
    }

    /// The rows that someone wrote out. A generated test has none.
    pub fn rows(&self) -> &[Vec<i64>] {
        match &self.data {
            TestData::Rows(rows) => rows,
            TestData::Generated(_) => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestData {
    /// Rows of a game, whose answers come from the reference solver.
    Rows(Vec<Vec<i64>>),
    /// Rows of a game that are made when a program first needs them.
    Generated(Recipe),
}
