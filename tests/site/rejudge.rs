//! Rejudging, through a real server.

mod coverage;
mod deciding;
mod notices;

use crate::code::{RIGHT, judged, submit};
use crate::faults::stored;
use crate::general::import_largest;
use crate::hacks::solve;
use crate::support::{Api, Class, Client, Reply, Site, wait_for, wait_until};

const REJUDGES: &str = "/admin/rejudges";
const MISSED_ROW: &str = "[713, 29, 604, 88]";

/// Wrong on `MISSED_ROW` alone.
fn nearly_right() -> String {
    RIGHT.replace("int gap[1000];", "int gap[1000]; if (n == 4 && piles[0] == 713) return false;")
}

/// Gives the address of its page.
fn send_nearly_right(api: &Api) -> String {
    submit(api, "c", &nearly_right()).expect(201).location().trim_start_matches("/api/v1").into()
}

fn add_missed_row(staff: &Client) {
    staff.post("/admin/problems/stone-game/tests", &[("row", MISSED_ROW)]).expect(303);
}

fn start(staff: &Client, fields: &[(&str, &str)]) -> String {
    staff.post(REJUDGES, fields).expect(303).location().into()
}

pub fn finished(staff: &Client, rejudge: &str) -> Reply {
    wait_for(&format!("{rejudge} has finished"), || {
        Some(staff.get(rejudge).expect(200)).filter(|page| page.text_of("#state") != "Running")
    })
}

fn act(staff: &Client, rejudge: &str, action: &str) -> Reply {
    staff.post(&format!("{rejudge}/{action}"), &[])
}

fn verdicts(page: &Reply, table: &str) -> Vec<String> {
    page.select(&format!("{table} .verdict")).into_iter().map(|verdict| verdict.text).collect()
}

#[test]
fn a_new_test_changes_a_verdict_only_when_applied_and_an_older_rejudge_cannot_undo_it() {
    let site = Site::start();
    let staff = site.admin("admin-1");
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let submission = send_nearly_right(&api);
    let older = start(&staff, &[("submission", submission.rsplit('/').next().unwrap())]);
    assert!(!finished(&staff, &older).has("#changes"));

    add_missed_row(&staff);
    assert!(staff.get(&older).has("#outdated"));
    let newer = start(&staff, &[("problem", "stone-game")]);
    assert_eq!(verdicts(&finished(&staff, &newer), "#changes"), ["Accepted", "Wrong answer"]);
    assert_eq!(judged(&api, &submission)["verdict"], "accepted");
    assert!(learner.post("/leaderboard/listed", &[("on", "true")]).follow().has(".leaderboard"));

    for rejudge in [&newer, &newer, &older] {
        act(&staff, rejudge, "apply").expect(303);
    }
    assert!(staff.get(&older).text_of("#changes").contains("newer version"));
    assert_eq!(verdicts(&staff.get(&newer), "#changes"), ["Accepted", "Wrong answer"]);
    assert!(act(&staff, &newer, "discard").expect(409).alert().contains("applied"));
    assert_eq!(judged(&api, &submission)["verdict"], "wrong_answer");
    assert!(!learner.get("/leaderboard").has(".leaderboard"));

    let page = learner.get(&submission).expect(200);
    assert_eq!(verdicts(&page, "#judgings"), ["Wrong answer", "Accepted"]);
    assert!(!page.has("input[name=submission]") && staff.get(&submission).has("input[name=submission]"));
}

#[test]
fn a_running_rejudge_cannot_be_applied_and_a_discarded_one_changes_nothing() {
    let site = Site::builder().args(&["--slots", "1"]).start();
    let staff = site.admin("admin-1");
    let api = site.api("learner-1");
    for _ in 0..30 {
        submit(&api, "python", "import time\ntime.sleep(1)\ninput()\nraise SystemExit(1)\n").expect(201);
    }
    let rejudge = start(&staff, &[]);
    assert!(act(&staff, &rejudge, "apply").expect(409).alert().contains("still running"));
    for _ in 0..2 {
        act(&staff, &rejudge, "discard").expect(303);
    }
    assert!(act(&staff, &rejudge, "apply").expect(409).alert().contains("discarded"));
    assert!(staff.get(REJUDGES).text_of("#rejudges").contains("0 of 30"));
}

#[test]
fn a_filter_takes_test_cases_too_and_one_that_matches_nothing_comes_back_filled_in() {
    let mut site = Site::start();
    let suites = ["learner-1", "learner-12"].map(|name| {
        site.learner(name).post("/problems/stone-game/tests", &[("cases", "[1] => true")]).location().to_string()
    });
    let staff = site.admin("admin-1");
    let refused = staff.post(REJUDGES, &[("user", "learner-1"), ("kind", "code")]).expect(422);
    assert!(refused.alert().contains("nothing to rejudge"));
    assert_eq!(refused.field("user"), "learner-1");

    let rejudge = start(&staff, &[("user", "learner-1")]);
    site.restart();
    assert!(finished(&staff, &rejudge).text_of("#tally").starts_with("1 of 1 judged, 0 "));
    act(&staff, &rejudge, "apply").expect(303);
    assert_eq!(suites.map(|suite| verdicts(&staff.get(&suite), "#judgings").len()), [2, 0]);
}

#[test]
fn dates_in_the_wrong_order_are_named_as_the_cause_and_one_day_is_in_order() {
    let site = Site::start();
    let staff = site.admin("admin-1");
    let send = |from, to| staff.post(REJUDGES, &[("from", from), ("to", to)]).expect(422);
    let refused = send("2026-03-02", "2026-03-01");
    assert!(refused.alert().contains("“From” date, 2026-03-02, is after the “To” date, 2026-03-01"));
    assert_eq!([refused.field("from"), refused.field("to")], ["2026-03-02", "2026-03-01"]);
    for list in ["/admin/results", "/admin/results.csv"] {
        let refused = staff.get(&format!("{list}?from=2026-03-02&to=2026-03-01")).expect(422);
        assert!(refused.text.contains("is after the “To” date"), "{list}");
    }
    assert_eq!(staff.get("/admin/results?from=2026-03-02&to=2026-03-01").field("to"), "2026-03-01");
    for (from, to) in [("2026-03-01", "2026-03-01"), ("2026-03-02", ""), ("", "2026-03-01")] {
        assert!(send(from, to).alert().contains("nothing to rejudge"), "{from} to {to}");
    }
}

#[test]
fn a_judge_error_never_replaces_a_verdict() {
    let site = Site::start();
    let staff = site.admin("admin-1");
    let learner = site.learner("learner-1");
    let suite = learner.post("/problems/stone-game/tests", &[("cases", "[1] => true")]).location().to_string();
    let before = learner.get(&suite).text_of("h1");
    // Stands for cases that the problem no longer takes.
    site.sql("UPDATE submissions SET work = json_set(work, '$.cases', json('[]'))");
    let rejudge = start(&staff, &[]);
    let preview = finished(&staff, &rejudge);
    assert!(
        preview.text_of("#changes").contains("old result stays")
            && preview.text_of("#failed").starts_with("1 could not")
    );
    act(&staff, &rejudge, "apply").expect(303);
    assert_eq!(site.sql("SELECT count(*) FROM jobs UNION ALL SELECT count(*) FROM notices"), ["0", "0"]);
    assert_eq!(verdicts(&learner.get("/submissions"), ".submissions"), [before]);
}

#[test]
fn a_fault_of_the_judges_is_tried_again_while_the_rejudge_is_open_and_never_applied() {
    let site = Site::start();
    import_largest(&site, &[]);
    let staff = site.admin("admin-1");
    let learner = site.learner("learner-1");
    let id = solve(&learner, "largest", "python", "print(max(map(int, input().split())))");
    let answer = stored(&site, "2\n");
    std::fs::write(&answer, "").unwrap();
    let [applied, left_open] = [(); 2].map(|()| start(&staff, &[]));
    for rejudge in [&applied, &left_open] {
        let preview = finished(&staff, rejudge);
        assert_eq!(preview.text_of("#state"), "Held up by judge errors");
        assert!(preview.text_of("#tally").starts_with("0 of 1 judged"));
        assert!(preview.text_of(".holdup pre").starts_with("largest"));
    }
    let refused = act(&staff, &applied, "apply").expect(409);
    assert!(refused.alert().contains("still trying 1"));
    assert_eq!(site.sql("SELECT count(*) FROM jobs"), ["2"]);
    let leave = refused.first("[name=leave]");
    staff.post(&format!("{applied}/apply"), &[("leave", leave.attr("value").unwrap())]).expect(303);
    assert!(staff.get("/admin/audit").text_of("main").contains("left as they were: 1."));
    assert_eq!(site.sql("SELECT count(*) FROM jobs"), ["1"]);

    // Stands for a starter who may not edit the problem.
    let starter = site.instructor("instructor-1");
    site.sql("UPDATE rejudges SET user_id = (SELECT id FROM users WHERE name = 'instructor-1')");
    let preview = starter.get(&left_open).expect(200);
    assert!(preview.text_of("#failed").contains("An admin can see") && !preview.has(".holdup"));

    std::fs::write(&answer, "2\n").unwrap();
    staff.post("/admin/status/retry", &[]).expect(303);
    wait_until("the judge error is replaced", || !staff.get(&left_open).has("#failed"));
    assert!(staff.get(&left_open).text_of("#tally").starts_with("1 of 1 judged, 0 "));
    let result = learner.get(&format!("/submissions/{id}"));
    assert!(result.text_of("h1") == "Accepted" && !result.has("#judgings"));
}

#[test]
fn a_class_keeps_its_grades_until_its_own_instructor_applies_the_rejudge() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let stranger = site.instructor("instructor-2");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.learner(&site, "learner-1");
    class.assign(&[("points.stone-game.code", "10")]);
    let enrolled = site.api("learner-1");
    let practising = site.api("learner-2");
    let graded = send_nearly_right(&enrolled);
    let practice = send_nearly_right(&practising);
    assert_eq!(judged(&enrolled, &graded)["verdict"], "accepted");
    assert_eq!(judged(&practising, &practice)["verdict"], "accepted");
    add_missed_row(&admin);
    assert!(stranger.post(REJUDGES, &[]).expect(422).alert().contains("nothing to rejudge"));

    assert_eq!(start(&admin, &[]), REJUDGES);
    let listed = |user: &Client| -> Vec<String> {
        user.get(REJUDGES).select("#rejudges a").iter().map(|link| link.attr("href").unwrap().into()).collect()
    };
    let all = listed(&admin);
    let for_class = listed(&class.instructor);
    assert_eq!((all.len(), for_class.len(), listed(&stranger).len()), (2, 1, 0));
    for rejudge in &all {
        finished(&admin, rejudge);
        act(&admin, rejudge, "apply").expect(if *rejudge == for_class[0] { 403 } else { 303 });
    }
    assert_eq!(judged(&practising, &practice)["verdict"], "wrong_answer");
    assert_eq!(judged(&enrolled, &graded)["verdict"], "accepted");

    let preview = class.instructor.get(&for_class[0]).select("#grades td");
    assert_eq!(preview.into_iter().map(|cell| cell.text).collect::<Vec<_>>(), ["learner-1", "Week 1", "10", "0"]);
    act(&class.instructor, &for_class[0], "apply").expect(303);
    assert_eq!(judged(&enrolled, &graded)["verdict"], "wrong_answer");
    assert!(class.instructor.get(&class.path("/audit")).text_of("main").contains("from 10 to 0"));
}
