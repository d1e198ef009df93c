//! What the judge says about a submission. Reports are stored as JSON and served as they are.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accepted,
    Partial,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// A fault of the judge, which never counts against a learner.
    JudgeError,
}

impl Verdict {
    pub const ALL: [Self; 9] = [
        Self::Accepted,
        Self::Partial,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
    ];

    /// The name in the API and the database, and the one for people.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("accepted", "Accepted"),
            Self::Partial => ("partial", "Partial"),
            Self::WrongAnswer => ("wrong_answer", "Wrong answer"),
            Self::TimeLimit => ("time_limit", "Time limit"),
            Self::MemoryLimit => ("memory_limit", "Memory limit"),
            Self::OutputLimit => ("output_limit", "Output limit"),
            Self::RuntimeError => ("runtime_error", "Runtime error"),
            Self::CompileError => ("compile_error", "Compile error"),
            Self::JudgeError => ("judge_error", "Judge error"),
        }
    }

    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn label(self) -> &'static str {
        self.names().1
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.id() == id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub verdict: Verdict,
    /// From 0 to 100.
    pub score: u8,
    pub counterexample: Option<Counterexample>,
    pub diagnosis: Option<Diagnosis>,
    /// How each claim of a test suite fared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<SuiteReport>,
}

impl Report {
    pub fn new(verdict: Verdict, score: u8) -> Self {
        Self { verdict, score, counterexample: None, diagnosis: None, suite: None }
    }
}

/// A row on which the submission is wrong. Results are written as a program would print them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Counterexample {
    pub row: Vec<i64>,
    /// The reference solver's result.
    pub expected: String,
    /// The submission's result.
    pub actual: String,
}

/// The misconception that explains a wrong result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Diagnosis {
    pub id: String,
    pub name: String,
    pub explanation: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SuiteReport {
    /// One for each case, in order.
    pub claims: Vec<ClaimReport>,
    /// One for each known-wrong solution that a suite could catch.
    pub wrong_solutions: Vec<WrongSolutionReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ClaimReport {
    pub claimed: String,
    /// The reference solver's result.
    pub reference: String,
    pub right: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct WrongSolutionReport {
    pub name: String,
    /// The number, from 1, of the first case that catches it.
    pub caught_by: Option<usize>,
    /// Why it is wrong if it was caught; a hint towards a catching case if it survived.
    pub note: String,
}
