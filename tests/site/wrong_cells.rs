//! The first wrong cell, from real traces of programs that lay their tables out in different ways.

mod recurrences;

use serde_json::{Value, json};

use crate::code::submit;
use crate::rejudge::finished;
use crate::support::{Site, counterplay, run, texts};
use crate::suspect_lines::search::complete;

const COINS: &str = "coins-in-a-line-ii";
const STONES: &str = "stone-game";

const MARGINS: &str = "def firstWillWin(v):
    n = len(v)
    dp = [0] * (n + 1)
    dp[n - 1] = v[n - 1]
    for i in range(n - 2, -1, -1):
        dp[i] = max(v[i] - dp[i + 1], v[i] + v[i + 1] - dp[i + 2])
    return dp[0] > 0
";
/// By the number of coins that are left, beside an array of sums that is right.
const REVERSED_TOTALS: &str = "def firstWillWin(v):
    n = len(v)
    sums = [0] * (n + 1)
    best = [0] * (n + 1)
    for k in range(1, n + 1):
        sums[k] = sums[k - 1] + v[n - k]
        best[k] = sums[k] - min(best[k - 1], best[max(k - 2, 0)])
    return 2 * best[n] > sums[n]
";
const MEMO: &str = "import sys
sys.setrecursionlimit(10000)
def stoneGame(p):
    memo = {}
    def gap(i, j):
        if i == j:
            return p[i]
        if (i, j) not in memo:
            memo[i, j] = max(p[i] - gap(i + 1, j), p[j] - gap(i, j - 1))
        return memo[i, j]
    return gap(0, len(p) - 1) > 0
";
const ONE_ROW: &str = "def stoneGame(p):
    n = len(p)
    gap = list(p)
    for i in range(n - 2, -1, -1):
        for j in range(i + 1, n):
            gap[j] = max(p[i] - gap[j], p[j] - gap[j - 1])
    return gap[n - 1] > 0
";
const GRID: &str = "def stoneGame(p):
    n = len(p)
    dp = [[0] * n for _ in p]
    for i in reversed(range(n)):
        dp[i][i] = p[i]
        for j in range(i + 1, n):
            dp[i][j] = max(p[i] - dp[i + 1][j], p[j] - dp[i][j - 1])
    return dp[0][n - 1] > 0
";
const SHIFTED_CPP: &str = "#include <bits/stdc++.h>
int d[1002][1002];
bool stoneGame(std::vector<int>& p) {
    int n = p.size();
    for (int len = 1; len <= n; len++)
        for (int i = 1, j = len; j <= n; i++, j++)
            d[i][j] = std::max(p[i - 1] - d[i + 1][j], p[j - 1] - d[i][j - 1]);
    return d[1][n] > 0;
}
";
const TOTALS_JAVA: &str = "class Solution {
    public boolean firstWillWin(int[] v) {
        int n = v.length;
        long sum = 0;
        long[] t = new long[n + 4];
        for (int i = n - 1; i >= 0; i--) {
            sum += v[i];
            long one = v[i] + Math.min(t[i + 2], t[i + 3]);
            long two = i + 1 < n ? v[i] + v[i + 1] + Math.min(t[i + 3], t[i + 4]) : 0;
            t[i] = Math.max(one, two);
        }
        return 2 * t[0] > sum;
    }
}
";
const MARGINS_C: &str = "#include <stdbool.h>
#include <stdlib.h>
bool firstWillWin(int* v, int n) {
    int* dp = calloc(n + 2, sizeof(int));
    for (int i = n - 1; i >= 0; i--) {
        dp[i] = v[i] - dp[i + 1];
        if (i + 1 < n && v[i] + v[i + 1] - dp[i + 2] > dp[i])
            dp[i] = v[i] + v[i + 1] - dp[i + 2];
    }
    return dp[0] > 0;
}
";

fn slipped(right: &str, old: &str, new: &str) -> String {
    assert!(right.contains(old), "{old}");
    right.replacen(old, new, 1)
}

fn judge(problem: &str, extension: &str, source: &str, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("slip.{extension}"));
    std::fs::write(&file, source).unwrap();
    run(counterplay().args(["judge", problem, "--repair-seconds", "60"]).arg(&file).args(flags), "").stdout
}

/// The failing input, and the cell in short.
fn found(problem: &str, extension: &str, source: &str) -> String {
    let report: Value = serde_json::from_str(&judge(problem, extension, source, &["--json"])).unwrap();
    let row = match &report["counterexample"]["row"] {
        Value::Null => report["failing_input"]["input"].as_str().unwrap().trim().replace('\n', " "),
        row => row.to_string(),
    };
    let Some(cell) = report["first_wrong_cell"].as_object() else { return format!("{row}: none") };
    let [variable, actual, expected] = ["variable", "actual", "expected"].map(|field| cell[field].as_str().unwrap());
    let unchanged = if cell["is_unchanged"] == true { ", unchanged" } else { "" };
    format!("{row}: {variable}{} = {actual}, not {expected}, line {}{unchanged}", cell["index"], cell["line"])
}

#[test]
fn a_table_is_found_as_margins_or_totals_reversed_as_a_memo_or_in_one_row() {
    let slips = [
        (COINS, slipped(MARGINS, "max(", "min(")),
        (COINS, slipped(MARGINS, "n - 2, -1, -1", "n - 2, 0, -1")),
        (COINS, slipped(REVERSED_TOTALS, "min(", "max(")),
        (STONES, slipped(MEMO, "p[j] -", "p[i] -")),
        (STONES, slipped(MEMO, "return p[i]", "return 0")),
        (STONES, slipped(ONE_ROW, "max(", "min(")),
    ];
    let cells = slips.map(|(problem, source)| found(problem, "py", &source));
    assert_eq!(
        cells,
        [
            "[1,1]: dp[0] = 0, not 2, line 6",
            "[1,1]: dp[0] = 0, not 2, line 3, unchanged",
            "[1,1]: best[2] = 1, not 2, line 7",
            "[1,2]: memo[0,1] = 0, not 1, line 9",
            "[1]: gap[0,0] = 0, not 1, line 7",
            "[1,2]: gap[1] = -1, not 1, line 6"
        ]
    );
}

#[test]
fn a_table_is_found_in_each_compiled_language() {
    assert_eq!(
        [
            found(STONES, "cpp", &slipped(SHIFTED_CPP, "std::max", "std::min")),
            found(COINS, "java", &slipped(TOTALS_JAVA, "v[i] + v[i + 1]", "v[i] - v[i + 1]")),
            found(COINS, "c", &slipped(MARGINS_C, "> dp[i]", "< dp[i]")),
        ],
        ["[1,2]: d[1,2] = -1, not 1, line 7", "[1,1]: t[0] = 1, not 2, line 10", "[1,1]: dp[0] = 0, not 2, line 6"]
    );
}

#[test]
fn nothing_is_said_of_a_right_table_or_of_an_array_that_is_none() {
    let best_alone = "def firstWillWin(v):
    n = len(v)
    f = [0] * (n + 2)
    for i in range(n - 1, 0, -1):
        f[i] = max(v[i] - f[i + 1], sum(v[i:i + 2]) - f[i + 2])
    return max(v[0] - f[1], sum(v[:2]) - f[2]) >= 0
";
    let right_tables = [MARGINS, REVERSED_TOTALS].map(|right| slipped(right, " > ", " >= "));
    for source in right_tables.iter().map(String::as_str).chain([best_alone]) {
        assert_eq!(found(COINS, "py", source), "[1,1,2]: none", "{source}");
    }
}

#[test]
fn an_array_of_sums_or_of_one_choice_is_not_taken_for_the_table() {
    let by_choice = "def firstWillWin(v):
    n = len(v)
    one, two, dp = [0] * n, [0] * n, [0] * (n + 2)
    for i in range(n - 1, -1, -1):
        one[i - 1] = v[i] - dp[i + 1]
        two[i] = sum(v[i:i + 2]) - dp[i + 2]
        dp[i] = max(one[i], two[i])
    return dp[0] > 0
";
    let with_sums = "def stoneGame(p):
    n = len(p)
    sums = [0] * (n + 1)
    for i in range(n):
        sums[i + 1] = sums[i] + p[i]
    best = [[0] * (n + 1) for _ in range(n + 1)]
    for k in range(1, n + 1):
        for i in range(n - k + 1):
            best[k][i] = sums[i + k] - sums[i] - min(best[k - 1][i], best[k][i + 1])
    return 2 * best[n][0] > sums[n]
";
    assert_eq!(found(COINS, "py", by_choice), "[1,1,1,2]: dp[0] = -1, not 1, line 7");
    assert_eq!(found(STONES, "py", with_sums), "[1,1]: best[2,0] = 2, not 1, line 9");
}

#[test]
fn a_row_that_is_written_over_shows_what_each_source_should_have_held() {
    let source = slipped(ONE_ROW, "range(i + 1, n)", "range(n - 1, i, -1)");
    let report: Value = serde_json::from_str(&judge(STONES, "py", &source, &["--json"])).unwrap();
    let cell = &report["first_wrong_cell"];
    let stale = json!({"index": [2], "expected": "1", "actual": "0", "is_filled": true});
    assert_eq!(json!([cell["index"], cell["sources"][0], cell["cells"][2]]), json!([[3], stale, stale]));

    let by_start_alone = MEMO.replace("(i, j) not in", "i not in").replace("memo[i, j]", "memo[i]");
    assert!(!found(STONES, "py", &by_start_alone).contains("memo"));
}

#[test]
fn the_page_and_the_terminal_set_the_table_beside_the_right_one() {
    let source = slipped(GRID, "max(", "min(");
    let site = Site::builder().repairing().start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let path = submit(&api, "python", &source).expect(201).location().trim_start_matches("/api/v1").to_owned();
    let cell = complete(&api, &path)["first_wrong_cell"].take();
    assert_eq!(json!([cell["variable"], cell["index"], cell["line"]]), json!(["dp", [0, 1], 7]));

    let finding = "Line 7 sets dp[0][1] to -1. It should be 1: how far ahead the player to move finishes on [1, 2].";
    let sources = "The right value comes from dp[0][0] = 1 and dp[1][1] = 2.";
    let page = learner.get(&path);
    assert_eq!(page.text_of("#wrong-cell .message"), finding);
    assert!(page.text_of("#wrong-cell .meaning").starts_with(sources));
    assert_eq!(texts(&page, "#wrong-cell .wrong"), ["-1, the first wrong cell", "1, the first wrong cell"]);
    assert_eq!(page.select("#wrong-cell .source-cell").len(), 4);
    assert!(judge(STONES, "py", &source, &[]).contains(&format!("First wrong cell: {finding}\n{sources}\n")));

    let admin = site.admin("admin-1");
    let rejudge = admin.post("/admin/rejudges", &[]).expect(303).location().to_owned();
    finished(&admin, &rejudge);
    admin.post(&format!("{rejudge}/apply"), &[]).expect(303);
    assert_eq!(complete(&api, &path)["first_wrong_cell"], cell, "a rejudge finds it again");
}
