//! What the judge has to say, as values. `templates/notes.txt` words them, for pages, the API and the terminal alike.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::problem::oracle::FormatError;
use crate::recurrence::Cause;
use crate::text::grouped;

/// Stored as it is, so no variant or field is ever renamed or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Template)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[template(path = "notes.txt")]
#[rustfmt::skip]
pub enum Note {
    // How a run ended. Only an exit status is of the program's choosing, so the rest are safe for a hidden test.
    ThreadDied,
    CpuLimit { limit_ms: u64 },
    ExitStatus { status: i32 },
    HiddenExitStatus,
    Signal { signal: i32 },
    /// Stopped while it was joined to an interactor.
    AwaitedReply,
    Idle,
    WallLimit,
    MemoryLimit { limit_mib: u64 },
    OutputLimit { limit_mib: u64 },
    ScratchLimit,
    ProcessLimit,

    WrongFormat { error: FormatError },
    FromChecker { message: String },
    /// Its `main` ran in place of the driver that calls this function.
    RanAsProgram { function: String },
    JudgeFailed,

    // Why a trial has no reference result.
    NoReference,
    IllegalInput { reason: String },

    // For a known-wrong solution that comes with no words of its own.
    CaughtWith { verdict: String },
    TryTheEdges,

    /// Met in the search for a failing input, and so not in the run that gave the verdict.
    FromSearch { note: Box<Note> },
    /// The input, if it may be seen, with the right result and the one given after other cases.
    KeepsState { example: Option<[String; 3]> },
    TooLongToShow { size: usize },
    SearchTimedOut,
    FailsOnlyInBatches,
    NotReproduced,
    NoSmallInput,
    FailsAnotherWay { on_test: Verdict, on_input: Verdict },
    TooLargeToShow { tokens: usize },
    /// On the failing input, the results themselves are right.
    OnlyLooks { slip: Slip },

    // `degree` is the power of the size that the intended solution takes in steps.
    Exponential { max_size: usize },
    CostlySteps { rate: GrowthRate },
    GrowsTooFast { rate: GrowthRate, max_size: usize, degree: u32 },
    NeverFinished { size: usize },
    NoClearGrowth { degree: u32 },
    /// Where it is not known what the intended solution takes.
    Grows { rate: Option<GrowthRate>, max_size: usize },

    /// `excess` is the limit that one test passed, as a sentence. With none, all of them together took too long.
    RecurrenceTooCostly { excess: Option<String>, right_on_small: bool },
    /// On a hidden test, and on no input that may be shown. With no cause, its answer is wrong.
    RecurrenceFailsUnseen { cause: Option<Cause> },
    InputsCut { longest: usize },

    /// In words already: a problem's own, a note as it is served, or one that an earlier release stored.
    #[serde(untagged)]
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GrowthRate {
    Linear = 1,
    Quadratic = 2,
    Cubic = 3,
    Exponential = 1000,
}

/// A way in which an output differs from a right one in looks alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Spacing,
    FinalNewline,
    Case,
    CaseAndSpacing,
    Prompt,
    DebugLine,
}

impl Note {
    pub(super) fn put_in_words(&mut self) {
        *self = Self::Text(self.to_string());
    }

    fn seconds(ms: &u64) -> f64 {
        *ms as f64 / 1000.0
    }

    fn count(count: &usize) -> String {
        grouped(*count as i128)
    }
}
