//! A recurrence's questions and tables. An answer is the function's result.

mod deal;
mod filled;

pub use self::deal::Survey;
use self::filled::Filled;
use super::example::outdated;
use super::{Deal, Example, History, Holds, Questions, Refutation, Table, Tables};
use crate::error::{Error, Result};
use crate::game::rng::Rng;
use crate::problem::oracle::Mistake;
use crate::problem::signature::Type;
use crate::problem::solver::Solver;
use crate::recurrence::{Argument, Limits, Recurrence};

/// Far beyond what anybody works by hand, and still under a millisecond.
const LIMITS: Limits = Limits { steps: 20_000, cells: 200, ..Limits::SHOWN };

impl Solver {
    fn arguments_in(&self, example: &Example) -> Result<Vec<Argument>> {
        Ok(self.signature.arguments_of(&self.values_in(example)?))
    }

    fn result_of(&self, recurrence: &Recurrence, arguments: &[Argument]) -> Option<String> {
        Some(self.printed(recurrence.solve(arguments, LIMITS).ok()?.answer).trim_end().to_owned())
    }

    fn returns_truth(&self) -> bool {
        self.signature.returns == Type::Bool
    }

    fn filled(&self, example: &Example) -> Result<Filled> {
        Filled::of(&self.recurrence, self.arguments_in(example)?).ok_or_else(outdated)
    }
}

impl Questions for Solver {
    fn deal(&self, history: &History, seed: u64) -> Result<Deal> {
        let none =
            || Error::Conflict("This problem has no small input to deal but its samples. Try another way.".into());
        deal::deal(self, history, &mut Rng::new(seed)).ok_or_else(none)
    }

    fn is_dealt_against(&self, mistake: &Mistake) -> bool {
        self.survey.targets(self).contains(&mistake.id)
    }

    fn result(&self) -> Option<Holds> {
        Some(if self.returns_truth() { Holds::Truth } else { Holds::Number })
    }

    fn right_answer(&self, example: &Example) -> Result<Vec<String>> {
        Ok(vec![self.result_of(&self.recurrence, &self.arguments_in(example)?).ok_or_else(outdated)?])
    }

    /// None for true or false, where a match is a coin toss.
    fn mistaken_answers(&self, example: &Example) -> Vec<(Mistake, Vec<String>)> {
        let Some(arguments) = self.arguments_in(example).ok().filter(|_| !self.returns_truth()) else {
            return Vec::new();
        };
        let answer =
            |(mistake, wrong): &(Mistake, _)| Some((mistake.clone(), vec![self.result_of(wrong, &arguments)?]));
        self.mistakes.iter().filter_map(answer).collect()
    }

    fn refute(&self, mistake: &Mistake, mut examples: Vec<Example>) -> Option<Refutation> {
        let (_, wrong) = self.mistakes.iter().find(|(known, _)| known.id == mistake.id)?;
        examples.extend(self.small_rounds().iter().flatten().filter_map(|input| self.example_from(input)));
        examples.sort_by_key(Example::size);
        examples.into_iter().find_map(|example| {
            let arguments = self.arguments_in(&example).ok()?;
            let truth = self.result_of(&self.recurrence, &arguments)?;
            let belief = self.result_of(wrong, &arguments).filter(|belief| *belief != truth)?;
            let explanation = format!("By this mistake, the result is {belief}. The right result is {truth}.");
            Some(Refutation { example, explanation })
        })
    }
}

impl Tables for Solver {
    fn table(&self, example: &Example) -> Result<Table> {
        Ok(self.filled(example)?.table)
    }

    /// One value throughout follows from itself in many recurrences, and takes no thought.
    fn follow(&self, example: &Example, claimed: &[i128]) -> Vec<Option<i128>> {
        match self.filled(example) {
            Ok(filled) if claimed.iter().any(|value| *value != claimed[0]) => filled.follow(&self.recurrence, claimed),
            _ => vec![None; claimed.len()],
        }
    }

    fn mistaken_tables(&self, example: &Example) -> Vec<(Mistake, Vec<i128>)> {
        let Ok(filled) = self.filled(example) else { return Vec::new() };
        self.mistakes.iter().filter_map(|(mistake, wrong)| Some((mistake.clone(), filled.by(wrong)?))).collect()
    }
}
