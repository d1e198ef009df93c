//! The bug that one report shows. Nothing here depends on a program's language, names or layout.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Bug, Evidence};
use crate::judge::code::Code;
use crate::judge::{Report, Verdict};
use crate::text::normalize;

impl Bug {
    pub fn named(mistake_id: &str) -> Self {
        Self::new(Evidence::Named, &json!(mistake_id))
    }

    fn new(evidence: Evidence, signs: &Value) -> Self {
        Self(format!("{}{}", evidence.letter(), digest(&signs.to_string())))
    }

    /// None unless the program ran and failed.
    pub(super) fn shown_by(report: &Report) -> Option<Self> {
        if matches!(report.verdict, Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError) {
            return None;
        }
        if let Some(mistake) = &report.diagnosis {
            return Some(Self::named(&mistake.id));
        }
        let tests = report.code.iter().flat_map(|code| &code.tests);
        let failed = tests.filter(|test| test.verdict.is_some_and(|verdict| verdict != Verdict::Accepted));
        let failed: Vec<_> = failed.map(|test| &test.name).collect();
        let edits = kinds_of_edit(report);
        let Some(behaviour) = on_small_input(report) else {
            let crash = report.crash.as_ref().map(|crash| crash.kind);
            let said: Vec<_> = report.exchange.iter().flat_map(|it| &it.lines).map(|line| &line.text).collect();
            let signs = json!([report.verdict, failed, crash, said, edits]);
            return (!failed.is_empty()).then(|| Self::new(Evidence::Tests, &signs));
        };
        let evidence = if edits.is_empty() { Evidence::Input } else { Evidence::InputAndEdit };
        // Many bugs fail the same tiny input, above all where the answer is yes or no. One bug always fails the same
        // test first, and a test that is added goes last.
        Some(Self::new(evidence, &json!([behaviour, failed.first(), edits])))
    }
}

/// The failing input, and what came of it.
fn on_small_input(report: &Report) -> Option<Value> {
    let (input, printed) = match (&report.counterexample, &report.failing_input) {
        // An earlier release stored only the row.
        (Some(example), _) => (json!(example.row), json!(example.actual)),
        (None, Some(failing)) => {
            let words = failing.actual.as_ref().map(|output| output.split_whitespace().collect::<Vec<_>>());
            (json!(failing.input), json!([failing.verdict, words]))
        }
        (None, None) => return None,
    };
    // What a program prints after a fault is chance.
    let crash = report.crash.as_ref().filter(|crash| !crash.on_test);
    Some(json!([input, crash.map_or(printed, |crash| json!(crash.kind))]))
}

/// The hint's fixed phrases, without their line numbers.
pub(super) fn kinds_of_edit(report: &Report) -> BTreeSet<String> {
    let hint = report.suspect.as_ref().map(|suspect| suspect.hint.to_lowercase()).unwrap_or_default();
    let phrases = hint.split('.').map(|sentence| sentence[sentence.find("look ").unwrap_or(0)..].trim());
    phrases.filter(|phrase| !phrase.is_empty()).map(String::from).collect()
}

/// The same for programs that differ only in their line ends.
pub(super) fn fingerprint(code: &Code) -> String {
    digest(&json!([code.language.id(), normalize(&code.source).trim_end()]).to_string())
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bug(changes: &[(&str, Value)]) -> Option<Bug> {
        let test = |name: &str| json!({"name": name, "sample": false, "verdict": "wrong_answer", "time_ms": 1, "memory_kib": 1});
        let mut report = json!({
            "verdict": "wrong_answer", "score": 0, "crash": null, "diagnosis": null,
            "failing_input": {"input": "1\n", "expected": "1\n", "actual": "0 0\n", "origin": "search",
                "verdict": "wrong_answer", "validated": true, "minimal": true},
            "suspect": {"lines": [2, 5], "hint": "On line 2, look at a. On line 5, look for b."},
            "code": {"compiler_output": "", "tests": [test("one"), test("two")], "time_limit_ms": 1,
                "memory_limit_kib": 1, "notes": [], "error_output": ""},
        });
        for (place, value) in changes {
            *report.pointer_mut(place).unwrap() = value.clone();
        }
        Bug::shown_by(&serde_json::from_value(report).unwrap())
    }

    #[test]
    fn only_behaviour_and_the_kind_of_edit_tell_bugs_apart() {
        let usual = bug(&[]).unwrap();
        // Notes are stored under these.
        assert_eq!(usual.to_string(), "e88028769a018673bfcc7ae61b011c7c4");
        for (place, value, is_same) in [
            ("/suspect/hint", json!("On lines 1 and 3, look for b. On line 9, look at a."), true),
            ("/failing_input/actual", json!("0\n0"), true),
            ("/code/tests/1/name", json!("added"), true),
            ("/code/tests/0/verdict", json!("accepted"), false),
            ("/suspect/hint", json!("Look at a."), false),
            ("/suspect", Value::Null, false),
            ("/failing_input/actual", json!("00"), false),
            ("/failing_input/input", json!("2\n"), false),
            ("/failing_input", Value::Null, false),
        ] {
            assert_eq!(bug(&[(place, value)]).unwrap() == usual, is_same, "{place}");
        }
        assert_eq!(bug(&[("/verdict", json!("compile_error"))]), None);
    }

    #[test]
    fn a_crash_counts_by_its_kind_and_a_named_mistake_by_its_name_alone() {
        let crash =
            |line: u32, kind: &str| ("/crash", json!({"line": line, "kind": kind, "message": "", "values": []}));
        let garbage = ("/failing_input/actual", json!("32767"));
        assert_eq!(bug(&[crash(1, "uninitialised")]), bug(&[crash(7, "uninitialised"), garbage]));
        assert_ne!(bug(&[crash(1, "uninitialised")]), bug(&[crash(1, "missing_key")]));
        let named = ("/diagnosis", json!({"id": "greedy", "name": "", "explanation": ""}));
        assert_eq!(bug(&[named]), Some(Bug::named("greedy")));
    }
}
