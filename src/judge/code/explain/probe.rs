//! Tries batches of rows on a program within a budget, and remembers what it answered.

use std::time::{Duration, Instant};

use super::{Confirmed, candidates};
use crate::game::{Task, solver};
use crate::judge::Verdict;
use crate::judge::code::compare;
use crate::judge::code::runner::{Run, Runner};

/// The budget is in runs and in the program's processor time, so that a busy machine finds the same row.
const MAX_RUNS: usize = 40;
/// Only a program that sleeps should get this far.
const MAX_WALL: Duration = Duration::from_secs(20);
/// Longer rows are no evidence for a misconception, some of which take quadratic time to ask.
const LONGEST_REMEMBERED: usize = 100;

pub struct Failure {
    pub row: Vec<i64>,
    /// Its result in a batch.
    pub printed: String,
    /// The run, if the row had one to itself.
    alone: Option<Run>,
}

pub struct Observation {
    pub row: Vec<i64>,
    pub printed: String,
    pub right: bool,
}

pub struct Prober<'a> {
    pub task: &'a Task,
    pub observations: Vec<Observation>,
    /// Whether a run crashed, or printed other than one result for each row.
    pub broke_down: bool,
    runner: &'a mut Runner,
    runs: usize,
    cpu: Duration,
    started: Instant,
}

impl<'a> Prober<'a> {
    pub fn new(task: &'a Task, runner: &'a mut Runner) -> Self {
        let observations = Vec::new();
        let started = Instant::now();
        Self { task, observations, broke_down: false, runner, runs: 0, cpu: Duration::ZERO, started }
    }

    pub fn expected(&self, row: &[i64]) -> String {
        self.task.ask.outcome(solver::margin(&self.task.rules, row)).to_string()
    }

    pub fn is_spent(&self) -> bool {
        self.runs >= MAX_RUNS || self.cpu >= self.runner.time_limit() || self.started.elapsed() >= MAX_WALL
    }

    /// The first of these rows that fails. They must fit in one input.
    ///
    /// A batch that dies may take its buffered results with it, so the row at fault is anywhere after the last
    /// result. Most often it is the very next one: the search starts there, and widens until it must halve.
    pub fn smallest_failure(&mut self, rows: Vec<Vec<i64>>) -> anyhow::Result<Option<Failure>> {
        let mut suspects = &rows[..];
        let mut width = rows.len();
        while !suspects.is_empty() && !self.is_spent() {
            let batch = &suspects[..width];
            if let [row] = batch {
                if let Some(run) = self.failing_run(row)? {
                    return Ok(Some(Failure { row: row.clone(), printed: String::new(), alone: Some(run) }));
                }
                suspects = &suspects[1..];
                width = 8;
            } else {
                let run = self.run(batch, self.runner.time_limit() / 2)?;
                let results = results(&run, batch.len());
                if let Some(failure) = self.observe(batch, &results) {
                    return Ok(Some(failure));
                }
                if results.len() == batch.len() {
                    suspects = &suspects[width..];
                    width *= 8;
                } else if run.fault().is_some_and(|fault| fault != Verdict::RuntimeError) {
                    // Too slow or too big for so many rows, which says nothing against any one of them.
                    return Ok(None);
                } else {
                    self.broke_down = true;
                    width = if batch.len() == rows.len() || !results.is_empty() { 1 } else { width };
                    suspects = &batch[results.len()..];
                }
            }
            width = width.min(suspects.len().div_ceil(2));
        }
        Ok(None)
    }

    /// The test is known to fail, so a lone row is returned for confirming even when the budget is spent.
    pub fn among_rows_of_test(&mut self, rows: Vec<Vec<i64>>) -> anyhow::Result<Option<Failure>> {
        let [row] = &rows[..] else { return self.smallest_failure(candidates::in_order(self.task, rows, None)) };
        let run = self.failing_run(row)?;
        Ok(run.map(|run| Failure { row: row.clone(), printed: String::new(), alone: Some(run) }))
    }

    /// None if the row passes alone.
    pub fn confirm(&mut self, failure: Failure) -> anyhow::Result<Option<Confirmed>> {
        let run = match failure.alone {
            Some(run) => Some(run),
            None => self.failing_run(&failure.row)?,
        };
        Ok(run.map(|run| Confirmed { row: failure.row, run }))
    }

    pub fn passes(&mut self, row: &[i64]) -> anyhow::Result<bool> {
        Ok(self.run_alone(row)?.1 == Verdict::Accepted)
    }

    fn failing_run(&mut self, row: &[i64]) -> anyhow::Result<Option<Run>> {
        let (run, verdict) = self.run_alone(row)?;
        Ok(matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError).then_some(run))
    }

    fn run_alone(&mut self, row: &[i64]) -> anyhow::Result<(Run, Verdict)> {
        let batch = [row.to_vec()];
        let mut run = self.run(&batch, self.runner.time_limit())?;
        let results = results(&run, 1);
        self.broke_down |= results.is_empty();
        self.observe(&batch, &results);
        let verdict = run.verdict(&self.expected(row));
        Ok((run, verdict))
    }

    fn run(&mut self, rows: &[Vec<i64>], stop_at: Duration) -> anyhow::Result<Run> {
        let run = self.runner.run_rows(rows, stop_at)?;
        self.runs += 1;
        self.cpu += run.execution.cpu;
        Ok(run)
    }

    /// Remembers the results, and returns the first wrong one.
    fn observe(&mut self, rows: &[Vec<i64>], results: &[String]) -> Option<Failure> {
        let mut first_wrong = None;
        for (row, printed) in rows.iter().zip(results) {
            let right = compare::agree(&self.expected(row), printed);
            if !right && first_wrong.is_none() {
                first_wrong = Some(Failure { row: row.clone(), printed: printed.clone(), alone: None });
            }
            if row.len() <= LONGEST_REMEMBERED {
                self.observations.push(Observation { row: row.clone(), printed: printed.clone(), right });
            }
        }
        first_wrong
    }
}

/// The results that can be matched with the leading rows of a batch of `len`.
fn results(run: &Run, len: usize) -> Vec<String> {
    let output = run.output();
    let died = run.fault().is_some();
    // A program that died may have been cut off in the middle of a result.
    let whole = if died { output.rsplit_once('\n').map_or("", |(lines, _)| lines) } else { &output[..] };
    let results: Vec<_> = compare::tokens(whole).take(len + 1).map(str::to_owned).collect();
    let in_step = if died { results.len() < len } else { results.len() == len };
    if in_step { results } else { Vec::new() }
}
