//! Runs a submission and an interactor together. Once one has settled the verdict, the other is stopped.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::anyhow;

use super::checker::{self, CheckerCall, Feedback};
use super::runner::{Run, Runner};
use crate::language::Execution;
use crate::sandbox::{Ending, InteractionHandle, Launcher, Role};

/// The flag is true if the interactor had rejected the submission before it ended, so that whatever became of it
/// afterwards does not count.
pub fn run(call: &CheckerCall, launcher: &mut Launcher, runner: &mut Runner) -> anyhow::Result<(Run, Feedback, bool)> {
    let (from_interactor, to_submission) = pipe()?;
    let (from_submission, to_interactor) = pipe()?;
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
