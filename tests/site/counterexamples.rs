//! `counterplay judge` says why a program is wrong: the smallest failing row, the mistake, and how its time grows.

use serde_json::{Value, json};

use crate::support::{Finished, counterplay, run};

/// Defines `margin(piles)` for Stone Game.
const STONE_MARGIN: &str = "
def margin(piles):
    gaps = piles[:]
    for length in range(2, len(piles) + 1):
        gaps = [max(piles[i] - gaps[i + 1], piles[i + length - 1] - gaps[i]) for i in range(len(gaps) - 1)]
    return gaps[0]
";

fn judge_file(problem: &str, name: &str, source: impl AsRef<[u8]>, flags: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), source).unwrap();
    run(counterplay().args(["judge", problem]).arg(folder.path().join(name)).args(flags), "")
}

#[track_caller]
fn judge(problem: &str, name: &str, source: &str, verdict: &str) -> Value {
    let finished = judge_file(problem, name, source, &["--json"]);
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
    assert_eq!(report["verdict"], verdict, "{finished:?}");
    assert_eq!(finished.status.success(), verdict == "accepted");
    assert_eq!((&report["problem"], &report["kind"]), (&json!(problem), &json!("code")));
    report
}

/// A whole C program for the coin problems, which runs `finish` with the row in `v[0..n]` and its margins in `f`.
fn coins_program(sum: &str, finish: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int v[200002];
{sum} f[200002];
int main(void) {{
    int cases, n;
    for (scanf("%d", &cases); cases-- && scanf("%d", &n);) {{
        for (int i = 0; i < n; i++) scanf("%d", v + i);
        f[n] = 0, f[n - 1] = v[n - 1];
        for (int i = n - 2; i >= 0; i--) {{
            {sum} one = v[i] - f[i + 1], two = ({sum})v[i] + v[i + 1] - f[i + 2];
            f[i] = one > two ? one : two;
        }}
        {finish}
    }}
}}"#
    )
}

fn coins_margin_but(twist: &str) -> String {
    coins_program("long long", &format!(r#"{twist}; printf("%lld\n", f[0]);"#))
}

#[track_caller]
fn assert_explained(report: &Value, row: Value, diagnosis: Option<&str>) {
    assert_eq!((&report["counterexample"]["row"], report["diagnosis"]["id"].as_str()), (&row, diagnosis), "{report}");
}

#[track_caller]
fn assert_noted(report: &Value, phrase: &str) {
    assert!(report["code"]["notes"].to_string().contains(phrase), "{report}");
}

#[test]
fn always_true_gets_the_smallest_tie() {
    let report = judge("stone-game", "a.py", "def stoneGame(piles):\n    return True\n", "wrong_answer");
    assert_eq!(report["counterexample"], json!({"row": [1, 1], "expected": "false", "actual": "true"}));
    assert_eq!(report["diagnosis"]["id"], "always-true");
    let verdicts: Vec<_> = report["code"]["tests"].as_array().unwrap().iter().map(|test| &test["verdict"]).collect();
    assert_eq!(json!(verdicts), json!(["accepted", "accepted", "wrong_answer", null, null, null, null, null]));
}

#[test]
fn taking_the_larger_end_is_shown_with_best_play() {
    let greedy = "def stoneGame(piles):
    gap, sign = 0, 1
    while piles:
        gap += sign * piles.pop(0 if piles[0] >= piles[-1] else -1)
        sign = -sign
    return gap > 0";
    let finished = judge_file("stone-game", "greedy.txt", greedy, &["--language", "python"]);
    for part in ["Wrong answer", "row: [1, 2, 1, 1]", "Best play ends 3 to 2", "[1] from the right", "mistake: Greedy"]
    {
        assert!(finished.stdout.contains(part), "{part}: {finished:?}");
    }
    assert_eq!(finished.status.code(), Some(1));
}

#[test]
fn counting_a_tie_as_a_win_is_named() {
    let source = coins_program("int", r#"puts(f[0] >= 0 ? "True" : "False");"#);
    assert_explained(
        &judge("coins-in-a-line-ii", "a.c", &source, "wrong_answer"),
        json!([1, 1, 2]),
        Some("tie-as-win"),
    );
    judge("coins-in-a-line-ii", "a.c", &source.replace("f[0] >= 0", "f[0] > 0"), "accepted");
}

#[test]
fn sums_in_32_bits_are_named_on_a_row_that_just_overflows() {
    let source = coins_program("int", r#"printf("%d\n", f[0]);"#);
    let report = judge("coins-margin", "a.c", &source, "wrong_answer");
    let row: Vec<i64> = serde_json::from_value(report["counterexample"]["row"].clone()).unwrap();
    assert_eq!(report["diagnosis"]["id"], "overflow", "{report}");
    // A sum leaves 32 bits at 2^31 going up, and one further going down.
    let past_32_bits = row.iter().map(|value| value.abs()).sum::<i64>() - (1 << 31);
    assert!(row.len() == 3 && (0..=1).contains(&past_32_bits), "{report}");
}

#[test]
fn another_fault_on_large_values_is_shrunk_and_not_called_overflow() {
    let report = judge("coins-margin", "a.c", &coins_margin_but("if (f[0] < -123456789) f[0] = 0"), "wrong_answer");
    assert_explained(&report, json!([-123_456_790]), None);
}

#[test]
fn a_program_that_is_only_nearly_a_misconception_gets_no_name() {
    let report = judge("stone-game", "a.py", "def stoneGame(piles):\n    return len(piles) != 7\n", "wrong_answer");
    assert_explained(&report, json!([1, 1]), None);
}

#[test]
fn a_crash_is_found_though_it_takes_the_buffered_results_with_it() {
    let source = coins_margin_but(r#"if (n == 3 && v[1] == -2) fputs("my last words", stderr), abort()"#);
    let report = judge("coins-margin", "a.c", &source, "runtime_error");
    assert_explained(&report, json!([0, -2, 0]), None);
    assert_eq!(report["counterexample"]["actual"], "(crashed)");
    assert!(report["code"]["error_output"].as_str().unwrap().contains("my last words"));
    assert_noted(&report, "SIGABRT");
}

#[test]
fn a_failure_on_long_rows_is_shrunk_to_the_length_where_it_starts() {
    let report = judge("coins-margin", "a.c", &coins_margin_but("if (n > 100) return 3"), "runtime_error");
    assert_explained(&report, json!(vec![0; 101]), None);
    assert_noted(&report, "exit status 3");
}

#[test]
fn a_hidden_test_does_not_leak_through_either_output() {
    let twist = r#"if (n > 1500) fprintf(stderr, "leak %d", v[0]), printf("leak%d", v[0])"#;
    let report = judge("coins-margin", "a.c", &coins_margin_but(twist), "wrong_answer");
    assert!(!report.to_string().contains("leak"), "{report}");
    assert_noted(&report, "too many to show");
}

#[test]
fn state_kept_between_calls_is_told_from_a_wrong_method() {
    let remembering = "seen = {}\ndef stoneGame(piles):\n    return seen.setdefault(len(piles), margin(piles) > 0)\n";
    let report = judge("stone-game", "a.py", &[STONE_MARGIN, remembering].concat(), "wrong_answer");
    assert_explained(&report, Value::Null, None);
    assert_noted(&report, "On [1, 2] alone the program rightly gives true");
    assert_noted(&report, "state is kept between calls");
}

#[test]
fn trouble_with_the_form_of_the_output_is_named() {
    let digits =
        judge("coins-in-a-line-ii", "a.c", &coins_program("int", r#"printf("%d\n", f[0] > 0);"#), "wrong_answer");
    assert_explained(&digits, json!([1]), None);
    assert_noted(&digits, "not 1 or 0");
    let first_case_only = judge("coins-margin", "a.c", &coins_margin_but("cases = 0"), "wrong_answer");
    assert_explained(&first_case_only, Value::Null, None);
    assert_noted(&first_case_only, "too few lines");
}

#[test]
fn a_quadratic_method_fails_the_linear_problem_and_is_timed_on_longer_and_longer_rows() {
    let quadratic = "long long gaps[1000000];
long long stoneMargin(int *piles, int n) {
    for (int i = 0; i < n; i++) gaps[i] = piles[i];
    for (int len = 2; len <= n; len++)
        for (int i = 0; i + len <= n; i++) {
            long long left = piles[i] - gaps[i + 1], right = piles[i + len - 1] - gaps[i];
            gaps[i] = left > right ? left : right;
        }
    return gaps[0];
}";
    let growth = &judge("stone-game-linear", "a.c", quadratic, "time_limit")["code"]["growth"];
    let points = growth["points"].as_array().expect("the program was timed");
    let last = points.last().unwrap();
    assert!(points[0]["finished"] == true && last["n"].as_u64() > Some(5_000), "{growth}");
    // Which polynomial it looks like depends on the machine's load, so that is tested on made-up times.
    assert!(growth["suggests"] != "linear" && growth["suggests"] != "exponential", "{growth}");
}

#[test]
fn a_lost_interactive_game_is_replayed() {
    let greedy = include_str!("../../problems/beat-the-engine/submissions/wrong_answer/greedy.py");
    let finished = judge_file("beat-the-engine", "a.py", greedy, &[]);
    assert!(finished.stdout.contains("[3, 9, 1, 2]:\n  Your program takes 1 from the left\n"), "{finished:?}");
}

#[test]
fn what_cannot_be_judged_is_refused_with_the_cause() {
    let long = "#".repeat(256 * 1024 + 1);
    for (problem, name, source, cause) in [
        ("stones", "a.py", "pass", "Choose from: coins-in-a-line-ii"),
        ("stone-game", "a.txt", "pass", "--language"),
        ("stone-game", "a.py", " \r\n", "empty"),
        ("stone-game", "a.py", &long, "256 KiB"),
    ] {
        assert!(judge_file(problem, name, source, &[]).failure().contains(cause), "{cause}");
    }
}

#[test]
fn a_crash_after_the_time_limit_is_told_as_a_time_limit() {
    let source = "#include <stdlib.h>\n#include <time.h>\n\
                  int main(void) { while (clock() < CLOCKS_PER_SEC * 2.05); abort(); }";
    let finished = judge_file("stone-game", "a.c", source, &[]);
    assert!(finished.stdout.contains("needed more than its 2 s of processor time"), "{finished:?}");
}

#[test]
fn a_file_saved_as_utf_16_is_judged_like_any_other() {
    let source = "\u{feff}def stoneGame(piles):\r\n    return False\r\n";
    let bytes: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let finished = judge_file("stone-game", "a.py", bytes, &[]);
    assert!(finished.stdout.contains("mistake: Always false"), "{finished:?}");
}
