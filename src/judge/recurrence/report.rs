//! What a report says of a recurrence.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::judge::{Note, Verdict};
use crate::recurrence::{Fault, Limits};
use crate::text::{counted, grouped};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RecurrenceReport {
    /// On the costliest test that it reached.
    pub cost: Option<Cost>,
    /// Why it has no answer on `failing_input`, and at which cell.
    pub fault: Option<Fault>,
    /// Its own first 200 cells on `failing_input`, each after those that it reads. A fault leaves those that were finished.
    pub table: Vec<TableCell>,
    /// Every test of the problem, in the order in which they are run.
    pub tests: Vec<TestRun>,
    /// What happened, as sentences for the learner.
    #[schema(value_type = Vec<String>)]
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RecurrenceCost)]
pub struct Cost {
    /// The cells of all its tables that the answer needs.
    pub states: usize,
    /// Operations, such as an addition or reading a cell.
    pub steps: u64,
    /// Whether it keeps within the limits on every test. Null if a fault came first.
    pub fits: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RecurrenceCell)]
pub struct TableCell {
    /// Such as `d(2, 0)`.
    pub cell: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RecurrenceTest)]
pub struct TestRun {
    pub name: String,
    pub sample: bool,
    /// Null for a test that was not marked, because an earlier input had failed.
    pub verdict: Option<Verdict>,
    /// On its costliest case.
    pub states: usize,
    pub steps: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let states = counted(grouped(self.states as i128), "state");
        let steps = counted(grouped(self.steps.into()), "step");
        let limit = grouped(Limits::JUDGING.steps.into());
        match self.fits {
            Some(true) => write!(
                out,
                "On its costliest test it has {states} and takes {steps}, of the {limit} allowed. That fits the constraints."
            ),
            Some(false) => {
                write!(out, "It was stopped on a test after {states} and {steps}. That does not fit the constraints.")
            }
            None => write!(
                out,
                "On the costliest test that it reached it has {states} and takes {steps}. Whether it fits the \
                 constraints shows once it has an answer for every test."
            ),
        }
    }
}
