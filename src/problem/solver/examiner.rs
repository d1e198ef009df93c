//! Holds an author's recurrence to inputs and tests, within one bound on all the work. Everything here blocks.

use super::{Draw, Solver, Values};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::problem::oracle::Input;
use crate::problem::signature::{Type, Value};
use crate::problem::tokens::TokenChecker;
use crate::problem::{Content, Test, TestData};
use crate::recurrence::{Cause, Limits};
use crate::text::{clipped, grouped};

const STEPS_IN_ALL: u64 = 10 * Limits::JUDGING.steps;
const MAX_SMALL_BYTES: usize = 4 << 10;
const MAX_SHOWN_CHARS: usize = 200;

pub struct Examiner<'a> {
    solver: &'a Solver,
    steps_left: u64,
    /// The most that one test has taken, and the most that one call has filled.
    pub most_steps: u64,
    pub most_cells: usize,
}

impl Solver {
    pub fn examiner(&self) -> Examiner<'_> {
        Examiner { solver: self, steps_left: STEPS_IN_ALL, most_steps: 0, most_cells: 0 }
    }

    /// The arguments on one line, as they are typed.
    pub fn notation_of(&self, call: &Input) -> String {
        self.values_of(call).map(|values| self.signature.named(&values).join(", ")).unwrap_or_default()
    }

    /// At least one legal call, smallest first. Unlike [`Self::small_rounds`], it keeps those on which the recurrence fails.
    pub fn small_calls(&self) -> Result<Vec<Input>, String> {
        let mut calls = self.draw(&Draw::of(7, 1, Values::Small, 0))?;
        // The constraints may allow nothing small, or nothing of some sizes.
        if calls.iter().all(|call| call.text().len() <= MAX_SMALL_BYTES) {
            for (size, cases) in [(0, 5), (1, 20), (2, 40), (3, 60), (5, 60), (7, 40)] {
                calls.extend(self.draw(&Draw::of(size, cases, Values::Small, size as u64)).unwrap_or_default());
            }
        }
        calls.sort();
        calls.dedup();
        Ok(calls)
    }
}

impl Examiner<'_> {
    /// What a right program prints for one test's calls. The error is sentences, which name the input and the cell.
    pub fn answer(&mut self, calls: &[Input]) -> Result<String, String> {
        let Solver { signature, recurrence, constraints, .. } = self.solver;
        constraints.check_count(signature, calls.len() as u32).map_err(|cause| format!("It {cause}."))?;
        let mut output = String::new();
        let mut steps = 0;
        for call in calls {
            let values = self.solver.values_of(call)?;
            let shown = || shown(&signature.named(&values), &values);
            constraints.check(signature, &values).map_err(|cause| format!("The input {} {cause}.", shown()))?;
            let limits = Limits { steps: self.steps_left.min(Limits::JUDGING.steps), ..Limits::JUDGING };
            let solved = recurrence.solve(&signature.arguments_of(&values), limits).map_err(|fault| {
                let cause = match fault.cause {
                    Cause::Limit if limits.steps < Limits::JUDGING.steps => {
                        format!("All the tests together may take {} steps.", grouped(STEPS_IN_ALL.into()))
                    }
                    Cause::Limit => fault.message + " Lower the constraints.",
                    _ => fault.message,
                };
                format!("The recurrence fails on {}. {cause}", shown())
            })?;
            if signature.returns == Type::Int && i32::try_from(solved.answer).is_err() {
                return Err(format!(
                    "On {} the answer is {}, which does not fit an int. Return a long, take a modulus, or lower the \
                     constraints.",
                    shown(),
                    solved.answer
                ));
            }
            self.steps_left = self.steps_left.saturating_sub(solved.steps);
            steps += solved.steps;
            self.most_steps = self.most_steps.max(steps);
            self.most_cells = self.most_cells.max(solved.cells);
            output += &self.solver.printed(solved.answer);
        }
        Ok(output)
    }

    pub fn answer_to(&mut self, input: &str) -> Result<String, String> {
        let calls = self.solver.calls_in(input).map_err(|cause| format!("For the function, {cause}."))?;
        if calls.is_empty() { Err("It holds no call of the function.".into()) } else { self.answer(&calls) }
    }

    pub fn check_small_calls(&mut self) -> Result<()> {
        let calls = self.solver.small_calls().map_err(Error::Invalid)?;
        calls.chunks(1).try_for_each(|call| self.answer(call).map(drop)).map_err(Error::Invalid)
    }

    /// The recurrence's answer, where the test has another written in it. Refuses a test that it cannot answer.
    pub fn correction(&mut self, test: &Test, files: &FileStore) -> Result<Option<String>> {
        let found = match &test.data {
            TestData::Files { input, answer } => {
                self.compare(&String::from_utf8_lossy(&input.bytes(files)?), &answer.bytes(files)?)
            }
            data => self.answer_drawn(data).map(|()| None),
        };
        found.map_err(|cause| Error::Invalid(format!("The test {} cannot be answered. {cause}", test.name)))
    }

    /// Whether the test may stand as it is. One in stored files is taken on trust.
    pub fn agrees_with(&mut self, test: &Test) -> bool {
        match &test.data {
            TestData::Files { input: Content::Text(input), answer: Content::Text(answer) } => {
                self.compare(input, answer.as_bytes()) == Ok(None)
            }
            TestData::Files { .. } => true,
            data => self.answer_drawn(data).is_ok(),
        }
    }

    fn compare(&mut self, input: &str, written: &[u8]) -> Result<Option<String>, String> {
        let ours = self.answer_to(input)?;
        Ok(Some(ours).filter(|ours| !TokenChecker::default().accepts(written, ours.as_bytes())))
    }

    fn answer_drawn(&mut self, data: &TestData) -> Result<(), String> {
        let TestData::Drawn(draw) = data else { return Err("It is a game's.".into()) };
        self.answer(&self.solver.draw(draw)?).map(drop)
    }
}

/// Each argument gets its share of the room, so that a long array hides no number after it.
fn shown(named: &[String], values: &[Value]) -> String {
    let one = |(text, value): (&String, &Value)| match (clipped(text, MAX_SHOWN_CHARS / named.len()), value) {
        (start, Value::Array(all)) if start != *text => format!("{start} (length {})", grouped(all.len() as i128)),
        (start, _) => start,
    };
    Vec::from_iter(named.iter().zip(values).map(one)).join(", ")
}
