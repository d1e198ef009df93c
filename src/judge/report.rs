//! What the judge says about a submission. Reports are stored as JSON and served as they are.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::table::TableReport;
use crate::game::{Move, Rules};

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
    /// How each cell of a table fared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableReport>,
    /// How a program compiled and ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeReport>,
}

impl Report {
    pub fn new(verdict: Verdict, score: u8) -> Self {
        Self { verdict, score, counterexample: None, diagnosis: None, suite: None, table: None, code: None }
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
    /// One for each case, in order. While reference results are locked, they end at the first wrong one.
    pub claims: Vec<ClaimReport>,
    /// One for each known-wrong solution that a suite could catch.
    pub wrong_solutions: Vec<WrongSolutionReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ClaimReport {
    pub claimed: String,
    /// The reference solver's result. Empty while it is locked.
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CodeReport {
    /// The compiler's errors and warnings, with the learner's own line numbers.
    pub compiler_output: String,
    /// Every test of the problem, in the order in which they are run.
    pub tests: Vec<TestReport>,
    /// The limits as they hold for this language.
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    /// What happened, as sentences for the learner.
    pub notes: Vec<String>,
    /// What the program wrote to standard error on a sample or the counterexample, never on a hidden test.
    pub error_output: String,
    /// What it wrote there on the failed sample, where `error_output` is of the counterexample.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sample_error_output: String,
    /// Measured after a time limit.
    pub growth: Option<Growth>,
    /// The points for each row of a scoring problem's table of points. They add up to what the submission earned.
    #[serde(default)]
    pub groups: Vec<GroupReport>,
    /// The game that an interactive program lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    /// What the checker said of the first failed test. Only staff are shown it, since it may quote the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GroupReport {
    pub name: String,
    pub points: f64,
    pub max_points: f64,
}

/// A row game as an interactor recorded it in `replay.json`. The submission moved first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Replay {
    pub rules: Rules,
    pub row: Vec<i64>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TestReport {
    pub name: String,
    pub sample: bool,
    /// Null for a test that was not run, because an earlier one had failed.
    pub verdict: Option<Verdict>,
    pub time_ms: u64,
    pub memory_kib: u64,
}

/// A program's running time against the length of the row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Growth {
    /// By rising `n`.
    pub points: Vec<GrowthPoint>,
    /// Such as `quadratic` or `exponential`; null where the points do not tell.
    pub suggests: Option<String>,
    /// What that means for this problem, for the learner.
    pub explanation: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GrowthPoint {
    pub n: usize,
    pub time_ms: f64,
    /// False if the run was stopped, so that its true time is longer.
    pub finished: bool,
}

/// One run of a program on the learner's own input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TrialReport {
    /// `accepted` if the program ran and agreed with the reference result.
    pub verdict: Verdict,
    pub output: String,
    /// The reference result, where the problem has a way to work it out.
    pub expected: Option<String>,
    pub compiler_output: String,
    /// Standard error, and a function's debug prints.
    pub error_output: String,
    pub notes: Vec<String>,
    pub time_ms: u64,
    pub memory_kib: u64,
}

impl TrialReport {
    pub fn not_run(verdict: Verdict) -> Self {
        Self {
            verdict,
            output: String::new(),
            expected: None,
            compiler_output: String::new(),
            error_output: String::new(),
            notes: Vec::new(),
            time_ms: 0,
            memory_kib: 0,
        }
    }
}

/// How far the judging of a program has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Compiling,
    /// Test `number`, counted from 1.
    Running {
        number: usize,
        total: usize,
    },
    /// Looking for the smallest failing row.
    Explaining,
    /// Timing the program on longer and longer rows.
    Timing,
}

impl std::fmt::Display for Stage {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Compiling => out.write_str("Compiling"),
            Self::Running { number, total } => write!(out, "Running test {number} of {total}"),
            Self::Explaining => out.write_str("Looking for the smallest failing row"),
            Self::Timing => out.write_str("Measuring how the time grows"),
        }
    }
}
