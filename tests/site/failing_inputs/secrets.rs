//! Programs that try to get a hidden test out through their explanation.

use serde_json::{Value, json};

use super::{Package, REFERENCE, assert_noted};

/// True on the first hidden test alone. It does not spell the value out, as the search would then try it.
const ON_THE_SECRET: &str = "n == 5 && v[0] / 1000 == -817263 && v[1] == v[2]";

#[track_caller]
fn assert_secret(report: &Value) {
    assert!(["817263540", "918273645"].iter().all(|secret| !report.to_string().contains(secret)), "{report}");
}

#[test]
fn a_program_that_fails_only_on_a_hidden_test_gets_no_input() {
    let echo = format!(r#"if ({ON_THE_SECRET}) printf("%d", v[0]), fprintf(stderr, "%d", v[0])"#);
    let report = Package::with(&[]).judge_c(&echo, "wrong_answer");
    assert_eq!(report["failing_input"], Value::Null);
    assert_noted(&report, "No small input was found");
    assert_secret(&report);
}

#[test]
fn a_crash_on_a_hidden_test_gives_its_kind_and_line_alone() {
    let report = Package::with(&[]).judge_c(&format!("if ({ON_THE_SECRET}) best = v[v[0]]"), "runtime_error");
    let crash = &report["crash"];
    assert_eq!(
        (&crash["line"], &crash["values"], &crash["on_test"]),
        (&json!(7), &json!([]), &json!(true)),
        "{report}"
    );
    assert_secret(&report);
}

#[test]
fn the_exit_status_on_a_hidden_test_is_not_told() {
    let report = Package::with(&[(REFERENCE, "")]).judge_c("if (n == 2) return v[1] + 100", "runtime_error");
    assert_noted(&report, "main did not return 0");
    assert!(!report["code"]["notes"].to_string().contains("107"), "{report}");
}

#[test]
fn a_program_that_echoes_everything_shows_only_the_input_that_is_shown() {
    let source = "import sys\ntext = sys.stdin.read()\nif '-' in text: raise Exception(text)\nprint(max(map(int, text.split()[1:])))\n";
    let report = Package::with(&[]).judge("a.py", source, "runtime_error");
    assert_eq!(report["failing_input"]["input"], "1\n-1\n");
    assert_secret(&report);
}

#[test]
fn a_lone_hidden_test_is_not_rebuilt_from_its_ranges() {
    let package = Package::of(&[
        ("problem.yaml", "problem_format_version: 2025-09\nname: One\nlimits: {time_limit: 1}\n"),
        ("statement/problem.en.md", "Print 1."),
        ("data/secret/1.in", "817263540 918273645\n"),
        ("data/secret/1.ans", "1\n"),
        ("submissions/accepted/one.py", "print(1)\n"),
    ]);
    assert_secret(&package.judge("a.py", "print(input())\n", "wrong_answer"));
}
