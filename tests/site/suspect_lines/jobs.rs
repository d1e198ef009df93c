//! The search is a third job, for which nothing else waits.

use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::{Value, json};

use super::{CODE_PART, SLIP, on_line_7, send, store};
use crate::code::judged;
use crate::personal_data::erase;
use crate::rejudge::finished;
use crate::support::{Api, Class, Site, stream_lines, wait_for, wait_until};

/// Each search is leased as it is queued, as if to a worker that never answers. A restart frees it.
fn site_with_stalled_searches() -> Site {
    let site = Site::builder().repairing().start();
    site.sql(
        "CREATE TRIGGER stall AFTER INSERT ON jobs WHEN new.is_side BEGIN
             UPDATE jobs SET lease = 'stalled', lease_until = 1 << 60, tries = 1 WHERE id = new.id;
         END",
    );
    site
}

fn explained(api: &Api, path: &str) -> Value {
    wait_for("it has a failing input", || Some(api.get(path).json()).filter(|it| it["failing_input"].is_object()))
}

#[test]
fn the_failing_input_is_shown_first_and_only_those_who_may_see_lines_wait_for_them() {
    let site = site_with_stalled_searches();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let path = send(&api, SLIP);
    let submission = explained(&api, &path);
    assert_eq!(json!([submission["explaining"], submission["suspect"]]), json!([true, null]));
    assert_eq!(api.get("/submissions").json()["items"][0]["explaining"], true);
    let start = Instant::now();
    assert_eq!(api.get(&format!("{path}?wait=1")).json()["explaining"], true);
    assert!(start.elapsed() >= Duration::from_secs(1));
    let page = learner.get(&path);
    assert!(page.has("#counterexample") && page.has("#explaining") && page.text.contains("http-equiv"));
    let events = learner.request(Method::GET, &format!("{path}/events")).send().unwrap();
    assert_eq!(stream_lines(events).next().unwrap(), "event: repairing");

    class.assign(&[CODE_PART, ("suspect_lines", "none")]);
    let path = send(&api, SLIP);
    let submission = judged(&api, &path);
    assert!(submission["explaining"] == false && submission["failing_input"].is_object(), "{submission}");
    assert!(!learner.get(&path).has("#explaining"));
    assert!(learner.get(&path).text_of("#lines-locked").starts_with("Suspect lines are locked"));
    assert_eq!(learner.get(&format!("{path}/events")).text, "event: done\ndata: Judged\n\n");
    let with_comment_form = class.instructor.get(&path);
    assert!(with_comment_form.text.contains("Look again") && !with_comment_form.text.contains("http-equiv"));
    assert_eq!(site.sql("SELECT follow_up_rank = 0 FROM jobs ORDER BY id"), ["1", "0"], "nobody awaits the second");
}

#[test]
fn a_search_that_is_lost_is_given_up_and_the_explanation_stands() {
    let mut site = site_with_stalled_searches();
    let api = site.api("learner-1");
    let path = send(&api, SLIP);
    explained(&api, &path);
    site.sql("UPDATE jobs SET tries = 4");
    site.restart();
    let submission = judged(&api, &path);
    assert_eq!(json!([submission["explaining"], submission["suspect"]]), json!([false, null]));
    assert_eq!(submission["counterexample"]["row"], json!([1, 1]));
    assert!(site.sql("SELECT id FROM jobs").is_empty());
}

#[test]
fn a_rejudge_searches_last_and_only_for_each_latest_program_and_an_erasure_drops_the_search() {
    let site = site_with_stalled_searches();
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let paths = [(); 2].map(|()| send(&api, SLIP));
    paths.iter().for_each(|path| drop(explained(&api, path)));
    let rejudge = admin.post("/admin/rejudges", &[]).expect(303).location().to_owned();
    finished(&admin, &rejudge);
    admin.post(&format!("{rejudge}/apply"), &[]).expect(303);
    wait_until("the new results are explained", || site.sql("SELECT id FROM jobs WHERE NOT is_side").is_empty());
    assert_eq!(paths.map(|path| api.get(&path).json()["explaining"].take()), [false, true]);
    assert_eq!(site.sql("SELECT follow_up_rank FROM jobs ORDER BY id"), ["0", "1", &i64::MAX.to_string()]);
    erase(&admin, "learner-1", "learner-1").expect(303);
    assert!(site.sql("SELECT id FROM jobs").is_empty());
}

#[test]
fn a_rejudge_keeps_lines_on_the_same_tests_and_searches_for_them_again_on_others() {
    let site = site_with_stalled_searches();
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let paths = [(); 2].map(|()| send(&api, SLIP));
    paths.iter().for_each(|path| drop(explained(&api, path)));
    store(&site, &paths[0], &on_line_7(false));
    let after_a_rejudge = || {
        site.sql("DELETE FROM jobs");
        let rejudge = admin.post("/admin/rejudges", &[]).expect(303).location().to_owned();
        finished(&admin, &rejudge);
        admin.post(&format!("{rejudge}/apply"), &[]).expect(303);
        wait_until("the new results are explained", || site.sql("SELECT id FROM jobs WHERE NOT is_side").is_empty());
        let older = api.get(&paths[0]).json();
        json!([older["suspect"]["lines"], older["explaining"]])
    };
    // The failing input is a new one, so its first wrong cell is still to come.
    assert_eq!(after_a_rejudge(), json!([[7], true]));
    site.sql(
        "UPDATE judgings SET version_id = (SELECT min(id) FROM problem_versions WHERE id != judgings.version_id AND number = 1)
         WHERE current",
    );
    assert_eq!(after_a_rejudge(), json!([null, true]));
}
