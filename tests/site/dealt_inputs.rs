//! Questions and tables on problems that state their recurrence.

use serde_json::{Value, json};

use crate::deadlines::{detail, enrol};
use crate::support::{Api, Class, Client, Reply, Site};

const ROBBER: &str = "/problems/house-robber";
const COINS: &str = "/problems/coin-change";

fn numbers(input: &str) -> Vec<i64> {
    input.split(|symbol: char| !symbol.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

/// By plain search, so that the site is not checked against itself.
fn rob(nums: &[i64]) -> i64 {
    let Some((first, rest)) = nums.split_first() else { return 0 };
    rob(rest).max(first + rob(rest.get(1..).unwrap_or_default()))
}

fn every_other_house(nums: &[i64]) -> i64 {
    let from = |start: usize| nums.iter().skip(start).step_by(2).sum::<i64>();
    from(0).max(from(1))
}

fn fewest(coins: &[i64], amount: i64) -> Option<i64> {
    let last = coins.iter().filter(|coin| **coin <= amount).filter_map(|coin| Some(1 + fewest(coins, amount - coin)?));
    if amount == 0 { Some(0) } else { last.min() }
}

fn deal(api: &Api, problem: &str, kind: &str) -> Value {
    api.post(&format!("{problem}/questions?kind={kind}"), json!({})).expect(200).json()
}

fn houses(question: &Value) -> Vec<i64> {
    numbers(question["input"].as_str().unwrap())
}

fn answer(api: &Api, question: &Value, result: impl Into<Value>) -> Reply {
    let body =
        json!({"problem": "house-robber", "kind": "answer", "question": question["id"], "result": result.into()});
    api.post("/submissions", body)
}

/// Answers by that mistake until a question tells it from the others, and returns the report that names it.
fn rob_every_other_house(api: &Api) -> Value {
    let mut reports = (0..20).map(|_| {
        let question = deal(api, ROBBER, "answer");
        answer(api, &question, every_other_house(&houses(&question))).expect(201).json()
    });
    reports.find(|report| report["diagnosis"].is_object()).expect("a named mistake")
}

fn send_table(learner: &Client, question: &str, cells: &[String]) -> Reply {
    let fields: Vec<_> = cells.iter().map(|cell| ("cell", cell.as_str())).chain([("question", question)]).collect();
    learner.post(&format!("{COINS}/table"), &fields)
}

#[test]
fn three_right_results_in_the_form_solve_the_problem_and_a_refused_one_is_kept() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let send = |page: &Reply, result: &str| {
        learner.post(&format!("{ROBBER}/answer"), &[("question", &page.field("question")), ("result", result)])
    };
    let first = learner.get(&format!("{ROBBER}?kind=answer")).expect(200);
    let refused = send(&first, "<b>7").expect(422);
    assert!(refused.alert().starts_with("The result must be one whole number"));
    assert_eq!((refused.field("result"), refused.text_of("#dealt")), ("<b>7".into(), first.text_of("#dealt")));

    let wrong = send(&first, "-5").follow();
    let right = rob(&numbers(&first.text_of("#dealt"))).to_string();
    assert_eq!([wrong.text_of("#actual"), wrong.text_of("#expected")], ["-5".into(), right]);

    for streak in ["1 of 3", "2 of 3", "You have solved"] {
        let page = learner.get(&format!("{ROBBER}?kind=answer"));
        let result = send(&page, &format!(" {} ", rob(&numbers(&page.text_of("#dealt"))))).follow();
        assert_eq!(result.text_of("h1"), "Accepted");
        assert!(result.text_of("#streak").starts_with(streak));
    }
    let data = learner.get("/account/data.json").json();
    assert_eq!(data["questions"][0]["input"], json!(first.text_of("#dealt")));
}

#[test]
fn the_api_deals_an_input_and_takes_one_result_of_the_right_form() {
    let site = Site::start();
    let api = site.api("learner-1");
    let question = deal(&api, ROBBER, "answer");
    assert_eq!(deal(&api, ROBBER, "answer"), question);
    assert_eq!(question.as_object().unwrap().len(), 2);
    let of_a_row = json!({"problem": "house-robber", "kind": "answer", "question": question["id"],
        "first_wins": true, "margin": 3});
    assert!(detail(api.post("/submissions", of_a_row), 422).contains("`result`"));
    for bad in [json!(true), json!("inf"), json!(1.5), json!("many"), json!([1])] {
        assert!(detail(answer(&api, &question, bad), 422).contains("whole number"));
    }

    let right = rob(&houses(&question));
    let sent = answer(&api, &question, right).expect(201).json();
    assert_eq!([&sent["verdict"], &sent["reference"]], [&json!("accepted"), &json!(right.to_string())]);
    let work = json!({"kind": "answer", "question": question["id"], "input": question["input"], "result": right});
    assert_eq!(api.get(&format!("/submissions/{}", sent["id"].as_str().unwrap())).json()["work"], work);
    answer(&api, &question, right).expect(409);

    let row = deal(&api, "/problems/stone-game", "answer");
    let of_a_function = json!({"problem": "stone-game", "kind": "answer", "question": row["id"], "result": 3});
    assert!(detail(api.post("/submissions", of_a_function), 422).contains("`margin`"));
}

#[test]
fn a_table_takes_infinity_as_people_type_it_and_names_an_unreadable_cell() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let mut has_met_infinity = false;
    for _ in 0..30 {
        let page = learner.get(&format!("{COINS}?kind=table")).expect(200);
        let question = page.field("question");
        let mut coins = numbers(&page.text_of("#dealt"));
        coins.pop();
        coins.sort_unstable();
        coins.dedup();
        let mut infinities = ["inf", " ∞", "+Infinity"].into_iter().cycle();
        let labels = page.select("label .cell-label code");
        let values: Vec<_> = labels.iter().map(|label| fewest(&coins, numbers(&label.text)[0])).collect();
        let typed = |value: &Option<i64>| value.map_or_else(|| infinities.next().unwrap().into(), |it| it.to_string());
        let mut cells: Vec<String> = values.iter().map(typed).collect();

        let right = std::mem::replace(&mut cells[1], "true".into());
        let refused = send_table(&learner, &question, &cells).expect(422);
        assert!(refused.alert().starts_with(&format!("The cell {} must be one whole number", labels[1].text)));
        assert_eq!(refused.first("[aria-invalid]").attr("value"), Some("true"));
        cells[1] = right;
        let result = send_table(&learner, &question, &cells).follow();
        assert_eq!(result.select(".cell-mark.right").len(), cells.len());
        has_met_infinity = values.contains(&None);
        if has_met_infinity {
            break;
        }
    }
    assert!(has_met_infinity);
}

#[test]
fn the_api_lists_a_tables_cells_without_their_values_and_marks_a_slip() {
    let site = Site::start();
    let api = site.api("learner-1");
    let question = deal(&api, ROBBER, "table");
    let nums = houses(&question);
    let asked = question["cells"].as_array().unwrap();
    assert_eq!(Vec::from_iter(asked[0].as_object().unwrap().keys()), ["holds", "meaning", "name"]);
    assert_eq!(question["given"][0]["value"], "0");
    let best = |cell: &Value| rob(&nums[..numbers(cell["name"].as_str().unwrap())[0] as usize]);
    let mut cells: Vec<Value> = asked.iter().map(|cell| best(cell).into()).collect();
    let submit = |cells: &[Value]| {
        let body = json!({"problem": "house-robber", "kind": "table", "question": question["id"], "cells": cells});
        api.post("/submissions", body)
    };
    assert!(detail(submit(&cells[1..]), 422).contains(&format!("needs {} cells", cells.len())));

    *cells.last_mut().unwrap() = json!("−∞");
    let marked = submit(&cells).expect(201).json();
    assert_eq!((&marked["verdict"], &marked["table"]["first_wrong"]), (&json!("partial"), &json!(cells.len())));
    assert_eq!(marked["table"]["cells"][cells.len() - 1]["reference"], rob(&nums).to_string());
    assert_eq!(marked["work"]["cells"][cells.len() - 1], "-inf");
    let page = site.sign_in("learner-1").get(&format!("/submissions/{}", marked["id"].as_str().unwrap()));
    assert!(page.text_of("#counterexample").contains(&format!("That is {}, and you wrote -inf.", rob(&nums))));
    assert!(!page.text_of("main").contains("max("));
}

#[test]
fn a_named_mistake_reaches_the_learner_and_the_instructor_and_the_next_questions_overcome_it() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let api = enrol(&site, &class, "learner-1");
    let assignment = class.assign(&[("points.house-robber.answer", "5"), ("explorer", "true")]);
    let report = rob_every_other_house(&api);
    let explanation = report["diagnosis"]["explanation"].as_str().unwrap();

    let made = || api.get("/misconceptions").json()["items"][0].clone();
    assert_eq!([&made()["input"], &made()["row"]], [&report["work"]["input"], &Value::Null]);
    let home = site.sign_in("learner-1").get("/");
    assert!(home.text_of(".mistakes").contains(explanation));
    assert_eq!(json!(home.text_of(".mistakes .example")), report["work"]["input"]);

    // The mistake may have been right on an earlier question, which would make this answer practice.
    site.sql(&format!(
        "UPDATE submissions SET assignment_id = (SELECT id FROM assignments WHERE public_id = '{assignment}')"
    ));
    let insight = class.instructor.get(&format!("/assignments/{assignment}/insight")).expect(200);
    assert!(insight.text_of(".misconception").contains(explanation));
    let nums = numbers(&insight.text_of(".misconception .example"));
    let refutation = format!("the result is {}. The right result is {}.", every_other_house(&nums), rob(&nums));
    assert!(insight.text_of(".refutation").ends_with(&refutation));

    for _ in 0..2 {
        assert!(made()["overcome_by"].is_null());
        let question = deal(&api, ROBBER, "answer");
        answer(&api, &question, rob(&houses(&question))).expect(201);
        if made()["overcome_by"].is_string() {
            return;
        }
    }
    panic!("Neither question was dealt against the mistake.");
}

#[test]
fn nothing_answers_an_input_that_is_dealt_for_points_until_the_learner_has() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let api = enrol(&site, &class, "learner-1");
    class.assign(&[("points.house-robber.answer", "5"), ("explorer", "true")]);
    let question = deal(&api, ROBBER, "answer");
    let nums = houses(&question);
    let suite = |input: &str| {
        let cases = json!([{"input": input, "expected": "0"}]);
        api.post("/submissions", json!({"problem": "house-robber", "kind": "tests", "cases": cases}))
    };
    let as_a_program_reads = format!("1 {} {}", nums.len(), Vec::from_iter(nums.iter().map(i64::to_string)).join(" "));
    for typed in [question["input"].as_str().unwrap(), &json!(nums).to_string(), &as_a_program_reads] {
        assert!(detail(suite(typed), 409).contains("is dealt to you for points in “Week 1”"));
        let trial = json!({"language": "python", "source": "def rob(nums): return 0", "input": typed});
        assert!(detail(api.post(&format!("{ROBBER}/trials"), trial), 409).contains("is dealt to you"));
    }
    let learner = site.sign_in("learner-1");
    learner.get(&format!("{ROBBER}/explore?input={}", json!(nums))).expect(409);
    learner.post(&format!("{ROBBER}/explore"), &[("input", &format!("{nums:?}{:5000}", ""))]).expect(409);
    suite("[400]").expect(201);

    assert!(answer(&api, &question, rob(&nums)).expect(201).json()["assignment"].is_string());
    suite(&json!(nums).to_string()).expect(201);
}

#[test]
fn a_question_that_the_problem_no_longer_fits_is_refused_and_replaced() {
    let mut site = Site::start();
    let api = site.api("learner-1");
    let question = deal(&api, ROBBER, "answer");
    site.sql("UPDATE questions SET row = 'houses = [1, 2, 3]'");
    site.restart();
    let api = site.api("learner-1");
    assert!(detail(answer(&api, &question, 4), 409).contains("has changed"));
    let next = deal(&api, ROBBER, "answer");
    assert_eq!(answer(&api, &next, rob(&houses(&next))).expect(201).json()["verdict"], "accepted");
}
