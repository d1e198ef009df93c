//! Huge submissions: how many one user may store, and what showing them takes.

use std::io::Read;
use std::path::Path;

use serde_json::json;

use super::at_once;
use crate::limits::capped_site;
use crate::support::{Site, flood};
use crate::upgrade::site_from;

const TESTS: &str = "/problems/stone-game/tests";
const COPIES: usize = 24;

#[test]
fn huge_suites_are_listed_without_being_read_and_each_opens_whole() {
    let site = capped_site(&["--sandbox", "none"]);
    let learner = site.learner("learner-1");
    let admin = site.admin("admin-1");
    let token = site.command(&["token", "create", "learner-1"]).success();
    let api = site.api_with_token(token.trim());
    let address = api.post("/submissions", flood::suite_of_one_long_row()).expect(201).location().to_owned();
    site.sql(&format!(
        "WITH RECURSIVE copies (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM copies WHERE number < {COPIES})
         INSERT INTO submissions (public_id, user_id, problem_id, kind, created_at, work)
         SELECT printf('00000000-0000-4000-8000-%012d', number), user_id, problem_id, kind, created_at, work
         FROM submissions, copies;
         INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
         SELECT s.id, version_id, 1, verdict, score, j.created_at, report FROM judgings j, submissions s WHERE s.id > 1"
    ));

    at_once(4, |_| {
        for list in [learner.get("/submissions"), admin.get("/admin/results")] {
            assert_eq!(list.expect(200).select("table.submissions .verdict").len(), COPIES + 1);
        }
        assert_eq!(admin.get("/admin/results.csv").expect(200).text.matches("wrong_answer").count(), COPIES + 1);
        learner.get("/").expect(200);
        assert!(learner.get(address.trim_start_matches("/api/v1")).expect(200).text.contains("1000000 values"));
    });
    let list = api.get("/submissions").expect(200).json();
    assert_eq!(list["items"].as_array().unwrap().len(), 1);
    assert_eq!(list["items"][0]["counterexample"]["row"].as_array().unwrap().len(), 1_000_000);
    assert!(list["next"].as_str().unwrap().ends_with(list["items"][0]["id"].as_str().unwrap()), "{}", list["next"]);

    // Five such replies are more than one user may leave unread.
    let head = format!("GET {address} HTTP/1.1\r\nauthorization: Bearer {}", token.trim());
    let unread = [(); 5].map(|()| {
        let mut stream = flood::open(&site, &head);
        stream.read_exact(&mut [0; 1]).unwrap();
        stream
    });
    let are_whole = unread.map(|mut stream| {
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).is_ok() && reply.ends_with(b"}]}}")
    });
    assert_eq!(are_whole, [false, true, true, true, true]);
}

#[test]
fn large_work_is_refused_first_and_a_refusal_keeps_what_was_typed() {
    let site = Site::builder().args(&["--sandbox", "none", "--storage-per-user", "1"]).start();
    let learner = site.learner("learner-1");
    let suite = |kib: usize| format!("1 => true\n#{}", "a".repeat(kib << 10));
    let send = |kib| learner.post(TESTS, &[("cases", &suite(kib))]);
    send(200).expect(303);
    let refused = send(100).expect(413);
    for said in ["KiB of your 1 MiB", "still fits is 64 KiB", "first quarter", "admin can raise the limit"] {
        assert!(refused.alert().contains(said), "{}", refused.alert());
    }
    assert!(refused.text.contains(&"a".repeat(100 << 10)));

    let taken = (0..20).take_while(|_| send(60).status == 303).count();
    assert!((12..=13).contains(&taken), "{taken} were taken");
    let cases = [json!({"input": format!("1{}", " ".repeat(60 << 10)), "expected": "true"})];
    let refused =
        site.api("learner-1").post("/submissions", json!({"problem": "stone-game", "kind": "tests", "cases": cases}));
    let said = refused.expect(413).text.clone();
    assert!(said.contains("of your 1 MiB") && !said.contains("quarter"), "{said}");
    site.learner("learner-2").post(TESTS, &[("cases", &suite(200))]).expect(303);
}

#[test]
fn a_large_typed_suite_is_stored_once_and_can_be_edited() {
    let site = Site::builder().args(&["--sandbox", "none", "--storage-per-user", "1"]).start();
    let learner = site.learner("learner-1");
    let row = format!("[{}]", ["100"; 498].join(","));
    let suite = format!("{row}=>true\r\n").repeat(90);
    let sent = learner.post(TESTS, &[("cases", &suite)]).expect(303);
    let stored: usize = site.sql("SELECT CAST(sum(stored_bytes) AS TEXT) FROM users")[0].parse().unwrap();
    assert!(stored < suite.len() * 5 / 4, "{stored} bytes for {}", suite.len());
    let id = sent.location().trim_start_matches("/submissions/");
    let form = learner.get(&format!("/problems/stone-game?kind=tests&from={id}"));
    assert_eq!(form.field("cases").matches(&format!("{row} => true")).count(), 90);
}

#[test]
fn work_from_before_the_upgrade_takes_none_of_a_users_room() {
    let mut site = site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")));
    site.restart();
    let stored = "SELECT CAST(sum(stored_bytes) > 0 AS TEXT) FROM users";
    assert_eq!(site.sql(stored), ["0"]);
    site.sign_in("demo-admin").post(TESTS, &[("cases", "1 => true")]).expect(303);
    assert_eq!(site.sql(stored), ["1"]);
}
