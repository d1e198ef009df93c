//! A worker: claim a job, do it while keeping the lease, store the result.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::Queue;
use super::jobs::{self, LEASE, Lease};
use crate::db::{Time, Transaction};
use crate::error::Result;

/// A job whose lease has run out this often is not tried again.
const MAX_ATTEMPTS: i64 = 3;
/// Nothing announces that a lease has run out, so an idle worker looks now and then.
const IDLE_CHECK: Duration = Duration::from_secs(5);

/// What to do with a job. `work` may run more than once for a job; exactly one outcome is recorded.
pub trait Handler: Send + Sync + 'static {
    type Job: DeserializeOwned + Send + Sync;
    type Outcome: Send;

    fn work(&self, job: &Self::Job) -> impl Future<Output = Result<Self::Outcome>> + Send;

    /// The outcome of a job that cannot be done.
    fn give_up(&self, job: &Self::Job) -> impl Future<Output = Result<Self::Outcome>> + Send;

    /// Runs in the transaction that deletes the job.
    fn record(
        &self,
        tx: &mut Transaction,
        job: &Self::Job,
        outcome: Self::Outcome,
    ) -> impl Future<Output = Result<()>> + Send;

    /// Runs once the outcome is on disk.
    fn announce(&self, job: &Self::Job);
}

pub async fn run<H: Handler>(queue: Queue, handler: Arc<H>) {
    let forever = async {
        loop {
            match step(&queue, &*handler).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::error!(error = format!("{error:#}"), "a job failed and will be tried again"),
            }
            tokio::time::timeout(IDLE_CHECK, queue.arrivals.notified()).await.ok();
        }
    };
    tokio::select! {
        () = forever => {}
        () = queue.stopped() => {}
    }
}

/// Does one job. False if there was none.
async fn step<H: Handler>(queue: &Queue, handler: &H) -> Result<bool> {
    let Some(lease) = jobs::claim(&queue.db, Time::now()).await? else { return Ok(false) };
    // Several arrivals may have left only one wake-up, so pass it on.
    queue.wake();
    let job: H::Job = serde_json::from_str(&lease.payload)?;
    let outcome = if lease.attempts > MAX_ATTEMPTS {
        handler.give_up(&job).await?
    } else {
        tokio::select! {
            outcome = handler.work(&job) => outcome?,
            never = keep(queue, &lease) => match never {},
        }
    };
    let mut tx = queue.db.write().await?;
    if lease.finish(&mut tx).await? {
        handler.record(&mut tx, &job, outcome).await?;
        tx.commit().await?;
        handler.announce(&job);
    }
    Ok(true)
}

async fn keep(queue: &Queue, lease: &Lease) -> Infallible {
    loop {
        tokio::time::sleep(LEASE.unsigned_abs() / 4).await;
        if let Err(error) = lease.renew(&queue.db, Time::now()).await {
            tracing::warn!(error = format!("{error:#}"), "a lease was not renewed");
        }
    }
}
