//! The time limit: deriving it, and the room that it leaves on both sides.

use super::bench::Bench;
use super::report::{Check, Level, Report};
use super::solutions::{self, Trial, name_of};
use crate::problem::package::TimeRule;

/// What an accepted solution gets on a test while there is no limit yet.
const UNTIMED_MS: u64 = 30_000;

/// Gives the limit that they call for, where the rule asks for one and some run was accepted.
pub fn run_accepted(bench: &Bench, trials: &mut [Trial], rule: TimeRule) -> Option<u64> {
    let time_ms = if rule.is_given { bench.spec.limits.time_ms } else { UNTIMED_MS };
    solutions::run(bench, "Running the accepted solutions", trials, time_ms, 1.0);
    let slowest_ms = trials.iter().filter_map(Trial::slowest_accepted_ms).reduce(f64::max)?;
    (!rule.is_given).then(|| limit_for(slowest_ms, rule))
}

fn limit_for(slowest_ms: f64, rule: TimeRule) -> u64 {
    let step_ms = (rule.resolution * 1000.0).round().max(1.0);
    ((slowest_ms * rule.accepted_margin / step_ms).ceil().max(1.0) * step_ms) as u64
}

pub fn check_margin(trial: &Trial, time_ms: u64, rule: TimeRule, report: &mut Report) {
    let name = name_of(trial.solution);
    let share = trial.slowest_accepted_ms().unwrap_or(0.0) / time_ms as f64;
    if trial.solution.is_reference() && rule.is_given && share * rule.accepted_margin > 1.0 {
        let (percent, margin) = (100.0 * share, rule.accepted_margin);
        let advice = format!("The limit should be at least {margin} times its slowest run.");
        report.fail(Check::TimeMargin, format!("{name} uses {percent:.0}% of the time limit. {advice}"));
    }
    let load = trial.runs().map(|run| run.load).fold(0.0, f64::max);
    if trial.must_be_too_slow() && load > 1.0 && load < rule.too_slow_margin {
        // A derived limit moves with the machine, so the author has no number to mend.
        let level = if rule.is_given { Level::Error } else { Level::Warning };
        let advice = format!("It should take at least {} times the limit on some test.", rule.too_slow_margin);
        report.add(level, Check::TimeMargin, format!("{name} takes only {load:.2} times the time limit. {advice}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_the_least_multiple_of_the_resolution_that_leaves_the_margin() {
        let rule = TimeRule { is_given: false, accepted_margin: 2.0, too_slow_margin: 1.5, resolution: 0.5 };
        assert_eq!([0.0, 250.0, 251.0, 1200.0].map(|slowest| limit_for(slowest, rule)), [500, 500, 1000, 2500]);
    }
}
