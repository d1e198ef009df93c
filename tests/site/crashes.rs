//! `kill -9` at seeded random moments, under submissions. `CRASH_ROUNDS` and `CRASH_SEED` choose another run.

mod load;
mod traces;

use std::thread::sleep;
use std::time::Duration;

pub use load::Load;
pub use traces::Traces;

use crate::support::{Site, wait_until};

const ANSWERS_STORED: &str = "SELECT count(*) FROM submissions WHERE kind = 'answer'";

/// A seeded source of pauses (SplitMix64).
pub struct Dice(u64);

impl Dice {
    pub fn seeded() -> Self {
        Self(setting("CRASH_SEED", 8))
    }

    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn pause(&mut self, most_millis: u64) {
        sleep(Duration::from_millis(self.roll() % most_millis));
    }
}

pub fn rounds(usual: u64) -> u64 {
    setting("CRASH_ROUNDS", usual)
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().expect("a whole number"))
}

#[test]
fn every_acknowledged_submission_outlives_crashes_and_nothing_of_the_sandbox_does() {
    let scratch = tempfile::tempdir().unwrap();
    let mut site = Site::builder()
        .args(&["--submissions-per-minute", "0", "--slots", "2", "--log", "warn"])
        .env("TMPDIR", scratch.path().to_str().unwrap())
        .start();
    let mut load = Load::new(&site);
    let mut dice = Dice::seeded();
    for round in 0..rounds(3) {
        let before = site.sql(ANSWERS_STORED);
        let traces = load.during(|| {
            // On a busy machine, a pause counted from the start would end before any work arrived.
            wait_until("answers arrive", || site.sql(ANSWERS_STORED) != before);
            dice.pause(500);
            let mut traces = Traces::of(site.process_id(), scratch.path());
            // However slow the machine, one crash catches a learner's program running.
            if round == 0 {
                wait_until("a program runs", || {
                    traces = Traces::of(site.process_id(), scratch.path());
                    traces.include_a_lingering_program()
                });
            }
            site.kill();
            traces.with_folders_now()
        });
        site.restart();
        traces.assert_gone();
    }
    load.assert_each_judged_once(&site);
}
