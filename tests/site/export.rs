//! Exported problems, verified and judged as packages.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Site, counterplay, run};

/// The path of the problem's package, made with no data folder.
fn export(folder: &TempDir, slug: &str) -> String {
    let package = folder.path().join(format!("{slug}.zip"));
    let no_data = folder.path().join("none");
    run(counterplay().args(["problem", "export", slug]).arg(&package).arg("--data").arg(no_data), "").success();
    package.to_str().unwrap().to_owned()
}

fn judge(folder: &TempDir, problem: &str, python: &str) -> Value {
    let source = folder.path().join("solution.py");
    fs::write(&source, python).unwrap();
    let finished = run(counterplay().args(["judge", problem, "--json"]).arg(source), "");
    serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{}", finished.stderr))
}

#[test]
fn the_programs_made_for_each_kind_of_game_pass_verification() {
    let folder = TempDir::new().unwrap();
    let site = Site::start();
    let author = site.instructor("instructor-1");
    // One game for each solver and each question. Short rows keep it quick, and their totals still pass 32 bits.
    let bounds = [("max_len", "30"), ("min_value", "-1000000000"), ("max_value", "1000000000")];
    for (slug, ends, counts, ask) in
        [("linear", "both", "1", "first_wins"), ("gap", "left", "1 2 3", "winner"), ("table", "both", "1 2", "margin")]
    {
        let rules = [("title", slug), ("ends", ends), ("counts", counts), ("ask", ask)];
        author.post("/admin/problems/new", &[&rules[..], &bounds[..]].concat()).expect(303);
        let package = folder.path().join(slug);
        site.command(&["problem", "export", slug, package.to_str().unwrap()]).success();
        let report = run(counterplay().args(["problem", "verify"]).arg(&package), "").success();
        assert!(report.contains("game_best_play.cpp") && report.contains("game_same_result.cpp"), "{report}");
    }
}

#[test]
fn an_exported_game_still_takes_functions_and_explains_them() {
    let folder = TempDir::new().unwrap();
    let always_true = "def stoneGame(piles):\n    return True\n";
    let exported = judge(&folder, &export(&folder, "stone-game"), always_true);
    let original = judge(&folder, "stone-game", always_true);
    assert_eq!(exported["verdict"], "wrong_answer");
    for part in ["counterexample", "diagnosis"] {
        assert!(exported[part].is_object() && exported[part] == original[part], "{exported}");
    }
}

#[test]
fn an_exported_interactive_problem_keeps_its_interactor() {
    let folder = TempDir::new().unwrap();
    let greedy = include_str!("../../problems/beat-the-engine/submissions/wrong_answer/greedy.py");
    let report = judge(&folder, &export(&folder, "beat-the-engine"), greedy);
    assert_eq!(report["verdict"], "wrong_answer");
    assert!(report["code"]["replay"].is_object(), "{report}");
}
