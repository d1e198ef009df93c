//! Cutting a report down to what a lock allows. What may stay is copied out, so a new field is withheld by default.

use crate::course::Feedback;
use crate::judge::recurrence::RecurrenceReport;
use crate::judge::{CodeReport, Note, Report, TrialReport, Verdict};

/// `was_searched` says whether the release that stored notes as text looked for failing inputs on this problem.
pub(super) fn limited(report: &Report, feedback: Feedback, was_searched: bool) -> Report {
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
            if let Some(verdict) = failure {
                let is_of_sample = |(index, note): &(usize, &Note)| match note {
                    Note::FromSearch { .. } => false,
                    // An earlier release stored no types, and only the first of its notes can be told from the search's.
                    Note::Text(_) => *index == 0 && !(was_searched && verdict == Verdict::WrongAnswer),
                    _ => true,
                };
                shown.notes = run.notes.iter().enumerate().filter(is_of_sample).map(|(_, note)| note.clone()).collect();
                let shows_input = report.failing_input.is_some() || report.counterexample.is_some();
                let own = if shows_input { &run.sample_error_output } else { &run.error_output };
                shown.error_output = own.clone();
            }
        }
        shown
    });
    let recurrence = report.recurrence.as_ref().map(|run| {
        let samples = run.tests.iter().filter(|test| test.sample && feedback == Feedback::Samples);
        RecurrenceReport { tests: samples.cloned().collect(), ..RecurrenceReport::default() }
    });
    Report { code, recurrence, ..Report::new(report.verdict, report.score) }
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
            report.verdict = Verdict::Accepted;
            report.notes.clear();
        }
        report.notes.push(Note::Text(why.to_owned()));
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
            notes: vec![Note::ExitStatus { status: 3 }, Note::FromSearch { note: Box::new(Note::ThreadDied) }],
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
            (code.notes, code.error_output)
        };
        assert_eq!(shown(crashed_on(0)), (vec![Note::ExitStatus { status: 3 }], "trace".into()));
        assert_eq!(shown(crashed_on(1)), (Vec::new(), String::new()));
        let smallest = Counterexample { row: vec![7], expected: "7".into(), actual: String::new() };
        let explained = Report { counterexample: Some(smallest), ..crashed_on(0) };
        assert_eq!(shown(explained), (vec![Note::ExitStatus { status: 3 }], "on the sample".into()));
        let failing = r#"{"input": "7", "expected": "7", "origin": "search", "verdict": "runtime_error",
            "validated": true, "minimal": true}"#;
        let explained = Report { failing_input: serde_json::from_str(failing).unwrap(), ..crashed_on(0) };
        assert_eq!(shown(explained), (vec![Note::ExitStatus { status: 3 }], "on the sample".into()));
    }

    #[test]
    fn of_notes_that_were_stored_as_text_only_the_first_may_be_shown() {
        let mut report = crashed_on(0);
        report.code.as_mut().unwrap().notes = serde_json::from_str(r#"["idle", "It also fails on [7]."]"#).unwrap();
        assert_eq!(limited(&report, Feedback::Samples, true).code.unwrap().notes, [Note::Text("idle".into())]);
        report.code.as_mut().unwrap().tests[0].verdict = Some(Verdict::WrongAnswer);
        assert_eq!(limited(&report, Feedback::Samples, true).code.unwrap().notes, []);
    }

    #[test]
    fn verdict_only_keeps_nothing_of_the_tests() {
        let bare = Report { code: Some(CodeReport::default()), ..Report::new(Verdict::RuntimeError, 0) };
        assert_eq!(limited(&crashed_on(0), Feedback::Verdict, true), bare);
    }
}
