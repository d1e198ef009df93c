//! What a lock must leave, and the disguises of a row that it must see through.

use serde_json::{Value, json};

use super::{ALL_ON, PART, WHY, class_of_one, limit_feedback};
use crate::code::submit;
use crate::deadlines::{act, judged};

#[test]
fn the_strictest_lock_leaves_the_compilers_message_and_the_limits() {
    let (_site, class, api) = class_of_one();
    let whole = judged(&api, submit(&api, "c", "bool stoneGame(int* piles, int n) { return missing; }"));
    assert!(whole["code"]["compiler_output"].as_str().unwrap().contains("missing"));
    limit_feedback(&class, "verdict");
    let shown = api.get(&format!("/submissions/{}", whole["id"].as_str().unwrap())).json();
    assert!(shown["withheld"].is_string() && whole["code"]["time_limit_ms"].as_u64() > Some(0));
    for field in ["compiler_output", "time_limit_ms", "memory_limit_kib"] {
        assert_eq!(shown["code"][field], whole["code"][field], "{field}");
    }
}

#[test]
fn a_dealt_row_is_known_backwards_and_part_played_until_two_piles_are_left() {
    let (site, class, api) = class_of_one();
    class.assign(&[&ALL_ON[..], &[("points.stone-game.play", "5")]].concat());
    let learner = site.sign_in("learner-1");
    let status = |row: &Value| learner.get(&format!("/problems/stone-game-linear/explore?row={row}")).status;
    let mut game = api.post("/problems/stone-game/games", json!({})).expect(201).json();
    assert_eq!(status(&game["row"].as_array().unwrap().iter().rev().cloned().collect()), 409);
    while game["finished"] == false {
        let left = &game["remaining"];
        assert_eq!(status(left), if left.as_array().unwrap().len() > 2 { 409 } else { 200 }, "{left}");
        game = act(&api, &game, json!({"action": "move", "end": "left", "count": 1})).expect(200).json();
    }
}

#[test]
fn each_switch_locks_what_it_names_and_what_would_stand_in_for_that() {
    let locks = ["reports", "editorial", "hints", "explorer", "reference", "own_rows", "game_hints", "game_reviews"];
    for (off, expected) in [
        ("editorials", "editorial"),
        ("hints", "hints game_hints"),
        ("explorer", "explorer reference own_rows game_hints"),
    ] {
        let (_site, class, api) = class_of_one();
        let on: Vec<_> = ALL_ON.into_iter().filter(|(name, _)| *name != off).chain([PART]).collect();
        class.assign(&on);
        let problem = api.get("/problems/stone-game").expect(200).json();
        let locked: Vec<_> = locks.into_iter().filter(|name| problem["locks"][name].is_string()).collect();
        assert_eq!(locked.join(" "), expected);
    }
}

#[test]
fn limited_feedback_says_what_results_still_show() {
    let (_site, class, api) = class_of_one();
    for (feedback, shown) in [("samples", ", the score and the samples"), ("verdict", " and the score")] {
        limit_feedback(&class, feedback);
        let problem = api.get("/problems/stone-game").expect(200).json();
        assert_eq!(problem["locks"]["reports"], format!("Results show only the verdict{shown} {WHY}"));
    }
}
