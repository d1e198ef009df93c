//! Claims jobs while there is room for them, does each while keeping its lease, and stores its result.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tokio::task::JoinSet;

use super::jobs::{self, LEASE, Lease};
use super::registry::JobTimes;
use super::{Capacity, Queue};
use crate::db::{Time, Transaction};
use crate::error::{Error, Result};

/// A job whose lease has run out this often has failed.
const MAX_TRIES: i64 = 3;
/// Nothing announces that a lease has run out or that a failed job is due, so an idle worker looks now and then.
const IDLE_CHECK: Duration = Duration::from_secs(5);
const STORE_AGAIN: Duration = Duration::from_secs(1);

/// What to do with a job. `work` may run more than once for a job, but only one success is recorded.
pub trait Handler: Send + Sync + 'static {
    type Job: DeserializeOwned + Send + Sync;
    type Outcome: Send + Sync;

    /// Whether to claim another job while `claimed` are being done. Wake the queue when the answer may have changed.
    fn capacity(&self, claimed: usize) -> Option<Capacity>;

    /// Whether another side job may begin while `running` are being done. They are not among those `claimed`.
    fn has_room_for_side_job(&self, running: usize) -> bool;

    fn work(&self, job: &Self::Job) -> impl Future<Output = anyhow::Result<Self::Outcome>> + Send;

    /// False for a job whose result nobody would look for later, and for every follow-up.
    fn is_worth_retrying(&self, job: &Self::Job) -> bool;

    /// What is recorded each time that `work` fails.
    fn fallback(&self, job: &Self::Job) -> impl Future<Output = Result<Self::Outcome>> + Send;

    /// Runs in the transaction that deletes the job or puts it off.
    fn record(
        &self,
        tx: &mut Transaction,
        job: &Self::Job,
        outcome: &Self::Outcome,
    ) -> impl Future<Output = Result<()>> + Send;

    /// Runs once the outcome is on disk.
    fn announce(&self, job: &Self::Job, outcome: &Self::Outcome);
}

pub async fn run<H: Handler>(queue: Queue, handler: Arc<H>) {
    let mut claimed = JoinSet::new();
    let mut side_jobs = JoinSet::new();
    let forever = async {
        loop {
            while let Some(capacity) = handler.capacity(claimed.len()) {
                let most =
                    if handler.has_room_for_side_job(side_jobs.len()) { Capacity::Any } else { Capacity::NoSideJob };
                match jobs::claim(&queue.db, Time::now(), capacity.min(most)).await {
                    Ok(Some(lease)) => {
                        let running = if lease.is_side { &mut side_jobs } else { &mut claimed };
                        running.spawn(run_job(queue.clone(), Arc::clone(&handler), lease));
                    }
                    Ok(None) => break,
                    Err(error) => {
                        tracing::error!(error = format!("{error:#}"), "no job can be claimed at present");
                        break;
                    }
                }
            }
            tokio::select! {
                Some(_) = claimed.join_next() => {}
                Some(_) = side_jobs.join_next() => {}
                _ = tokio::time::timeout(IDLE_CHECK, queue.arrivals.notified()) => {}
            }
        }
    };
    tokio::select! {
        () = forever => {}
        () = queue.stopped() => {}
    }
}

async fn run_job<H: Handler>(queue: Queue, handler: Arc<H>, lease: Lease) {
    if let Err(error) = try_job(&queue, &*handler, &lease).await {
        tracing::error!(error = format!("{error:#}"), "a job failed and will be tried again");
    }
}

async fn try_job<H: Handler>(queue: &Queue, handler: &H, lease: &Lease) -> Result<()> {
    let waited = Time::now().0.duration_since(lease.queued_at.0).try_into().unwrap_or_default();
    let job = serde_json::from_str::<H::Job>(&lease.payload)?;
    let start = Instant::now();
    let worked = if lease.tries > MAX_TRIES {
        Err(anyhow::anyhow!("it was begun {MAX_TRIES} times and never finished. The log has more"))
    } else {
        tokio::select! {
            worked = handler.work(&job) => worked,
            never = keep_renewing(queue, lease) => match never {},
        }
    };
    let times = JobTimes { waited, ran: start.elapsed() };
    let (outcome, retry_cause) = match worked {
        Ok(outcome) => (outcome, None),
        Err(error) => {
            let cause = format!("{error:#}");
            if lease.failures == 0 {
                tracing::error!(job = lease.payload, cause, "a job could not be done");
            }
            (handler.fallback(&job).await?, handler.is_worth_retrying(&job).then_some(cause))
        }
    };
    let store = || async {
        let mut tx = queue.db.write_tracked().await?;
        // False if the job has been cancelled or has passed to another worker.
        let is_ours = match &retry_cause {
            Some(cause) => lease.retry_later(&mut tx, cause, times.ran).await?,
            None => lease.finish(&mut tx).await?,
        };
        if is_ours {
            handler.record(&mut tx, &job, &outcome).await?;
            tx.commit().await?;
        }
        Ok(is_ours)
    };
    // A full disk is not the job's fault, so the outcome waits for room and no try is used up.
    let is_stored = loop {
        match store().await {
            Err(Error::DiskFull) => tokio::time::sleep(STORE_AGAIN).await,
            stored => break stored?,
        }
    };
    if is_stored {
        // The wait of a retry or a follow-up says nothing of the line.
        if lease.failures == 0 && !lease.is_follow_up {
            queue.registry.job_done(times);
        }
        handler.announce(&job, &outcome);
    }
    Ok(())
}

async fn keep_renewing(queue: &Queue, lease: &Lease) -> Infallible {
    loop {
        tokio::time::sleep(LEASE.unsigned_abs() / 4).await;
        if let Err(error) = lease.renew(&queue.db, Time::now()).await {
            tracing::warn!(error = format!("{error:#}"), "a lease was not renewed");
        }
    }
}

/// Not `spawn_blocking`, whose threads a stopping process would have to wait for.
pub async fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    let (sender, result) = tokio::sync::oneshot::channel();
    std::thread::Builder::new().name("judge".into()).spawn(move || drop(sender.send(work())))?;
    result.await.map_err(|_| anyhow::anyhow!("the judge panicked. The log has more"))
}
