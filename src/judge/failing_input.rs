//! A small legal input on which a program fails.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Verdict;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FailingInput {
    /// The whole of standard input.
    pub input: String,
    /// A right output.
    pub expected: String,
    /// What the program printed. Null if it crashed or was stopped.
    pub actual: Option<String>,
    pub origin: Origin,
    /// How the run on this input ended, which need not be the submission's verdict.
    pub verdict: Verdict,
    /// False if the problem has no validator, so that the input only keeps within what its tests show.
    pub validated: bool,
    /// Whether it was shrunk until no single removal or lowering still failed.
    pub minimal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Sample,
    Search,
}

/// How a program fares on the input that was shown for the learner's previous one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Retest {
    pub input: String,
    pub passes: bool,
}
