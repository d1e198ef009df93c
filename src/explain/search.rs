//! The smallest input on which a program fails: found among cheap inputs first, then shrunk, then confirmed.
//!
//! Where one run takes many cases, as in a row game, the usual wrong answer costs three runs: one batch, one of its
//! smallest failure alone, and one to confirm that. Elsewhere each input has a run to itself.

use std::time::Duration;

use super::probe::{Confirmed, Failure, Prober};
use super::shrink::shrink;
use crate::judge::Note;
use crate::judge::code::runner::shortened;
use crate::problem::Test;
use crate::problem::oracle::Input;

const MAX_RESULT_BYTES: usize = 200;
/// How many shrunk inputs may turn out not to stand up.
const MAX_ATTEMPTS: usize = 4;

/// What the runs may cost before an input is found, and in all.
#[derive(Clone, Copy)]
pub struct Budget {
    pub finding: Duration,
    pub total: Duration,
}

pub struct Found {
    pub confirmed: Confirmed,
    pub is_minimal: bool,
}

pub struct Search<'a, 'p> {
    pub prober: &'a mut Prober<'p>,
    pub budget: Budget,
    /// The test that the program failed.
    pub failed: Option<&'a Test>,
    /// From other people's work. They are tried with the first round, and shown only once they are shrunk.
    pub leads: Vec<Input>,
    /// What this learner was last shown.
    pub previous: Option<Input>,
    /// Set if an input fails only after other cases.
    pub keeps_state: Option<Note>,
}

impl Search<'_, '_> {
    pub fn run(&mut self) -> anyhow::Result<Option<Found>> {
        let oracle = self.prober.oracle;
        self.prober.budget = self.budget.finding;
        let samples =
            self.failed.filter(|test| test.sample).map(|test| oracle.cases(test)).transpose()?.unwrap_or_default();
        let mut found = self.among_small_inputs(&samples)?;
        let more = oracle.more_inputs(self.failed);
        // A failed sample of one case is worth showing even when the budget is spent.
        if let (None, [only]) = (&found, &samples[..]) {
            found = self.prober.fails(only)?.then(|| only.clone());
        }
        let mut more = more.take(if self.prober.expects_loop && self.prober.takes_batches() { 0 } else { usize::MAX });
        for _ in 0..MAX_ATTEMPTS {
            while found.is_none() && self.keeps_state.is_none() && !self.prober.is_spent() {
                let Some(round) = more.next() else { break };
                let failure = self.prober.first_failure(&in_order(round))?;
                found = self.alone(failure)?;
            }
            let Some(input) = found.take() else { break };
            if let Some(smallest) = self.smallest(&input)? {
                return Ok(Some(smallest));
            }
            found = self.prober.fails(&input)?.then_some(input);
        }
        Ok(None)
    }

    /// Later rounds try only what is below the best so far.
    fn among_small_inputs(&mut self, samples: &[Input]) -> anyhow::Result<Option<Input>> {
        let mut extra = [samples, &self.leads, self.previous.as_slice()].concat();
        // A batch is run unchecked.
        extra.retain(|input| !self.prober.takes_batches() || matches!(self.prober.oracle.validate(input), Ok(Ok(()))));
        let mut smallest: Option<Failure> = None;
        for mut round in self.prober.oracle.small_inputs()? {
            round.append(&mut extra);
            round.retain(|input| smallest.as_ref().is_none_or(|failure| *input < failure.input));
            smallest = self.prober.first_failure(&in_order(round))?.or(smallest);
        }
        self.alone(smallest)
    }

    /// The input of a failure, if it fails alone too.
    fn alone(&mut self, failure: Option<Failure>) -> anyhow::Result<Option<Input>> {
        let Some(Failure { input, printed: Some(printed) }) = failure else { return Ok(failure.map(|it| it.input)) };
        if self.prober.fails(&input)? {
            return Ok(Some(input));
        }
        let expected = self.prober.oracle.answer(&input)?.map_err(anyhow::Error::msg)?;
        let example = [input.to_string(), in_a_line(&expected), in_a_line(&printed)];
        // Another learner's case is never shown as it was.
        let example = Some(example)
            .filter(|[input_shown, ..]| input_shown.len() <= MAX_RESULT_BYTES && !self.leads.contains(&input));
        self.keeps_state = Some(Note::KeepsState { example });
        Ok(None)
    }

    fn smallest(&mut self, found: &Input) -> anyhow::Result<Option<Found>> {
        self.prober.budget = self.budget.total;
        self.prober.is_shrinking = true;
        let (smallest, is_minimal) =
            if self.keeps_state.is_some() { (found.clone(), false) } else { shrink(self.prober, found)? };
        self.prober.is_shrinking = false;
        if !is_minimal && self.leads.contains(&smallest) {
            return Ok(None);
        }
        if let Some(confirmed) = self.prober.confirm(&smallest)? {
            return Ok(Some(Found { confirmed, is_minimal }));
        }
        // With no time to shrink it again, the input as it was found is better than none.
        let is_last_chance = self.prober.takes_batches() || self.prober.is_spent() && !self.prober.expects_loop;
        if is_last_chance && smallest != *found && !self.leads.contains(found) {
            return Ok(self.prober.confirm(found)?.map(|confirmed| Found { confirmed, is_minimal: false }));
        }
        Ok(None)
    }
}

fn in_order(mut inputs: Vec<Input>) -> Vec<Input> {
    inputs.sort();
    inputs.dedup();
    inputs
}

pub fn in_a_line(output: &[u8]) -> String {
    shortened(&String::from_utf8_lossy(output).split_whitespace().collect::<Vec<_>>().join(" "), MAX_RESULT_BYTES)
}
