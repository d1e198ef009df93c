use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::signature::Signature;
use super::solver::{Draw, RecurrenceText};
use super::{Checker, Content, Group, Guide, Solution, Sources, markdown};
use crate::error::{Error, Result};
use crate::game::Task;
use crate::game::recipe::Recipe;

pub const MAX_TITLE_CHARS: usize = 120;

// The most that a problem can ask for.
pub const MAX_CODE_KIB: u64 = 256;
pub const MAX_COMPILATION_MEMORY_MIB: u64 = 1024;
pub const MAX_SECONDS: u64 = 300;
pub const MAX_MEMORY_MIB: u64 = 16_384;
pub const MAX_OUTPUT_MIB: u64 = 1024;

/// Everything that makes a problem, wherever it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub slug: String,
    #[serde(flatten)]
    pub description: Description,
    pub guide: Guide,
    pub assets: Assets,
    pub spec: Spec,
}

/// The public files that go with a statement, by plain file name: images, attachments, a PDF of it.
pub type Assets = BTreeMap<String, Content>;

/// What people read. Editing it never changes a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub title: String,
    /// Markdown with maths. The constraints and samples are shown after it, from the [`Spec`].
    pub statement: String,
    /// Markdown with maths.
    pub editorial: String,
}

impl Description {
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    #[serde(rename = "game")]
    pub definition: Definition,
    /// Over the parameters of the signature, which it solves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recurrence: Option<RecurrenceText>,
    pub limits: Limits,
    /// The function that a learner may send instead of a whole program.
    pub signature: Option<Signature>,
    pub tests: Vec<Test>,
    pub checker: Checker,
    /// Each exits with 42 on an input that is within the constraints.
    pub validators: Vec<Sources>,
    pub solutions: Vec<Solution>,
    /// None where a submission must pass every test.
    pub scoring: Option<Group>,
    /// The validators' and the checker's arguments while there is no test to hold them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args_without_tests: Option<(Vec<String>, Vec<String>)>,
}

/// What a problem's own solver and its other abilities follow from: the rules of a row game, or nothing. Outside
/// `problem/` it can be copied and compared, but not looked into.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Definition(pub(super) Option<Task>);

impl From<Task> for Definition {
    fn from(task: Task) -> Self {
        Self(Some(task))
    }
}

/// What a program may use on one test, and the further limits that a package may set. Those are kept as it gave them,
/// and held to the ceilings where they are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// CPU time, before a slow language's factor.
    pub time_ms: u64,
    /// The stack may use all of it.
    pub memory_mib: u64,
    pub output_mib: u64,
    /// Whether a slow language gets more time. A package has one limit for all.
    pub scale_by_language: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_kib: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compilation_seconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compilation_memory_mib: Option<u64>,
    /// These three are for the checker or the interactor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_seconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_memory_mib: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_output_mib: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time_ms: 2_000,
            memory_mib: 512,
            output_mib: 8,
            scale_by_language: true,
            code_kib: None,
            compilation_seconds: None,
            compilation_memory_mib: None,
            validation_seconds: None,
            validation_memory_mib: None,
            validation_output_mib: None,
        }
    }
}

impl Limits {
    /// The problem's own limit on a source, where it is below the one for all problems.
    pub fn own_code_kib(&self) -> Option<u64> {
        self.code_kib.filter(|kib| *kib < MAX_CODE_KIB)
    }
}

impl Spec {
    /// The tests that the statement shows.
    pub fn samples(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.sample)
    }

    pub(super) fn game(&self) -> Option<&Task> {
        self.definition.0.as_ref()
    }

    /// The one way to the game itself, for playing it and for the few files that `tests/site/one_model.rs` names.
    pub fn row_game(&self) -> Result<&Task> {
        self.game().ok_or_else(|| Error::invalid("This problem is not a row game."))
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.checker, Checker::Interactor(_))
    }

    /// Whether learners' own test cases can be validated and answered.
    pub fn takes_test_cases(&self) -> bool {
        let has_programs = self.has_validation() && self.solutions.iter().any(Solution::is_reference);
        self.has_solver() || has_programs && !self.is_interactive()
    }

    /// Whether learners' test cases also have something to catch, without which they score 0.
    pub fn scores_test_cases(&self) -> bool {
        match self.local_oracle() {
            // Pages ask this of every problem at once, and verifying has shown that the mistakes can be caught.
            Some(_) if self.recurrence.as_ref().is_some_and(|text| !text.mistakes.is_empty()) => true,
            Some(oracle) => oracle.wrong_solutions().is_ok_and(|all| all.iter().any(|wrong| wrong.is_catchable)),
            None => self.takes_test_cases() && self.solutions.iter().any(Solution::is_known_wrong),
        }
    }

    /// The validators' and the checker's arguments for an input that is no test: the last test's, since later groups
    /// have the widest constraints.
    pub fn usual_args(&self) -> (&[String], &[String]) {
        match (self.tests.last(), &self.args_without_tests) {
            (Some(test), _) => (&test.validator_args, &test.checker_args),
            (None, Some((validator_args, checker_args))) => (validator_args, checker_args),
            (None, None) => (&[], &[]),
        }
    }

    pub fn test(&self, name: &str) -> Option<&Test> {
        self.tests.iter().find(|test| test.name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    /// Samples are shown in the statement; the other tests are hidden.
    pub sample: bool,
    /// Markdown that explains a sample.
    pub explanation: String,
    pub data: TestData,
    /// The name of its [`Group`], in a problem that has them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub group: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validator_args: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checker_args: Vec<String>,
    /// Whether the reference solution printed the answer on this site, so that the answer changes with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_reference: bool,
}

impl Test {
    pub fn hidden(name: &str, data: TestData) -> Self {
        Self {
            name: name.to_owned(),
            sample: false,
            explanation: String::new(),
            data,
            group: String::new(),
            validator_args: Vec::new(),
            checker_args: Vec::new(),
            follows_reference: false,
        }
    }

    /// The hidden tests that every game gets.
    pub fn generated() -> impl Iterator<Item = Self> {
        Recipe::standard().into_iter().map(|(name, recipe)| Self::hidden(name, TestData::Generated(recipe)))
    }

    /// Whether a test of this data would add nothing to it.
    pub fn holds(&self, data: &TestData) -> bool {
        self.data == *data || matches!(data, TestData::Rows(rows) if rows.iter().all(|row| self.rows().contains(row)))
    }

    /// The rows that someone wrote out. Other tests have none.
    pub fn rows(&self) -> &[Vec<i64>] {
        match &self.data {
            TestData::Rows(rows) => rows,
            TestData::Generated(_) | TestData::Drawn(_) | TestData::Files { .. } => &[],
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
    /// Likewise, calls of a function that a recurrence solves.
    Drawn(Draw),
    Files {
        input: Content,
        answer: Content,
    },
}
