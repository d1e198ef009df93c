//! Spreads sandbox work over the cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::{Grader, Judge};
use crate::problem::Spec;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

pub struct Verifier<'a> {
    pub judge: &'a Judge,
    pub spec: &'a Spec,
    pub files: &'a FileStore,
    progress: OnProgress<'a>,
    /// The first failure of the machine. Nothing that was found beside it can be trusted.
    failure: OnceLock<String>,
}

impl<'a> Verifier<'a> {
    pub fn new(judge: &'a Judge, spec: &'a Spec, files: &'a FileStore, progress: OnProgress<'a>) -> Self {
        Self { judge, spec, files, progress, failure: OnceLock::new() }
    }

    /// Notes a failure of the machine, after which no job is started.
    pub fn abort(&self, cause: &anyhow::Error) {
        self.failure.get_or_init(|| format!("{cause:#}"));
    }

    pub fn unless_aborted<T>(&self, found: T) -> Result<T> {
        let Some(cause) = self.failure.get() else { return Ok(found) };
        tracing::error!("cannot verify a problem: {cause}");
        Err(Error::Unavailable(format!(
            "The problem's programs could not be run, through a fault of this machine: {cause}. This says nothing \
             against the problem. Try again once that is mended."
        )))
    }

    pub fn grader(&self) -> Grader<'_> {
        self.judge.grader(self.spec, self.files)
    }

    /// Jobs are started in order, and their results come back in order.
    pub fn each<Job: Sync, Done: Send + Sync>(
        &self,
        stage: &'static str,
        jobs: &[Job],
        work: impl Fn(&mut Grader, &Job) -> Done + Sync,
    ) -> Vec<Done> {
        let next = AtomicUsize::new(0);
        let finished = AtomicUsize::new(0);
        let total = jobs.len();
        if total > 0 {
            (self.progress)(Progress { stage, done: 0, total });
        }
        let results: Vec<OnceLock<Done>> = jobs.iter().map(|_| OnceLock::new()).collect();
        let worker = || {
            let mut grader = self.grader();
            while self.failure.get().is_none() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(job) = jobs.get(index) else { break };
                results[index].get_or_init(|| work(&mut grader, job));
                (self.progress)(Progress { stage, done: finished.fetch_add(1, Ordering::Relaxed) + 1, total });
            }
        };
        thread::scope(|scope| {
            for _ in 0..crate::budget::cores().min(total) {
                scope.spawn(worker);
            }
        });
        results.into_iter().map_while(OnceLock::into_inner).collect()
    }
}
