//! Dealt rows, and answers to them.

use std::collections::HashSet;
use std::thread;

use serde_json::{Value, json};

use crate::support::{Api, Client, Reply, Site};

const PROBLEM: &str = "/problems/stone-game";

/// The margin by plain search, so that the site is not checked against itself.
pub fn stones_margin(row: &[i64]) -> i64 {
    match row {
        [] => 0,
        [only] => *only,
        [first, .., last] => (first - stones_margin(&row[1..])).max(last - stones_margin(&row[..row.len() - 1])),
    }
}

pub fn greedy_margin(row: &[i64]) -> i64 {
    match row {
        [] => 0,
        [first, .., last] if last > first => last - greedy_margin(&row[..row.len() - 1]),
        [first, rest @ ..] => first - greedy_margin(rest),
    }
}

struct Dealt {
    question: String,
    row: Vec<i64>,
}

fn dealt(learner: &Client) -> Dealt {
    let page = learner.get(PROBLEM).expect(200);
    let row = page.select("#dealt .coin").iter().map(|coin| coin.text.parse().unwrap()).collect();
    Dealt { question: page.field("question"), row }
}

fn send(learner: &Client, dealt: &Dealt, margin: i64) -> Reply {
    let wins = (margin > 0).to_string();
    let margin = margin.to_string();
    learner.post(
        &format!("{PROBLEM}/answer"),
        &[("question", &dealt.question), ("first_wins", &wins), ("margin", &margin)],
    )
}

fn answer_off_by(learner: &Client, error: i64) -> Reply {
    let dealt = dealt(learner);
    send(learner, &dealt, stones_margin(&dealt.row) + error).follow()
}

pub fn deal(api: &Api) -> (Value, Vec<i64>) {
    let question = api.post(&format!("{PROBLEM}/questions"), json!({})).expect(200).json();
    (question["id"].clone(), serde_json::from_value(question["row"].clone()).unwrap())
}

pub fn answer(api: &Api, question: &Value, margin: i64) -> Reply {
    let body = json!({
        "problem": "stone-game", "kind": "answer", "question": question, "first_wins": margin > 0, "margin": margin,
    });
    api.post("/submissions", body)
}

#[test]
fn a_right_answer_is_accepted_and_shown_move_by_move() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let first = dealt(&learner);
    let result = send(&learner, &first, stones_margin(&first.row)).follow();
    assert_eq!(result.text_of("h1"), "Accepted");
    assert_eq!(result.select(".best-play tbody tr").len(), first.row.len());
    assert_ne!(dealt(&learner).row, first.row);
}

#[test]
fn three_right_in_a_row_solve_the_problem_and_open_its_editorial() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let editorial_is_open = || learner.get(&format!("{PROBLEM}/editorial")).has(".prose");
    for (error, streak) in [(0, 1), (0, 2), (1000, 0), (0, 1), (0, 2)] {
        assert_eq!(answer_off_by(&learner, error).text_of("#streak"), format!("{streak} of 3 right in a row"));
    }
    assert!(!editorial_is_open());
    assert!(answer_off_by(&learner, 0).text_of("#streak").contains("solved"));
    assert!(editorial_is_open());
    assert_eq!(learner.get("/").text_of(".progress .accepted"), "Solved");
}

#[test]
fn an_open_question_stays_the_same_across_tabs_the_api_and_a_restart() {
    let mut site = Site::start();
    let learner = site.learner("learner-1");
    let questions: HashSet<String> = thread::scope(|scope| {
        let tabs: Vec<_> = (0..6).map(|_| scope.spawn(|| dealt(&learner).question)).collect();
        tabs.into_iter().map(|tab| tab.join().unwrap()).collect()
    });
    assert_eq!(questions.len(), 1);
    site.restart();
    assert!(questions.contains(deal(&site.api("learner-1")).0.as_str().unwrap()));
}

#[test]
fn only_one_of_many_simultaneous_answers_counts() {
    let site = Site::start();
    let api = site.api("learner-1");
    let (question, _) = deal(&api);
    let mut statuses: Vec<u16> = thread::scope(|scope| {
        let api = &api;
        let question = &question;
        let clicks: Vec<_> = (0..6).map(|margin| scope.spawn(move || answer(api, question, margin).status)).collect();
        clicks.into_iter().map(|click| click.join().unwrap()).collect()
    });
    statuses.sort();
    assert_eq!(statuses, [201, 409, 409, 409, 409, 409]);
    assert_eq!(api.get("/submissions").json()["items"].as_array().unwrap().len(), 1);
}

#[test]
fn a_second_click_leads_to_the_answer_that_counted() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let dealt = dealt(&learner);
    let first = send(&learner, &dealt, 1000);
    let second = send(&learner, &dealt, stones_margin(&dealt.row));
    assert_eq!(second.location(), first.location());
    let page = second.follow();
    assert_eq!(page.text_of("h1"), "Wrong answer");
    assert!(page.text_of(".notice").contains("answered this row already"));
}

#[test]
fn a_question_cannot_be_answered_by_another_learner() {
    let site = Site::start();
    let (question, row) = deal(&site.api("learner-1"));
    answer(&site.api("learner-2"), &question, stones_margin(&row)).expect(404);
    answer(&site.api("learner-1"), &question, stones_margin(&row)).expect(201);
}

#[test]
fn an_unreadable_margin_comes_back_filled_in_and_spends_no_question() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let question = dealt(&learner).question;
    let fields = [("question", question.as_str()), ("first_wins", "false"), ("margin", "1.5")];
    let refused = learner.post(&format!("{PROBLEM}/answer"), &fields).expect(422);
    assert!(refused.alert().contains("1.5"), "{}", refused.alert());
    assert_eq!((refused.field("margin"), refused.field("question")), ("1.5".into(), question));
    assert_eq!(refused.first("input[name=first_wins][checked]").attr("value"), Some("false"));
}

#[test]
fn a_learner_who_plays_greedily_is_told_so_and_never_sees_a_row_twice() {
    let site = Site::start();
    let api = site.api("learner-1");
    let mut rows = HashSet::new();
    let mut named = HashSet::new();
    for _ in 0..40 {
        let (question, row) = deal(&api);
        let report = answer(&api, &question, greedy_margin(&row)).expect(201).json();
        assert_eq!(report["verdict"] == "accepted", greedy_margin(&row) == stones_margin(&row));
        named.extend(report["diagnosis"]["id"].as_str().map(String::from));
        assert!(rows.insert(row));
    }
    assert_eq!(named, HashSet::from(["greedy".to_string()]));
}
