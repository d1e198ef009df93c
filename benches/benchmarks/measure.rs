//! Times commands, and prints each ratio beside its target.

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

const USUAL_ROUNDS: usize = 5;

pub struct Timing {
    pub median: Duration,
    /// What the command printed.
    pub output: String,
}

impl Timing {
    pub fn median_of(mut times: Vec<Duration>) -> Self {
        times.sort();
        Self { median: times[times.len() / 2], output: String::new() }
    }
}

/// `counterplay solve PROBLEM FILE --json`, by the fastest solver.
pub fn solve_command(problem: &str, file: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_counterplay"));
    command.args(["solve", problem]).arg(file).arg("--json").env_remove("COUNTERPLAY_SOLVER");
    command
}

pub fn time_in_turns<const N: usize>(mut commands: [Command; N]) -> anyhow::Result<[Timing; N]> {
    time_rounds(|index| {
        let command = &mut commands[index];
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    })
}

pub fn rounds() -> anyhow::Result<usize> {
    Ok(std::env::var("ROUNDS").map_or(Ok(USUAL_ROUNDS), |text| text.parse().map(NonZeroUsize::get))?)
}

/// Wall-clock times of `N` jobs after a round of warming up. They take turns, so a busy spell slows them all alike.
pub fn time_rounds<const N: usize>(
    mut job: impl FnMut(usize) -> anyhow::Result<String>,
) -> anyhow::Result<[Timing; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    let mut outputs = [const { String::new() }; N];
    let rounds = rounds()?;
    for round in 0..=rounds {
        for index in 0..N {
            let start = Instant::now();
            outputs[index] = job(index)?;
            if round > 0 {
                times[index].push(start.elapsed());
            }
        }
    }
    Ok(std::array::from_fn(|index| {
        times[index].sort();
        Timing { median: times[index][rounds / 2], output: std::mem::take(&mut outputs[index]) }
    }))
}

#[derive(Default)]
pub struct Report {
    missed: usize,
}

impl Report {
    /// A ratio that must not exceed `target`.
    pub fn at_most(&mut self, label: &str, measured: &Timing, baseline: &Timing, target: f64) {
        let met = measured.median.div_duration_f64(baseline.median) <= target;
        self.missed += usize::from(!met);
        println!("{}   at most {target}x: {}", line(label, measured, baseline), if met { "met" } else { "MISSED" });
    }

    pub fn at_most_mib(&mut self, label: &str, kib: u64, target: u64) {
        let met = kib <= target * 1024;
        let mib = kib as f64 / 1024.0;
        self.missed += usize::from(!met);
        println!("  {label:<58} {mib:>6.1} MiB   at most {target} MiB: {}", if met { "met" } else { "MISSED" });
    }

    /// A figure that is no ratio of times. Its target, if it has one, comes with whether it is met.
    pub fn figure(&mut self, label: &str, figure: &str, target: Option<(&str, bool)>) {
        self.missed += usize::from(matches!(target, Some((_, false))));
        let outcome = target.map(|(target, met)| format!("   {target}: {}", if met { "met" } else { "MISSED" }));
        println!("  {label:<58} {figure:>20}{}", outcome.unwrap_or_default());
    }

    /// A ratio with no target.
    pub fn compare(&self, label: &str, measured: &Timing, baseline: &Timing) {
        println!("{}", line(label, measured, baseline));
    }

    pub fn met_every_target(&self) -> bool {
        self.missed == 0
    }
}

fn line(label: &str, measured: &Timing, baseline: &Timing) -> String {
    let measured = measured.median;
    let baseline = baseline.median;
    format!("  {label:<58} {measured:>8.1?} / {baseline:>8.1?} = {:>6.2}x", measured.div_duration_f64(baseline))
}
