//! Runs programs against one problem: its validators, its reference solution, and any program on its tests.
//!
//! Everything here blocks, and runs in the sandbox. An outer error is a judge error; an inner one is a finding.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use super::jury::{self, Feedback, Jury};
use super::runner::{self, Run, Runner};
use super::test_files::OpenTest;
use super::{Judge, compare};
use crate::db::FileStore;
use crate::judge::Verdict;
use crate::language::{NotBuilt, Program, RunLimits};
use crate::problem::{Checker, CoarseVerdict, Sources, Spec, Test};
use crate::sandbox::{self, Ending};

/// For one thread at a time. It keeps its launchers, so reuse it.
pub struct Grader<'a> {
    judge: &'a Judge,
    spec: &'a Spec,
    files: &'a FileStore,
    jury: Jury<'a>,
    runner: Option<Runner>,
}

pub struct TestResult {
    pub verdict: Verdict,
    pub run: Run,
    pub feedback: Feedback,
    /// What went wrong, in words that give nothing of the test away.
    pub note: Option<String>,
}

impl TestResult {
    pub fn coarse_verdict(&self) -> CoarseVerdict {
        match self.verdict {
            Verdict::Accepted => CoarseVerdict::Accepted,
            Verdict::TimeLimit => CoarseVerdict::TimeLimit,
            // As the package format has it, a memory limit is a crash and too much output is a wrong answer.
            Verdict::RuntimeError | Verdict::MemoryLimit => CoarseVerdict::RuntimeError,
            _ => CoarseVerdict::WrongAnswer,
        }
    }

    /// What [`super::scoring::score`] needs to know.
    pub fn mark(&self) -> super::scoring::Mark {
        (self.verdict == Verdict::Accepted, self.feedback.points)
    }

    pub fn cpu(&self) -> Duration {
        self.run.execution.cpu
    }
}

impl Judge {
    pub fn grader<'a>(&'a self, spec: &'a Spec, files: &'a FileStore) -> Grader<'a> {
        Grader { judge: self, spec, files, jury: Jury::new(self, files, &spec.limits), runner: None }
    }
}

impl Grader<'_> {
    /// Builds a validator, a checker or an interactor. The latest are remembered.
    pub fn build(&mut self, sources: &Sources) -> anyhow::Result<Result<Arc<Program>, NotBuilt>> {
        self.jury.build(sources, None)
    }

    /// The same for a solution, which may be just the problem's function.
    pub fn build_solution(&mut self, sources: &Sources) -> anyhow::Result<Result<Arc<Program>, NotBuilt>> {
        self.jury.build(sources, self.spec.signature.as_ref())
    }

    /// The problem's time limit as it holds for this program.
    pub fn time_limit(&self, program: &Program) -> Duration {
        runner::limits(self.spec, program.language()).cpu
    }

    /// A test's input, ready to be read.
    pub fn input_of(&self, test: &Test) -> anyhow::Result<File> {
        Ok(self.judge.test_files.open(self.spec, self.files, test)?.input)
    }

    pub fn run_test(
        &mut self,
        program: &Arc<Program>,
        test: &Test,
        time_limit: Duration,
    ) -> anyhow::Result<TestResult> {
        let open = self.judge.test_files.open(self.spec, self.files, test)?;
        self.run_on(program, &open, &test.checker_args, time_limit)
    }

    pub(super) fn run_on(
        &mut self,
        program: &Arc<Program>,
        test: &OpenTest,
        args: &[String],
        time_limit: Duration,
    ) -> anyhow::Result<TestResult> {
        let spec = self.spec;
        self.load(program, time_limit)?;
        let runner = self.runner.as_mut().context("a program is loaded")?;
        let (mut run, feedback, settled) = match &spec.checker {
            Checker::Interactor(interactor) => self.jury.interact(interactor, runner, test, args)?,
            checker => {
                let run = runner.run_for_verdict(&test.input)?;
                let output = &run.execution.output;
                let feedback = if run.fault().is_none() {
                    self.jury.check(checker, test, output, args)?
                } else {
                    Feedback::default()
                };
                (run, feedback, false)
            }
        };
        if !feedback.accepted {
            run.mark_wrong();
        }
        let fault = run.fault().filter(|_| !settled);
        let verdict = fault.unwrap_or(if feedback.accepted { Verdict::Accepted } else { Verdict::WrongAnswer });
        if verdict != Verdict::Accepted {
            super::require_intact(program)?;
        }
        let note = match verdict {
            Verdict::Accepted => None,
            _ if fault.is_some() => run.note(),
            _ if spec.game.is_some() => {
                compare::trouble_with_form(&test.answer_text(), &run.output()).map(String::from)
            }
            _ => feedback.team_message.clone(),
        };
        Ok(TestResult { verdict, run, feedback, note })
    }

    /// The runner, with this program in it.
    pub(super) fn load(&mut self, program: &Arc<Program>, time_limit: Duration) -> anyhow::Result<&mut Runner> {
        let limits = RunLimits { cpu: time_limit, ..runner::limits(self.spec, program.language()) };
        let launcher = match self.runner.take() {
            Some(runner) => runner.launcher,
            None => self.jury.take_launcher()?,
        };
        Ok(self.runner.insert(Runner::new(launcher, Arc::clone(program), limits)))
    }

    /// Runs one input validator. The inner error is what it said against the input.
    pub fn run_validator(
        &mut self,
        validator: &Program,
        input: &File,
        args: &[String],
    ) -> anyhow::Result<Result<(), String>> {
        let mut stdin = input.try_clone()?;
        stdin.rewind()?;
        let said = sandbox::memory_file()?;
        let launcher = self.jury.launcher()?;
        let execution = validator
            .run_with(launcher, [stdin, said], jury::LIMITS, |run| run.args.extend(args.iter().map(Into::into)))?;
        if execution.ending == Ending::Exited(jury::ACCEPTED) {
            return Ok(Ok(()));
        }
        let last_words = execution.error_output.lines().rfind(|line| !line.trim().is_empty());
        Ok(Err(last_words.map_or("the input validator refuses it".into(), |line| runner::shortened(line.trim(), 300))))
    }

    /// Holds an input to every validator whose language is installed.
    pub fn validate(&mut self, input: &[u8], args: &[String]) -> anyhow::Result<Result<(), String>> {
        Ok(self.first_refusal(input, args)?.map_or(Ok(()), |(_, reason)| Err(reason)))
    }

    /// The name of the first validator that refuses an input, and what it said.
    pub fn first_refusal(&mut self, input: &[u8], args: &[String]) -> anyhow::Result<Option<(String, String)>> {
        let spec = self.spec;
        let input = runner::input_file(input)?;
        let mut any_ran = spec.validators.is_empty();
        for sources in &spec.validators {
            let validator = match self.build(sources)? {
                Err(NotBuilt::NoToolchain(_)) => continue,
                built => built.with_context(|| format!("the input validator {}", sources.name))?,
            };
            any_ran = true;
            if let Err(refusal) = self.run_validator(&validator, &input, args)? {
                return Ok(Some((sources.name.clone(), refusal)));
            }
        }
        anyhow::ensure!(any_ran, "none of the input validators is in a language that is installed");
        Ok(None)
    }

    /// What the reference solution prints. The inner error says why there is no answer.
    pub fn answer(&mut self, input: &[u8]) -> anyhow::Result<Result<Vec<u8>, String>> {
        let spec = self.spec;
        for solution in spec.solutions.iter().filter(|solution| solution.is_reference()) {
            let Ok(program) = self.build_solution(&solution.sources)? else { continue };
            let limit = self.time_limit(&program);
            let run = self.load(&program, limit)?.run_for_verdict(&runner::input_file(input)?)?;
            return Ok(match run.note() {
                Some(trouble) => Err(format!("The reference solution failed. {trouble}")),
                None => Ok(run.execution.output),
            });
        }
        Ok(Err("There is no reference solution that can be built here.".into()))
    }

    /// Whether the checker takes `output` for this test.
    pub(super) fn accepts(&mut self, test: &OpenTest, output: &[u8], args: &[String]) -> anyhow::Result<bool> {
        Ok(self.jury.check(&self.spec.checker, test, output, args)?.accepted)
    }

    pub(super) fn launcher(&mut self) -> io::Result<&mut sandbox::Launcher> {
        self.jury.launcher()
    }
}
