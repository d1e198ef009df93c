//! What a group is, in words for staff, from the report of one of its programs.

use super::{Bug, Evidence, signs};
use crate::catalog::author::names;
use crate::judge::evidence::visible;
use crate::judge::{Report, Verdict};
use crate::problem::Spec;
use crate::text::{clipped, in_short};

const MAX_QUOTED_CHARS: usize = 40;

pub struct Description {
    pub heading: String,
    pub sentences: Vec<String>,
}

impl Description {
    /// `spec` is the version that gave the report.
    pub fn of(bug: &Bug, report: &Report, spec: &Spec) -> Self {
        if let Some(mistake) = report.diagnosis.as_ref().filter(|_| bug.evidence() == Evidence::Named) {
            return Self { heading: mistake.name.clone(), sentences: vec![mistake.explanation.clone()] };
        }
        let failed = failed_tests(report);
        let mut sentences = Vec::new();
        let heading = match Run::of(report, spec) {
            Some(run) => {
                if run.verdict == Verdict::WrongAnswer && report.crash.is_none() {
                    sentences.push(format!("They give {} where {} is right.", run.actual, run.expected));
                }
                format!("{} on {}", run.verdict.label(), run.input)
            }
            None if failed.is_empty() => report.verdict.label().to_owned(),
            None => format!("{} on the test {}", report.verdict.label(), failed[0]),
        };
        if let Some(crash) = &report.crash {
            sentences.push(crash.kind.message().replacen("This line", "A line", 1));
        }
        if bug.evidence() == Evidence::Tests && failed.len() > 1 {
            sentences.push(format!("They fail {}.", in_short(&failed)));
        } else if let Some(first) = failed.first().filter(|_| bug.evidence() != Evidence::Tests) {
            sentences.push(format!("The first test that they fail is {first}."));
        }
        let edits = Vec::from_iter(signs::kinds_of_edit(report));
        if !edits.is_empty() && bug.evidence() != Evidence::Input {
            sentences.push(format!("A small edit mends each, and its hint is “{}”.", edits.join("; ")));
        }
        Self { heading, sentences }
    }
}

/// The run on the failing input, with each text on one short line.
struct Run {
    verdict: Verdict,
    input: String,
    expected: String,
    actual: String,
}

impl Run {
    fn of(report: &Report, spec: &Spec) -> Option<Self> {
        let verdict = report.failing_input.as_ref().map_or(report.verdict, |failing| failing.verdict);
        let [input, expected, actual] = match &report.counterexample {
            Some(example) => [format!("{:?}", example.row), example.expected.clone(), example.actual.clone()],
            None => {
                let failing = report.failing_input.as_ref()?;
                let arguments = spec.signature.as_ref().and_then(|signature| signature.arguments_shown(&failing.input));
                let input = arguments.map_or_else(|| failing.input.clone(), |named| named.replace('\n', ", "));
                [input, failing.expected.clone(), failing.actual.clone().unwrap_or_default()]
            }
        };
        Some(Self { verdict, input: quoted(&input), expected: quoted(&expected), actual: quoted(&actual) })
    }
}

fn quoted(text: &str) -> String {
    match text.trim() {
        "" => "(nothing)".into(),
        text => format!("“{}”", visible(&clipped(text, MAX_QUOTED_CHARS))),
    }
}

fn failed_tests(report: &Report) -> Vec<String> {
    let tests = report.code.iter().flat_map(|code| &code.tests).zip(1..);
    let failed = tests.filter(|(test, _)| test.verdict.is_some_and(|verdict| verdict != Verdict::Accepted));
    failed.map(|(test, number)| names::shown(&test.name, &number).into_owned()).collect()
}
