//! Tries batches of inputs on a program within a budget, and remembers what it answered.

use std::slice;
use std::time::{Duration, Instant};

use crate::judge::Verdict;
use crate::judge::code::runner::{Run, Runner};
use crate::problem::oracle::{Input, Oracle};

/// The budget is in runs and in the program's processor time, so that a busy machine finds the same input.
const MAX_RUNS: usize = 40;
/// Only a program that sleeps should get this far.
const MAX_WALL: Duration = Duration::from_secs(20);
/// Larger inputs are no evidence for a wrong solution, some of which are slow to ask.
const LARGEST_REMEMBERED: usize = 100;

pub struct Failure {
    pub input: Input,
    /// Its result in a batch.
    pub printed: Vec<u8>,
    /// The run, if the input had one to itself.
    alone: Option<Run>,
}

/// An input that fails in a run of its own.
pub struct Confirmed {
    pub input: Input,
    pub run: Run,
}

pub struct Observation {
    pub input: Input,
    pub printed: Vec<u8>,
    pub right: bool,
}

pub struct Prober<'a> {
    pub oracle: &'a dyn Oracle,
    pub observations: Vec<Observation>,
    /// Whether a run crashed, or printed other than one result for each input.
    pub broke_down: bool,
    runner: &'a mut Runner,
    runs: usize,
    cpu: Duration,
    started: Instant,
}

impl<'a> Prober<'a> {
    pub fn new(oracle: &'a dyn Oracle, runner: &'a mut Runner) -> Self {
        let observations = Vec::new();
        let started = Instant::now();
        Self { oracle, observations, broke_down: false, runner, runs: 0, cpu: Duration::ZERO, started }
    }

    pub fn answer(&self, input: &Input) -> anyhow::Result<Vec<u8>> {
        self.oracle.answer(input)?.map_err(anyhow::Error::msg)
    }

    pub fn is_spent(&self) -> bool {
        self.runs >= MAX_RUNS || self.cpu >= self.runner.limits.cpu || self.started.elapsed() >= MAX_WALL
    }

    /// The first of these that fails, if the budget reaches it.
    pub fn first_failure(&mut self, mut inputs: &[Input]) -> anyhow::Result<Option<Failure>> {
        let mut failure = None;
        while failure.is_none() && !inputs.is_empty() && !self.is_spent() {
            let sizes: Vec<_> = inputs.iter().map(Input::size).collect();
            let (batch, rest) = inputs.split_at(self.oracle.batch_len(&sizes).max(1));
            failure = self.first_failure_in_batch(batch)?;
            inputs = rest;
        }
        Ok(failure)
    }

    /// A batch that dies may take its buffered results with it, so the input at fault is anywhere after the last
    /// result. Most often it is the very next one: the search starts there, and widens until it must halve.
    fn first_failure_in_batch(&mut self, inputs: &[Input]) -> anyhow::Result<Option<Failure>> {
        let mut suspects = inputs;
        let mut width = inputs.len();
        while !suspects.is_empty() && !self.is_spent() {
            let batch = &suspects[..width];
            if let [input] = batch {
                if let Some(failure) = self.alone(input)? {
                    return Ok(Some(failure));
                }
                suspects = &suspects[1..];
                width = 8;
            } else {
                let run = self.run(batch, self.runner.limits.cpu / 2)?;
                let results = self.results(&run, batch.len());
                if let Some(failure) = self.observe(batch, &results)? {
                    return Ok(Some(failure));
                }
                if results.len() == batch.len() {
                    suspects = &suspects[width..];
                    width *= 8;
                } else if run.fault().is_some_and(|fault| fault != Verdict::RuntimeError) {
                    // Too slow or too big for so many inputs, which says nothing against any one of them.
                    return Ok(None);
                } else {
                    self.broke_down = true;
                    width = if batch.len() == inputs.len() || !results.is_empty() { 1 } else { width };
                    suspects = &batch[results.len()..];
                }
            }
            width = width.min(suspects.len().div_ceil(2));
        }
        Ok(None)
    }

    /// Whether the input fails in a run of its own, whatever is left of the budget.
    pub fn alone(&mut self, input: &Input) -> anyhow::Result<Option<Failure>> {
        let (run, verdict) = self.run_alone(input)?;
        let fails = matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        Ok(fails.then(|| Failure { input: input.clone(), printed: Vec::new(), alone: Some(run) }))
    }

    /// None if the input passes alone.
    pub fn confirm(&mut self, failure: Failure) -> anyhow::Result<Option<Confirmed>> {
        let run = match failure.alone {
            Some(run) => Some(run),
            None => self.alone(&failure.input)?.and_then(|again| again.alone),
        };
        Ok(run.map(|run| Confirmed { input: failure.input, run }))
    }

    pub fn passes(&mut self, input: &Input) -> anyhow::Result<bool> {
        Ok(self.run_alone(input)?.1 == Verdict::Accepted)
    }

    fn run_alone(&mut self, input: &Input) -> anyhow::Result<(Run, Verdict)> {
        let batch = slice::from_ref(input);
        let mut run = self.run(batch, self.runner.limits.cpu)?;
        let results = self.results(&run, 1);
        self.broke_down |= results.is_empty();
        self.observe(batch, &results)?;
        let verdict = run.mark(self.oracle.accepts(input, &self.answer(input)?, &run.execution.output)?);
        Ok((run, verdict))
    }

    fn run(&mut self, batch: &[Input], stop_at: Duration) -> anyhow::Result<Run> {
        let run = self.runner.probe(&self.oracle.join(batch), stop_at)?;
        self.runs += 1;
        self.cpu += run.execution.cpu;
        Ok(run)
    }

    /// The results that can be matched with the leading inputs of a batch of `len`.
    fn results<'r>(&self, run: &'r Run, len: usize) -> Vec<&'r [u8]> {
        let output = &run.execution.output[..];
        let died = run.fault().is_some();
        // A program that died may have been cut off in the middle of a result.
        let end = if died { output.iter().rposition(|&byte| byte == b'\n').unwrap_or(0) } else { output.len() };
        let results = self.oracle.split(&output[..end]);
        let in_step = if died { results.len() < len } else { results.len() == len };
        if in_step { results } else { Vec::new() }
    }

    /// Remembers the results, and returns the first wrong one.
    fn observe(&mut self, inputs: &[Input], results: &[&[u8]]) -> anyhow::Result<Option<Failure>> {
        let mut first_wrong = None;
        for (input, printed) in inputs.iter().zip(results) {
            let right = self.oracle.accepts(input, &self.answer(input)?, printed)?;
            if !right && first_wrong.is_none() {
                first_wrong = Some(Failure { input: input.clone(), printed: printed.to_vec(), alone: None });
            }
            if input.size() <= LARGEST_REMEMBERED {
                self.observations.push(Observation { input: input.clone(), printed: printed.to_vec(), right });
            }
        }
        Ok(first_wrong)
    }
}
