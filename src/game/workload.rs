//! How much work one input of a program may hold. The statement, the generators and the judge all read this.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Task;

/// The most cases in one input.
pub const MAX_CASES: usize = 10_000;
/// However short a problem's rows are, thousands of tiny cases fit in one input.
const LEAST_WORK_ALLOWED: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Workload {
    pub cost: Cost,
    /// One input holds at most the work of this many of the longest rows.
    pub largest_cases: u8,
}

impl Default for Workload {
    fn default() -> Self {
        Self { cost: Cost::Linear, largest_cases: 2 }
    }
}

/// How the intended solution's work grows with the length of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    Linear,
    Quadratic,
}

impl Task {
    pub fn work_of(&self, len: usize) -> u64 {
        match self.workload.cost {
            Cost::Linear => len as u64,
            Cost::Quadratic => (len as u64).saturating_pow(2),
        }
    }

    pub fn max_work(&self) -> u64 {
        let largest = self.work_of(self.bounds.max_len);
        largest.saturating_mul(self.workload.largest_cases.max(1).into()).max(LEAST_WORK_ALLOWED)
    }

    /// Is told the length of each row in turn, and says whether one input may hold them all so far.
    pub fn fits_in_one_input(&self) -> impl FnMut(&usize) -> bool {
        let mut cases = 0;
        let mut work = 0;
        let max_work = self.max_work();
        move |&len| {
            cases += 1;
            work += self.work_of(len);
            cases <= MAX_CASES && work <= max_work
        }
    }

    /// The leading rows, as many as one input may hold.
    pub fn one_input(&self, rows: impl IntoIterator<Item = Vec<i64>>) -> Vec<Vec<i64>> {
        let mut fits = self.fits_in_one_input();
        rows.into_iter().take_while(|row| fits(&row.len())).collect()
    }
}
