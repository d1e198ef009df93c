//! The limit on open public feeds.
//!
//! A server learns that a reader has gone only when a write fails, and the first write after the close succeeds. So
//! whoever finds the slots taken has every feed send keep-alives, which ends the closed ones and frees their slots.
//! Dropping each handler whose client half-closes would be as quick, but would also cut forms off in mid-work.

use std::time::Duration;

use tokio::sync::{Notify, Semaphore, SemaphorePermit};
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result};

const SLOTS: usize = 32;
const PROBE_EVERY: Duration = Duration::from_millis(25);
/// Long enough for a reset to come back from the other side of the world.
const PATIENCE: Duration = Duration::from_secs(1);

static FREE: Semaphore = Semaphore::const_new(SLOTS);
static WANTED: Notify = Notify::const_new();

pub type Slot = SemaphorePermit<'static>;

pub async fn take() -> Result<Slot> {
    let probing = async {
        loop {
            if let Ok(slot) = FREE.try_acquire() {
                return slot;
            }
            WANTED.notify_waiters();
            sleep(PROBE_EVERY).await;
        }
    };
    let full = |_| Error::Unavailable(format!("At most {SLOTS} public feeds may be open. Try again later."));
    timeout(PATIENCE, probing).await.map_err(full)
}

/// Ends when a slot's holder should send a keep-alive. The pause bounds how many a crowd of newcomers can cause.
pub async fn wanted() {
    WANTED.notified().await;
    sleep(PROBE_EVERY).await;
}
