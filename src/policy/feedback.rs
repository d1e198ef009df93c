//! Cutting a report down to what a lock allows. What may stay is copied out, so a new field is withheld by default.

use crate::course::Feedback;
use crate::judge::{CodeReport, Report, TrialReport, Verdict};

pub(super) fn limited(report: &Report, feedback: Feedback, has_game: bool) -> Report {
    if feedback == Feedback::Full {
        return report.clone();
    }
    let code = report.code.as_ref().map(|run| {
        let mut shown = CodeReport {
            compiler_output: run.compiler_output.clone(),
            time_limit_ms: run.time_limit_ms,
            memory_limit_kib: run.memory_limit_kib,
            ..CodeReport::default()
        };
        if feedback == Feedback::Samples {
            shown.tests = run.tests.iter().filter(|test| test.sample).cloned().collect();
            let failure = shown.tests.iter().filter_map(|test| test.verdict).find(|&it| it != Verdict::Accepted);
            // The search for a smallest row adds notes of its own, and replaces the error output if it finds one.
            if failure.is_some_and(|verdict| !has_game || verdict != Verdict::WrongAnswer) {
                shown.notes.extend(run.notes.first().cloned());
            }
            if failure.is_some() {
                let own = if report.counterexample.is_some() { &run.sample_error_output } else { &run.error_output };
                shown.error_output = own.clone();
            }
        }
        shown
    });
    Report { code, ..Report::new(report.verdict, report.score) }
}

/// A suite's rows are the learner's own choice, so its marking would stand in for the explorer. Of a wrong suite, only
/// the place of its first wrong claim stays: marks on the rest would let one suite try a hundred guesses.
pub(super) fn withhold_right_results(report: &mut Report) {
    let Some(suite) = &mut report.suite else { return };
    let Some(first_wrong) = suite.claims.iter().position(|claim| !claim.right) else { return };
    suite.claims.truncate(first_wrong + 1);
    suite.claims[first_wrong].reference.clear();
    suite.wrong_solutions.clear();
    report.counterexample = None;
}

/// A run as it would be reported if the problem had no reference solution.
pub(super) fn without_reference(mut report: TrialReport, why: &str) -> TrialReport {
    if report.expected.take().is_some() {
        if matches!(report.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            (report.verdict, report.notes) = (Verdict::Accepted, Vec::new());
        }
        report.notes.push(why.to_owned());
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{Counterexample, TestReport};

    fn crashed_on(failing: usize) -> Report {
        let test = |i: usize| TestReport {
            name: format!("test-{i}"),
            sample: i == 0,
            verdict: (i <= failing).then_some(if i == failing { Verdict::RuntimeError } else { Verdict::Accepted }),
            time_ms: 1,
            memory_kib: 1,
        };
        let code = CodeReport {
            tests: (0..3).map(test).collect(),
            notes: vec!["It crashed.".into(), "It also fails on [7].".into()],
            error_output: "trace".into(),
            sample_error_output: "on the sample".into(),
            judge_message: Some("expected 7".into()),
            ..CodeReport::default()
        };
        Report { code: Some(code), ..Report::new(Verdict::RuntimeError, 0) }
    }

    #[test]
    fn samples_only_tells_of_a_failure_only_if_it_was_on_a_sample() {
        let shown = |report: Report| {
            let code = limited(&report, Feedback::Samples, true).code.unwrap();
            assert_eq!((code.tests.len(), code.judge_message), (1, None));
            (code.notes.join(" "), code.error_output)
        };
        assert_eq!(shown(crashed_on(0)), ("It crashed.".into(), "trace".into()));
        assert_eq!(shown(crashed_on(1)), (String::new(), String::new()));
        let smallest = Counterexample { row: vec![7], expected: "7".into(), actual: String::new() };
        let explained = Report { counterexample: Some(smallest), ..crashed_on(0) };
        assert_eq!(shown(explained), ("It crashed.".into(), "on the sample".into()));
    }

    #[test]
    fn verdict_only_keeps_nothing_of_the_tests() {
        let bare = Report { code: Some(CodeReport::default()), ..Report::new(Verdict::RuntimeError, 0) };
        assert_eq!(limited(&crashed_on(0), Feedback::Verdict, true), bare);
    }
}
