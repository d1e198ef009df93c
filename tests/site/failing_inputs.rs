//! `counterplay judge` finds the smallest failing input on an ordinary package, and `problem stress` tries its solutions.

mod repairs;
mod secrets;
mod stress;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{counterplay, run};

const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    int n; long long value; char end;
    if (scanf("%d%c", &n, &end) != 2 || end != '\n' || n < 1 || n > 200) return 43;
    for (int i = 1; i <= n; i++)
        if (scanf("%lld%c", &value, &end) != 2 || end != (i < n ? ' ' : '\n') || value < -1000000000 || value > 1000000000) return 43;
    return getchar() == EOF ? 42 : 43;
}"#;
const REFERENCE: &str = "submissions/accepted/largest.c";
const VALIDATOR_FILE: &str = "input_validators/validate.c";

/// A C program that runs `finish` on its seventh line, with the row in `v[0..n]` and its largest value in `best`.
fn largest_but(finish: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {{
    int n, v[200], best = -1000000000;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) if (scanf("%d", v + i) && v[i] > best) best = v[i];
    {finish};
    printf("%d\n", best);
}}"#
    )
}

/// Asks for the largest of some numbers.
struct Package(TempDir);

impl Package {
    /// A change with no text takes the file out.
    fn with(changes: &[(&str, &str)]) -> Self {
        let long = format!("150\n{}\n", (0..150).map(|i| (i * 6_000_011).to_string()).collect::<Vec<_>>().join(" "));
        let files = [
            ("problem.yaml", "problem_format_version: 2025-09\nname: Largest\nlimits: {time_limit: 1}\n"),
            ("statement/problem.en.md", "Print the largest."),
            ("data/sample/1.in", "3\n4 9 2\n"),
            ("data/sample/1.ans", "9\n"),
            ("data/secret/1.in", "5\n-817263540 -31 -31 -6 -900000000\n"),
            ("data/secret/1.ans", "-6\n"),
            ("data/secret/2.in", "2\n918273645 7\n"),
            ("data/secret/2.ans", "918273645\n"),
            ("data/secret/3.in", &long),
            ("data/secret/3.ans", "894001639\n"),
            (VALIDATOR_FILE, VALIDATOR),
            (REFERENCE, &largest_but("")),
        ];
        let kept = files.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        Self::of(&kept.chain(changes).copied().filter(|(_, text)| !text.is_empty()).collect::<Vec<_>>())
    }

    fn of(files: &[(&str, &str)]) -> Self {
        let package = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = package.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        package
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("largest")
    }

    #[track_caller]
    fn judge(&self, name: &str, source: &str, verdict: &str) -> Value {
        let file = self.0.path().join(name);
        fs::write(&file, source).unwrap();
        let finished = run(counterplay().args(["judge", "--json"]).arg(self.path()).arg(file), "");
        let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
        assert_eq!(report["verdict"], verdict, "{finished:?}");
        report
    }

    #[track_caller]
    fn judge_c(&self, finish: &str, verdict: &str) -> Value {
        self.judge("a.c", &largest_but(finish), verdict)
    }
}

#[track_caller]
fn assert_noted(report: &Value, phrase: &str) {
    assert!(report["code"]["notes"].to_string().contains(phrase), "{report}");
}

#[test]
fn a_wrong_answer_on_a_hidden_test_gets_the_smallest_input() {
    let report = Package::with(&[]).judge_c("if (best < 0) best = 0", "wrong_answer");
    let smallest = json!({"input": "1\n-1\n", "expected": "-1\n", "actual": "0\n", "origin": "search",
        "verdict": "wrong_answer", "validated": true, "minimal": true});
    assert_eq!((&report["failing_input"], &report["crash"]), (&smallest, &Value::Null));
}

#[test]
fn a_script_that_never_finishes_is_passed_over_beside_a_validator_that_does() {
    let package = Package::with(&[("input_validators/endless.ctd", "WHILE(1 == 1) END")]);
    let shown = &package.judge_c("if (best < 0) best = 0", "wrong_answer")["failing_input"];
    assert_eq!((&shown["input"], &shown["validated"]), (&json!("1\n-1\n"), &json!(true)));
}

#[test]
fn a_threshold_in_a_value_or_in_the_length_is_found_exactly() {
    let package = Package::with(&[]);
    let large = package.judge_c("if (best > 123456) best--", "wrong_answer");
    assert_eq!(large["failing_input"]["input"], "1\n123457\n");
    let long = package.judge_c("if (n > 30) best--", "wrong_answer");
    assert_eq!(long["failing_input"]["input"], format!("31\n{}\n", ["0"; 31].join(" ")));
}

#[test]
fn a_crash_gets_its_input_and_its_line() {
    let source = "n = int(input())\nv = list(map(int, input().split()))\nspread = 1 // (max(v) >= 0)\nprint(max(v))\n";
    let report = Package::with(&[]).judge("a.py", source, "runtime_error");
    assert_eq!(
        (&report["failing_input"]["input"], &report["failing_input"]["actual"]),
        (&json!("1\n-1\n"), &Value::Null)
    );
    assert_eq!((&report["crash"]["line"], &report["crash"]["kind"]), (&json!(3), &json!("division_by_zero")));
    assert!(report["code"]["error_output"].as_str().unwrap().contains("ZeroDivisionError"));
}

#[test]
fn an_overflow_behind_a_wrong_answer_gets_its_line() {
    let report = Package::with(&[]).judge_c("volatile int thrice = best * 3; best = thrice / 3", "wrong_answer");
    assert!(report["failing_input"]["input"].as_str().unwrap().contains("715827883"), "{report}");
    assert_eq!((&report["crash"]["line"], &report["crash"]["kind"]), (&json!(7), &json!("integer_overflow")));
}

#[test]
fn an_endless_loop_gets_its_input_and_its_line() {
    let source = "input()\nbest = max(map(int, input().split()))\nleft = min(best, 9)\nwhile left != 0:\n    left -= 1\nprint(best)\n";
    let report = Package::with(&[]).judge("a.py", source, "time_limit");
    assert_eq!((&report["failing_input"]["input"], &report["code"]["growth"]), (&json!("1\n-1\n"), &Value::Null));
    assert_eq!((&report["crash"]["line"], &report["crash"]["kind"]), (&json!(4), &json!("endless_loop")));
}

#[test]
fn an_endless_loop_keeps_its_line_where_the_smallest_input_shows_another_fault() {
    let report = Package::with(&[]).judge_c("for (volatile int spin = n == 3; spin;) {} best++", "time_limit");
    assert_eq!(
        (&report["failing_input"]["input"], &report["crash"]["line"]),
        (&json!("1\n0\n"), &json!(7)),
        "{report}"
    );
    assert_noted(&report, "there may be two faults");
}

#[test]
fn a_crash_in_an_exchange_gets_its_line() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.py"), "first = input()\nprint([][len(first)])\n").unwrap();
    let finished = run(counterplay().args(["judge", "beat-the-engine"]).arg(folder.path().join("a.py")), "");
    assert!(finished.stdout.contains("It crashed at line 2"), "{finished:?}");
}

#[test]
fn a_slow_method_gets_a_plot_and_is_not_called_endless() {
    let report =
        Package::with(&[]).judge_c("for (volatile long long i = 0; i < 30LL * n * n * n * n; i++)", "time_limit");
    assert!(report["code"]["growth"]["points"].as_array().unwrap().len() > 2, "{report}");
    assert_eq!(report["crash"], Value::Null);
}

#[test]
fn a_prompt_is_named() {
    let report = Package::with(&[]).judge_c(r#"printf("Largest: ")"#, "wrong_answer");
    assert_eq!(report["failing_input"]["input"], "1\n0\n");
    assert_noted(&report, "a prompt or a label");
}

#[test]
fn with_no_validator_the_input_keeps_within_the_tests() {
    for validator in ["", "int main(void) { return 1; }"] {
        let report = Package::with(&[(VALIDATOR_FILE, validator)]).judge_c("best++", "wrong_answer");
        // No test has fewer than two values.
        assert_eq!(
            (&report["failing_input"]["input"], &report["failing_input"]["validated"]),
            (&json!("2\n0 0\n"), &json!(false))
        );
    }
}

#[test]
fn with_no_reference_solution_a_failed_sample_is_shown() {
    let package = Package::with(&[(REFERENCE, "")]);
    let sample = &package.judge_c("best++", "wrong_answer")["failing_input"];
    assert_eq!(
        (&sample["input"], &sample["origin"], &sample["minimal"]),
        (&json!("3\n4 9 2\n"), &json!("sample"), &json!(false))
    );
    assert_eq!(package.judge_c("if (best < 0) best = 0", "wrong_answer")["failing_input"], Value::Null);
}

#[test]
fn the_checker_decides_what_fails() {
    let checker = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **args) {
    long long right, given;
    return fscanf(fopen(args[2], "r"), "%lld", &right) + scanf("%lld", &given) == 2 && llabs(right - given) < 5 ? 42 : 43;
}"#;
    let report = Package::with(&[("output_validator/near.c", checker)])
        .judge_c("best = best < 0 ? 0 : best + 1", "wrong_answer");
    assert_eq!(report["failing_input"]["input"], "1\n-5\n");
}

#[test]
fn an_input_on_which_accepted_solutions_disagree_is_not_shown() {
    let other = largest_but("if (n == 1) best = 0");
    let report =
        Package::with(&[("submissions/accepted/other.c", &other)]).judge_c("if (best < 0) best = 0", "wrong_answer");
    assert_eq!(report["failing_input"]["input"], "2\n-1 -1\n");
    assert!(!report.to_string().contains("other.c"));
}

#[test]
fn a_function_with_constraints_needs_no_validator() {
    let manifest = r#"title = "Kth"
summary = "The kth largest."
difficulty = "easy"
tags = []
hints = []
limits = {}
[signature]
name = "kthLargest"
parameters = [{ name = "nums", type = "int_array" }, { name = "k", type = "int" }]
returns = "int"
constraints = ["1 <= k <= nums.length <= 1000", "1 <= nums[i] <= 10^9"]
"#;
    let package = Package::of(&[
        ("problem.toml", manifest),
        ("statement.md", "Return the kth largest."),
        ("data/secret/1.in", "1\n6\n8 8 8 5 6 7\n3\n"),
        ("data/secret/1.ans", "8\n"),
        ("submissions/accepted/sort.py", "def kthLargest(nums, k):\n    return sorted(nums)[-k]\n"),
    ]);
    let report = package.judge("a.py", "def kthLargest(nums, k):\n    return sorted(set(nums))[-k]\n", "wrong_answer");
    assert_eq!(
        (&report["failing_input"]["input"], &report["failing_input"]["validated"]),
        (&json!("1\n2\n1 1\n2\n"), &json!(true))
    );
}
