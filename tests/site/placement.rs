//! Where work goes when it could count in several places, and what the pages say of that before it is sent.

mod edges;

use serde_json::{Value, json};

use crate::accounts::released::released_site;
use crate::answers::stones_margin;
use crate::deadlines::{WRONG_PROGRAM, detail, judged, play_out, send_python, send_suite};
use crate::submit::submit;
use crate::support::{Api, Class, Client, Reply, Site, assignment_form, texts};

const PROBLEM: &str = "/problems/stone-game";
const ANSWERS: (&str, &str) = ("points.stone-game.answer", "10");
const CODE: (&str, &str) = ("points.stone-game.code", "10");
const LAST: (&str, &str) = ("counting", "last");
const OVERDUE: [(&str, &str); 3] =
    [("due_at", "2027-03-02T12:00"), ("closes_at", "2027-03-20T12:00"), ("late_percent_per_day", "15")];
const TWO_DAYS_LATE: &str = "2027-03-04T09:00:00Z";

fn class_with_learner() -> (Site, Class, Client, Api) {
    let site = Site::start();
    site.set_clock("2027-03-01T09:00:00Z");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    (site, class, learner, api)
}

/// The assignment that a form would name if it were sent as it stands.
fn selected(page: &Reply) -> String {
    page.first("[name=assignment][checked], [name=assignment][type=hidden]").attr("value").unwrap().into()
}

/// Answers the row on `page` for `assignment`, and gives the result's page.
fn answer(learner: &Client, page: &Reply, assignment: &str, is_right: bool) -> Reply {
    let row: Vec<i64> = texts(page, "#dealt .coin").iter().map(|coin| coin.parse().unwrap()).collect();
    let margin = stones_margin(&row) + i64::from(!is_right);
    let question = page.field("question");
    let first_wins = (margin > 0).to_string();
    let margin = margin.to_string();
    let fields =
        [("question", &*question), ("first_wins", &first_wins), ("margin", &margin), ("assignment", assignment)];
    learner.post(&format!("{PROBLEM}/answer"), &fields).expect(303).follow()
}

fn answer_as_offered(learner: &Client, address: &str, is_right: bool) -> Reply {
    let page = learner.get(address).expect(200);
    answer(learner, &page, &selected(&page), is_right)
}

/// The learner's points at an assignment of one part and whether it is solved, once every place agrees on them.
fn agreed_standing(class: &Class, learner: &Client, api: &Api, id: &str) -> (String, bool) {
    let listed = api.get("/assignments").json()["items"][0].clone();
    let points = listed["grade"].as_f64().unwrap().to_string();
    let solved = listed["parts"][0]["solved"] == true;
    assert_eq!(listed["parts"][0]["earned"], listed["grade"]);
    let choice = api.get(PROBLEM).json()["assignment_choices"][0].clone();
    assert_eq!((&choice["earned"], &choice["solved"]), (&listed["grade"], &json!(solved)));

    let of_ten = format!("{points} of 10");
    let page = learner.get(PROBLEM);
    assert!(page.text_of("#placement").contains(&format!("You have {of_ten} points")));
    assert_eq!([page.has("article .verdict.accepted"), page.has(".tabs [aria-label=solved]")], [solved; 2]);
    let overview = learner.get(&format!("/assignments/{id}"));
    assert_eq!((overview.text_of("#grade strong"), overview.has("#parts .accepted")), (of_ten, solved));
    assert_eq!(class.instructor.get(&class.path("/gradebook")).text_of("#gradebook td a"), points);
    let insight = class.instructor.get(&format!("/assignments/{id}/insight"));
    assert_eq!(insight.has("#finished a"), solved && points == "10");
    assert_eq!(insight.has("#marked-down a"), solved && points != "10");
    assert_eq!(insight.text_of("#attempts figcaption"), format!("Solved by {} of 1.", u8::from(solved)));
    (points, solved)
}

#[test]
fn where_the_last_answer_counts_the_next_row_is_practice_unless_the_learner_chooses_the_risk() {
    let (_site, class, learner, api) = class_with_learner();
    let id = class.assign(&[ANSWERS, LAST]);
    let result = answer_as_offered(&learner, PROBLEM, true);
    assert_eq!(result.text_of("#points"), "10 of 10");
    assert!(result.text_of("#placement").contains("next is practice") && !result.has("#streak"));

    let next = result.first(".actions a[href*='kind=answer']").attr("href").unwrap().to_owned();
    for address in [next, format!("{PROBLEM}?assignment={id}")] {
        assert!(answer_as_offered(&learner, &address, false).text_of("#placement").contains("changes no grade"));
    }
    assert_eq!(agreed_standing(&class, &learner, &api, &id), ("10".into(), true));

    let page = learner.get(PROBLEM);
    assert!(page.text_of("#placement .cost").contains("replaces the 10 that you have"));
    assert_eq!(answer(&learner, &page, &id, false).text_of("#points"), "0 of 10");
    assert_eq!(agreed_standing(&class, &learner, &api, &id), ("0".into(), false));
}

#[test]
fn a_table_or_a_game_that_names_nothing_cannot_take_away_full_points() {
    let (site, class, learner, api) = class_with_learner();
    let id = class.assign(&[("points.stone-game.table", "10"), ("points.stone-game.play", "10"), LAST]);
    let send_table = |error: i64| {
        let question = api.post(&format!("{PROBLEM}/questions?kind=table"), json!({})).expect(200).json();
        let row: Vec<i64> = serde_json::from_value(question["row"].clone()).unwrap();
        let stretches = (1..=row.len()).flat_map(|length| row.windows(length));
        let cells: Vec<_> = stretches.map(|stretch| stones_margin(stretch) + error).collect();
        let body = json!({"problem": "stone-game", "kind": "table", "question": question["id"], "cells": cells});
        api.post("/submissions", body).expect(201).json()["assignment"].clone()
    };
    assert_eq!([send_table(0), send_table(1)], [json!(id), Value::Null]);

    let start = |body: Value| api.post(&format!("{PROBLEM}/games"), body).expect(201).json();
    let mut game = start(json!({}));
    while game["finished"] == false {
        let row: Vec<i64> = serde_json::from_value(game["remaining"].clone()).unwrap();
        let by_left = row[0] - if row.len() > 1 { stones_margin(&row[1..]) } else { 0 };
        let end = if by_left == stones_margin(&row) { "left" } else { "right" };
        game = crate::deadlines::act(&api, &game, json!({"action": "move", "end": end, "count": 1})).expect(200).json();
    }
    assert!(!learner.get(&format!("/games/{}", game["id"].as_str().unwrap())).has("form[action$='/play']"));
    assert_eq!(selected(&learner.get(&format!("{PROBLEM}/play"))), "practice");
    play_out(&api, start(json!({})));
    assert_eq!(site.sql("SELECT count(assignment_id) FROM submissions WHERE kind = 'play'"), ["1"]);
    assert_eq!(api.get("/assignments").json()["items"][0]["grade"], 20.0);

    let risky = start(json!({"assignment": id}));
    let board = learner.get(&format!("/games/{}", risky["id"].as_str().unwrap()));
    assert!(board.text_of("#placement .cost").contains("replaces the 10 that you have"));
}

#[test]
fn one_right_answer_solves_within_a_limit_of_two() {
    let (site, class, learner, api) = class_with_learner();
    let id = class.assign(&[&OVERDUE[..], &[ANSWERS, ("attempt_limit", "2")]].concat());
    assert!(!learner.get(PROBLEM).text_of("#solve").contains("in a row"));
    assert_eq!(answer_as_offered(&learner, PROBLEM, false).text_of("#attempts-left"), "1");
    site.set_clock(TWO_DAYS_LATE);
    assert_eq!(answer_as_offered(&learner, PROBLEM, true).text_of("#points"), "7 of 10");
    assert_eq!(agreed_standing(&class, &learner, &api, &id), ("7".into(), true));

    let progress = api.get("/progress").json();
    let solved = progress["items"].as_array().unwrap().iter().filter(|item| item["solved"] == true);
    assert_eq!(solved.map(|item| &item["problem"]).collect::<Vec<_>>(), ["stone-game"]);
    assert_eq!(selected(&learner.get(PROBLEM)), "practice");
}

#[test]
fn the_leaderboard_follows_whether_one_answer_is_a_part() {
    let (site, class, learner, _) = class_with_learner();
    let id = class.assign(&[CODE]);
    answer_as_offered(&learner, PROBLEM, true);
    let ways = || {
        learner.get("/leaderboard").expect(200);
        site.sql("SELECT count(*) FROM leaderboard_points")
    };
    assert_eq!(ways(), ["0"]);
    class.instructor.post(&format!("/assignments/{id}/edit"), &assignment_form(&[CODE, ANSWERS])).expect(303);
    assert_eq!(ways(), ["1"]);
}

#[test]
fn work_starts_from_where_it_earns_most_and_a_late_choice_says_what_it_costs() {
    let (site, class, learner, api) = class_with_learner();
    let overdue = class.assign(&[&OVERDUE[..], &[ANSWERS, ("attempt_limit", "2")]].concat());
    let retake =
        class.assign(&[("title", "Retake"), ("points.stone-game.answer", "8"), ("opens_at", "2027-03-03T00:00")]);
    answer_as_offered(&learner, PROBLEM, false);

    site.set_clock("2027-03-03T09:00:00Z");
    assert_eq!(selected(&learner.get(PROBLEM)), overdue, "8.5 is more than 8");
    site.set_clock(TWO_DAYS_LATE);
    let page = learner.get(PROBLEM);
    assert_eq!(selected(&page), retake);
    assert_eq!(page.text_of(".cost"), "Work sent now is 2 days late and loses 30%, so it earns at most 7 of 10.");
    assert_eq!(api.get(PROBLEM).json()["assignments"][0]["assignment"], json!(retake));

    let question = page.field("question");
    let slip = [("question", &*question), ("first_wins", "true"), ("margin", "many"), ("assignment", &overdue)];
    let refused = learner.post(&format!("{PROBLEM}/answer"), &slip).expect(422);
    assert_eq!((selected(&refused), refused.field("margin")), (overdue.clone(), "many".into()));
    answer(&learner, &refused, &overdue, false);

    let spent = learner.get(&format!("{PROBLEM}?assignment={overdue}"));
    assert_eq!(spent.first("[name=assignment][disabled]").attr("value"), Some(&*overdue));
    assert_eq!(answer(&learner, &spent, &selected(&spent), true).text_of("#points"), "8 of 8");
}

#[test]
fn the_command_sends_to_the_retake_and_says_what_the_overdue_one_would_cost() {
    let (site, class, _, _) = class_with_learner();
    let overdue = class.assign(&[&OVERDUE[..], &[CODE]].concat());
    let retake = class.assign(&[("title", "Retake"), CODE]);
    site.set_clock(TWO_DAYS_LATE);
    let token = site.command(&["token", "create", "learner-1"]).success();
    let send = |flags: &[&str]| {
        let sent = submit(&site.url(""), &token, "stone-game", WRONG_PROGRAM, &[flags, &["--json"]].concat());
        (serde_json::from_str::<Value>(&sent.stdout).unwrap()["assignment"].clone(), sent.stderr)
    };
    let (placed, told) = send(&[]);
    assert_eq!(placed, json!(retake));
    assert!(told.contains("Sending to “Retake”.") && told.contains(&format!("--assignment {overdue}")), "{told}");
    let (placed, told) = send(&["--assignment", &overdue]);
    assert_eq!(placed, json!(overdue));
    assert!(told.contains("Sending to “Week 1”. Work sent now is 2 days late and loses 30%"), "{told}");
    assert_eq!(send(&["--assignment", "practice"]).0, Value::Null);
}

#[test]
fn work_that_can_only_lose_and_cannot_be_practice_has_to_name_its_assignment() {
    let (site, class, _, api) = class_with_learner();
    let id = class.assign(&[&OVERDUE[..], &[("points.stone-game.tests", "10"), LAST, ("attempt_limit", "3")]].concat());
    assert_eq!(send_suite(&api, "stone-game", "true").expect(201).json()["verdict"], "partial");
    site.set_clock("2027-03-15T09:00:00Z");
    assert!(detail(send_suite(&api, "stone-game", "true"), 409).contains("can only lower your points"));
    let cases = json!([{"input": "[1]", "expected": "true"}]);
    api.post("/submissions", json!({"problem": "stone-game", "kind": "tests", "cases": cases, "assignment": id}))
        .expect(201);
}

#[test]
fn nothing_gives_a_free_verdict_round_an_attempt_limit_until_the_part_is_solved() {
    let (site, class, learner, api) = class_with_learner();
    let sibling = "stone-game-margin";
    let limited = [CODE, ("points.stone-game-margin.answer", "1"), ("points.stone-game.play", "1")];
    class.assign(&[&limited[..], &[("attempt_limit", "1"), ("explorer", "true")]].concat());
    let unlimited = class.assign(&[("title", "Drill"), ("points.stone-game-linear.code", "20"), ("explorer", "true")]);
    let send = |problem: &str, assignment: Option<&str>| {
        let body = json!({"problem": problem, "kind": "code", "language": "python", "source": WRONG_PROGRAM,
            "assignment": assignment});
        api.post("/submissions", body)
    };
    let reference = |api: &Api| {
        let body = json!({"language": "python", "source": WRONG_PROGRAM, "input": "[1, 1]"});
        let started = api.post(&format!("{PROBLEM}/trials"), body).expect(201);
        api.get(&format!("{}?wait=120", started.location())).text.contains("wrong_answer")
    };
    for refused in [
        send(sibling, None),
        send("beat-the-engine", None),
        send("stone-game", Some("practice")),
        send("stone-game-linear", Some(&unlimited)),
        api.post(&format!("/problems/{sibling}/games"), json!({})),
    ] {
        assert!(detail(refused, 409).starts_with("“Week 1” limits your attempts"));
    }
    assert!(learner.get("/problems/beat-the-engine?kind=code").text_of("#placement").contains("cannot be practised"));
    assert!(!reference(&api));
    api.post(&format!("/problems/{sibling}/games"), json!({"row": "[1, 2]"})).expect(201);
    send("take-three", None).expect(201);

    judged(&api, send_python(&api, WRONG_PROGRAM));
    send(sibling, None).expect(409);
    send("stone-game-linear", None).expect(201);

    let solver = crate::deadlines::enrol(&site, &class, "learner-2");
    let right = json!({"problem": "stone-game", "kind": "code", "language": "c", "source": crate::code::RIGHT});
    assert_eq!(judged(&solver, solver.post("/submissions", right))["verdict"], "accepted");
    assert_eq!(send_python(&solver, WRONG_PROGRAM).expect(201).json()["assignment"], Value::Null);
    assert!(reference(&solver));
}

#[test]
fn a_row_dealt_before_an_assignment_took_work_never_counts_for_it() {
    let (site, class, learner, api) = class_with_learner();
    let id = class.assign(&[ANSWERS, ("opens_at", "2027-03-01T10:00"), ("attempt_limit", "1")]);
    let early = learner.get(PROBLEM).field("question");
    site.set_clock("2027-03-01T10:00:00Z");
    let body = json!({"problem": "stone-game", "kind": "answer", "question": early, "first_wins": true, "margin": 1});
    assert!(detail(api.post("/submissions", body), 409).contains("dealt before"));

    let old_tab = [("question", &*early), ("first_wins", "true"), ("margin", "1")];
    let page = learner.post(&format!("{PROBLEM}/answer"), &old_tab).expect(409);
    assert_ne!(page.field("question"), early);
    assert_eq!(page.field("margin"), "");
    assert_eq!(learner.get(PROBLEM).field("question"), page.field("question"));
    assert_eq!(answer(&learner, &page, &id, true).text_of("#points"), "10 of 10");
}

#[test]
fn after_a_solved_retake_a_used_up_assignment_holds_nothing_back() {
    let (site, class, learner, _) = class_with_learner();
    class.assign(&[&OVERDUE[..], &[ANSWERS, ("attempt_limit", "1")]].concat());
    answer_as_offered(&learner, PROBLEM, false);
    assert!(learner.get(PROBLEM).text_of("#solve").contains("No answer is taken now"));
    site.set_clock(TWO_DAYS_LATE);
    class.assign(&[ANSWERS, ("title", "Retake"), ("attempt_limit", "1")]);
    assert_eq!(learner.get(PROBLEM).select("#placement").len(), 1);
    answer_as_offered(&learner, PROBLEM, true);
    assert_eq!(selected(&learner.get(PROBLEM)), "practice");
    assert!(answer_as_offered(&learner, PROBLEM, false).text_of("#placement").contains("changes no grade"));
}

#[test]
fn test_cases_cannot_check_a_guess_at_a_row_with_limited_attempts() {
    let (_site, class, learner, _) = class_with_learner();
    class.assign(&[ANSWERS, ("attempt_limit", "1"), ("feedback", "verdict")]);
    let guess = |slug: &str| learner.post(&format!("/problems/{slug}/tests"), &[("cases", "[70, 20] => 50")]);
    assert!(guess("stone-game-margin").expect(409).alert().contains("limits your attempts"));
    guess("coins-margin").expect(303);
    answer_as_offered(&learner, PROBLEM, false);
    guess("stone-game-margin").expect(303);
}

#[test]
fn a_released_row_counts_only_for_the_assignments_that_took_work_when_it_was_dealt() {
    let mut site = released_site();
    // Only user 7 has started the timed assignment 3, which is on problem 3.
    site.sql(
        "INSERT INTO questions (public_id, user_id, problem_id, kind, row, created_at)
         SELECT column1, column2, 3, column3, '[1, 2]', (SELECT started_at FROM window_starts WHERE user_id = 7) + column4
         FROM (VALUES ('after', 7, 'answer', 1), ('before', 7, 'table', -1), ('unstarted', 17, 'answer', 1))",
    );
    site.restart();
    let rows = site.sql("SELECT public_id || dealt_during FROM questions WHERE problem_id = 3 AND open ORDER BY id");
    assert_eq!(rows, ["after[3]", "before[]", "unstarted[]"]);
}

#[test]
fn homework_that_waits_for_an_unstarted_quiz_says_why() {
    let (_site, class, learner, _) = class_with_learner();
    class.assign(&[ANSWERS, ("title", "Homework")]);
    class.assign(&[ANSWERS, ("title", "Quiz"), ("window_minutes", "20"), ("attempt_limit", "1")]);
    let note = learner.get(PROBLEM).text_of("#placement");
    assert!(note.contains("Start it on its page") && note.contains("then “Homework” takes your work"), "{note}");
}
