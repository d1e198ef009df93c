//! After a time limit: times the program on larger and larger inputs, and says what growth that suggests.

use std::time::Duration;

use crate::judge::code::runner::Runner;
use crate::judge::{Growth, GrowthPoint, GrowthRate, Note, Verdict};
use crate::problem::oracle::Scaling;

/// One run is stopped here, and none starts once all of them have taken [`BUDGET_MS`].
const LONGEST_RUN: Duration = Duration::from_millis(800);
const BUDGET_MS: f64 = 2_500.0;
/// No polynomial method is slow on an input this short.
const SHORT: usize = 64;
const MAX_REFUSALS: usize = 5;

/// The times so far. The first run, on one value, stands for the cost of starting the program.
#[derive(Default)]
struct Timings {
    spent_ms: f64,
    start_up_ms: f64,
    /// With the start-up taken off, by rising length.
    points: Vec<GrowthPoint>,
}

pub fn measure(scaling: &Scaling, runner: &mut Runner) -> anyhow::Result<Growth> {
    let mut timings = Timings::default();
    let mut next = Some(1);
    let mut refusals = 0;
    while let Some(n) = next {
        let Some(input) = (scaling.input)(n) else {
            // A size may be illegal for a reason of its own, such as being odd.
            refusals += 1;
            next = Some(n + 1).filter(|next| refusals < MAX_REFUSALS && *next <= scaling.max_size);
            continue;
        };
        let run = runner.probe(&input.text(), LONGEST_RUN)?;
        if run.fault().is_some_and(|fault| fault != Verdict::TimeLimit) {
            break;
        }
        let time_ms = run.execution.cpu.as_secs_f64() * 1e3;
        let finished = run.fault().is_none();
        timings.add(n, time_ms, finished);
        next = timings.next_len(scaling.max_size);
    }
    let suggests = timings.suggestion();
    let explanation = explanation(scaling, &timings, suggests);
    Ok(Growth { points: timings.points, suggests, explanation })
}

impl Timings {
    fn add(&mut self, n: usize, time_ms: f64, finished: bool) {
        self.spent_ms += if finished { time_ms } else { LONGEST_RUN.as_secs_f64() * 1e3 };
        if self.points.is_empty() && finished {
            self.start_up_ms = time_ms;
        }
        let time_ms = ((time_ms - self.start_up_ms).max(0.0) * 10.0).round() / 10.0;
        self.points.push(GrowthPoint { n, time_ms, finished });
        self.points.sort_by_key(|point| point.n);
    }

    fn jitter_ms(&self) -> f64 {
        (self.start_up_ms / 4.0).max(4.0)
    }

    /// The runs that stand out from the jitter of starting up, leaving out any before one that does not.
    fn measurable(&self) -> &[GrowthPoint] {
        let finished = &self.points[..self.points.iter().take_while(|point| point.finished).count()];
        let jitter_ms = self.jitter_ms();
        &finished[finished.iter().rposition(|point| point.time_ms < jitter_ms).map_or(0, |index| index + 1)..]
    }

    fn first_stopped(&self) -> Option<&GrowthPoint> {
        self.points.iter().find(|point| !point.finished)
    }

    /// Small steps on short inputs, where exponential time shows; long strides while the time is too small to measure.
    fn next_len(&self, max_len: usize) -> Option<usize> {
        let &GrowthPoint { n: last, time_ms, .. } = self.points.iter().take_while(|point| point.finished).last()?;
        let measured = self.measurable().len();
        let next = match self.first_stopped() {
            Some(_) if measured >= 2 => return None,
            Some(stopped) => last.midpoint(stopped.n),
            None if last < 8 => 12,
            None if last < 48 => last + if measured > 0 { 4 } else { 8 },
            None => last * if time_ms > self.jitter_ms() / 8.0 { 2 } else { 4 },
        };
        Some(next.min(max_len)).filter(|&next| next > last && self.spent_ms < BUDGET_MS)
    }

    fn suggestion(&self) -> Option<GrowthRate> {
        let measurable = self.measurable();
        let recent = &measurable[measurable.len().saturating_sub(3)..];
        let last = recent.last()?;
        let exponent_to =
            |to: &GrowthPoint| (to.time_ms / recent[0].time_ms).ln() / (to.n as f64 / recent[0].n as f64).ln();
        if let Some(stopped) = self.first_stopped().filter(|stopped| stopped.n <= SHORT) {
            // An endless loop on some inputs stops a run too, but without the steep climb before it.
            let top = if recent.len() > 1 { last } else { stopped };
            return (exponent_to(top) > 4.0).then_some(GrowthRate::Exponential);
        }
        if 2 * last.n < 3 * recent[0].n {
            return None;
        }
        match exponent_to(last) {
            0.6..1.3 if self.first_stopped().is_none() => Some(GrowthRate::Linear),
            1.5..2.6 => Some(GrowthRate::Quadratic),
            2.7..3.6 => Some(GrowthRate::Cubic),
            _ => None,
        }
    }
}

fn explanation(&Scaling { max_size, degree, .. }: &Scaling, timings: &Timings, suggests: Option<GrowthRate>) -> Note {
    let Some(degree) = degree else { return Note::Grows { rate: suggests, max_size } };
    match (suggests, timings.first_stopped()) {
        (Some(GrowthRate::Exponential), _) => Note::Exponential { max_size },
        (Some(rate), _) if rate as u32 <= degree => Note::CostlySteps { rate },
        (Some(rate), _) => Note::GrowsTooFast { rate, max_size, degree },
        (None, Some(stopped)) if stopped.n <= SHORT => Note::NeverFinished { size: stopped.n },
        (None, _) => Note::NoClearGrowth { degree },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggestion_for(start_up_ms: f64, work_ms: impl Fn(f64) -> f64) -> Option<GrowthRate> {
        let mut timings = Timings::default();
        let mut next = Some(1);
        while let Some(n) = next {
            let time_ms = start_up_ms + work_ms(n as f64);
            timings.add(n, time_ms.min(800.0), time_ms < 800.0);
            next = timings.next_len(1_000_000);
        }
        assert!(timings.points.len() <= 22);
        timings.suggestion()
    }

    #[test]
    fn growth_is_told_whatever_the_start_up_and_the_speed() {
        for start_up_ms in [1.0, 20.0, 90.0] {
            for step_ms in [1e-6, 1e-5, 1e-4] {
                assert_eq!(suggestion_for(start_up_ms, |n| step_ms * n * n), Some(GrowthRate::Quadratic));
                assert_eq!(suggestion_for(start_up_ms, |n| step_ms * n * n * n / 6.0), Some(GrowthRate::Cubic));
                for base in [1.62f64, 2.0, 4.0] {
                    assert_eq!(suggestion_for(start_up_ms, |n| step_ms * base.powf(n)), Some(GrowthRate::Exponential));
                }
            }
            assert_eq!(suggestion_for(start_up_ms, |n| 5e-4 * n), Some(GrowthRate::Linear));
        }
    }

    #[test]
    fn an_endless_loop_suggests_no_growth() {
        for from in [1.0, 2.0, 30.0, 5_000.0] {
            assert_eq!(suggestion_for(20.0, |n| if n < from { 0.0 } else { f64::INFINITY }), None);
        }
    }
}
