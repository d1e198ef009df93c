//! A semaphore in whose line each holder has only a few places.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const NEVER_CLOSED: &str = "nothing closes these semaphores";

pub struct FairSemaphore<K> {
    at_once_each: usize,
    largest: u32,
    shared: Arc<Semaphore>,
    own: Mutex<HashMap<K, Weak<Semaphore>>>,
}

/// Ends when it is dropped.
#[derive(Debug)]
pub struct Turn {
    _shared: OwnedSemaphorePermit,
    _own: OwnedSemaphorePermit,
}

impl<K: Hash + Eq> FairSemaphore<K> {
    /// The turns under way add up to at most `total`, and `at_once_each` of them may be one holder's.
    pub fn new(at_once_each: usize, total: u32) -> Self {
        let shared = Arc::new(Semaphore::new(total as usize));
        Self { at_once_each, largest: total / 2, shared, own: Mutex::default() }
    }

    /// With no bound in all, so that holders wait only for themselves.
    pub fn each(at_once_each: usize) -> Self {
        Self::new(at_once_each, 0)
    }

    /// An amount counts as at most half the total, so that there is room beside any one turn.
    pub async fn take(&self, holder: K, amount: usize) -> Turn {
        let own = self.line_of(holder).acquire_owned().await.expect(NEVER_CLOSED);
        let amount = u32::try_from(amount).unwrap_or(u32::MAX).min(self.largest);
        let shared = Arc::clone(&self.shared).acquire_many_owned(amount).await.expect(NEVER_CLOSED);
        Turn { _shared: shared, _own: own }
    }

    fn line_of(&self, holder: K) -> Arc<Semaphore> {
        let mut lines = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = lines.get(&holder).and_then(Weak::upgrade) {
            return line;
        }
        if lines.len() == lines.capacity() {
            lines.retain(|_, line| line.strong_count() > 0);
        }
        let line = Arc::new(Semaphore::new(self.at_once_each));
        lines.insert(holder, Arc::downgrade(&line));
        line
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_newcomer_goes_before_anothers_backlog_and_the_total_holds() {
        let turns = FairSemaphore::new(1, 10);
        let first = turns.take("busy", 1000).now_or_never().unwrap();
        let mut backlog = Box::pin(turns.take("busy", 1));
        assert!(backlog.as_mut().now_or_never().is_none());
        let _beside = turns.take("second", 5).now_or_never().unwrap();
        let mut third = Box::pin(turns.take("third", 5));
        assert!(third.as_mut().now_or_never().is_none());

        drop(first);
        assert!(backlog.as_mut().now_or_never().is_none());
        assert!(third.now_or_never().is_some());
        assert!(backlog.now_or_never().is_some());
    }
}
