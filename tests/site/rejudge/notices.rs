//! What a learner hears of a rejudge.

use std::path::Path;

use super::{REJUDGES, act, add_missed_row, finished, nearly_right, verdicts};
use crate::code::RIGHT;
use crate::hacks::solve;
use crate::personal_data::{erase, files_hold};
use crate::support::{Class, Site};
use crate::upgrade::site_from;

#[test]
fn a_learner_hears_of_each_changed_result_and_grade_as_far_as_the_locks_allow() {
    let site = Site::start();
    site.set_clock("2027-03-01T09:00:00Z");
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let unchanged = class.learner(&site, "learner-2");
    let practice = solve(&learner, "stone-game", "c", &nearly_right());
    class.assign(&[("points.stone-game.code", "10"), ("feedback", "verdict"), ("due_at", "2027-03-02T09:00")]);
    let graded = solve(&learner, "stone-game", "c", &nearly_right());
    solve(&unchanged, "stone-game", "c", RIGHT);
    add_missed_row(&admin);

    let staff = &class.instructor;
    staff.post(REJUDGES, &[("reason", "It misses a <b>row</b> that starts with 713.")]).expect(303);
    let listed = staff.get(REJUDGES).select("#rejudges a");
    let [of_class, of_practice] = [0, 1].map(|index| listed[index].attr("href").unwrap().to_owned());
    let failed_test = finished(staff, &of_class).text_of(".failed-test");
    finished(staff, &of_practice);
    assert!(!learner.get("/").has("#unread-notices"));
    let apply = |reason: &str| staff.post(&format!("{of_class}/apply"), &[("reason", reason)]);
    let too_long = "x".repeat(501);
    assert_eq!(apply(&too_long).expect(422).field("reason"), too_long);
    apply("As learner-2 pointed out, a test was missing.").expect(303);
    let first = learner.get("/notices").field("through");
    for _ in 0..2 {
        act(staff, &of_practice, "apply").expect(303);
    }

    assert!(learner.get("/problems").text_of("#unread-notices").contains("2 of your results"));
    assert!(!unchanged.get("/problems").has("#unread-notices"));
    let result = learner.get(&format!("/submissions/{graded}"));
    assert_eq!(verdicts(&result, ".change"), ["Accepted", "Wrong answer"]);
    assert!(result.text_of(".grade-change").contains("from 10 to 0"));
    let locked = learner.get("/notices").text_of("main");
    assert!(!locked.contains("fails on") && !locked.contains("reason given") && locked.contains("only the verdict"));

    site.set_clock("2027-03-03T09:00:00Z");
    let result = learner.get(&format!("/submissions/{practice}"));
    assert!(result.text_of(".cause").ends_with(&format!("It fails on “{failed_test}”.")));
    assert!(learner.get(&format!("/submissions/{graded}")).text_of(".reason").ends_with("a test was missing."));
    assert!(result.text_of(".reason").contains("<b>row</b>") && !result.has(".grade-change"));

    // A page marks only what it showed, and only for its reader.
    unchanged.post("/notices/read", &[("through", "99")]).expect(303);
    learner.post("/notices/read", &[("through", &first)]).expect(303);
    assert!(learner.get("/").text_of("#unread-notices").contains("1 of your results"));
    learner.post("/notices/read", &[("through", &learner.get("/notices").field("through"))]).expect(303);
    assert!(!learner.get("/").has("#unread-notices"));
    assert_eq!(learner.get("/account/data.json").json()["notices"].as_array().unwrap().len(), 2);

    erase(&admin, "learner-2", "learner-2").expect(303);
    assert!(!files_hold(&site, "pointed out"));
    erase(&admin, "learner-1", "learner-1").expect(303);
    assert_eq!(site.sql("SELECT count(*) FROM notices"), ["0"]);
}

#[test]
fn a_rejudge_that_the_first_release_left_open_names_its_test_and_tells_its_learner() {
    let mut site = site_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-0008")));
    site.sql(
        "UPDATE judgings SET verdict = 'accepted', score = 100
         WHERE submission_id = (SELECT submission_id FROM rejudge_results)",
    );
    site.restart();
    let stored = |sql: &str| site.sql(sql).remove(0);
    let staff = site.sign_in(&stored("SELECT name FROM rejudges JOIN users ON users.id = user_id"));
    let rejudge = stored("SELECT '/admin/rejudges/' || public_id FROM rejudges");
    let preview = staff.get(&rejudge);
    act(&staff, &rejudge, "apply").expect(303);
    let result = staff.get(preview.first("#changes a").attr("href").unwrap());
    let failed_test = preview.text_of(".failed-test");
    assert!(!failed_test.is_empty() && result.text_of("#tests tr:has(.wrong_answer) th").starts_with(&failed_test));
    assert_eq!(stored("SELECT failed_test FROM notices"), failed_test);
}
