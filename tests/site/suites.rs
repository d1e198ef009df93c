//! Learners' test cases.

use serde_json::{Value, json};

use crate::support::{Api, Reply, Site};

const COINS_FORM: &str = "/problems/coins-in-a-line-ii/tests";

pub fn submit(api: &Api, problem: &str, cases: &[(&str, &str)]) -> Reply {
    let cases: Vec<Value> =
        cases.iter().map(|(input, expected)| json!({"input": input, "expected": expected})).collect();
    api.post("/submissions", json!({"problem": problem, "kind": "tests", "cases": cases}))
}

#[test]
fn right_claims_are_confirmed_and_survivors_give_hints() {
    let site = Site::start();
    let result = site.learner("learner-1").post(COINS_FORM, &[("cases", "[1,2,2] => true\r\n1 2 4 => No")]).follow();
    assert_eq!(result.text_of("h1"), "Partial");
    assert_eq!(result.select("#claims .accepted").len(), 2);
    assert!(result.text_of("#wrong-solutions").contains("Hint:"));
}

#[test]
fn a_wrong_claim_scores_nothing_and_gives_the_row() {
    let site = Site::start();
    let cases = [("[1,2,2]", "true"), ("[1,2,4]", "true")];
    let report = submit(&site.api("learner-1"), "coins-in-a-line-ii", &cases).expect(201).json();
    assert_eq!((&report["verdict"], &report["score"]), (&json!("wrong_answer"), &json!(0)));
    assert_eq!(report["counterexample"], json!({"row": [1, 2, 4], "expected": "false", "actual": "true"}));
}

#[test]
fn a_row_outside_the_constraints_is_refused_by_case_and_nothing_is_stored() {
    let site = Site::start();
    let api = site.api("learner-1");
    let refusal = submit(&api, "stone-game", &[("[1]", "true"), ("[5,0]", "true")]).expect(422).json();
    let detail = refusal["detail"].as_str().unwrap();
    assert!(detail.starts_with("Case 2") && detail.contains("from 1 to 10,000"), "{detail}");
    assert_eq!(api.get("/submissions").json()["items"], json!([]));
}

#[test]
fn a_refused_form_keeps_the_typed_cases_and_the_uploaded_ones() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let file = [("file", "cases.txt", b"[1.5] => true </textarea>".as_slice())];
    let refused = learner.upload(COINS_FORM, &[("cases", "[1] => true\n")], &file).expect(422);
    assert!(refused.alert().contains("1.5"), "{}", refused.alert());
    assert_eq!(refused.field("cases"), "[1] => true\n[1.5] => true </textarea>");

    let binary = [("file", "cases.zip", b"PK\0\0".as_slice())];
    let refused = learner.upload(COINS_FORM, &[("cases", "[1] => true")], &binary).expect(422);
    assert!(refused.alert().contains("not text"), "{}", refused.alert());
    assert_eq!(refused.field("cases"), "[1] => true");
}

#[test]
fn a_file_saved_by_notepad_reads_like_a_clean_one() {
    let site = Site::start();
    let text = "\u{feff}１，２，２ => True\r\n\r\npiles = {1, 2, 4,} => no\r\n";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let result = site.learner("learner-1").upload(COINS_FORM, &[], &[("file", "cases.txt", &bytes)]).follow();
    assert_eq!(result.select("#claims .accepted").len(), 2);
}

#[test]
fn suites_past_the_limits_are_refused_with_the_limit() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    assert!(learner.post(COINS_FORM, &[("cases", &"[1] => true\n".repeat(101))]).expect(422).alert().contains("100"));
    let long_row = "1 ".repeat((2 << 20) + 1);
    assert!(submit(&api, "stone-game-linear", &[(&long_row, "1")]).expect(413).text.contains("4 MiB"));
}

#[test]
fn earlier_cases_can_be_edited_by_their_author_alone() {
    let site = Site::start();
    let id = submit(&site.api("learner-1"), "stone-game", &[("5\n3\n4\n5", "true")]).json()["id"].clone();
    let path = format!("/problems/stone-game?kind=tests&from={}", id.as_str().unwrap());
    assert_eq!(site.sign_in("learner-1").get(&path).field("cases"), "5\n3\n4\n5\n=>\ntrue\n");
    site.learner("learner-2").get(&path).expect(404);
}

#[test]
fn cases_posted_after_signing_out_are_handed_back() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let stale_token = learner.csrf();
    learner.post("/logout", &[]).expect(303);
    let refused = learner.post_raw(COINS_FORM, &[("csrf", &stale_token), ("cases", "[1,2,2] => true")]);
    assert!(matches!(refused.status, 401 | 403));
    assert_eq!(refused.text_of("textarea"), "[1,2,2] => true");
}
