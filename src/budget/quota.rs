//! A total that is kept by eviction. Whoever holds most loses their largest reservation, or their oldest of those.
//!
//! Refusing newcomers instead would let one sender fill an address's share and shut out a class behind that address.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Quota<K>(Arc<Mutex<Ledger<K>>>);

/// A part of a quota. It is given back when it is dropped.
pub struct Reservation<K: Copy + Hash + Eq> {
    ledger: Arc<Mutex<Ledger<K>>>,
    id: u64,
}

struct Ledger<K> {
    total: usize,
    share: fn(K) -> usize,
    held: usize,
    by_holder: HashMap<K, usize>,
    entries: HashMap<u64, Entry<K>>,
    /// Gives ids and ages.
    ticks: u64,
}

struct Entry<K> {
    holder: K,
    amount: usize,
    since: u64,
    evict: Box<dyn FnOnce() + Send>,
}

impl<K: Copy + Hash + Eq> Quota<K> {
    /// No holder keeps more than their `share`, even while there is room.
    pub fn new(total: usize, share: fn(K) -> usize) -> Self {
        let ledger = Ledger { total, share, held: 0, by_holder: HashMap::new(), entries: HashMap::new(), ticks: 0 };
        Self(Arc::new(Mutex::new(ledger)))
    }

    /// `evict` must make the owner let go soon. It runs under a lock, so it must not touch this quota.
    pub fn reserve(&self, holder: K, amount: usize, evict: impl FnOnce() + Send + 'static) -> Reservation<K> {
        let mut ledger = lock(&self.0);
        let id = ledger.tick();
        ledger.enter(id, Entry { holder, amount, since: id, evict: Box::new(evict) });
        Reservation { ledger: Arc::clone(&self.0), id }
    }
}

impl<K: Copy + Hash + Eq> Reservation<K> {
    pub fn resize(&self, amount: usize) {
        let mut ledger = lock(&self.ledger);
        if let Some(entry) = ledger.remove(self.id) {
            ledger.enter(self.id, Entry { amount, ..entry });
        }
    }

    /// Makes it the newest of `holder`'s.
    pub fn renew(&self, holder: K) {
        let mut ledger = lock(&self.ledger);
        if let Some(entry) = ledger.remove(self.id) {
            let since = ledger.tick();
            ledger.enter(self.id, Entry { holder, since, ..entry });
        }
    }
}

impl<K: Copy + Hash + Eq> Drop for Reservation<K> {
    fn drop(&mut self) {
        lock(&self.ledger).remove(self.id);
    }
}

impl<K: Copy + Hash + Eq> Ledger<K> {
    fn tick(&mut self) -> u64 {
        self.ticks += 1;
        self.ticks
    }

    fn enter(&mut self, id: u64, mut entry: Entry<K>) {
        let holder = entry.holder;
        let share = (self.share)(holder);
        // Alone, anything fits.
        entry.amount = entry.amount.min(share).min(self.total).max(1);
        self.held += entry.amount;
        *self.by_holder.entry(holder).or_default() += entry.amount;
        self.entries.insert(id, entry);
        while self.by_holder.get(&holder).is_some_and(|&held| held > share) {
            self.evict_one(|other| other == holder);
        }
        while self.held > self.total {
            self.evict_one(|_| true);
        }
    }

    fn evict_one(&mut self, among: impl Fn(K) -> bool) {
        let candidates = self.entries.iter().filter(|(_, entry)| among(entry.holder));
        let chosen =
            candidates.max_by_key(|(_, entry)| (self.by_holder[&entry.holder], entry.amount, Reverse(entry.since)));
        if let Some(entry) = chosen.map(|(&id, _)| id).and_then(|id| self.remove(id)) {
            (entry.evict)();
        }
    }

    fn remove(&mut self, id: u64) -> Option<Entry<K>> {
        let entry = self.entries.remove(&id)?;
        self.held -= entry.amount;
        let left = self.by_holder.remove(&entry.holder)? - entry.amount;
        if left > 0 {
            self.by_holder.insert(entry.holder, left);
        }
        Some(entry)
    }
}

fn lock<K>(ledger: &Mutex<Ledger<K>>) -> MutexGuard<'_, Ledger<K>> {
    ledger.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn whoever_holds_most_loses_their_largest_and_then_their_oldest() {
        let quota = Quota::new(10, |_: char| 8);
        let (tell, told) = mpsc::channel();
        let hold = |holder, amount, name: &'static str| {
            let tell = tell.clone();
            quota.reserve(holder, amount, move || tell.send(name).unwrap())
        };
        let evicted = || told.try_iter().collect::<Vec<_>>();

        let held = [hold('a', 2, "renewed"), hold('a', 2, "old"), hold('a', 2, "new"), hold('a', 2, "grown")];
        assert!(evicted().is_empty());
        held[3].resize(3);
        assert_eq!(evicted(), ["grown"]);
        held[0].renew('a');
        let other = hold('b', 5, "largest of all");
        assert_eq!(evicted(), ["old"]);

        drop((held, other));
        let _alone = hold('c', 100, "past the total");
        assert!(evicted().is_empty());
    }
}
