//! The API's conventions.

use serde_json::{Value, json};

use crate::suites::submit;
use crate::support::Site;

const ONE_CASE: [(&str, &str); 1] = [("[5,3,4,5]", "true")];

#[test]
fn statements_are_public_but_a_bad_token_is_refused() {
    let site = Site::start();
    let problem = site.anonymous_api().get("/problems/stone-game").expect(200).json();
    assert_eq!(problem["game"]["bounds"]["max_len"], 1000);
    let first = &problem["samples"][0];
    let claim = (first["input"].as_str().unwrap(), first["expected"].as_str().unwrap());
    assert_eq!(submit(&site.api("learner-1"), "stone-game", &[claim]).json()["suite"]["claims"][0]["right"], true);

    let refusal = site.api_with_token("wrong").get("/problems").expect(401);
    assert_eq!(refusal.header("www-authenticate"), Some("Bearer"));
}

#[test]
fn a_session_cookie_does_not_open_the_api() {
    Site::start().learner("learner-1").get("/api/v1/submissions").expect(401);
}

#[test]
fn every_kind_of_error_is_problem_details_that_name_the_cause() {
    let site = Site::start();
    let api = site.api("learner-1");
    let refusals = [
        (api.get("/nothing"), 404, "page"),
        (api.get("/problems/nothing"), 404, "problem"),
        (api.get("/submissions/not-an-id"), 404, "page"),
        (api.get("/submissions?limit=0"), 422, "limit"),
        (api.get("/submissions?kind=guess"), 422, "guess"),
        (api.post_raw("/submissions", "application/json", "{"), 422, "line 1"),
        (api.post("/submissions", json!({"problem": "stone-game", "kind": "guess"})), 422, "guess"),
        (api.post("/submissions", json!({"problem": "stone-game", "kind": "tests"})), 422, "cases"),
        (api.post("/submissions", json!({"problem": "stone-game", "kind": "code", "language": "c"})), 422, "`source`"),
        (api.post("/submissions", json!({"problem": "stone-game", "kind": "play"})), 422, "/games"),
        (api.post_raw("/submissions", "text/plain", "problem=stone-game"), 422, "not valid JSON"),
        (
            site.api_with_token("wrong").post_raw(
                "/contests/00000000-0000-4000-8000-000000000000/entries",
                "text/plain",
                "{",
            ),
            401,
            "token",
        ),
    ];
    for (reply, status, cause) in refusals {
        assert_eq!(reply.header("content-type"), Some("application/problem+json"), "{reply:?}");
        let details = reply.expect(status).json();
        assert_eq!(details["status"], status);
        assert!(details["detail"].as_str().unwrap().contains(cause), "{details}");
    }
}

#[test]
fn a_body_may_be_left_out_or_saved_with_a_byte_order_mark() {
    let site = Site::start();
    let api = site.api("learner-1");
    let start = |body: &str| api.post_raw("/problems/stone-game/games", "text/plain", body).expect(201).json();
    assert_eq!(start("")["learner_first"], true);
    assert_eq!(start("\u{feff}{\"row\": \"1 2 4\"}\r\n")["row"], json!([1, 2, 4]));
}

#[test]
fn following_next_gives_each_of_your_own_submissions_once_newest_first() {
    let site = Site::start();
    let api = site.api("learner-1");
    let mut sent: Vec<Value> = (0..5).map(|_| submit(&api, "stone-game", &ONE_CASE).json()["id"].clone()).collect();
    submit(&site.api("learner-2"), "stone-game", &ONE_CASE).expect(201);
    let mut listed = Vec::new();
    let mut next = json!("/submissions?limit=2");
    while let Some(url) = next.as_str() {
        let page = api.get(url).expect(200).json();
        listed.extend(page["items"].as_array().unwrap().iter().map(|item| item["id"].clone()));
        next = page["next"].clone();
    }
    sent.reverse();
    assert_eq!(listed, sent);
    let latest = api.get("/submissions?limit=1").json()["items"][0].take();
    for field in ["language", "assignment", "contest", "withheld"] {
        assert_eq!(latest.get(field), Some(&Value::Null), "{field} is null, and not left out");
    }
}

#[test]
fn each_user_has_their_own_submission_limit() {
    let site = Site::builder().args(&["--submissions-per-minute", "1"]).start();
    let api = site.api("learner-1");
    submit(&api, "stone-game", &ONE_CASE).expect(201);
    let refusal = submit(&api, "stone-game", &ONE_CASE).expect(429);
    assert!(refusal.header("retry-after").is_some() && refusal.text.contains("one submission a minute"));
    submit(&site.api("learner-2"), "stone-game", &ONE_CASE).expect(201);
}

#[test]
fn progress_keeps_the_best_score() {
    let site = Site::start();
    let api = site.api("learner-1");
    let best = submit(&api, "stone-game", &[("[1,1]", "false")]).json()["score"].clone();
    submit(&api, "stone-game", &[("[1,1]", "true")]).expect(201);
    let progress = api.get("/progress").json();
    let mut items = progress["items"].as_array().unwrap().iter();
    let item = items.find(|item| item["problem"] == "stone-game" && item["kind"] == "tests").unwrap();
    assert!(best.as_u64() > Some(0));
    assert_eq!((&item["best_score"], &item["attempts"], &item["solved"]), (&best, &json!(2), &json!(false)));
}

#[test]
fn asking_for_an_editorial_opens_it_and_is_recorded_once() {
    let site = Site::start();
    let api = site.api("learner-1");
    let path = "/problems/stone-game/editorial";
    api.get(path).expect(403);
    api.post(path, json!({})).expect(200);
    api.post(path, json!({})).expect(200);
    assert!(api.get(path).expect(200).text.contains("parity"));
    site.api("learner-2").get(path).expect(403);
    let openings = site.admin("admin-1").get("/admin").select("#openings tbody tr");
    assert!(openings.len() == 1 && openings[0].text.starts_with("learner-1"));
}

#[test]
fn every_reference_in_the_openapi_document_resolves() {
    fn check(node: &Value, document: &Value) -> usize {
        let children: Vec<&Value> = match node {
            Value::Object(fields) => fields.values().collect(),
            Value::Array(items) => items.iter().collect(),
            _ => return 0,
        };
        let target = node.get("$ref").and_then(Value::as_str);
        assert!(target.is_none_or(|target| document.pointer(&target[1..]).is_some()), "{target:?} is missing");
        usize::from(target.is_some()) + children.into_iter().map(|child| check(child, document)).sum::<usize>()
    }
    let document = Site::start().anonymous_api().get("/openapi.json").expect(200).json();
    assert!(check(&document, &document) > 10);
    assert_eq!(document["paths"]["/api/v1/assignments"]["get"]["tags"], json!(["assignments"]));
}

#[test]
fn a_wrong_method_is_told_the_right_ones() {
    let site = Site::start();
    let refused = site.api("learner-1").post("/problems/stone-game", json!({})).expect(405);
    assert_eq!(refused.json()["detail"], "This address takes only GET.");
    assert!(site.visitor().get("/logout").expect(405).text_of("main").contains("only POST"));
}

#[test]
fn a_game_takes_its_row_as_an_array_as_text_or_not_at_all() {
    let site = Site::start();
    let api = site.api("learner-1");
    let start = |row| api.post("/problems/stone-game/games", json!({"row": row})).expect(201).json();
    assert_eq!(start(json!([1, 200]))["row"], json!([1, 200]));
    assert_eq!(start(json!("5 3 4"))["row"], json!([5, 3, 4]));
    assert!(start(json!(null))["row"].is_array());
}
