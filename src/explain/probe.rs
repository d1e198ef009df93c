//! Tries inputs on a program within a budget, and remembers what it answered.

use std::collections::HashSet;
use std::slice;
use std::time::{Duration, Instant};

use crate::judge::Verdict;
use crate::judge::code::runner::{self, Run, Runner};
use crate::problem::oracle::{Disagreement, Input, Oracle};

/// Where one run takes many inputs, few are needed.
const MAX_BATCHES: usize = 40;
/// The budget is in processor time, so that a busy machine finds the same input. Only a very busy one gets this far.
const MAX_WALL: Duration = Duration::from_secs(30);
/// Larger inputs are no evidence for a wrong solution, some of which are slow to ask.
const LARGEST_REMEMBERED: usize = 100;
/// A run on an input up to this size that outlasts the prober's patience may never end.
const LARGEST_QUICK: usize = 1_000;
/// How far past a short time limit a run may go, to see whether it ends.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// What depends on chance or on unset memory seldom fails this often in a row.
const REPEATS: usize = 3;
/// With this many more legal inputs than illegal ones, the next is likely to be legal too.
const TRUSTED_LEAD: isize = 8;

pub struct Failure {
    pub input: Input,
    /// Its result in a batch. None if it had a run to itself.
    pub printed: Option<Vec<u8>>,
}

/// An input that has failed again, in a run of its own under the problem's limits.
pub struct Confirmed {
    pub input: Input,
    pub answer: Vec<u8>,
    pub run: Run,
    pub verdict: Verdict,
}

pub struct Observation {
    pub input: Input,
    pub printed: Vec<u8>,
    pub right: bool,
}

pub struct Prober<'a> {
    pub oracle: &'a dyn Oracle,
    pub observations: Vec<Observation>,
    /// The short inputs that have failed alone, in the order of their runs.
    pub failures: Vec<Input>,
    /// Whether a run crashed, or printed other than one result for each input.
    pub broke_down: bool,
    /// The first that was met.
    pub disagreement: Option<Disagreement>,
    /// Whether to ask the accepted solutions before an input counts.
    pub heeds_disputes: bool,
    /// What all runs together may cost, the problem's own too.
    pub budget: Duration,
    /// Smaller forms of a legal input are mostly legal, so a slow validator need only see those that fail.
    pub is_shrinking: bool,
    /// Whether the program may be in an endless loop, which spoils a whole batch.
    pub expects_loop: bool,
    /// A run on a small input is stopped here.
    patience: Duration,
    /// Whether a run that is stopped so counts as a failure. Not once one has turned out to be merely slow.
    counts_hangs: bool,
    /// How often an input must fail to count.
    repeats: usize,
    runner: &'a mut Runner,
    /// Inputs that are illegal, or that passed alone.
    harmless: HashSet<Input>,
    pub runs: usize,
    cost: Duration,
    /// Of the latest validation, and of the latest answer and run together.
    latest_costs: (Duration, Duration),
    /// How many more inputs have been legal than not.
    legal_lead: isize,
    oracle_cost_at_start: Duration,
    started: Instant,
}

impl<'a> Prober<'a> {
    pub fn new(oracle: &'a dyn Oracle, runner: &'a mut Runner, patience: Duration) -> Self {
        Self {
            oracle,
            observations: Vec::new(),
            failures: Vec::new(),
            broke_down: false,
            disagreement: None,
            heeds_disputes: true,
            budget: Duration::ZERO,
            is_shrinking: false,
            expects_loop: false,
            patience: patience.min(runner.limits.cpu),
            counts_hangs: true,
            repeats: 1,
            runner,
            harmless: HashSet::new(),
            runs: 0,
            cost: Duration::ZERO,
            latest_costs: Default::default(),
            legal_lead: 0,
            oracle_cost_at_start: oracle.spent(),
            started: Instant::now(),
        }
    }

    pub fn takes_batches(&self) -> bool {
        self.oracle.batch_len(&[1, 1]) > 1
    }

    pub fn is_spent(&self) -> bool {
        self.takes_batches() && self.runs >= MAX_BATCHES
            || self.cost + self.oracle.spent() - self.oracle_cost_at_start >= self.budget
            || self.started.elapsed() >= MAX_WALL + self.budget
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
                if self.fails(input)? {
                    return Ok(Some(Failure { input: input.clone(), printed: None }));
                }
                suspects = &suspects[1..];
                width = 8;
            } else {
                let run =
                    self.run(batch, if self.expects_loop { self.patience } else { self.runner.limits.cpu / 2 })?;
                let results = self.results(&run, batch.len());
                if let Some(failure) = self.observe(batch, &results)? {
                    return Ok(Some(failure));
                }
                if results.len() == batch.len() {
                    suspects = &suspects[width..];
                    width *= 8;
                } else if !self.expects_loop && run.fault().is_some_and(|fault| fault != Verdict::RuntimeError) {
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

    /// Whether the input is legal and fails in a run of its own, whatever is left of the budget.
    pub fn fails(&mut self, input: &Input) -> anyhow::Result<bool> {
        if self.harmless.contains(input) {
            return Ok(false);
        }
        let (validating, running) = self.latest_costs;
        let validates_last = (self.is_shrinking || self.legal_lead >= TRUSTED_LEAD) && validating > running;
        let fails = (validates_last || self.is_legal(input)?) && self.goes_wrong(input)?;
        let fails = fails && (!validates_last || self.is_legal(input)?);
        // Asking every accepted solution is costly, so it waits until one has been seen to disagree.
        let fails = fails && !(self.disagreement.is_some() && self.is_disputed(input)?);
        if !fails && input.size() <= LARGEST_QUICK {
            self.harmless.insert(input.clone());
        } else if input.size() <= LARGEST_REMEMBERED {
            self.failures.push(input.clone());
        }
        Ok(fails)
    }

    fn is_legal(&mut self, input: &Input) -> anyhow::Result<bool> {
        let before = self.oracle.spent();
        let is_legal = self.oracle.validate(input)?.is_ok();
        self.latest_costs.0 =
            Some(self.oracle.spent() - before).filter(|cost| !cost.is_zero()).unwrap_or(self.latest_costs.0);
        self.legal_lead += if is_legal { 1 } else { -1 };
        Ok(is_legal)
    }

    fn goes_wrong(&mut self, input: &Input) -> anyhow::Result<bool> {
        let before = self.cost + self.oracle.spent();
        let Ok(answer) = self.oracle.answer(input)? else { return Ok(false) };
        // Where inputs come in batches, few run alone, and those can have their whole time limit.
        let is_quick = input.size() <= LARGEST_QUICK && (self.expects_loop || !self.takes_batches());
        for _ in 0..self.repeats {
            let (_, verdict) =
                self.run_alone(input, &answer, if is_quick { self.patience } else { self.runner.limits.cpu })?;
            self.latest_costs.1 = self.cost + self.oracle.spent() - before;
            match verdict {
                Verdict::Accepted => return Ok(false),
                Verdict::WrongAnswer | Verdict::RuntimeError => {}
                // Large numbers may slow an honest method down, which is not why this program failed.
                _ => {
                    return Ok(is_quick
                        && self.counts_hangs
                        && (self.expects_loop || input.largest_number() <= LARGEST_QUICK as f64));
                }
            }
        }
        Ok(true)
    }

    fn is_disputed(&mut self, input: &Input) -> anyhow::Result<bool> {
        let Ok(answer) = self.oracle.answer(input)? else { return Ok(true) };
        let dispute = if self.heeds_disputes { self.oracle.dispute(input, &answer)? } else { None };
        let is_disputed = dispute.is_some();
        self.disagreement = self.disagreement.take().or(dispute);
        Ok(is_disputed)
    }

    /// None if the input does not stand up. The prober is then stricter about the cause.
    pub fn confirm(&mut self, input: &Input) -> anyhow::Result<Option<Confirmed>> {
        let answer = self.oracle.answer(input)?.map_err(anyhow::Error::msg)?;
        let limit = self.runner.limits.cpu;
        let mut last = None;
        for _ in 1..REPEATS {
            let (run, verdict) = self.run_alone(input, &answer, (limit * 3).min(limit.max(LONGEST_WAIT)))?;
            let is_slow = run.execution.cpu >= self.patience / 2;
            // One that ends soon after its limit may pass on a quicker machine.
            if verdict == Verdict::Accepted && is_slow || run.deserves_another() {
                self.counts_hangs = false;
                self.patience = (self.patience * 2).min(self.runner.limits.cpu);
                return Ok(None);
            } else if verdict == Verdict::Accepted {
                self.repeats = REPEATS;
                self.harmless.insert(input.clone());
                return Ok(None);
            }
            last = Some((run, verdict));
            if is_slow || self.takes_batches() {
                break;
            }
        }
        let Some((run, verdict)) = last else { return Ok(None) };
        Ok((!self.is_disputed(input)?).then(|| Confirmed { input: input.clone(), answer, run, verdict }))
    }

    /// None if the input is no longer legal, or has no answer.
    pub fn passes(&mut self, input: &Input) -> anyhow::Result<Option<bool>> {
        let (Ok(()), Ok(answer)) = (self.oracle.validate(input)?, self.oracle.answer(input)?) else { return Ok(None) };
        Ok(Some(self.run_alone(input, &answer, self.runner.limits.cpu)?.1 == Verdict::Accepted))
    }

    /// One result for each input of a batch, or none at all. The inputs need not be legal, and are not remembered.
    pub fn results_on(&mut self, batch: &[Input]) -> anyhow::Result<Vec<Vec<u8>>> {
        let run = self.run(batch, (self.patience * 4).min(self.runner.limits.cpu))?;
        let results = self.results(&run, batch.len());
        Ok(if results.len() == batch.len() { results.into_iter().map(Vec::from).collect() } else { Vec::new() })
    }

    /// None if the program crashed or passed a limit.
    pub fn output_on(&mut self, input: &Input) -> anyhow::Result<Option<Vec<u8>>> {
        let run = self.run(slice::from_ref(input), (self.patience * 4).min(self.runner.limits.cpu))?;
        Ok(run.fault().is_none().then_some(run.execution.output))
    }

    fn run_alone(&mut self, input: &Input, answer: &[u8], stop_at: Duration) -> anyhow::Result<(Run, Verdict)> {
        let batch = slice::from_ref(input);
        let mut run = self.run(batch, stop_at)?;
        if self.takes_batches() {
            let results = self.results(&run, 1);
            self.broke_down |= results.is_empty();
            self.observe(batch, &results)?;
        }
        let is_right = run.fault().is_none() && self.oracle.accepts(input, answer, &run.execution.output)?;
        let verdict = run.mark(is_right);
        Ok((run, verdict))
    }

    fn run(&mut self, batch: &[Input], stop_at: Duration) -> anyhow::Result<Run> {
        let run = self.runner.probe(&self.oracle.join(batch), stop_at)?;
        self.runs += 1;
        self.cost += runner::cost(&run.execution);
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
            let answer = self.oracle.answer(input)?.map_err(anyhow::Error::msg)?;
            let right = self.oracle.accepts(input, &answer, printed)?;
            if !right && first_wrong.is_none() {
                first_wrong = Some(Failure { input: input.clone(), printed: Some(printed.to_vec()) });
            }
            if input.size() <= LARGEST_REMEMBERED {
                self.observations.push(Observation { input: input.clone(), printed: printed.to_vec(), right });
            }
        }
        Ok(first_wrong)
    }
}
