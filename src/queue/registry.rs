//! Who is judging, and how long jobs have lately taken. In memory only.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::db::Time;

const JOBS_REMEMBERED: usize = 1000;

#[derive(Clone, Debug)]
pub struct WorkerStatus {
    pub name: String,
    pub slots: usize,
    pub busy: usize,
    pub languages: Vec<String>,
    pub sandbox: String,
    pub seen_at: Time,
}

#[derive(Clone, Copy, Debug)]
pub struct JobTimes {
    pub waited: Duration,
    pub ran: Duration,
}

#[derive(Clone, Default)]
pub struct WorkerRegistry(Arc<Mutex<Snapshot>>);

#[derive(Clone, Default)]
pub struct Snapshot {
    /// The server's own worker, or else those that report over NATS.
    pub workers: Vec<WorkerStatus>,
    /// Oldest first.
    pub latest_jobs: VecDeque<JobTimes>,
    pub jobs_done: u64,
}

impl WorkerRegistry {
    pub fn lock(&self) -> MutexGuard<'_, Snapshot> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a server that judges by itself, whose only worker is its own.
    pub fn update_own(&self, change: impl FnOnce(&mut WorkerStatus)) {
        if let Some(own) = self.lock().workers.first_mut() {
            change(own);
            own.seen_at = Time::now();
        }
    }

    pub fn job_done(&self, times: JobTimes) {
        let mut snapshot = self.lock();
        if snapshot.latest_jobs.len() == JOBS_REMEMBERED {
            snapshot.latest_jobs.pop_front();
        }
        snapshot.latest_jobs.push_back(times);
        snapshot.jobs_done += 1;
    }
}
