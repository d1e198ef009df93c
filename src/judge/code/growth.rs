//! After a time limit: times the program on longer and longer rows, and says what growth that suggests.

use std::time::Duration;

use super::runner::Runner;
use crate::game::recipe::{Recipe, Shape};
use crate::game::rng::Rng;
use crate::game::{Cost, Task};
use crate::judge::{Growth, GrowthPoint, Verdict};
use crate::problem::{Test, TestData};
use crate::text::grouped;

/// One run is stopped here, and none starts once all of them have taken [`BUDGET_MS`].
const LONGEST_RUN: Duration = Duration::from_millis(800);
const BUDGET_MS: f64 = 2_500.0;
/// No polynomial method is slow on a row this short.
const SHORT: usize = 64;

/// The times so far. The first run, on one value, stands for the cost of starting the program.
#[derive(Default)]
struct Timings {
    spent_ms: f64,
    start_up_ms: f64,
    /// With the start-up taken off, by rising length.
    points: Vec<GrowthPoint>,
}

pub fn measure(task: &Task, failed: &Test, runner: &mut Runner) -> anyhow::Result<Growth> {
    let shape = match &failed.data {
        TestData::Generated(Recipe::Long { shapes, .. }) => shapes.first().copied().unwrap_or(Shape::Random),
        _ => Shape::Random,
    };
    let mut timings = Timings::default();
    let mut next = Some(1);
    while let Some(n) = next {
        let row = shape.row(&task.bounds, n, &mut Rng::new(n as u64));
        let run = runner.run_rows(&[row], LONGEST_RUN)?;
        if run.fault().is_some_and(|fault| fault != Verdict::TimeLimit) {
            break;
        }
        let time_ms = run.execution.cpu.as_secs_f64() * 1e3;
        let finished = run.fault().is_none();
        timings.add(n, time_ms, finished);
        next = timings.next_len(task.bounds.max_len);
    }
    let suggests = timings.suggestion();
    let explanation = explanation(task, &timings, suggests);
    Ok(Growth { points: timings.points, suggests: suggests.map(str::to_owned), explanation })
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

    /// Small steps on short rows, where exponential time shows; long strides while the time is too small to measure.
    fn next_len(&self, max_len: usize) -> Option<usize> {
        let &GrowthPoint { n: last, time_ms, .. } = self.points.iter().take_while(|point| point.finished).last()?;
        let measured = self.measurable().len();
        let next = match self.first_stopped() {
            Some(_) if measured >= 2 => return None,
            Some(stopped) => last.midpoint(stopped.n),
            None if last == 1 => 12,
            None if last < 48 => last + if measured > 0 { 4 } else { 8 },
            None => last * if time_ms > self.jitter_ms() / 8.0 { 2 } else { 4 },
        };
        Some(next.min(max_len)).filter(|&next| next > last && self.spent_ms < BUDGET_MS)
    }

    fn suggestion(&self) -> Option<&'static str> {
        let measurable = self.measurable();
        let recent = &measurable[measurable.len().saturating_sub(3)..];
        let last = recent.last()?;
        let exponent_to =
            |to: &GrowthPoint| (to.time_ms / recent[0].time_ms).ln() / (to.n as f64 / recent[0].n as f64).ln();
        if let Some(stopped) = self.first_stopped().filter(|stopped| stopped.n <= SHORT) {
            // An endless loop on some rows stops a run too, but without the steep climb before it.
            let top = if recent.len() > 1 { last } else { stopped };
            return (exponent_to(top) > 4.0).then_some("exponential");
        }
        if 2 * last.n < 3 * recent[0].n {
            return None;
        }
        match exponent_to(last) {
            0.6..1.3 if self.first_stopped().is_none() => Some("linear"),
            1.5..2.6 => Some("quadratic"),
            2.7..3.6 => Some("cubic"),
            _ => None,
        }
    }
}

fn explanation(task: &Task, timings: &Timings, suggests: Option<&str>) -> String {
    let max_len = grouped(task.bounds.max_len as i128);
    let (intended, steps) = match task.workload.cost {
        Cost::Linear => ("linear", "n"),
        Cost::Quadratic => ("quadratic", "n²"),
    };
    match (suggests, timings.first_stopped()) {
        (Some("exponential"), _) => format!(
            "A few more values multiply the time, which suggests exponential growth, and rows have up to {max_len} \
             values. The same positions are probably solved again and again: remember the result of each."
        ),
        (Some(growth), _) if growth == intended || growth == "linear" => format!(
            "The time looks {growth} in n, which is good enough here, so each step costs too much. Look for slow \
             input, copying, or a map where an array would do."
        ),
        (Some(growth), _) => format!(
            "The time looks {growth} in n. With rows of up to {max_len} values, this problem needs a method that \
             takes about {steps} steps."
        ),
        (None, Some(stopped)) if stopped.n <= SHORT => format!(
            "The program did not finish on a row of length {}. Look for a loop that never ends, or a search that \
             tries every game.",
            stopped.n
        ),
        (None, _) => format!(
            "These times show no clear growth. The program may be slow only on some rows, or do costly work for \
             every case however short. This problem needs about {steps} steps for a row of n values."
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggestion_for(start_up_ms: f64, work_ms: impl Fn(f64) -> f64) -> Option<&'static str> {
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
                assert_eq!(suggestion_for(start_up_ms, |n| step_ms * n * n), Some("quadratic"));
                assert_eq!(suggestion_for(start_up_ms, |n| step_ms * n * n * n / 6.0), Some("cubic"));
                for base in [1.62f64, 2.0, 4.0] {
                    assert_eq!(suggestion_for(start_up_ms, |n| step_ms * base.powf(n)), Some("exponential"));
                }
            }
            assert_eq!(suggestion_for(start_up_ms, |n| 5e-4 * n), Some("linear"));
        }
    }

    #[test]
    fn an_endless_loop_suggests_no_growth() {
        for from in [1.0, 2.0, 30.0, 5_000.0] {
            assert_eq!(suggestion_for(20.0, |n| if n < from { 0.0 } else { f64::INFINITY }), None);
        }
    }
}
