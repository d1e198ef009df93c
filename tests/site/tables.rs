//! Filling in a dealt row's table, and the links from every failure to its row.

use serde_json::json;

use crate::answers::stones_margin;
use crate::support::{Client, Reply, Site};

const STONES: &str = "/problems/stone-game";

/// By plain search, so that the site is not checked against itself.
fn coins_margin(row: &[i64]) -> i64 {
    let worth = |count: usize| row[..count].iter().sum::<i64>() - coins_margin(&row[count..]);
    (1..=row.len().min(2)).map(worth).max().unwrap_or(0)
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|value| value.parse().unwrap()).collect()
}

/// The question, and the sub-row that each input is labelled with.
fn dealt(learner: &Client, problem: &str) -> (String, Vec<Vec<i64>>) {
    let page = learner.get(&format!("{problem}?kind=table")).expect(200);
    (page.field("question"), page.select("label .sub-row").iter().map(|label| numbers(&label.text)).collect())
}

fn send(learner: &Client, problem: &str, question: &str, cells: &[impl ToString]) -> Reply {
    let cells: Vec<String> = cells.iter().map(ToString::to_string).collect();
    let fields: Vec<_> = cells.iter().map(|cell| ("cell", cell.as_str())).chain([("question", question)]).collect();
    learner.post(&format!("{problem}/table"), &fields)
}

/// The rows that links inside `within` lead to on one of the problem's pages.
fn linked_rows(result: &Reply, within: &str, page: &str) -> Vec<Vec<i64>> {
    let links = result.select(&format!("{within} a[href*='/{page}?']"));
    let row_of = |href: &str| {
        let query: Vec<(String, String)> = serde_urlencoded::from_str(href.split_once('?').unwrap().1).unwrap();
        serde_json::from_str(&query[0].1).unwrap()
    };
    links.iter().map(|link| row_of(link.attr("href").unwrap())).collect()
}

#[test]
fn a_right_triangle_is_accepted_and_sending_it_again_leads_to_the_result_that_counted() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let (question, rows) = dealt(&learner, STONES);
    let cells: Vec<i64> = rows.iter().map(|row| stones_margin(row)).collect();
    let sent = send(&learner, STONES, &question, &cells);
    let result = sent.follow();
    assert_eq!(result.text_of("h1"), "Accepted");
    assert_eq!(result.select(".sheet-triangle .cell-mark.right").len(), cells.len());

    let again = send(&learner, STONES, &question, &vec![0; cells.len()]);
    assert_eq!(again.location(), sent.location());
    assert!(again.follow().text_of(".notice").contains("already"));
    assert_ne!(dealt(&learner, STONES).0, question);
}

#[test]
fn a_slip_in_a_strip_is_worked_out_and_what_follows_from_it_costs_nothing() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let problem = "/problems/coins-margin";
    let (question, rows) = dealt(&learner, problem);
    // So low a second cell makes leaving it the best move from the third.
    let mut cells = vec![rows[0][0], -1000];
    for row in &rows[2..] {
        cells.push((row[0] - cells[row.len() - 2]).max(row[0] + row[1] - cells[row.len() - 3]));
    }
    let result = send(&learner, problem, &question, &cells).follow();
    assert_eq!(result.text_of("#score"), (100 * (cells.len() - 1) / cells.len()).to_string());
    assert_eq!(result.select(".sheet-strip .cell-mark.wrong").len(), 1);
    assert!(result.text_of(".cell-mark.follows").contains(&format!("follows it is {}", coins_margin(&rows[2]))));
    assert_eq!(numbers(&result.text_of("#first-wrong .sub-row")), rows[1]);
    let conclusion = format!("So the cell is {}. You wrote -1000.", coins_margin(&rows[1]));
    assert_eq!(result.text_of("#cell-conclusion"), conclusion);
    assert_eq!(linked_rows(&result, "#counterexample", "explore"), rows[1..2]);
}

#[test]
fn a_refused_table_names_the_cell_and_comes_back_filled_in() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let (question, rows) = dealt(&learner, STONES);
    let mut cells: Vec<String> = rows.iter().map(|row| format!(" {} ", stones_margin(row)).replace('-', "−")).collect();
    let right = cells[1].clone();
    for (bad, fault) in [("", "is empty"), ("1.5", "whole"), ("\"><b>", "whole"), ("99999999999999999999", "18 digits")]
    {
        cells[1] = bad.into();
        let page = send(&learner, STONES, &question, &cells).expect(422);
        let alert = page.alert();
        assert!(alert.starts_with(&format!("Cell 2, for {:?},", rows[1])) && alert.contains(fault), "{alert}");
        let inputs = page.select("input[name=cell]");
        assert_eq!(inputs.iter().map(|input| input.attr("value").unwrap()).collect::<Vec<_>>(), cells);
        assert_eq!(page.select("[aria-invalid]").len(), 1);
    }
    cells[1] = right;
    assert_eq!(send(&learner, STONES, &question, &cells).follow().text_of("h1"), "Accepted");
}

#[test]
fn the_api_deals_and_marks_a_table_once() {
    let site = Site::start();
    let api = site.api("learner-1");
    let question = api.post(&format!("{STONES}/questions?kind=table"), json!({})).expect(200).json();
    let row: Vec<i64> = serde_json::from_value(question["row"].clone()).unwrap();
    let mut cells: Vec<i64> = (1..=row.len()).flat_map(|len| row.windows(len).map(stones_margin)).collect();
    *cells.last_mut().unwrap() += 1;
    let submit = |question: &serde_json::Value, cells: &[i64]| {
        api.post(
            "/submissions",
            json!({"problem": "stone-game", "kind": "table", "question": question, "cells": cells}),
        )
    };

    submit(&crate::answers::deal(&api).0, &cells).expect(404);
    let short = submit(&question["id"], &cells[1..]).expect(422).json();
    assert!(short["detail"].as_str().unwrap().contains(&format!("needs {} cells", cells.len())));

    let marked = submit(&question["id"], &cells).expect(201).json();
    assert_eq!((&marked["verdict"], &marked["table"]["first_wrong"]), (&json!("partial"), &json!(cells.len())));
    assert_eq!(marked["table"]["cells"][0], json!({"row": [row[0]], "reference": row[0].to_string(), "mark": "right"}));
    assert_eq!(marked["counterexample"]["row"], json!(row));
    submit(&question["id"], &cells).expect(409);
}

#[test]
fn a_wrong_answer_a_wrong_claim_and_a_counterexample_each_link_to_their_row() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let assert_links = |result: &Reply, within: &str, rows: &[Vec<i64>]| {
        for page in ["explore", "play"] {
            assert_eq!(linked_rows(result, within, page), rows);
        }
    };

    let form = learner.get(STONES);
    let row: Vec<i64> = form.select("#dealt .coin").iter().map(|coin| coin.text.parse().unwrap()).collect();
    let fields = [("question", &*form.field("question")), ("first_wins", "true"), ("margin", "1000")];
    assert_links(&learner.post(&format!("{STONES}/answer"), &fields).follow(), "main", &[row]);

    let too_long_to_link = format!("{:?} => true", [1; 400]);
    let cases = format!("5 3 4 5 => false\n[7] => true\n[200, 200] => true\n{too_long_to_link}");
    let claims = learner.post(&format!("{STONES}/tests"), &[("cases", &cases)]).follow();
    assert_links(&claims, "#claims", &[vec![5, 3, 4, 5], vec![200, 200]]);

    let api = site.api("learner-1");
    let source = "def stoneGame(piles):\n    return True\n";
    let body = json!({"problem": "stone-game", "kind": "code", "language": "python", "source": source});
    let path = format!("/submissions/{}", api.post("/submissions", body).expect(201).json()["id"].as_str().unwrap());
    let row = api.get(&format!("{path}?wait=60")).json()["counterexample"]["row"].take();
    assert_links(&learner.get(&path), "#counterexample", &[serde_json::from_value(row).unwrap()]);
}
