//! Runs of one recurrence, which share a budget of steps.

use crate::judge::Verdict;
use crate::problem::abilities::Recurrences;
use crate::problem::oracle::Input;
use crate::recurrence::{Argument, Cause, Fault, Limits, Recurrence, Run};

pub struct Runs<'a> {
    pub problem: Recurrences<'a>,
    pub recurrence: Recurrence,
    pub steps_left: u64,
}

/// An input that may be shown, with the right result and the recurrence's.
pub struct Failure {
    pub input: Input,
    pub expected: String,
    pub actual: Result<String, Fault>,
    pub is_sample: bool,
}

pub enum Outcome {
    Right,
    /// It passed a limit, or the input has no right result.
    Unknown,
    Fails(Failure),
}

impl Failure {
    pub fn cause(&self) -> Option<Cause> {
        self.actual.as_ref().err().map(|fault| fault.cause)
    }

    pub fn verdict(&self) -> Verdict {
        verdict_for(self.cause())
    }
}

/// Of a run that went wrong.
pub fn verdict_for(cause: Option<Cause>) -> Verdict {
    match cause {
        None => Verdict::WrongAnswer,
        Some(Cause::Limit) => Verdict::TimeLimit,
        Some(_) => Verdict::RuntimeError,
    }
}

impl Runs<'_> {
    pub fn run(&mut self, arguments: &[Argument], limits: Limits) -> Run {
        let run = self.recurrence.measure(arguments, Limits { steps: limits.steps.min(self.steps_left), ..limits });
        self.steps_left = self.steps_left.saturating_sub(run.steps);
        run
    }

    pub fn result(&mut self, input: &Input, limits: Limits) -> anyhow::Result<Result<String, Fault>> {
        let answer = self.run(&self.problem.arguments(input)?, limits).answer;
        Ok(answer.map(|answer| self.problem.written(answer)))
    }

    /// On a legal input.
    pub fn check(&mut self, input: &Input, limits: Limits) -> anyhow::Result<Outcome> {
        let actual = self.result(input, limits)?;
        if actual.as_ref().is_err_and(|fault| fault.cause == Cause::Limit) {
            return Ok(Outcome::Unknown);
        }
        let Ok(expected) = self.problem.oracle.answer(input)? else { return Ok(Outcome::Unknown) };
        let expected = String::from_utf8_lossy(&expected).trim().to_owned();
        Ok(if actual.as_ref() == Ok(&expected) {
            Outcome::Right
        } else {
            Outcome::Fails(Failure { input: input.clone(), expected, actual, is_sample: false })
        })
    }
}
