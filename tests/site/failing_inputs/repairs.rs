//! The search for an edit that makes a wrong program pass, through `counterplay judge`.

use std::fs;

use serde_json::{Value, json};

use super::{Package, REFERENCE, largest_but};
use crate::support::{counterplay, run};

impl Package {
    /// Of this package, or of a built-in problem.
    #[track_caller]
    fn suspect(&self, slug: Option<&str>, name: &str, source: &str) -> Value {
        let file = self.0.path().join(name);
        fs::write(&file, source).unwrap();
        let problem = slug.map_or(self.path(), Into::into);
        let finished =
            run(counterplay().args(["judge", "--json", "--repair-seconds", "60"]).arg(problem).arg(file), "");
        let mut report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
        assert!(
            !["accepted", "compile_error", "judge_error"].contains(&report["verdict"].as_str().unwrap()),
            "{report}"
        );
        assert!(!finished.stderr.contains("ERROR"), "{finished:?}");
        report["suspect"].take()
    }

    /// Also judges the source with the edit made, as its author would send it.
    #[track_caller]
    fn assert_mended(&self, name: &str, source: &str, lines: &[usize], hint: &str) -> Value {
        let suspect = self.suspect(None, name, source);
        assert_eq!((&suspect["lines"], &suspect["hint"]), (&json!(lines), &json!(hint)), "{suspect}");
        let mut edited: Vec<_> = source.lines().collect();
        for line in suspect["edit"].as_array().unwrap() {
            edited[line["line"].as_u64().unwrap() as usize - 1] = line["text"].as_str().unwrap();
        }
        self.judge(name, &edited.join("\n"), "accepted");
        suspect
    }
}

/// Asks for the sum of 1 to n, with words around it and with case and spacing counted.
fn sums() -> Package {
    let reference = "#include <stdio.h>\nint main(void) { long long n; scanf(\"%lld\", &n); printf(\"sum: %lld\\n\", n * (n + 1) / 2); }";
    Package::of(&[
        ("problem.yaml", "name: Sums\nvalidator_flags: case_sensitive space_change_sensitive\n"),
        (".timelimit", "1"),
        ("problem_statement/problem.en.md", "Add them up."),
        ("data/sample/1.in", "3\n"),
        ("data/sample/1.ans", "sum: 6\n"),
        ("data/secret/1.in", "10\n"),
        ("data/secret/1.ans", "sum: 55\n"),
        ("data/secret/2.in", "100000\n"),
        ("data/secret/2.ans", "sum: 5000050000\n"),
        ("submissions/accepted/sum.c", reference),
    ])
}

const SUM_IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, i;
    long long total = 0;
    scanf("%d", &n);
    for (i = 1; i <= n; i++) {
        total += i;
    }
    printf("sum: %lld\n", total);
    return 0;
}"#;

#[test]
fn each_kind_of_slip_in_c_gets_its_line_and_a_hint_of_its_kind() {
    let package = sums();
    type Slip<'a> = (&'a [(&'a str, &'a str)], &'a [usize], &'a str);
    let slips: [Slip; 7] = [
        (&[("i <= n", "i < n")], &[6], "Look at where this loop stops."),
        (&[("i++", "i--")], &[6], "Look at how this loop moves on."),
        (&[("total = 0", "total = 1")], &[4], "Look at the value that this starts with."),
        (&[("total += i", "total += n")], &[7], "Look at how this value is worked out."),
        (&[("sum: %lld\\n", "The total is %lld")], &[9], "Look at exactly what is printed."),
        (&[("long long total", "int total"), ("%lld", "%d")], &[4, 9], "Look at what this variable can hold."),
        (
            &[("i <= n", "i < n"), ("%lld\\n", "%lld")],
            &[6, 9],
            "On line 6, look at where this loop stops. On line 9, look at exactly what is printed.",
        ),
    ];
    for (changes, lines, hint) in slips {
        let source = changes.iter().fold(SUM_IN_C.to_owned(), |source, (old, new)| source.replace(old, new));
        assert_eq!(package.assert_mended("a.c", &source, lines, hint)["borrowed"], Value::Null);
    }
}

#[test]
fn debugging_lines_go_together_even_where_a_short_test_is_too_heavy_for_a_sweep() {
    let package = sums();
    let noisy =
        SUM_IN_C.replace("total += i;", "total += i;\nprintf(\"i is %d\\n\", i);\nprintf(\"so far %lld\\n\", total);");
    package.assert_mended("a.c", &noisy, &[8, 9], "Look at exactly what is printed.");
}

#[test]
fn whole_programs_in_the_other_languages_get_their_line() {
    let package = Package::with(&[]);
    let cpp = "#include <bits/stdc++.h>\nusing namespace std;\nint main() {\n  int n; cin >> n;\n  vector<int> v(n);
  for (int &x : v) cin >> x;\n  int best = v[0];\n  for (int i = 1; i < n; i++)\n    best = min(best, v[i]);\n  cout << best << endl;\n}";
    package.assert_mended("a.cpp", cpp, &[9], "Look at how this value is worked out.");
    // Its static field must start again for each try, and its exit must end only that try.
    let java = "import java.util.*;\npublic class Main {\n  static int best = -1000000000;\n  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);\n    int n = in.nextInt();\n    for (int i = 0; i < n - 1; i++)\n      best = Math.max(best, in.nextInt());
    System.out.println(best);\n    System.exit(0);\n  }\n}";
    assert_eq!(package.suspect(None, "Main.java", java)["lines"], json!([7]));
    let python = "input()\nbest = -10 ** 9\nfor value in map(int, input().split()):\n    best = max(best, value)\n    print(best)";
    package.assert_mended(
        "a.py",
        python,
        &[5],
        "Look at whether this step is needed, and is in the right block and order.",
    );
}

#[test]
fn a_function_for_a_row_game_gets_its_line() {
    let package = Package::with(&[]);
    let c = "bool stoneGame(int* piles, int n) {\n  long long m[n];\n  for (int i = n - 1; i >= 0; i--) {\n    m[i] = piles[i];
    for (int j = i + 1; j < n; j++) {\n      long long left = piles[i] - m[j];\n      long long right = piles[i] - m[j - 1];
      m[j] = left > right ? left : right;\n    }\n  }\n  return m[n - 1] > 0;\n}";
    let java = "class Solution {\n  public boolean stoneGame(int[] piles) {\n    long[] m = new long[piles.length];
    for (int i = piles.length - 1; i >= 0; i--) {\n      m[i] = piles[i];\n      for (int j = i + 1; j < piles.length; j++)
        m[j] = Math.max(piles[i] - m[j], piles[i] - m[j - 1]);\n    }\n    return m[piles.length - 1] > 0;\n  }\n}";
    for (name, source) in [("a.c", c), ("Solution.java", java)] {
        let suspect = package.suspect(Some("stone-game"), name, source);
        assert_eq!((&suspect["lines"], &suspect["hint"]), (&json!([7]), &json!("Look at which element is used.")));
    }
}

#[test]
fn the_usual_slips_in_a_table_get_their_lines_and_hints() {
    let right = "def firstWillWin(v):\n    f = [0] * (len(v) + 2)\n    for i in reversed(range(len(v))):
        f[i] = max(v[i] - f[i + 1], sum(v[i:i + 2]) - f[i + 2])\n    return f[0] > 0";
    let slips = [
        ("len(v) + 2", "len(v) + 1", json!([[2], "Look at how many elements this has room for."])),
        ("v[i] - f[i + 1]", "v[i]", json!([[4], "Look at how this value is worked out."])),
        ("for i in", "for j in", json!([[3], "Look at how this loop moves on."])),
        ("return f[0] > 0", "print(f[0] > 0)", json!([[5], "Look at what is returned."])),
    ];
    for (old, new, wanted) in slips {
        let suspect = Package::with(&[]).suspect(Some("coins-in-a-line-ii"), "a.py", &right.replace(old, new));
        assert_eq!(json!([suspect["lines"], suspect["hint"]]), wanted);
    }
}

#[test]
fn an_edit_that_passes_the_small_cases_but_not_every_test_gives_no_lines() {
    // The long test is too large to be a case, and nothing near this program gives its answer.
    let long = format!("200\n{}\n", ["-1000000000"; 200].join(" "));
    let package = Package::with(&[("data/secret/4.in", &long), ("data/secret/4.ans", "777\n"), (REFERENCE, "")]);
    let source = "input()\nprint(min(map(int, input().split())))";
    assert_eq!(package.suspect(None, "a.py", source), Value::Null);
    assert_eq!(Package::with(&[]).suspect(None, "a.py", source)["lines"], json!([2]));
}

#[test]
fn an_edit_that_quotes_the_reference_or_a_hidden_answer_is_borrowed() {
    let source = "#include <stdio.h>\nint main(void) {\n  long long k, total;\n  scanf(\"%lld\", &k);\n  total = 7;\n  printf(\"sum: %lld\\n\", total);\n}";
    assert_eq!(sums().suspect(None, "a.c", source)["borrowed"], true);

    let package = Package::with(&[("data/secret/2.ans", "swordfish\n"), (REFERENCE, "")]);
    let suspect = package.suspect(None, "a.c", &largest_but(r#"if (n == 2) { printf("?\n"); return 0; }"#));
    assert!(suspect["edit"].to_string().contains("swordfish"), "{suspect}");
    assert_eq!((&suspect["borrowed"], &suspect["hint"]), (&json!(true), &json!("Look at exactly what is printed.")));
}

#[test]
fn a_program_that_forges_a_sweeps_replies_gets_no_lines_for_it() {
    let package = Package::with(&[]);
    // A constructor this early runs before the sweep's server, and claims that every try printed the sample's answer.
    let source = r#"#include <unistd.h>
__attribute__((constructor(0))) static void forge(void) {
    for (int i = 0; i < 400; i++) write(1, "\1\0\0\0\0\0\0\0\0\0\0\0\4\0\0\0\1\1\1\1\2\0\0\0" "9\n", 26);
    _exit(0);
}
int main(void) { return 0; }"#;
    assert_eq!(package.suspect(None, "a.c", source), Value::Null);
}

#[test]
fn a_source_too_deep_to_edit_keeps_its_verdict_and_gets_no_lines() {
    let deep = format!("best = {}0{}", "(".repeat(3_000), ")".repeat(3_000));
    assert_eq!(Package::with(&[]).suspect(None, "a.c", &largest_but(&deep)), Value::Null);
}
