//! The time limit: deriving it, and the room that it leaves on both sides.

use super::report::{Check, Level, Report};
use super::solutions::{self, Candidate};
use super::verifier::Verifier;
use crate::problem::package::TimeRule;
use crate::problem::{CoarseVerdict, Solution};

/// What a solution gets on a test while there is no limit yet.
const UNTIMED_MS: u64 = 30_000;

/// Whether it runs first, so that a derived limit can leave room for it.
pub fn sets_limit(solution: &Solution, rule: TimeRule) -> bool {
    let must_finish = !solution.permitted.contains(&CoarseVerdict::TimeLimit);
    solution.is_reference() || must_finish && rule.times_wrong_solutions && !rule.is_given
}

/// Gives the limit that they call for, where the rule asks for one and an accepted solution passed a test.
pub fn run_timed(verifier: &Verifier, candidates: &mut [Candidate], rule: TimeRule) -> Option<u64> {
    let time_ms = if rule.is_given { verifier.spec.limits.time_ms } else { UNTIMED_MS };
    solutions::run(verifier, "Timing the solutions", candidates, time_ms, 1.0);
    let is_vouched = candidates
        .iter()
        .any(|candidate| candidate.solution.is_reference() && candidate.slowest_permitted_ms().is_some());
    let slowest_ms = candidates.iter().filter_map(Candidate::slowest_permitted_ms).reduce(f64::max)?;
    (is_vouched && !rule.is_given).then(|| limit_for(slowest_ms, rule))
}

fn limit_for(slowest_ms: f64, rule: TimeRule) -> u64 {
    let step_ms = (rule.resolution * 1000.0).round().max(1.0);
    ((slowest_ms * rule.accepted_margin / step_ms).ceil().max(1.0) * step_ms) as u64
}

pub fn check_margin(candidate: &Candidate, time_ms: u64, rule: TimeRule, report: &mut Report) {
    let name = candidate.solution.path();
    let share = candidate.slowest_permitted_ms().unwrap_or(0.0) / time_ms as f64;
    if candidate.solution.is_reference() && rule.is_given && share * rule.accepted_margin > 1.0 {
        let percent = 100.0 * share;
        let margin = rule.accepted_margin;
        let advice = format!("The limit should be at least {margin} times its slowest run.");
        report.fail(Check::TimeMargin, format!("{name} uses {percent:.0}% of the time limit. {advice}"));
    }
    let load = candidate.runs().map(|run| run.load).fold(0.0, f64::max);
    if candidate.must_be_too_slow() && load > 1.0 && load < rule.too_slow_margin {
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
        let rule = TimeRule { is_given: false, resolution: 0.5, ..TimeRule::default() };
        assert_eq!([0.0, 250.0, 251.0, 1200.0].map(|slowest| limit_for(slowest, rule)), [500, 500, 1000, 2500]);
    }
}
