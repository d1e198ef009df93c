//! Says which loops go round, as src/language/checks/passes.rs reads it.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::UNIX_EPOCH;

const NEVER: AtomicU64 = AtomicU64::new(0);
static ENTERED: [AtomicU64; 1 << 14] = [NEVER; 1 << 14];
static PASSED: [AtomicU64; 1 << 14] = [NEVER; 1 << 14];
static PERIOD: AtomicU64 = NEVER;
static CALLS: AtomicU64 = NEVER;

pub fn enter(number: usize) {
    note("enter", &ENTERED, number);
}

pub fn pass(number: usize) -> bool {
    note("pass", &PASSED, number)
}

pub fn show(name: &str, value: &dyn std::fmt::Debug) -> bool {
    say(format!("counterplay-value {name} = {value:?}\n"))
}

fn note(event: &str, periods: &[AtomicU64; 1 << 14], number: usize) -> bool {
    let calls = CALLS.load(Relaxed);
    CALLS.store(calls + 1, Relaxed);
    if calls < 4096 || calls % 32 == 0 {
        PERIOD.store(UNIX_EPOCH.elapsed().map_or(0, |now| now.as_millis() as u64 / 5), Relaxed);
    }
    let period = PERIOD.load(Relaxed);
    let latest = &periods[number % periods.len()];
    if latest.load(Relaxed) == period {
        return false;
    }
    latest.store(period, Relaxed);
    say(format!("\ncounterplay-loop {event} {period} {number}\n"))
}

fn say(text: String) -> bool {
    std::io::stderr().write_all(text.as_bytes()).is_ok()
}
