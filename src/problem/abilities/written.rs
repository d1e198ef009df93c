//! What it takes to run a learner's own recurrence on a problem's inputs. Nothing here gives the problem's own away.

use crate::error::{Error, Result};
use crate::game::{Cost, Ends, Task};
use crate::problem::Spec;
use crate::problem::oracle::{Input, Oracle};
use crate::problem::signature::{Signature, Type};
use crate::recurrence::{self, Argument, Limits, Recurrence, SourceError};

/// A formulation may take this many times the steps and the depth of the plainest one.
const LEEWAY: usize = 4;

#[derive(Clone, Copy)]
pub struct Recurrences<'a> {
    pub oracle: &'a dyn Oracle,
    pub signature: &'a Signature,
    /// Longer inputs are cut to this size, since a right recurrence could pass the limits on them.
    pub longest: Option<usize>,
}

impl Spec {
    pub fn recurrences(&self) -> Result<Recurrences<'_>> {
        if let Some(solver) = self.recurrence_solver() {
            return Ok(Recurrences { oracle: solver, signature: &solver.signature, longest: None });
        }
        let of_game = self.game().zip(self.signature.as_ref()).and_then(|(task, signature)| {
            // Such a problem asks for a method that is faster than any table.
            let outruns_table = task.rules.ends() == Ends::Both && task.workload.cost == Cost::Linear;
            let longest = Some(longest_row(task)).filter(|longest| *longest < task.bounds.max_len);
            (!outruns_table && matches!(signature.returns, Type::Bool | Type::Int | Type::Long))
                .then_some(Recurrences { oracle: task, signature, longest })
        });
        of_game.ok_or_else(|| Error::invalid("This problem takes no recurrence."))
    }
}

fn longest_row(task: &Task) -> usize {
    // About what one cell takes to weigh the moves at one end.
    let steps_of_cell: usize = task.rules.counts().iter().map(|count| 20 + 6 * count).sum();
    let cells = Limits::JUDGING.steps as usize / LEEWAY / steps_of_cell;
    match task.rules.ends() {
        Ends::Left => cells.min(Limits::JUDGING.depth / LEEWAY),
        // Half of a square of cells, each with twice the moves.
        Ends::Both => cells.isqrt(),
    }
}

impl Recurrences<'_> {
    pub fn input_names(&self) -> Vec<&str> {
        self.signature.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
    }

    pub fn answers_true_or_false(&self) -> bool {
        self.signature.returns == Type::Bool
    }

    pub fn read(&self, source: &str) -> Result<Recurrence, SourceError> {
        self.signature.read_recurrence(source)
    }

    /// Markdown. A text that cannot be [read](Self::read) may have it too.
    pub fn maths(&self, source: &str) -> Result<String, SourceError> {
        recurrence::maths(source, &self.input_names())
    }

    /// Of an input that the oracle made.
    pub fn arguments(&self, input: &Input) -> anyhow::Result<Vec<Argument>> {
        let calls = self.signature.read(&input.text()).map_err(anyhow::Error::msg)?;
        let [values] = &calls[..] else { anyhow::bail!("an input holds {} calls, not one", calls.len()) };
        Ok(self.signature.arguments_of(values))
    }

    /// A recurrence's answer as the function's result is written.
    pub fn written(&self, answer: i64) -> String {
        if self.answers_true_or_false() { (answer != 0).to_string() } else { answer.to_string() }
    }
}
