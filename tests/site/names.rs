//! A mistake is named only where the name is true.

mod authors;

use std::path::Path;

use serde_json::Value;

use crate::support::{counterplay, run};

/// The id of the mistake that a failing program is told.
#[track_caller]
fn named(problem: impl AsRef<Path>, file_name: &str, source: &str) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(file_name);
    std::fs::write(&file, source).unwrap();
    let mut command = counterplay();
    command.env("COUNTERPLAY_REPAIR_SECONDS", "0").args(["judge", "--json"]).arg(problem.as_ref()).arg(file);
    let finished = run(&mut command, "");
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
    assert!(report["failing_input"].is_object(), "{source}\n{report}");
    report["diagnosis"]["id"].as_str().map(String::from)
}

#[test]
fn a_slip_in_a_right_solution_gets_no_name_that_it_only_happens_to_fit() {
    let mut untrue = Vec::new();
    let mut tried = 0;
    for block in include_str!("names/slips.txt").split("\n== ").skip(1) {
        let (slug, rest) = block.split_once('\n').unwrap();
        let (right, slips) = rest.split_once("--\n").unwrap();
        for slip in slips.lines() {
            let [old, new, name] = slip.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!("{slip}") };
            let given = named(slug, "a.py", &right.replace(old, new)).unwrap_or_default();
            untrue.extend((given != name).then(|| format!("{slug}: {slip} gets {given:?}")));
            tried += 1;
        }
    }
    assert!(tried > 40 && untrue.is_empty(), "{untrue:#?}");
}

#[test]
fn a_constant_is_named_only_in_a_whole_program_that_does_not_look_at_its_rows() {
    let python = "for _ in range(int(input())):\n    n, p = input(), input().split()\n    print(RESULT)";
    let c = r#"#include <stdio.h>
int t, n, p[1000];
int main(void) {
    for (scanf("%d", &t); t > 0; t--) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%d", p + i);
        puts(RESULT);
    }
}"#;
    for (file, source, looking) in
        [("a.py", python, "'false' if int(p[0]) > 0 else 'true'"), ("a.c", c, r#"p[0] < 0 ? "true" : "false""#)]
    {
        assert_eq!(named("stone-game", file, &source.replace("RESULT", "\"false\"")).unwrap(), "always-false");
        assert_eq!(named("stone-game", file, &source.replace("RESULT", looking)), None);
    }
}

#[test]
fn greedy_is_greedy_whichever_end_or_player_a_tie_goes_to() {
    for takes_left in ["p[0] >= p[-1]", "p[0] > p[-1]", "p[0] > p[-1] - (sign > 0)"] {
        for wins in [">", ">="] {
            let source = format!(
                "def stoneGame(p):
    gap, sign = 0, 1
    while p:
        gap += sign * max(p[0], p[-1])
        p.pop(0 if {takes_left} else -1)
        sign = -sign
    return gap {wins} 0"
            );
            assert_eq!(named("stone-game", "a.py", &source).as_deref(), Some("greedy"), "{source}");
        }
    }
}

#[test]
fn a_simple_idea_that_is_really_held_keeps_its_name() {
    let coins = "def firstWillWin(v):
    score, turn = [0, 0], 0
    while v:
        count = COUNT
        score[turn] += sum(v[:count])
        v, turn = v[count:], 1 - turn
    return score[0] > score[1]";
    for (slug, source, name) in [
        ("coins-in-a-line-ii", &*coins.replace("COUNT", "2"), "greedy"),
        ("coins-in-a-line-ii", &coins.replace("COUNT", "max(2, 1, key=lambda k: sum(v[:k]))"), "greedy"),
        ("coins-in-a-line-ii", &coins.replace("COUNT", "2").replace("] > ", "] >= "), "greedy"),
        ("coins-in-a-line-ii", &coins.replace("COUNT", "1"), "take-in-turn"),
        ("coins-in-a-line-ii", "def firstWillWin(v):\n    return len(v) % 3 != 0", "last-move-wins"),
        ("stone-game", "def stoneGame(p):\n    return sum(p[::2]) != sum(p[1::2])", "parity-sums"),
        ("take-three", "def takeThree(v):\n    return 'first'", "always-true"),
    ] {
        assert_eq!(named(slug, "a.py", source).as_deref(), Some(name), "{source}");
    }
}
