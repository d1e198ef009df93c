//! Runs a submission and an interactor together.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow};

use super::jury::{Call, Feedback, Jury};
use super::runner::{Run, Runner};
use super::test_files::OpenTest;
use crate::problem::Sources;

impl Jury<'_> {
    /// Runs the submission and the interactor together. The flag is true if the interactor had rejected the
    /// submission before it ended, so that whatever became of it afterwards does not count.
    pub fn interact(
        &mut self,
        sources: &Sources,
        runner: &mut Runner,
        test: &OpenTest,
        args: &[String],
    ) -> anyhow::Result<(Run, Feedback, bool)> {
        let interactor = self.build(sources, None)?.with_context(|| format!("the interactor {}", sources.name))?;
        let (call, launcher) = (Call::prepare(self.judge, test, args)?, self.launcher()?);
        let ((from_jury, to_submission), (from_submission, to_jury)) = (pipe()?, pipe()?);
        let one_has_ended = AtomicBool::new(false);
        let (jury, submission) = std::thread::scope(|scope| {
            let jury = scope.spawn(|| {
                converse([from_submission, to_submission], &one_has_ended, |ends| call.run(&interactor, launcher, ends))
            });
            let submission = converse([from_jury, to_jury], &one_has_ended, |ends| runner.run_connected(ends));
            (jury.join(), submission)
        });
        let (execution, jury_ended_first) = jury.map_err(|_| anyhow!("the interactor's thread panicked"))??;
        let feedback = call.feedback(&execution)?;
        let settled = jury_ended_first && !feedback.accepted;
        Ok((submission?.0, feedback, settled))
    }
}

/// Runs one side, and says whether it was the first to end. Its pipes stay open until that is noted, so the other
/// side cannot react first, and are then drained, so the other side neither blocks nor dies of a broken pipe.
fn converse<T>(
    [mut input, output]: [File; 2],
    one_has_ended: &AtomicBool,
    run: impl FnOnce([File; 2]) -> anyhow::Result<T>,
) -> anyhow::Result<(T, bool)> {
    let result = run([input.try_clone()?, output.try_clone()?]);
    let ended_first = !one_has_ended.swap(true, Ordering::SeqCst);
    drop(output);
    io::copy(&mut input, &mut io::sink())?;
    Ok((result?, ended_first))
}

fn pipe() -> io::Result<(File, File)> {
    #[cfg(unix)]
    use std::os::fd::OwnedFd as Owned;
    #[cfg(windows)]
    use std::os::windows::io::OwnedHandle as Owned;
    io::pipe().map(|(reader, writer)| (Owned::from(reader).into(), Owned::from(writer).into()))
}
