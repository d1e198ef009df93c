//! What the judge says about a submission. Reports are stored as JSON, and served with their notes in words.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::recurrence::RecurrenceReport;
use super::table::TableReport;
use super::{Exchange, FailingInput, GrowthRate, Note, Retest, Suspect, WrongCell};
use crate::game::{Move, Rules};
use crate::language::Crash;
use crate::problem::oracle::Mistake;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    #[default]
    JudgeError,
}

impl Verdict {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in the API and the database.
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::Partial => "Partial",
            Self::WrongAnswer => "Wrong answer",
            Self::TimeLimit => "Time limit",
            Self::MemoryLimit => "Memory limit",
            Self::OutputLimit => "Output limit",
            Self::RuntimeError => "Runtime error",
            Self::CompileError => "Compile error",
            Self::JudgeError => "Judge error",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        id.parse().ok()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub verdict: Verdict,
    /// From 0 to 100.
    pub score: u8,
    pub counterexample: Option<Counterexample>,
    /// A small legal input on which a program fails.
    pub failing_input: Option<FailingInput>,
    /// The line on which a program went wrong.
    pub crash: Option<Crash>,
    /// Lines where a small edit makes the program pass every test.
    pub suspect: Option<Suspect>,
    /// Where a program's own table first leaves the right one.
    pub first_wrong_cell: Option<WrongCell>,
    /// How a program fares on the `failing_input` of its sender's previous one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retest: Option<Retest>,
    /// What an interactive program and the judge said on the smallest sample that it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchange: Option<Exchange>,
    pub diagnosis: Option<Mistake>,
    /// Whether an explanation that you may see is still to come. The verdict and the score are final.
    #[serde(default)]
    #[schema(required)]
    pub explaining: bool,
    /// What the function returns for a question's `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// How each claim of a test suite fared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<SuiteReport>,
    /// How each cell of a table fared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableReport>,
    /// How a program compiled and ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeReport>,
    /// How a recurrence ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recurrence: Option<RecurrenceReport>,
}

impl Report {
    pub fn new(verdict: Verdict, score: u8) -> Self {
        Self { verdict, score, ..Self::default() }
    }

    /// As it is served, with each note a string.
    pub fn in_words(mut self) -> Self {
        if let Some(CodeReport { notes, growth, .. }) = &mut self.code {
            notes.iter_mut().chain(growth.as_mut().map(|growth| &mut growth.explanation)).for_each(Note::put_in_words);
        }
        self.recurrence.iter_mut().flat_map(|run| &mut run.notes).for_each(Note::put_in_words);
        let solutions = self.suite.iter_mut().flat_map(|suite| &mut suite.wrong_solutions);
        solutions.for_each(|solution| solution.note.put_in_words());
        self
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
    #[schema(value_type = String)]
    pub note: Note,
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
    #[schema(value_type = Vec<String>)]
    pub notes: Vec<Note>,
    /// What the program wrote to standard error on a sample or the failing input, never on a hidden test.
    pub error_output: String,
    /// What it wrote there on the failed sample, where `error_output` is of the failing input.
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

/// A program's running time against the size of its input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Growth {
    /// By rising `n`.
    pub points: Vec<GrowthPoint>,
    /// Such as `quadratic` or `exponential`; null where the points do not tell.
    #[schema(value_type = Option<String>)]
    pub suggests: Option<GrowthRate>,
    /// What that means for this problem, for the learner.
    #[schema(value_type = String)]
    pub explanation: Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GrowthPoint {
    pub n: usize,
    pub time_ms: f64,
    /// False if the run was stopped, so that its true time is longer.
    pub finished: bool,
}

/// One run of a program on the learner's own input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TrialReport {
    /// `accepted` if the program ran and agreed with the reference result.
    pub verdict: Verdict,
    pub output: String,
    /// The reference result, where the problem has a way to work it out.
    pub expected: Option<String>,
    pub compiler_output: String,
    /// Standard error, and a function's debug prints.
    pub error_output: String,
    #[schema(value_type = Vec<String>)]
    pub notes: Vec<Note>,
    pub time_ms: u64,
    pub memory_kib: u64,
}

impl TrialReport {
    /// As it is served, with each note a string.
    pub fn in_words(mut self) -> Self {
        self.notes.iter_mut().for_each(Note::put_in_words);
        self
    }

    pub fn judge_error(why: Note) -> Self {
        Self { verdict: Verdict::JudgeError, notes: vec![why], ..Self::default() }
    }
}

/// How far the judging of a program has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Compiling,
    #[strum(to_string = "Running test {number} of {total}")]
    Running {
        number: usize,
        total: usize,
    },
    #[strum(to_string = "Looking for the smallest failing input")]
    Explaining,
    #[strum(to_string = "Measuring how the time grows")]
    Timing,
    #[strum(to_string = "Looking for the lines at fault")]
    Repairing,
}
