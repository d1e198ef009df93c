//! Builds and runs edited forms of a learner's program, within one allowance of processor time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::test_files::OpenTest;
use super::{CheckerFault, Code, Grader, Judge, runner};
use crate::db::FileStore;
use crate::judge::Verdict;
use crate::language::sweep::{Outcome, Sweeper, Try, Unset};
use crate::language::syntax::Tree;
use crate::language::trace::Trace;
use crate::language::{Change, Language, Program};
use crate::problem::{Spec, Test};
use crate::sandbox::Launcher;

/// A busy machine, or a program that sleeps, may take this many times the allowance by the clock.
const SLOWEST: u32 = 3;

/// A small input, on which many edits can be tried.
pub struct Case {
    pub input: String,
    pub answer: Vec<u8>,
    pub checker_args: Vec<String>,
    /// Whether the learner has been shown its answer.
    pub is_shown: bool,
    /// If not, it only ranks the edits that pass the others.
    pub is_required: bool,
    pub is_test: bool,
}

pub struct EditJudge<'a> {
    judge: &'a Judge,
    spec: &'a Spec,
    language: Language,
    grader: Grader<'a>,
    launcher: Launcher,
    /// The one that last refused an edit comes first.
    tests: Vec<&'a Test>,
    time: Duration,
    /// For proofs that go on after the time is up.
    reserve: Duration,
    deadline: Instant,
}

impl Judge {
    pub fn edit_judge<'a>(
        &'a self,
        spec: &'a Spec,
        files: &'a FileStore,
        language: Language,
    ) -> anyhow::Result<EditJudge<'a>> {
        Ok(EditJudge {
            judge: self,
            spec,
            language,
            grader: self.grader(spec, files),
            launcher: self.sandbox.launcher()?,
            tests: spec.tests.iter().collect(),
            time: self.repair_time,
            reserve: self.repair_time,
            deadline: Instant::now() + self.repair_time * SLOWEST,
        })
    }
}

impl EditJudge<'_> {
    pub fn is_spent(&self) -> bool {
        self.time.is_zero() || Instant::now() >= self.deadline
    }

    pub fn parse(&mut self, language: Language, source: &str) -> anyhow::Result<Option<Tree>> {
        self.judge.toolchains.parser.parse(&mut self.launcher, language, source)
    }

    pub fn sweeper<'t>(
        &mut self,
        tree: &'t Tree,
        changes: Vec<&'t Change>,
        unset: Unset,
    ) -> anyhow::Result<Option<Sweeper<'t>>> {
        let problem = (self.spec, runner::limits(self.spec, Some(self.language)));
        self.judge.toolchains.sweeper(&mut self.launcher, problem, tree, changes, unset, &mut self.time)
    }

    /// One outcome for each try. Those that the time did not reach have no output.
    pub fn sweep(&mut self, sweeper: &Sweeper, tries: &[Try]) -> anyhow::Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        while outcomes.len() < tries.len() && !self.is_spent() {
            self.time = self.time.min(self.deadline.saturating_duration_since(Instant::now()));
            outcomes.extend(sweeper.run(&mut self.launcher, &tries[outcomes.len()..], &mut self.time)?);
        }
        outcomes.resize(tries.len(), Outcome::default());
        Ok(outcomes)
    }

    /// As a submission is built.
    pub fn build(&mut self, source: &str) -> anyhow::Result<Option<Arc<Program>>> {
        let started = Instant::now();
        let compiled = self.grader.compile(&Code { language: self.language, source: source.into() })?;
        self.spend(started.elapsed());
        Ok(compiled.program)
    }

    /// None once the time is up.
    pub fn trace(&mut self, code: &Code, input: &str) -> anyhow::Result<Option<Trace>> {
        let started = Instant::now();
        let trace = if self.is_spent() { None } else { self.judge.trace(self.spec, code, input.as_bytes())? };
        self.spend(started.elapsed());
        Ok(trace)
    }

    /// What it prints on each case on which it ends well, up to the first required one on which it does not.
    pub fn outputs(&mut self, program: &Arc<Program>, cases: &[Case]) -> anyhow::Result<Vec<Option<Vec<u8>>>> {
        let started = Instant::now();
        let mut outputs = Vec::new();
        let mut runner = self.grader.runner(program, Duration::from_millis(300))?;
        for case in cases {
            let run = runner.probe(&case.input, runner.limits.cpu)?;
            if run.fault().is_some() && case.is_required || self.is_overdue() {
                break;
            }
            outputs.push(run.fault().is_none().then_some(run.execution.output));
        }
        self.spend(started.elapsed());
        Ok(outputs)
    }

    fn is_overdue(&self) -> bool {
        self.reserve.is_zero() || Instant::now() > self.deadline + self.judge.repair_time
    }

    pub fn accepts(&mut self, case: &Case, output: &[u8]) -> anyhow::Result<bool> {
        if case.answer == output || self.is_overdue() {
            return Ok(case.answer == output);
        }
        let checked = self.grader.check_text(&case.input, &case.answer, output, &case.checker_args);
        let cost = std::mem::take(&mut self.grader.spent);
        self.spend(cost);
        Ok(checked?.unwrap_or(false))
    }

    /// Whether the program, run as a submission is, passes the failing input and every test.
    pub fn proves(&mut self, program: &Arc<Program>, cases: &[Case]) -> anyhow::Result<bool> {
        let limit = self.grader.time_limit(program);
        let cases: Vec<_> = cases.iter().filter(|case| case.is_required && !case.is_test).collect();
        for number in 0..cases.len() + self.tests.len() {
            if self.is_overdue() {
                return Ok(false);
            }
            let result = match cases.get(number) {
                Some(case) => {
                    let test = OpenTest::in_memory(&case.input, case.answer.clone())?;
                    self.grader.run_on(program, &test, &case.checker_args, limit)
                }
                None => self.grader.run_test(program, self.tests[number - cases.len()], limit),
            };
            let result = match result {
                Err(error) if error.is::<CheckerFault>() => return Ok(false),
                result => result?,
            };
            let checking = std::mem::take(&mut self.grader.spent);
            self.spend(runner::cost(&result.run.execution) + checking);
            if result.verdict != Verdict::Accepted {
                self.tests[..=number.saturating_sub(cases.len())].rotate_right(1);
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn spend(&mut self, cost: Duration) {
        self.reserve = self.reserve.saturating_sub(cost.saturating_sub(self.time));
        self.time = self.time.saturating_sub(cost);
    }
}
