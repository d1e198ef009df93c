//! A run's wall clock. It stands still while the run waits for the machine, or for the other side of an interaction.

use std::time::Duration;

/// However busy the machine, a run ends after this long.
pub fn ceiling(wall: Duration) -> Duration {
    wall.saturating_mul(5).saturating_add(Duration::from_secs(60))
}

/// The time between two checks.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    pub length: Duration,
    /// The part in which the run had a processor or wanted one.
    pub runnable: Duration,
    /// How much of the rest it spent waiting for the other side.
    pub waiting_for_peer: Duration,
    pub on_disk: bool,
}

impl Interval {
    pub fn not_runnable(&self) -> Duration {
        self.length.saturating_sub(self.runnable)
    }

    pub fn idle(&self) -> Duration {
        self.not_runnable().saturating_sub(self.waiting_for_peer)
    }
}

#[derive(Default)]
pub struct Clock {
    wall: Duration,
    /// All but the other side's time.
    elapsed: Duration,
    idle: Duration,
    on_disk: Duration,
}

impl Clock {
    pub fn new(wall: Duration) -> Clock {
        Clock { wall, ..Clock::default() }
    }

    pub fn add(&mut self, interval: Interval) {
        self.elapsed += interval.length.saturating_sub(interval.waiting_for_peer);
        if interval.on_disk {
            self.on_disk += interval.idle();
        } else {
            self.idle += interval.idle();
        }
    }

    /// What counts towards the wall limit. A program can wait for a disk at will, so only so much of that is free.
    pub fn counted(&self, cpu: Duration) -> Duration {
        (cpu + self.idle + self.on_disk.saturating_sub(self.wall)).min(self.elapsed)
    }

    pub fn is_past_ceiling(&self) -> bool {
        self.elapsed > ceiling(self.wall)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The seconds counted after 100 such intervals under a wall limit of 3 s, and whether the ceiling is passed.
    fn after(interval: Interval, cpu: Duration) -> (u64, bool) {
        let mut clock = Clock::new(3 * SECOND);
        (0..100).for_each(|_| clock.add(Interval { length: SECOND, ..interval }));
        (clock.counted(cpu).as_secs(), clock.is_past_ceiling())
    }

    #[test]
    fn only_a_runs_own_work_and_sleep_count_and_only_the_other_sides_time_puts_off_the_ceiling() {
        let asleep = Interval::default();
        assert_eq!(after(asleep, Duration::ZERO), (100, true));
        assert_eq!(after(Interval { runnable: SECOND, ..asleep }, SECOND), (1, true));
        assert_eq!(after(Interval { runnable: SECOND, ..asleep }, 800 * SECOND), (100, true));
        assert_eq!(after(Interval { on_disk: true, ..asleep }, Duration::ZERO), (97, true));
        assert_eq!(after(Interval { waiting_for_peer: SECOND * 9 / 10, ..asleep }, Duration::ZERO), (10, false));
    }
}
