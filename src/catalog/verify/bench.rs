//! Spreads sandbox work over the cores.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::db::FileStore;
use crate::judge::code::{Examiner, Judge};
use crate::problem::Spec;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

pub struct Bench<'a> {
    pub judge: &'a Judge,
    pub spec: &'a Spec,
    pub files: &'a FileStore,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Bench<'_> {
    pub fn examiner(&self) -> Examiner<'_> {
        self.judge.examiner(self.spec, self.files)
    }

    /// Jobs are started in order, and their results come back in order.
    pub fn each<Job: Sync, Done: Send>(
        &self,
        stage: &'static str,
        jobs: &[Job],
        work: impl Fn(&mut Examiner, &Job) -> Done + Sync,
    ) -> Vec<Done> {
        let (next, finished, total) = (AtomicUsize::new(0), AtomicUsize::new(0), jobs.len());
        if total > 0 {
            (self.progress)(Progress { stage, done: 0, total });
        }
        let worker = || {
            let (mut examiner, mut results) = (self.examiner(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(job) = jobs.get(index) else { return results };
                results.push((index, work(&mut examiner, job)));
                (self.progress)(Progress { stage, done: finished.fetch_add(1, Ordering::Relaxed) + 1, total });
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (0..cores.min(total)).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().flat_map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
