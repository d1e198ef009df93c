//! Finds the smallest input on which a recurrence fails. None comes from a hidden test.

use std::time::{Duration, Instant};

use super::runs::{Failure, Outcome, Runs};
use crate::problem::Test;
use crate::problem::oracle::Input;
use crate::recurrence::{Cause, Limits};

/// Past this many small inputs that it cannot finish, the tests decide.
const MAX_UNFINISHED: usize = 3;
/// In values.
const LARGEST_TRIED: usize = 2_000;
/// The oracle's work is not counted in steps. This bounds only the search, which starts once the recurrence has failed.
const PATIENCE: Duration = Duration::from_secs(4);

pub struct SmallInputs {
    /// The first, and they are in order.
    pub failure: Option<Failure>,
    pub are_all_right: bool,
}

pub fn try_small_inputs(runs: &mut Runs) -> anyhow::Result<SmallInputs> {
    let mut unfinished = 0;
    for input in runs.problem.oracle.small_inputs()?.iter().flatten() {
        match confirmed(runs, input)? {
            Outcome::Right => {}
            Outcome::Unknown => unfinished += 1,
            Outcome::Fails(failure) => return Ok(SmallInputs { failure: Some(failure), are_all_right: false }),
        }
        if unfinished == MAX_UNFINISHED {
            break;
        }
    }
    Ok(SmallInputs { failure: None, are_all_right: unfinished == 0 })
}

/// Under small limits, a long chain that does end looks like one with no base case.
fn confirmed(runs: &mut Runs, input: &Input) -> anyhow::Result<Outcome> {
    match runs.check(input, Limits::SMALL)? {
        Outcome::Fails(failure) if failure.cause() == Some(Cause::NoBaseCase) => runs.check(input, Limits::JUDGING),
        outcome => Ok(outcome),
    }
}

/// For a recurrence that passes the small inputs and fails this test.
pub fn try_more_inputs(runs: &mut Runs, failed: &Test) -> anyhow::Result<Option<Failure>> {
    let oracle = runs.problem.oracle;
    let deadline = Instant::now() + PATIENCE;
    for input in oracle.more_inputs(Some(failed)).flatten() {
        if runs.steps_left == 0 || Instant::now() > deadline {
            break;
        }
        if input.size() <= LARGEST_TRIED
            && oracle.validate(&input)?.is_ok()
            && let Outcome::Fails(failure) = confirmed(runs, &input)?
        {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

/// Takes each reduction that still fails in the same way. With whether none is left.
pub fn shrink(runs: &mut Runs, mut smallest: Failure) -> anyhow::Result<(Failure, bool)> {
    let oracle = runs.problem.oracle;
    let deadline = Instant::now() + PATIENCE;
    'smaller: while let Some(reductions) = oracle.reductions(&smallest.input) {
        for input in reductions.iter().filter_map(|reduction| (reduction.apply)(reduction.most)) {
            if runs.steps_left == 0 || Instant::now() > deadline {
                break 'smaller;
            }
            if oracle.validate(&input)?.is_ok()
                && let Outcome::Fails(failure) = runs.check(&input, Limits::SMALL)?
                && failure.cause() == smallest.cause()
            {
                smallest = failure;
                continue 'smaller;
            }
        }
        return Ok((smallest, true));
    }
    Ok((smallest, false))
}
