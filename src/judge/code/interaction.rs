//! Runs a submission and an interactor together. Once one has settled the verdict, the other is stopped.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Context, anyhow};

use super::Grader;
use super::checker::{self, CheckerCall, Feedback};
use super::runner::{Run, Runner};
use super::test_files::OpenTest;
use crate::language::Execution;
use crate::problem::Sources;
use crate::sandbox::{Ending, InteractionHandle, Role};

impl Grader<'_> {
    /// The flag is true if the interactor had rejected the submission before it ended, so that whatever became of it
    /// afterwards does not count.
    pub(super) fn interact(
        &mut self,
        sources: &Sources,
        runner: &mut Runner,
        test: &OpenTest,
        args: &[String],
    ) -> anyhow::Result<(Run, Feedback, bool)> {
        let interactor = self.build(sources)?.with_context(|| format!("the interactor {}", sources.name))?;
        let call = CheckerCall::prepare(self, test, args)?;
        let launcher = self.launcher()?;
        let (from_interactor, to_submission) = pipe()?;
        let (from_submission, to_interactor) = pipe()?;
        let one_has_ended = &AtomicBool::new(false);
        let handle = InteractionHandle::new(Role::Program)?;
        let interactor_side = Side::new([from_submission, to_submission], &handle, Role::Interactor, one_has_ended)?;
        let submission_side = Side::new([from_interactor, to_interactor], &handle, Role::Program, one_has_ended)?;

        let (by_interactor, by_submission) = thread::scope(|scope| {
            let by_interactor = thread::Builder::new().spawn_scoped(scope, || {
                let refuses = |execution: &Execution| execution.ending != Ending::Exited(checker::ACCEPTED);
                interactor_side.converse(|pipes, handle| call.run(&interactor, launcher, pipes, Some(handle)), refuses)
            })?;
            let by_submission = submission_side
                .converse(|pipes, handle| runner.run_connected(pipes, handle), |run| run.fault().is_some());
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
}

struct Side<'a> {
    pipes: [File; 2],
    handle: InteractionHandle,
    /// Copies of both, for the run.
    given: ([File; 2], InteractionHandle),
    one_has_ended: &'a AtomicBool,
}

impl<'a> Side<'a> {
    fn new(
        pipes: [File; 2],
        handle: &InteractionHandle,
        role: Role,
        one_has_ended: &'a AtomicBool,
    ) -> io::Result<Self> {
        let given = ([pipes[0].try_clone()?, pipes[1].try_clone()?], handle.share(role)?);
        Ok(Side { pipes, handle: handle.share(role)?, given, one_has_ended })
    }

    /// Runs this side, and says whether it was the first to end. Its pipes stay open until that is noted, so the other
    /// side cannot react first, and are then drained, so the other side neither blocks nor dies of a broken pipe.
    fn converse<T>(
        self,
        run: impl FnOnce([File; 2], InteractionHandle) -> anyhow::Result<T>,
        settles: impl FnOnce(&T) -> bool,
    ) -> anyhow::Result<(T, bool)> {
        let [mut input, output] = self.pipes;
        let result = run(self.given.0, self.given.1);
        let ended_first = !self.one_has_ended.swap(true, Ordering::SeqCst);
        self.handle.end(result.as_ref().ok().is_none_or(settles))?;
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
