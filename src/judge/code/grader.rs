//! Runs programs against one problem: its validators, its reference solution, and any program on its tests.
//!
//! Everything here blocks, and runs in the sandbox. An outer error is a judge error; an inner one is a finding.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};

use super::checker::{self, CheckerCall, Feedback};
use super::runner::{self, Run, Runner};
use super::test_files::OpenTest;
use super::{Code, Judge, interaction};
use crate::db::FileStore;
use crate::judge::{Note, Verdict};
use crate::language::{Compiled, NotBuilt, Program, RunLimits};
use crate::problem::checktestdata::{Script, Stop};
use crate::problem::oracle::Ruling;
use crate::problem::signature::Signature;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, CoarseVerdict, Limits, Sources, Spec, Test, TestData};
use crate::sandbox::{self, Ending, Launcher};

/// The problems' own programs that were built most recently.
pub type Builds = quick_cache::sync::Cache<(Sources, Option<Signature>), Arc<Program>>;
type Build = anyhow::Result<Result<Arc<Program>, NotBuilt>>;
pub(super) type Scripts = Arc<[Option<Script>]>;

#[derive(Debug, thiserror::Error)]
#[error("none of the input validators is in a language that is installed")]
pub(super) struct NoValidator;

/// For one thread at a time. It keeps its launchers, so reuse it.
pub struct Grader<'a> {
    judge: &'a Judge,
    spec: &'a Spec,
    files: &'a FileStore,
    launcher: Option<Launcher>,
    /// For the program that is being judged.
    runner_launcher: Option<Launcher>,
    /// Parsed when they are first needed.
    scripts: Option<Scripts>,
    /// Stops each run of a validator or a checker, and each unchecked run, sooner than its own limit would.
    pub(super) patience: Option<Duration>,
    /// What those runs have cost.
    pub(super) spent: Duration,
}

pub struct TestResult {
    pub verdict: Verdict,
    pub run: Run,
    pub feedback: Feedback,
    /// What went wrong, giving nothing of the test away.
    pub note: Option<Note>,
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
        Grader {
            judge: self,
            spec,
            files,
            launcher: None,
            runner_launcher: None,
            scripts: None,
            patience: None,
            spent: Duration::ZERO,
        }
    }
}

impl Grader<'_> {
    pub(super) fn compile(&mut self, code: &Code) -> anyhow::Result<Compiled> {
        let Self { judge, spec, .. } = *self;
        if let Err(refusal) = code.check_size(&spec.limits) {
            return Ok(Compiled { program: None, messages: refusal.to_string() });
        }
        judge.toolchains.compile(self.launcher()?, code.language, &code.source, spec.signature.as_ref(), &spec.limits)
    }

    /// Builds a validator, a checker or an interactor.
    pub fn build(&mut self, sources: &Sources) -> Build {
        self.build_with(sources, None)
    }

    /// The same for a solution, which may be just the problem's function.
    pub fn build_solution(&mut self, sources: &Sources) -> Build {
        self.build_with(sources, self.spec.signature.as_ref())
    }

    /// Threads that want one program build it once. A failure is not remembered.
    fn build_with(&mut self, sources: &Sources, signature: Option<&Signature>) -> Build {
        let judge = self.judge;
        let key = (sources.clone(), signature.cloned());
        judge.builds.remove_if(&key, |program| !program.is_intact());
        let built = judge.builds.get_or_insert_with(&key, || {
            let read = sources.files.iter().map(|(name, content)| Ok((name.clone(), content.bytes(self.files)?)));
            let files = read.collect::<io::Result<Vec<_>>>()?;
            anyhow::Ok(judge.toolchains.compile_bundle(self.launcher()?, &files, signature)??)
        });
        built.map(Ok).or_else(|error| error.downcast().map(Err))
    }

    /// The problem's time limit as it holds for this program.
    pub fn time_limit(&self, program: &Program) -> Duration {
        runner::limits(self.spec, program.language()).cpu
    }

    /// A test's input. Rewind it before reading.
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
        let mut runner = self.runner(program, time_limit)?;
        let (mut run, feedback, settled) = if let Checker::Interactor(interactor) = &self.spec.checker {
            let mut interact = || {
                let built = self.build(interactor)?.with_context(|| format!("the interactor {}", interactor.name))?;
                let call = CheckerCall::prepare(built, &self.spec.limits, test, args)?;
                interaction::run(&call, self.launcher()?, &mut runner)
            };
            match interact()? {
                (run, _, false) if run.deserves_another() => interact()?,
                first => first,
            }
        } else {
            let run = runner.run_for_verdict(&test.input)?;
            let checked = run.fault().is_none().then(|| self.check(test, &run.execution.output, args));
            (run, checked.transpose()?.unwrap_or_default(), false)
        };
        self.runner_launcher = Some(runner.launcher);
        let marked = run.mark(feedback.accepted);
        let verdict = if settled { Verdict::WrongAnswer } else { marked };
        if verdict != Verdict::Accepted {
            program.require_intact()?;
        }
        let format_error = || self.spec.local_oracle()?.format_error(&test.answer, &run.execution.output);
        let note = match (verdict, feedback.team_message.clone()) {
            (Verdict::WrongAnswer, Some(message)) => Some(Note::FromChecker { message }),
            (Verdict::WrongAnswer, None) => format_error().map(|error| Note::WrongFormat { error }),
            _ => run.note(),
        };
        Ok(TestResult { verdict, run, feedback, note })
    }

    pub(super) fn check(&mut self, test: &OpenTest, output: &[u8], args: &[String]) -> anyhow::Result<Feedback> {
        let programs = match &self.spec.checker {
            Checker::Programs(programs) => programs,
            Checker::Interactor(_) => bail!("an interactive problem has no output to check"),
            Checker::Tokens => {
                let accepted = TokenChecker::new(args).map_err(anyhow::Error::msg)?.accepts(&test.answer, output);
                return Ok(Feedback { accepted, ..Feedback::default() });
            }
        };
        let mut feedback = None;
        for sources in programs {
            let built = self.build(sources)?.with_context(|| format!("the checker {}", sources.name))?;
            let validation_seconds =
                self.patience.map(|it| it.as_secs().max(1)).or(self.spec.limits.validation_seconds);
            let call = CheckerCall::prepare(built, &Limits { validation_seconds, ..self.spec.limits }, test, args)?;
            let execution =
                call.run(self.launcher()?, [sandbox::input_file(output)?, sandbox::memory_file()?], None)?;
            self.spent += runner::cost(&execution);
            if !feedback.insert(call.feedback(&execution)?).accepted {
                break;
            }
        }
        feedback.context("the problem has no checker")
    }

    /// None if the checker breaks down, as some do when an output beats the answer.
    pub(super) fn check_text(
        &mut self,
        input: &str,
        answer: &[u8],
        output: &[u8],
        args: &[String],
    ) -> anyhow::Result<Option<bool>> {
        match self.check(&OpenTest::in_memory(input, answer.to_vec())?, output, args) {
            Err(error) if error.is::<checker::CheckerFault>() => Ok(None),
            checked => Ok(Some(checked?.accepted)),
        }
    }

    /// A run within the problem's limits, whose output is not checked.
    pub(super) fn run_unchecked(&mut self, program: &Arc<Program>, input: &[u8]) -> anyhow::Result<Run> {
        let time_limit = self.time_limit(program).min(self.patience.unwrap_or(Duration::MAX));
        let mut runner = self.runner(program, time_limit)?;
        let run = runner.run_for_verdict(&sandbox::input_file(input)?)?;
        self.spent += runner::cost(&run.execution);
        self.runner_launcher = Some(runner.launcher);
        Ok(run)
    }

    pub(super) fn runner(&mut self, program: &Arc<Program>, time_limit: Duration) -> io::Result<Runner> {
        let limits = RunLimits { cpu: time_limit, ..runner::limits(self.spec, program.language()) };
        let launcher = self.runner_launcher.take().map_or_else(|| self.take_launcher(), Ok)?;
        Ok(Runner { launcher, program: Arc::clone(program), limits })
    }

    /// For every program but the one that is being judged, which may run at the same time.
    fn launcher(&mut self) -> io::Result<&mut Launcher> {
        let launcher = self.take_launcher()?;
        Ok(self.launcher.insert(launcher))
    }

    fn take_launcher(&mut self) -> io::Result<Launcher> {
        self.launcher.take().map_or_else(|| self.judge.sandbox.launcher(), Ok)
    }

    /// Runs one input validator. The inner error is what it said against the input.
    pub fn run_validator(&mut self, validator: &Program, input: &File, args: &[String]) -> Ruling<()> {
        let mut stdin = input.try_clone()?;
        stdin.rewind()?;
        let said = sandbox::memory_file()?;
        let limits = RunLimits { cpu: self.patience.unwrap_or(checker::LIMITS.cpu), ..checker::LIMITS };
        let launcher = self.launcher()?;
        let execution =
            validator.run_with(launcher, [stdin, said], limits, |run| run.args.extend(args.iter().map(Into::into)))?;
        self.spent += runner::cost(&execution);
        if execution.ending == Ending::Exited(checker::ACCEPTED) {
            return Ok(Ok(()));
        }
        let last_words = execution.error_output.lines().rfind(|line| !line.trim().is_empty());
        Ok(Err(last_words.map_or("the input validator refuses it".into(), |line| runner::shortened(line.trim(), 300))))
    }

    /// The name of the first validator that refuses an input, and what it said. One whose language is not installed is
    /// passed over.
    pub fn first_refusal(&mut self, input: &[u8], args: &[String]) -> anyhow::Result<Option<(String, String)>> {
        let spec = self.spec;
        let file = sandbox::input_file(input)?;
        let mut any_ran = spec.validators.is_empty();
        let scripts = self.scripts()?;
        for (sources, script) in spec.validators.iter().zip(scripts.iter()) {
            if let Some(script) = script {
                any_ran = true;
                let reason = match script.validate(input) {
                    Ok(()) => continue,
                    Err(Stop::Refused(reason)) => reason,
                    // Or a hack could get past a script by being too much for it.
                    Err(stop) => format!("it cannot be checked, as {stop}"),
                };
                return Ok(Some((sources.name.clone(), reason)));
            }
            let validator = match self.build(sources)? {
                Err(NotBuilt::NoToolchain(_)) => continue,
                built => built.with_context(|| format!("the input validator {}", sources.name))?,
            };
            any_ran = true;
            if let Err(refusal) = self.run_validator(&validator, &file, args)? {
                return Ok(Some((sources.name.clone(), refusal)));
            }
        }
        if any_ran { Ok(None) } else { Err(NoValidator.into()) }
    }

    /// For each validator, its checktestdata script if that can be run. One that cannot finish the problem's own first
    /// test is passed over, as it is in verifying.
    pub(super) fn scripts(&mut self) -> io::Result<Scripts> {
        if let Some(scripts) = &self.scripts {
            return Ok(Arc::clone(scripts));
        }
        let read = |sources| {
            let Some(Ok(script)) = Script::of(sources, self.files)? else { return Ok(None) };
            let Some(TestData::Files { input, .. }) = self.spec.tests.first().map(|test| &test.data) else {
                return Ok(Some(script));
            };
            let finishes = !matches!(script.validate(&input.bytes(self.files)?), Err(Stop::OverLimit(_)));
            Ok(finishes.then_some(script))
        };
        let scripts = self.spec.validators.iter().map(read).collect::<io::Result<_>>()?;
        Ok(Arc::clone(self.scripts.insert(scripts)))
    }

    /// What the reference solution prints. The inner error says why there is no answer.
    pub fn answer(&mut self, input: &[u8]) -> Ruling<Vec<u8>> {
        let spec = self.spec;
        for solution in spec.solutions.iter().filter(|solution| solution.is_reference()) {
            let Ok(program) = self.build_solution(&solution.sources)? else { continue };
            let run = self.run_unchecked(&program, input)?;
            return Ok(match run.note() {
                Some(note) => Err(format!("The reference solution failed. {note}")),
                None => Ok(run.execution.output),
            });
        }
        Ok(Err("There is no reference solution that can be built here.".into()))
    }
}
