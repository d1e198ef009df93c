//! `counterplay solve`.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Finished, counterplay, run};

fn solve(args: &[&str], input: impl AsRef<[u8]>) -> Finished {
    run(counterplay().arg("solve").args(args), input)
}

fn solved(problem: &str, input: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&solve(&[problem, "--json"], input).success()).unwrap()
}

#[test]
fn json_gives_the_winner_the_totals_and_every_best_move() {
    let both_ends = json!([{"end": "left", "count": 1}, {"end": "right", "count": 1}]);
    assert_eq!(
        solved("stone-game", "[5,3,4,5]"),
        json!({"first_wins": true, "margin": 1, "first_total": 9, "second_total": 8, "best_moves": both_ends})
    );
    assert_eq!(
        solved("coins-in-a-line-ii", "[]"),
        json!({"first_wins": false, "margin": 0, "first_total": 0, "second_total": 0, "best_moves": []})
    );
}

#[test]
fn an_empty_cell_of_a_spreadsheet_is_refused_with_its_column() {
    for row in ["1\t\t2\t4\n", "1,,2,4\n"] {
        let message = solve(&["coins-in-a-line-ii"], row).failure();
        assert!(message.contains("At column 3") && message.contains("a value is missing"), "{message}");
    }
}

#[test]
fn plain_output_says_the_same_in_words() {
    assert_eq!(
        solve(&["coins-in-a-line-ii", "-"], "1 2 4").success(),
        "The second player wins.\nMargin: -1\nTotals: 3 for the first player, 4 for the second\n\
         Best first move: take 2 from the left\n"
    );
}

#[test]
fn a_row_is_free_of_the_problems_constraints() {
    assert_eq!(solved("coins-in-a-line-ii", "5 -3")["margin"], 8);
    assert_eq!(solved("stone-game", "7\n".repeat(60_001))["margin"], 7);
}

#[test]
fn totals_are_exact_past_64_bits() {
    let output = solve(&["stone-game", "--json"], "999999999999999999\n".repeat(41)).success();
    assert!(output.contains(r#""first_total":20999999999999999979,"second_total":19999999999999999980"#), "{output}");
}

#[test]
fn a_file_saved_by_windows_reads_like_a_clean_one() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<u8> = "\u{feff}5\r\n−3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    file.write_all(&bytes).unwrap();
    let from_file = solve(&["coins-margin", file.path().to_str().unwrap()], "").success();
    assert_eq!(from_file, solve(&["coins-margin"], "[5,-3]").success());
}

#[test]
fn every_solver_of_a_game_prints_the_same() {
    let games = [("coins-margin", ["gap", "totals"].as_slice()), ("stone-game-margin", &["linear"])];
    for (problem, own_solvers) in games {
        let expected = solve(&[problem], "3 9 -1 2 0 8").success();
        for solver in own_solvers.iter().chain(&["exhaustive", "table", "one-row"]) {
            assert_eq!(solve(&[problem, "--solver", solver], "3 9 -1 2 0 8").success(), expected, "{solver}");
        }
    }
}

#[test]
fn flags_can_be_set_by_variables() {
    let with = |name, value| run(counterplay().args(["solve", "stone-game"]).env(name, value), "1");
    assert!(with("COUNTERPLAY_JSON", "1").success().starts_with('{'));
    assert!(with("COUNTERPLAY_JSON", "0").success().starts_with("The first player wins."));
    assert!(with("COUNTERPLAY_SOLVER", "gap").failure().contains("Choose from: exhaustive, table, one-row, linear"));
}

#[test]
fn each_refusal_names_its_cause() {
    let refusals: [(&[&str], &str, &str); 7] = [
        (&["stones"], "1", "Choose from: coins-in-a-line-ii, "),
        (&["stone-game", "no-such-row.txt"], "", "no-such-row.txt: cannot open the file"),
        (&["stone-game"], "", "The input is empty"),
        (&["stone-game"], "1\n1,000", "At line 2, column 1, “1,000” is ambiguous"),
        (&["stone-game"], "3\n1 2 4", "may be a count"),
        (&["stone-game"], "1000000000000000001", "within ±10^18"),
        (&["stone-game", "--solver", "one-row"], &"1 ".repeat(50_001), "at most 50,000"),
    ];
    for (args, input, cause) in refusals {
        let finished = solve(args, input);
        assert_eq!(finished.stdout, "");
        let message = finished.failure();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(3 << 30).unwrap();
    assert!(solve(&["stone-game", file.path().to_str().unwrap()], "").failure().contains("limit of 2 GiB"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = counterplay();
    command.args(["solve", "stone-game"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"1 2 4").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
