//! What an open assignment keeps from its learners, on pages and in the API.

mod edges;
mod every_route;

use serde_json::{Value, json};

use crate::deadlines::{WRONG_PROGRAM, act, detail, enrol, judged, play_out, send_python, send_suite};
use crate::support::{Api, Class, Site};

const PART: (&str, &str) = ("points.stone-game.code", "10");
const ALL_ON: [(&str, &str); 3] = [("editorials", "true"), ("hints", "true"), ("explorer", "true")];
const DUE: (&str, &str) = ("due_at", "2027-01-05T12:00");
const AFTER_THE_CUT_OFF: &str = "2027-01-05T11:01:00Z";
const WHY: &str = "until Tue 5 Jan 2027, 12:00 CET, because of “Week 1” in Algorithms.";

fn class_of_one() -> (Site, Class, Api) {
    let site = Site::start();
    site.set_clock("2027-01-01T00:00:00Z");
    let class = Class::new(site.instructor("instructor-1"), "Europe/Berlin");
    let api = enrol(&site, &class, "learner-1");
    (site, class, api)
}

fn limit_feedback(class: &Class, feedback: &str) {
    class.assign(&[&ALL_ON[..], &[PART, DUE, ("feedback", feedback)]].concat());
}

fn path_of(submission: &Value) -> String {
    format!("/submissions/{}", submission["id"].as_str().unwrap())
}

#[test]
fn limited_feedback_covers_earlier_programs_and_the_strictest_assignment_wins() {
    let (site, class, api) = class_of_one();
    let whole = judged(&api, send_python(&api, WRONG_PROGRAM));
    let path = path_of(&whole);
    let learner = site.sign_in("learner-1");
    assert!(["counterexample", "failing_input", "diagnosis"].iter().all(|part| whole[part].is_object()));
    assert_eq!(api.get("/misconceptions").json()["items"].as_array().unwrap().len(), 1);
    let mistake = whole["diagnosis"]["name"].as_str().unwrap();
    let pages_naming_it =
        || ["/", "/submissions", &path].map(|page| learner.get(page).text_of("main").contains(mistake));
    assert_eq!(pages_naming_it(), [true; 3]);

    limit_feedback(&class, "samples");
    for shown in [api.get(&path).json(), api.get("/submissions").json()["items"][0].clone()] {
        assert_eq!((&shown["verdict"], &shown["counterexample"]), (&whole["verdict"], &Value::Null));
        assert_eq!(shown["failing_input"], Value::Null);
        let tests = shown["code"]["tests"].as_array().unwrap();
        assert!(!tests.is_empty() && tests.iter().all(|test| test["sample"] == true));
    }
    assert_eq!(api.get("/misconceptions").json()["items"], json!([]));
    assert_eq!(pages_naming_it(), [false; 3]);
    assert!(learner.get(&path).text_of("#withheld").ends_with(WHY));
    assert!(class.instructor.get(&path).has("#counterexample"));

    limit_feedback(&class, "verdict");
    assert_eq!(api.get(&path).json()["code"]["tests"], json!([]));
    site.set_clock(AFTER_THE_CUT_OFF);
    assert_eq!(api.get(&path).json(), whole);
}

#[test]
fn limited_feedback_covers_every_way_on_every_problem_of_the_game_and_no_other() {
    let (site, class, api) = class_of_one();
    limit_feedback(&class, "verdict");
    let deal = |kind| api.post(&format!("/problems/stone-game-margin/questions?kind={kind}"), json!({})).json();
    let send = |mut body: Value| {
        body["problem"] = json!("stone-game-margin");
        api.post("/submissions", body).expect(201).json()
    };
    let table = deal("table");
    let length = table["row"].as_array().unwrap().len();
    let game = play_out(&api, api.post("/problems/stone-game-margin/games", json!({})).json());
    let sent = [
        send(json!({"kind": "answer", "question": deal("answer")["id"], "first_wins": true, "margin": 987_654})),
        send(json!({"kind": "table", "question": table["id"], "cells": vec![987_654; length * (length + 1) / 2]})),
        send_suite(&api, "stone-game-margin", "9").expect(201).json(),
        api.get(&format!("/submissions/{}", game["submission"].as_str().unwrap())).json(),
    ];
    let learner = site.sign_in("learner-1");
    let shows_best_play =
        |submission| learner.get(&path_of(submission)).expect(200).text_of("main").contains("Best play");
    for submission in &sent {
        assert!(["counterexample", "diagnosis", "suite", "table"].iter().all(|part| submission[part].is_null()));
        assert!(!shows_best_play(submission), "{submission}");
    }
    assert_eq!(game["review"], Value::Null);
    act(&api, &game, json!({"action": "retry"})).expect(403);
    assert!(learner.get(&format!("/games/{}", game["id"].as_str().unwrap())).text_of("#summary").ends_with(WHY));
    assert!(send_suite(&api, "coins-margin", "9").json()["suite"].is_object());

    site.set_clock(AFTER_THE_CUT_OFF);
    assert!(sent.iter().all(shows_best_play));
}

#[test]
fn the_switches_lock_what_was_opened_before_and_signing_out_does_not_help() {
    let (site, class, api) = class_of_one();
    let learner = site.sign_in("learner-1");
    let at = |page| format!("/problems/stone-game-margin/{page}");
    api.post(&at("editorial"), json!({})).expect(200);
    api.post(&at("hints/1"), json!({})).expect(200);
    let own_row = api.post(&at("games"), json!({"row": "[5,3,4,5]"})).json();
    let own_row = act(&api, &own_row, json!({"action": "hint"})).expect(200).json();
    class.assign(&[PART, DUE]);

    for refused in [
        api.get(&at("editorial")),
        api.post(&at("editorial"), json!({})),
        api.get(&at("hints")),
        api.post(&at("hints/2"), json!({})),
        api.post(&at("games"), json!({"row": "[1,2]"})),
        act(&api, &own_row, json!({"action": "move", "end": "left", "count": 1})),
        act(&api, &api.post(&at("games"), json!({})).expect(201).json(), json!({"action": "hint"})),
    ] {
        assert!(detail(refused, 403).ends_with(WHY));
    }
    assert_eq!(api.get(&format!("/games/{}", own_row["id"].as_str().unwrap())).json()["hint"], Value::Null);
    for page in ["editorial", "explore"] {
        assert!(learner.get(&at(page)).expect(403).text_of("main").contains(WHY));
        class.instructor.get(&at(page)).expect(200);
    }
    assert!(!learner.get("/problems/stone-game-margin").has("#hint-1"));
    assert!(site.visitor().get(&at("explore")).expect(303).location().starts_with("/login"));
    site.visitor().get("/problems/coins-margin/explore").expect(200);
    learner.get("/problems/coins-margin/explore").expect(200);

    site.set_clock(AFTER_THE_CUT_OFF);
    assert!(learner.get("/problems/stone-game-margin").has("#hint-1"));
    learner.get(&at("editorial")).expect(200);
    site.visitor().get(&at("explore")).expect(200);
}

#[test]
fn a_run_on_your_own_input_is_no_oracle_while_the_explorer_is_locked() {
    let (site, class, api) = class_of_one();
    class.assign(&[PART, DUE]);
    let body = json!({"language": "python", "source": WRONG_PROGRAM, "input": "[1,5,2]"});
    let id = api.post("/problems/stone-game/trials", body).expect(201).json()["id"].as_str().unwrap().to_owned();
    let seen = || {
        let report = &api.get(&format!("/trials/{id}?wait=120")).json()["report"];
        json!([report["verdict"], report["output"], report["expected"]])
    };
    assert_eq!(seen(), json!(["accepted", "true", null]));
    site.set_clock(AFTER_THE_CUT_OFF);
    assert_eq!(seen(), json!(["wrong_answer", "true", "false"]));
}

#[test]
fn with_the_explorer_off_a_suite_is_told_only_which_claim_is_the_first_wrong_one() {
    let (site, class, api) = class_of_one();
    class.assign(&[PART, DUE]);
    let cases = ["1", "2", "1"].map(|expected| json!({"input": "[5,3,4,5]", "expected": expected}));
    let sent =
        api.post("/submissions", json!({"problem": "stone-game-margin", "kind": "tests", "cases": cases})).json();
    let claims =
        json!([{"claimed": "1", "reference": "1", "right": true}, {"claimed": "2", "reference": "", "right": false}]);
    assert_eq!(sent["suite"], json!({"claims": claims, "wrong_solutions": []}));
    assert!(site.sign_in("learner-1").get(&path_of(&sent)).text_of("#withheld").contains(WHY));
    site.set_clock(AFTER_THE_CUT_OFF);
    assert_eq!(api.get(&path_of(&sent)).json()["suite"]["claims"].as_array().unwrap().len(), 3);
}

#[test]
fn nothing_solves_a_row_that_is_dealt_for_points_until_it_is_answered() {
    let (site, class, api) = class_of_one();
    class.assign(&[&ALL_ON[..], &[("points.stone-game.answer", "5"), ("points.stone-game.play", "5")]].concat());
    let learner = site.sign_in("learner-1");
    let question = api.post("/problems/stone-game/questions", json!({})).json();
    let game = api.post("/problems/stone-game/games", json!({})).json();
    let statuses = |row: &Value| {
        let row = row.to_string();
        let explorer = format!("/problems/stone-game-linear/explore?row={row}");
        let trial = json!({"language": "python", "source": WRONG_PROGRAM, "input": row});
        let suite = json!({"problem": "stone-game-margin", "kind": "tests", "cases": [{"input": row, "expected": 0}]});
        [
            site.visitor().get(&explorer),
            learner.get(&explorer),
            api.post("/problems/stone-game/trials", trial),
            api.post("/problems/stone-game-margin/games", json!({"row": row})),
            api.post("/submissions", suite),
        ]
        .map(|reply| reply.status)
    };
    let rows = [question["row"].clone(), game["row"].clone()];
    assert_eq!(rows.each_ref().map(statuses), [[303, 409, 409, 409, 409]; 2]);
    let answer =
        json!({"problem": "stone-game", "kind": "answer", "question": question["id"], "first_wins": true, "margin": 1});
    api.post("/submissions", answer).expect(201);
    play_out(&api, game);
    assert_eq!(rows.each_ref().map(statuses), [[200, 200, 201, 201, 201]; 2]);
}

#[test]
fn a_game_uses_its_attempt_even_if_it_is_abandoned_or_helped_and_the_last_one_can_be_finished() {
    let (_site, class, api) = class_of_one();
    let id = class.assign(&[&ALL_ON[..], &[("points.stone-game.play", "10"), ("attempt_limit", "3")]].concat());
    let start = |setup: Value| api.post("/problems/stone-game/games", setup);
    let abandoned = start(json!({})).expect(201).json();
    act(&api, &abandoned, json!({"action": "move", "end": "left", "count": 1})).expect(200);
    let helped = act(&api, &start(json!({})).expect(201).json(), json!({"action": "hint"})).expect(200).json();
    play_out(&api, helped);
    let last = start(json!({})).expect(201).json();
    assert_eq!(start(json!({})).expect(201).json()["id"], last["id"]);
    assert!(detail(start(json!({"learner_first": false})), 409).contains("no attempts left"));
    start(json!({"row": "[1000000, 2]"})).expect(201);
    assert!(play_out(&api, last)["submission"].is_string());
    // By name, since that game may have solved the part, and other games are then practice.
    start(json!({"assignment": id})).expect(409);
}

#[test]
fn a_hidden_problem_shows_to_a_class_s_staff_at_once_and_to_its_learners_when_they_start() {
    let site = Site::start();
    let class = Class::new(site.admin("admin-1"), "UTC");
    class.instructor.post("/admin/problems/stone-game/published", &[("published", "false")]).expect(303);
    let learner = enrol(&site, &class, "learner-1");
    let assistant = site.api("assistant-1");
    let outsider = site.api("learner-2");
    class.add_staff("assistant-1", "assistant");
    class.assign(&[PART, ("opens_at", "2098-01-01T00:00")]);
    let timed = class.assign(&[PART, ("window_minutes", "30")]);
    let readers = || {
        [&learner, &assistant, &outsider].map(|api| {
            let listed =
                api.get("/problems").json()["items"].as_array().unwrap().iter().any(|it| it["slug"] == "stone-game");
            api.get("/problems/stone-game").expect(if listed { 200 } else { 404 });
            listed
        })
    };
    assert_eq!(readers(), [false, true, false]);
    site.sign_in("learner-1").post(&format!("/assignments/{timed}/start"), &[]).expect(303);
    assert_eq!(readers(), [true, true, false]);
}
