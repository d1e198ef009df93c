//! Slows password guessing without giving anyone a way to lock others out, and slows mass registration.
//!
//! Only a pair of an address and a name is ever refused. Many failures from one address, or against one name,
//! shrink each pair's allowance but never to nothing. So a classroom behind one address keeps signing in,
//! and so does a user whom a stranger is guessing at from elsewhere.
//!
//! A made-up name costs no hash, so that no number of them holds up a real one. To hide which was which, every wrong
//! password is answered only after a pause, and after a longer one from an address with many failures.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::name;
use crate::budget::Quota;
use crate::error::{Error, Result};
use crate::text::grouped;

const WINDOW: Duration = Duration::from_secs(10 * 60);
const ALLOWANCE: u32 = 10;
/// Failures from one address, or against one name, after which the reduced allowance applies.
const SUSPICIOUS: u32 = 100;
const REDUCED_ALLOWANCE: u32 = 3;
/// Far longer than a hash takes.
const PAUSE_SECONDS: u64 = 1;
const SUSPICIOUS_PAUSE_SECONDS: u64 = 4;
/// A request stays in memory while it pauses.
const MOST_PAUSING: usize = 1024;
const MAX_TALLIES: usize = 50_000;
/// Room for the largest lecture hall behind one address.
const REGISTRATIONS_AN_HOUR: u32 = 1000;
const HOUR: Duration = Duration::from_secs(60 * 60);

pub struct SignInThrottle {
    /// Keys are hashed, so that a tally's size does not depend on what was typed.
    hasher: RandomState,
    tallies: Mutex<HashMap<u64, Tally>>,
    pausing: Quota<IpAddr>,
}

impl Default for SignInThrottle {
    fn default() -> Self {
        let pausing = Quota::new(MOST_PAUSING, |_| MOST_PAUSING);
        Self { hasher: RandomState::new(), tallies: Mutex::default(), pausing }
    }
}

#[derive(Clone, Copy)]
struct Tally {
    count: u32,
    ends: Instant,
}

/// A sign-in that stands as a failure until it is forgiven.
pub(super) struct Counted {
    pair: u64,
    address: u64,
    name: u64,
    network: IpAddr,
    at: Instant,
}

impl SignInThrottle {
    pub(super) fn forgive(&self, counted: Counted) {
        let mut tallies = self.lock();
        tallies.remove(&counted.pair);
        for key in [counted.address, counted.name] {
            tallies.entry(key).and_modify(|tally| tally.count = tally.count.saturating_sub(1));
        }
    }

    /// The refusal for a wrong password, once a whole number of pauses has passed since it came.
    pub(super) async fn refuse(&self, counted: Counted, reason: &str) -> Error {
        let is_suspicious = self.lock().get(&counted.address).is_some_and(|tally| tally.count > SUSPICIOUS);
        let pause = if is_suspicious { SUSPICIOUS_PAUSE_SECONDS } else { PAUSE_SECONDS };
        let ends = counted.at + Duration::from_secs((counted.at.elapsed().as_secs() / pause + 1) * pause);
        let (cut_short, evicted) = oneshot::channel::<()>();
        let _reservation = self.pausing.reserve(counted.network, 1, || drop(cut_short));
        tokio::time::timeout_at(ends.into(), evicted).await.ok();
        if !is_suspicious {
            return Error::invalid(reason);
        }
        let reason = format!("{reason} Many wrong passwords have come from your network address.");
        Error::Throttled { reason, wait: Duration::from_secs(pause - 1) }
    }

    /// Counts a new account. Only those that are made stand, so mistakes in the form lock no classroom out.
    pub(super) async fn registering<T>(&self, address: IpAddr, register: impl Future<Output = Result<T>>) -> Result<T> {
        let key = self.count_registration_at(Instant::now(), address)?;
        register.await.inspect_err(|_| {
            self.lock().entry(key).and_modify(|tally| tally.count = tally.count.saturating_sub(1));
        })
    }

    fn count_registration_at(&self, now: Instant, address: IpAddr) -> Result<u64> {
        let key = self.hasher.hash_one(("registration", network_of(address)));
        let mut tallies = self.lock();
        let fresh = Tally { count: 0, ends: now + HOUR };
        let tally = tallies.get(&key).copied().filter(|tally| tally.ends > now).unwrap_or(fresh);
        if tally.count >= REGISTRATIONS_AN_HOUR {
            let limit = grouped(REGISTRATIONS_AN_HOUR.into());
            let reason = format!("One network address may register at most {limit} accounts an hour.");
            return Err(Error::Throttled { reason, wait: tally.ends - now });
        }
        if tallies.len() >= MAX_TALLIES {
            make_room(&mut tallies, now);
        }
        tallies.insert(key, Tally { count: tally.count + 1, ..tally });
        Ok(key)
    }

    /// Counts before the password is checked, so that guesses sent together cannot all slip through.
    pub(super) fn count_at(&self, now: Instant, address: IpAddr, name: &str) -> Result<Counted> {
        let network = network_of(address);
        let name = name::key(name);
        let key = |network: Option<IpAddr>, name: Option<&str>| self.hasher.hash_one((network, name));
        let counted = Counted {
            pair: key(Some(network), Some(&name)),
            address: key(Some(network), None),
            name: key(None, Some(&name)),
            network,
            at: now,
        };

        let mut tallies = self.lock();
        let fresh = Tally { count: 0, ends: now + WINDOW };
        let keys = [counted.pair, counted.address, counted.name];
        let current = keys.map(|key| tallies.get(&key).copied().filter(|tally| tally.ends > now).unwrap_or(fresh));
        let [pair, by_address, by_name] = current;
        let suspicious = by_address.count.max(by_name.count) >= SUSPICIOUS;
        if pair.count >= if suspicious { REDUCED_ALLOWANCE } else { ALLOWANCE } {
            let reason = "There have been too many wrong passwords for this name.".into();
            return Err(Error::Throttled { reason, wait: pair.ends - now });
        }

        if tallies.len() + keys.len() > MAX_TALLIES {
            make_room(&mut tallies, now);
        }
        for (key, tally) in keys.into_iter().zip(current) {
            tallies.insert(key, Tally { count: tally.count.saturating_add(1), ..tally });
        }
        Ok(counted)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<u64, Tally>> {
        self.tallies.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the half with the highest counts, so that a flood of made-up names does not free a refused guesser.
fn make_room(tallies: &mut HashMap<u64, Tally>, now: Instant) {
    let mut live: Vec<_> = tallies.drain().filter(|(_, tally)| tally.ends > now).collect();
    live.sort_unstable_by_key(|(_, tally)| std::cmp::Reverse(tally.count));
    tallies.extend(live.into_iter().take(MAX_TALLIES / 2));
}

/// One IPv6 subscriber has a whole /64 to send from.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(last: u8) -> IpAddr {
        IpAddr::from([192, 0, 2, last])
    }

    /// Guesses until refused.
    fn guesses(throttle: &SignInThrottle, now: Instant, address: IpAddr, name: &str) -> u32 {
        (0..1000).take_while(|_| throttle.count_at(now, address, name).is_ok()).count() as u32
    }

    #[test]
    fn the_allowance_returns_after_the_window() {
        let throttle = SignInThrottle::default();
        let now = Instant::now();
        assert_eq!(guesses(&throttle, now, address(1), "learner-1"), ALLOWANCE);
        assert_eq!(guesses(&throttle, now + WINDOW / 2, address(1), " LEARNER-1"), 0);
        assert_eq!(guesses(&throttle, now + WINDOW, address(1), "learner-1"), ALLOWANCE);
    }

    #[test]
    fn wide_guessing_shrinks_the_allowance_but_locks_nobody_out() {
        let throttle = SignInThrottle::default();
        let now = Instant::now();
        for index in 0..200 {
            guesses(&throttle, now, address(255), &format!("learner-{index}"));
            guesses(&throttle, now, address(index), "admin-1");
        }
        assert_eq!(guesses(&throttle, now, address(255), "classmate"), REDUCED_ALLOWANCE);
        assert_eq!(guesses(&throttle, now, address(254), "admin-1"), REDUCED_ALLOWANCE);
        assert_eq!(guesses(&throttle, now, address(254), "bystander"), ALLOWANCE);
    }

    #[test]
    fn right_passwords_count_for_nothing() {
        let throttle = SignInThrottle::default();
        let now = Instant::now();
        for _ in 0..2 * SUSPICIOUS {
            throttle.forgive(throttle.count_at(now, address(1), "learner-1").unwrap());
        }
        assert_eq!(guesses(&throttle, now, address(1), "learner-1"), ALLOWANCE);
    }

    #[tokio::test]
    async fn an_address_may_register_a_lecture_hall_an_hour_whatever_its_mistakes() {
        let throttle = SignInThrottle::default();
        for _ in 0..REGISTRATIONS_AN_HOUR {
            let taken = throttle.registering(address(1), async { Err::<(), _>(Error::invalid("Taken.")) }).await;
            assert!(matches!(taken, Err(Error::Invalid(_))));
            throttle.registering(address(1), async { Ok(()) }).await.unwrap();
        }
        let refusal = throttle.registering(address(1), async { Ok(()) }).await.unwrap_err().to_string();
        assert!(refusal.contains("1,000 accounts an hour"), "{refusal}");
        let now = Instant::now();
        assert_eq!(guesses(&throttle, now, address(1), "learner-1"), ALLOWANCE);
        assert!(throttle.count_registration_at(now, address(2)).is_ok());
        assert!(throttle.count_registration_at(now + HOUR, address(1)).is_ok());
    }

    #[test]
    fn an_ipv6_network_is_one_address() {
        let throttle = SignInThrottle::default();
        let now = Instant::now();
        let from = |address: &str| guesses(&throttle, now, address.parse().unwrap(), "learner-1");
        assert_eq!([from("2001:db8::1"), from("2001:db8::2"), from("2001:db8:0:1::1")], [ALLOWANCE, 0, ALLOWANCE]);
    }

    #[test]
    fn a_flood_of_names_neither_grows_the_table_nor_frees_a_guesser() {
        let throttle = SignInThrottle::default();
        let now = Instant::now();
        guesses(&throttle, now, address(1), "admin-1");
        for index in 0..MAX_TALLIES {
            throttle.count_at(now, address(1), &index.to_string()).unwrap();
        }
        assert!(throttle.lock().len() <= MAX_TALLIES);
        assert_eq!(guesses(&throttle, now, address(1), "admin-1"), 0);
    }
}
