//! Runs a submission and an interactor together. Once one has settled the verdict, the other is stopped.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Context, anyhow, bail, ensure};

use super::Judge;
use super::checker::{self, CheckerCall, Feedback};
use super::runner::{Run, Runner};
use crate::db::FileStore;
use crate::judge::exchange::Transcript;
use crate::judge::{Exchange, Speaker, Verdict};
use crate::language::{Execution, Program};
use crate::problem::{Checker, Spec, Test};
use crate::sandbox::{Ending, InteractionHandle, Launcher, Role};

/// The flag is true if the interactor had rejected the submission before it ended, so that whatever became of it
/// afterwards does not count.
pub fn run(call: &CheckerCall, launcher: &mut Launcher, runner: &mut Runner) -> anyhow::Result<(Run, Feedback, bool)> {
    run_over([pipe()?, pipe()?], call, launcher, runner)
}

impl Judge {
    /// A run on a sample that decides no verdict, with all that is said passing through this process.
    pub fn exchange(
        &self,
        spec: &Spec,
        files: &FileStore,
        program: &Arc<Program>,
        sample: &Test,
    ) -> anyhow::Result<Exchange> {
        ensure!(sample.sample, "the exchange on a hidden test is never recorded");
        let Checker::Interactor(interactor) = &spec.checker else { bail!("the problem is not interactive") };
        let mut grader = self.grader(spec, files);
        let built = grader.build(interactor)?.with_context(|| format!("the interactor {}", interactor.name))?;
        let test = self.test_files.open(spec, files, sample)?;
        let call = CheckerCall::prepare(built, &spec.limits, &test, &sample.checker_args)?;
        let mut runner = grader.runner(program, grader.time_limit(program))?;
        let mut launcher = self.sandbox.launcher()?;
        let transcript = Mutex::default();
        let (mut run, feedback, settled) = thread::scope(|scope| {
            let tapped = |speaker| {
                let (heard, said) = pipe()?;
                let (delivered, passed_on) = pipe()?;
                let transcript = &transcript;
                thread::Builder::new().spawn_scoped(scope, move || relay(speaker, heard, passed_on, transcript))?;
                io::Result::Ok((delivered, said))
            };
            run_over([tapped(Speaker::Judge)?, tapped(Speaker::Program)?], &call, &mut launcher, &mut runner)
        })?;
        program.require_intact()?;
        let verdict = if settled { Verdict::WrongAnswer } else { run.mark(feedback.accepted) };
        let lines = transcript.into_inner().unwrap_or_else(PoisonError::into_inner).lines();
        Ok(Exchange { test: sample.name.clone(), verdict, lines })
    }
}

/// Text is noted before it is passed on, so a reply always comes after what it answers.
fn relay(speaker: Speaker, mut heard: File, mut passed_on: File, transcript: &Mutex<Transcript>) -> io::Result<()> {
    let mut buffer = [0; 8192];
    loop {
        let length = match heard.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read?,
        };
        transcript.lock().unwrap_or_else(PoisonError::into_inner).add(speaker, &buffer[..length]);
        passed_on.write_all(&buffer[..length])?;
    }
}

/// Each pipe is its reading end and its writing end.
fn run_over(
    [(from_interactor, to_submission), (from_submission, to_interactor)]: [(File, File); 2],
    call: &CheckerCall,
    launcher: &mut Launcher,
    runner: &mut Runner,
) -> anyhow::Result<(Run, Feedback, bool)> {
    let shared = Interaction { handle: InteractionHandle::new(Role::Program)?, one_has_ended: false.into() };

    let (by_interactor, by_submission) = thread::scope(|scope| {
        let by_interactor = thread::Builder::new().spawn_scoped(scope, || {
            let run = |pipes, handle| call.run(launcher, pipes, Some(handle));
            let refuses = |execution: &Execution| execution.ending != Ending::Exited(checker::ACCEPTED);
            shared.run_side(Role::Interactor, [from_submission, to_submission], run, refuses)
        })?;
        let run = |pipes, handle| runner.run_connected(pipes, handle);
        let fails = |run: &Run| run.fault().is_some();
        let by_submission = shared.run_side(Role::Program, [from_interactor, to_interactor], run, fails);
        io::Result::Ok((by_interactor.join(), by_submission))
    })?;
    let (execution, interactor_ended_first) =
        by_interactor.map_err(|_| anyhow!("the interactor's thread panicked"))??;
    let (run, _) = by_submission?;
    let feedback = match call.feedback(&execution) {
        // The interactor was stopped, or tripped over a conversation that broke off.
        Err(_) if !interactor_ended_first && run.fault().is_some() => Feedback::default(),
        feedback => feedback?,
    };
    let settled = interactor_ended_first && !feedback.accepted;
    Ok((run, feedback, settled))
}

struct Interaction {
    handle: InteractionHandle,
    one_has_ended: AtomicBool,
}

impl Interaction {
    /// Runs one side, and says whether it was the first to end. Its pipes stay open until that is noted, so the other
    /// side cannot react first, and are then drained, so the other side neither blocks nor dies of a broken pipe.
    fn run_side<T>(
        &self,
        role: Role,
        [mut input, output]: [File; 2],
        run: impl FnOnce([File; 2], InteractionHandle) -> anyhow::Result<T>,
        settles: impl FnOnce(&T) -> bool,
    ) -> anyhow::Result<(T, bool)> {
        let handle = self.handle.share(role)?;
        let result = run([input.try_clone()?, output.try_clone()?], handle.share(role)?);
        let ended_first = !self.one_has_ended.swap(true, Ordering::SeqCst);
        handle.end(result.as_ref().ok().is_none_or(settles))?;
        drop(output);
        io::copy(&mut input, &mut io::sink())?;
        Ok((result?, ended_first))
    }
}

fn pipe() -> io::Result<(File, File)> {
    #[cfg(unix)]
    use std::os::fd::OwnedFd as Owned;
    #[cfg(windows)]
    use std::os::windows::io::OwnedHandle as Owned;
    io::pipe().map(|(reader, writer)| (Owned::from(reader).into(), Owned::from(writer).into()))
}
