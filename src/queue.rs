//! Durable jobs with leases. The queue is handed what to do with a job; only `order` and `nats` know that it is judging.
//!
//! Users take turns: each has one job in the shared line, and their next joins the back when that one is taken.
//! Someone who floods the queue therefore delays only themselves. Batches of background jobs wait until the line is empty.
//! Taking turns is no help while long jobs hold every slot, so the last free one is kept for a user who holds none.
//! A job that fails is never dropped: it leaves the line, and is tried again until it succeeds.
//! A follow-up adds to a result that is stored already. It waits until the line is empty, and never takes the last slot.
//! A side job is a long follow-up. It begins only where another could, and after them all, but then holds no slot, so
//! nothing that arrives has to wait for it. Few run at once, which leaves most of the processors to the slots.

mod jobs;
pub mod nats;
pub mod order;
pub mod registry;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;

use tokio::sync::{Notify, watch};

pub use jobs::{Depth, Urgency, cancel_batch, push, push_batch, push_follow_up, push_side_job};
pub use worker::{Handler, on_own_thread};

use crate::db::Db;
use crate::error::Result;

#[derive(Clone)]
pub struct Queue {
    db: Db,
    pub registry: registry::WorkerRegistry,
    arrivals: Arc<Notify>,
    stopping: watch::Sender<bool>,
}

/// Which jobs a free slot may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Capacity {
    /// Only a job in the line, of a user who has none being done.
    LastSlot,
    NoFollowUp,
    NoSideJob,
    Any,
}

impl Capacity {
    pub fn with(slots: usize, busy: usize) -> Option<Self> {
        match slots.saturating_sub(busy) {
            0 => None,
            1 if busy > 0 => Some(Self::LastSlot),
            _ => Some(Self::Any),
        }
    }
}

/// How many side jobs a machine with so many slots does at once.
pub fn side_jobs_for(slots: usize) -> usize {
    (slots / 2).max(1)
}

impl Queue {
    pub fn new(db: Db) -> Self {
        Self { db, registry: Default::default(), arrivals: Arc::default(), stopping: watch::Sender::new(false) }
    }

    /// Starts handing out jobs. The caller must be the only server on this database, so any lease is a dead one's.
    pub async fn start<H: Handler>(&self, handler: H) -> Result<()> {
        jobs::release_all(&self.db).await?;
        jobs::retry_all(&self.db).await?;
        tokio::spawn(worker::run(self.clone(), Arc::new(handler)));
        Ok(())
    }

    /// Call once a pushed job is committed.
    pub fn wake(&self) {
        self.arrivals.notify_one();
    }

    /// Tries the failed jobs now, as after a repair.
    pub async fn retry_all(&self) -> Result<()> {
        jobs::retry_all(&self.db).await?;
        self.wake();
        Ok(())
    }

    /// Workers drop what they are doing; the next start does it again.
    pub fn stop(&self) {
        self.stopping.send_replace(true);
    }

    pub async fn stopped(&self) {
        self.stopping.subscribe().wait_for(|&stopping| stopping).await.ok();
    }

    pub async fn depth(&self) -> Result<Depth> {
        jobs::depth(&self.db).await
    }
}
