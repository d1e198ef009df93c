//! The first wrong cell where the right table comes from a problem's recurrence.

use super::{found, slipped};

const ROBBER: &str = "def rob(nums):
    dp = [0] * (len(nums) + 1)
    dp[0] = nums[0]
    dp[1] = max(nums[:2])
    for i in range(2, len(nums)):
        dp[i] = max(dp[i - 1], dp[i - 2] + nums[i])
    return dp[len(nums) - 1]
";
const CHANGE: &str = "def coinChange(coins, amount):
    dp = [0] + [float('inf')] * amount
    for a in range(1, amount + 1):
        for c in coins:
            if c <= a:
                dp[a] = min(dp[a], dp[a - c] + 1)
    return -1 if dp[amount] == float('inf') else dp[amount]
";
const EDITS: &str = "def minDistance(a, b):
    d = [[i + j if i * j == 0 else 0 for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            cost = 1 if a[i - 1] != b[j - 1] else 0
            d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + cost)
    return d[-1][-1]
";
const ONE_ROW_KNAPSACK: &str = "def knapsack(weights, values, capacity):
    dp = [0] * (capacity + 1)
    for i in range(len(weights)):
        for w in reversed(range(weights[i], capacity + 1)):
            dp[w] = max(dp[w], dp[w - weights[i]] + values[i])
    return dp[capacity]
";
const WORDS: &str = "def wordBreak(s, wordDict):
    ok = [True] + [False] * len(s)
    for i in range(1, len(s) + 1):
        for j in range(0, i):
            if ok[j] and s[j:i] in wordDict:
                ok[i] = True
    return ok[-1]
";
/// Its cells are common subsequences of suffixes, where ours are of prefixes.
const FROM_THE_END: &str = "def longestCommonSubsequence(a, b):
    d = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in reversed(range(len(a))):
        for j in reversed(range(len(b))):
            d[i][j] = d[i + 1][j + 1] + 1 if a[i] == b[j] else max(d[i + 1][j], d[i][j + 1])
    return d[0][0]
";

#[test]
fn a_table_is_found_shifted_in_one_row_or_holding_infinities_or_truth_values() {
    let slips = [
        ("house-robber", slipped(ROBBER, "max(dp", "min(dp")),
        ("coin-change", slipped(CHANGE, "c <= a", "c < a")),
        ("edit-distance", slipped(EDITS, "d[i][j - 1] + 1", "d[i][j - 1] + 2")),
        ("knapsack", slipped(ONE_ROW_KNAPSACK, "reversed(range", "(range")),
        ("word-break", slipped(WORDS, "len(s) + 1", "len(s)")),
    ];
    assert_eq!(
        slips.map(|(problem, source)| found(problem, "py", &source)),
        [
            "1 3 0 0 1: dp[2] = 0, not 1, line 6",
            "1 1 1 1: dp[1] = ∞, not 1, line 2, unchanged",
            "1 b ba: d[1,2] = 2, not 1, line 6",
            "1 1 1 1 1 2: dp[2] = 2, not 1, line 5",
            "1 a 1 a: ok[1] = false, not true, line 2, unchanged"
        ]
    );
}

#[test]
fn another_formulation_gets_no_cell() {
    assert_eq!(found("longest-common-subsequence", "py", &slipped(FROM_THE_END, "max(", "min(")), "1 a ba: none");
}
