//! What a problem knows about inputs that are not among its tests. Suites, hacks, trials and explanations ask only this.
//!
//! A row game or a recurrence answers in process. A package's oracle runs the package's programs, so it is in `judge/`.

mod format_error;
mod input;
mod row_game;
#[cfg(test)]
pub mod testing;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::format_error::FormatError;
pub use self::input::{Input, program_input};
use super::shape::Reduction;
use super::{Content, Spec, Test, TestData};
use crate::error::{Error, Result};
pub use crate::game::misconception::Proof;

/// The outer error is a fault of ours. The inner one is the reason for a no, in words for the learner.
pub type Ruling<T> = anyhow::Result<Result<T, String>>;

pub type Rounds<'a> = Box<dyn Iterator<Item = Vec<Input>> + 'a>;

/// Every method may block. The provided ones suit a problem that knows nothing of the structure of its inputs.
pub trait Oracle {
    /// Reads an input as a person types it. Refuses it, in a sentence, only for what shows without running a program.
    fn read_input(&self, typed: &str) -> Result<Input, String> {
        Ok(Input::Text(program_input(typed)))
    }

    /// Reads an output as a person types it, into what a program would print.
    fn read_output(&self, typed: &str) -> Result<Vec<u8>, String> {
        Ok(program_input(typed).into())
    }

    /// Whether the input is within the constraints.
    fn validate(&self, input: &Input) -> Ruling<()>;

    /// A right output for a legal input.
    fn answer(&self, input: &Input) -> Ruling<Vec<u8>>;

    /// Whether `output` is right too, given what [`Self::answer`] said.
    fn accepts(&self, input: &Input, answer: &[u8], output: &[u8]) -> anyhow::Result<bool>;

    /// What is amiss with the form of a refused output, whatever the results in it.
    fn format_error(&self, _answer: &[u8], _output: &[u8]) -> Option<FormatError> {
        None
    }

    /// Whether a person who does not know might well give this output.
    fn is_guessable(&self, _output: &[u8]) -> bool {
        true
    }

    fn wrong_solutions(&self) -> anyhow::Result<Vec<WrongSolution<'_>>>;

    /// Other forms of a known-wrong solution's mistake. They name programs, and no test suite has to catch them.
    fn variants(&self, _mistake: &Mistake) -> Vec<Solve<'_>> {
        Vec::new()
    }

    /// One batch that breaks the constraints, for [`Proof::HoldsBeyond`]. It is never shown.
    fn inputs_beyond(&self) -> Vec<Input> {
        Vec::new()
    }

    /// A larger input catches no wrong solution for a test suite.
    fn max_catching_size(&self) -> usize {
        usize::MAX
    }

    /// Whether a legal input takes too long to answer for a test suite, which is marked while its sender waits.
    fn is_costly(&self, _input: &Input) -> bool {
        false
    }

    /// For a mistake that takes too many forms to be written as a solution. A program that fails on `failing`, and on
    /// `others`, has made the mistake if it passes on the input that comes with it.
    fn suspect(&self, _failing: &Input, _others: &[&Input]) -> Option<(Mistake, Input)> {
        None
    }

    /// The cases of a test, each as an input of its own. None where a learner may not be shown them or forms of them.
    fn cases(&self, test: &Test) -> anyhow::Result<Vec<Input>>;

    /// All that a test's cases and answers depend on, if they are costly enough to be saved.
    fn cache_key(&self, _test: &Test) -> Option<Vec<u8>> {
        None
    }

    /// Inputs to try on a wrong program, in rounds of which the first is the cheapest. Each round is in order.
    fn small_inputs(&self) -> anyhow::Result<Vec<Vec<Input>>>;

    /// Further rounds, for a program that passes those and failed this test. They need validating. None comes from a
    /// hidden test.
    fn more_inputs(&self, _failed: Option<&Test>) -> Rounds<'_> {
        Box::new(std::iter::empty())
    }

    /// The ways to make an input smaller, whose results need validating. None if there is no telling.
    fn reductions(&self, _input: &Input) -> Option<Vec<Reduction<'_, Input>>> {
        None
    }

    /// The input whose [`Input::text`] this is.
    fn read_text(&self, text: &str) -> Input {
        Input::Text(text.to_owned())
    }

    /// False if [`Self::validate`] knows only what the tests look like.
    fn is_validated(&self) -> bool {
        true
    }

    /// Whether any accepted solution fails on a legal input, given what [`Self::answer`] said.
    fn dispute(&self, _input: &Input, _answer: &[u8]) -> anyhow::Result<Option<Disagreement>> {
        Ok(None)
    }

    /// The processor time that the problem's programs have taken to give its rulings.
    fn spent(&self) -> Duration {
        Duration::ZERO
    }

    /// The input cut down to a smaller size, if that is legal.
    fn truncated(&self, _input: &Input, _size: usize) -> Option<Input> {
        None
    }

    /// How many inputs of these sizes, from the first, one run may be given.
    fn batch_len(&self, sizes: &[usize]) -> usize {
        sizes.len().min(1)
    }

    /// The standard input of one run on inputs that [`Self::batch_len`] allows.
    fn join(&self, batch: &[Input]) -> String {
        batch.iter().map(Input::text).collect()
    }

    /// That run's output, as one result for each input if the program kept to the format.
    fn split<'a>(&self, output: &'a [u8]) -> Vec<&'a [u8]> {
        vec![output]
    }

    /// How the right output comes about, in a few lines of plain text.
    fn working(&self, _input: &Input) -> Option<String> {
        None
    }

    /// How to time a program that was too slow on this test.
    fn scaling(&self, _failed: &Test) -> Option<Scaling<'_>> {
        None
    }
}

/// The idea behind a wrong solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Diagnosis)]
pub struct Mistake {
    /// Stored with results, so it never changes.
    pub id: String,
    pub name: String,
    pub explanation: String,
}

/// A legal input on which accepted solutions disagree. It is for the author, and never goes into a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disagreement {
    pub input: String,
    /// Each solution's path, and what it printed or how it failed.
    pub results: Vec<(String, String)>,
}

pub struct WrongSolution<'a> {
    pub name: String,
    /// None where nobody has put it into words.
    pub mistake: Option<Mistake>,
    /// Points towards an input that catches it, without giving one.
    pub hint: Option<String>,
    /// False if no small input is known to catch it, or if it behaves just like an earlier one.
    pub is_catchable: bool,
    pub proof: Proof,
    pub run: Solve<'a>,
}

pub type Solve<'a> = Box<dyn Fn(&Input) -> anyhow::Result<Reply> + 'a>;

/// What a known-wrong solution makes of an input.
pub enum Reply {
    Printed(Vec<u8>),
    /// It crashed or passed a limit. This names the verdict.
    Failed(&'static str),
    /// It has no opinion.
    Unknown,
}

/// Inputs of any size, and how the time should grow with it.
pub struct Scaling<'a> {
    pub max_size: usize,
    /// The intended solution takes about size to this power in steps, if that is known.
    pub degree: Option<u32>,
    /// None where no legal input of that size can be made.
    pub input: Box<dyn Fn(usize) -> Option<Input> + 'a>,
}

impl dyn Oracle + '_ {
    /// A typed input with its answer, unless it is illegal.
    pub fn make_test(&self, typed: &str) -> Result<TestData> {
        let input = self.read_input(typed).map_err(Error::Invalid)?;
        self.validate(&input)?.map_err(|cause| Error::Invalid(outside_constraints(&cause)))?;
        if let Input::Row(row) = input {
            return Ok(TestData::Rows(vec![row]));
        }
        let answer = self.answer(&input)?.map_err(anyhow::Error::msg)?;
        let answer = String::from_utf8(answer).map_err(anyhow::Error::from)?;
        Ok(TestData::Files { input: Content::Text(input.to_string()), answer: Content::Text(answer) })
    }
}

pub(super) fn outside_constraints(cause: &str) -> String {
    format!("This is outside the problem's constraints: {cause}")
}

impl Spec {
    /// [`Oracle::read_input`], for a machine that may have no sandbox.
    pub fn read_case(&self, typed: &str) -> Result<Input> {
        let Some(oracle) = self.local_oracle() else {
            return self.typed_input(typed).map(Input::Text).map_err(Error::Invalid);
        };
        oracle.read_input(typed).map_err(Error::Invalid)
    }

    /// A trial's input. One that `is_shown` comes from a report, so it is not tidied as typed text is.
    pub fn trial_input(&self, typed: &str, is_shown: bool) -> Result<Input> {
        if is_shown && self.local_oracle().is_none() {
            Ok(Input::Text(typed.to_owned()))
        } else {
            self.read_case(typed)
        }
    }

    /// The oracle, if it needs no sandbox. `Judge::oracle` gives any problem's.
    pub fn local_oracle(&self) -> Option<&dyn Oracle> {
        match self.game() {
            Some(task) => Some(task),
            None => Some(self.recurrence_solver()?),
        }
    }
}
