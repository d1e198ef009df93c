//! Explaining is a second job, which adds to a verdict that is stored and shown already.

use reqwest::Method;
use serde_json::{Value, json};

use crate::code::{ALWAYS_TRUE, RIGHT, judged, submit};
use crate::personal_data::erase;
use crate::rejudge::finished;
use crate::support::{Api, Class, Site, stream_lines, texts, wait_until};

/// Each explanation is leased as it is queued, as if to a worker that never answers. A restart frees it.
fn site_with_stalled_explanations() -> Site {
    let site = Site::start();
    site.sql(
        "CREATE TRIGGER stall AFTER INSERT ON jobs WHEN new.follow_up_rank IS NOT NULL BEGIN
             UPDATE jobs SET lease = 'stalled', lease_until = 1 << 60, tries = 1 WHERE id = new.id;
         END",
    );
    site
}

/// The path of a wrong program that has its verdict.
fn send_wrong(api: &Api) -> String {
    let path = submit(api, "python", ALWAYS_TRUE).expect(201).location().trim_start_matches("/api/v1").to_owned();
    wait_until("it is judged", || !api.get(&path).json()["verdict"].is_null());
    path
}

fn state(submission: &Value) -> Value {
    json!([submission["verdict"], submission["explaining"], submission["counterexample"]["row"]])
}

#[test]
fn the_verdict_is_shown_first_and_is_explained_by_its_own_version_after_a_restart() {
    let mut site = site_with_stalled_explanations();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let path = send_wrong(&api);
    assert_eq!(state(&judged(&api, &path)), json!(["wrong_answer", true, null]), "the wait for it has an end");
    assert_eq!(api.get("/submissions").json()["items"][0]["explaining"], true);
    let page = learner.get(&path);
    assert!(page.text_of("h1") == "Wrong answer" && page.has("#explaining") && page.text.contains("http-equiv"));
    let events = learner.request(Method::GET, &format!("{path}/events")).send().unwrap();
    assert_eq!(stream_lines(events).next().unwrap(), "event: explaining");
    assert_eq!(api.get("/misconceptions").json()["items"], json!([]));

    // The newest version lacks the test that failed.
    site.sql(
        "INSERT INTO problem_versions (problem_id, number, created_at, spec)
         SELECT problem_id, number + 1, 0, json_set(spec, '$.tests', json('[]')) FROM problem_versions
         WHERE id = (SELECT version_id FROM judgings)",
    );
    site.restart();
    assert_eq!(state(&judged(&api, &path)), json!(["wrong_answer", false, [1, 1]]));
    let page = learner.get(&path);
    assert!(page.has("#counterexample") && !page.has("#explaining") && !page.text.contains("http-equiv"));
    assert!(learner.get("/submissions").text_of("main").contains("Always true"));
    assert_eq!(api.get("/misconceptions").json()["items"][0]["id"], "always-true");
    let stored = "SELECT octet_length(work) + octet_length(report) FROM submissions, judgings";
    assert_eq!(site.sql("SELECT max(stored_bytes) FROM users"), site.sql(stored));
}

#[test]
fn an_accepted_program_looks_finished_while_it_awaits_its_retest() {
    let mut site = site_with_stalled_explanations();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let wrong = send_wrong(&api);
    site.restart();
    assert!(judged(&api, &wrong)["failing_input"].is_object());
    let path = submit(&api, "c", RIGHT).expect(201).location().trim_start_matches("/api/v1").to_owned();
    wait_until("it is judged", || !api.get(&path).json()["verdict"].is_null());
    assert_eq!(state(&api.get(&path).json()), json!(["accepted", true, null]));
    let page = learner.get(&path);
    assert!(page.has("#explaining.visually-hidden") && page.text_of("#explaining").is_empty());
    site.restart();
    assert_eq!(judged(&api, &path)["retest"], json!({"input": "1\n2\n1 1\n", "passes": true}));
}

#[test]
fn a_lock_hides_that_an_explanation_is_coming_and_grades_do_not_wait_for_it() {
    let site = site_with_stalled_explanations();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    class.assign(&[("points.stone-game.code", "10"), ("feedback", "samples")]);
    let api = site.api("learner-1");
    let path = send_wrong(&api);
    assert_eq!(state(&judged(&api, &path)), json!(["wrong_answer", false, null]));
    assert!(!learner.get(&path).has("#explaining"));
    assert_eq!(learner.get(&format!("{path}/events")).text, "event: done\ndata: Judged\n\n");
    assert!(class.instructor.get(&path).has("#explaining"));
    assert!(!class.instructor.get(&class.path("/gradebook")).expect(200).has("tbody .grade-mark"));
}

#[test]
fn notes_are_served_as_words_and_a_lock_keeps_only_those_of_the_sample() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let source = "import os\ndef stoneGame(piles):\n    os._exit(3) if len(piles) > 1 else os.abort()\n";
    let path = submit(&api, "python", source).expect(201).location().to_owned();
    let on_sample = "The program ended with exit status 3: an uncaught error, or main did not return 0.";
    let from_search = "The program crashed with SIGABRT. The usual cause is a failed assertion, an uncaught exception or a damaged heap.";
    assert_eq!(judged(&api, &path)["code"]["notes"], json!([on_sample, from_search]));
    class.assign(&[("points.stone-game.code", "10"), ("feedback", "samples")]);
    assert_eq!(judged(&api, &path)["code"]["notes"], json!([on_sample]));
    assert_eq!(texts(&learner.get(path.trim_start_matches("/api/v1")), "p.note"), [on_sample]);
}

#[test]
fn an_explanation_that_is_lost_or_fails_is_given_up_and_the_verdict_stands() {
    let mut site = site_with_stalled_explanations();
    let api = site.api("learner-1");
    let paths = [(); 2].map(|()| send_wrong(&api));
    site.sql(
        "UPDATE jobs SET tries = 4 WHERE explained_judging = 1;
         UPDATE judgings SET report = json_set(report, '$.code.tests', json('[]')) WHERE id = 2",
    );
    site.restart();
    for path in paths {
        assert_eq!(state(&judged(&api, &path)), json!(["wrong_answer", false, null]));
    }
    assert_eq!(site.sql("SELECT count(*) FROM jobs UNION ALL SELECT count(*) FROM judgings"), ["0", "2"]);
}

#[test]
fn a_rejudge_waits_for_no_explanation_and_its_results_get_their_own() {
    let mut site = site_with_stalled_explanations();
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let path = send_wrong(&api);
    send_wrong(&site.api("learner-2"));
    let rejudge = admin.post("/admin/rejudges", &[]).expect(303).location().to_owned();
    assert!(finished(&admin, &rejudge).text_of("#tally").starts_with("2 of 2 judged, 0 "));
    admin.post(&format!("{rejudge}/apply"), &[]).expect(303);
    assert_eq!(state(&api.get(&path).json()), json!(["wrong_answer", true, null]));
    erase(&admin, "learner-2", "learner-2").expect(303);
    assert_eq!(site.sql("SELECT count(*) FROM jobs"), ["2"]);

    let stored_bytes = site.sql("SELECT stored_bytes FROM users");
    site.restart();
    wait_until("the jobs end", || site.sql("SELECT id FROM jobs").is_empty());
    assert_eq!(state(&api.get(&path).json()), json!(["wrong_answer", false, [1, 1]]));
    assert_eq!(site.sql("SELECT coalesce(misconception, '') FROM judgings ORDER BY id"), ["", "always-true"]);
    assert_eq!(site.sql("SELECT stored_bytes FROM users"), stored_bytes);
}
