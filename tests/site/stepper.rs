//! Traces on their way from the tracer to their readers.

use serde_json::{Value, json};

use crate::code::{ALWAYS_TRUE, RIGHT, judged, submit};
use crate::personal_data::erase;
use crate::support::{Api, Class, Reply, Site, texts, wait_for, wait_until};
use crate::suspect_lines::SLIP;

/// Each trace's job is leased as it is queued, as if to a worker that never answers. A restart frees it.
const STALL: &str = "CREATE TRIGGER stall AFTER INSERT ON jobs WHEN new.payload LIKE '%trace%' BEGIN
    UPDATE jobs SET lease = 'stalled', lease_until = 1 << 60, tries = 1 WHERE id = new.id; END";

/// The path of its page, which the API takes too.
fn send(api: &Api, language: &str, source: &str) -> String {
    let path = submit(api, language, source).expect(201).location().trim_start_matches("/api/v1").to_owned();
    wait_until("it is explained", || judged(api, &path)["explaining"] == false);
    path
}

fn try_out(api: &Api, mut body: Value) -> String {
    body["language"] = "python".into();
    let started = api.post("/problems/stone-game/trials", body).expect(201);
    api.get(&format!("{}?wait=100", started.location())).expect(200);
    started.location().trim_start_matches("/api/v1").to_owned()
}

/// The API's reply for a submission or a trial, once it is no longer waiting.
pub fn traced(api: &Api, path: &str) -> Reply {
    wait_for("the trace's job has ended", || Some(api.get(&format!("{path}/trace"))).filter(|it| it.status != 202))
}

#[test]
fn a_trace_follows_the_stored_failing_input_and_goes_with_its_author() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let source = SLIP.replace("len(piles)", "len(piles); tag = '</script></noscript><i>'");
    let path = send(&api, "python", &source);
    let trace = traced(&api, &path).expect(200).json();
    assert_eq!(trace["input"], judged(&api, &path)["failing_input"]["input"]);
    assert_eq!(json!([trace["output"], trace["ending"]]), json!(["true\n", "finished"]));
    let steps = trace["steps"].as_array().unwrap();
    assert!((2..=7).all(|line| steps.iter().any(|step| step["line"] == line)), "{trace}");

    let link = learner.get(&path).first("#step-through").attr("href").unwrap().to_owned();
    let page = learner.get(&link).expect(200);
    assert_eq!(texts(&page, "#run-text .expected pre"), ["false"]);
    assert!(page.text.contains("gap[1] = 0 (was 1).") && page.text.contains("stoneGame([1, 1]) returns True."));
    assert!(page.text_of("#story").contains("\\u003c/script>") && !page.text.contains("<i>"));
    site.admin("admin-1").get(&link).expect(200);
    assert_eq!(site.sql("SELECT count(*) FROM traces"), ["1"]);

    // As an earlier release stored it.
    site.sql(
        "UPDATE judgings SET report = json_set(json_remove(report, '$.failing_input'), '$.counterexample.row', json('[4,4]'))",
    );
    let other = traced(&site.api("admin-1"), &path).expect(200).json();
    assert_eq!(other["input"], trace["input"].as_str().unwrap().replace("1 1", "4 4"));
    assert_ne!(other["steps"], trace["steps"]);
    erase(&site.sign_in("admin-1"), "learner-1", "learner-1").expect(303);
    assert_eq!(site.sql("SELECT count(*) FROM traces"), ["0"]);
}

#[test]
fn a_refusal_names_its_cause_and_a_lock_gives_every_program_the_same_one() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let wrong = send(&api, "python", ALWAYS_TRUE);
    let right = send(&api, "c", RIGHT);
    let untraced = send(&api, "javascript", "var stoneGame = function(piles) { return true; };");
    let broken = try_out(&api, json!({"source": "(", "input": "1"}));
    let rerun = try_out(&api, json!({"source": SLIP, "rerun": wrong.rsplit('/').next()}));
    for (path, cause) in [(&right, "no failing input"), (&untraced, "has no tracer"), (&broken, "did not compile")] {
        let refusal = traced(&api, path).expect(409);
        assert!(refusal.text.contains(cause), "{refusal:?}");
    }
    assert!(learner.get(&untraced).has("#counterexample") && !learner.get(&untraced).has("#step-through"));
    assert_eq!(traced(&api, &rerun).json()["input"], traced(&api, &wrong).json()["input"]);

    class.assign(&[("points.stone-game.code", "10"), ("feedback", "samples")]);
    let why = judged(&api, &wrong)["withheld"].clone();
    for path in [&wrong, &right, &untraced, &broken, &rerun] {
        assert_eq!(traced(&api, path).expect(403).json()["detail"], why);
    }
    traced(&site.api("instructor-1"), &wrong).expect(200);
}

#[test]
fn jobs_and_stored_traces_are_bounded_and_a_failure_can_be_tried_again() {
    let mut site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    site.set_clock("2027-03-01T08:00:00Z");
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let trial = |pile: usize| try_out(&api, json!({"source": ALWAYS_TRUE, "input": format!("[{pile}]")}));
    let trials: Vec<_> = (1..=7).map(trial).collect();
    site.sql(STALL);
    std::thread::scope(|scope| {
        for path in [&trials[0], &trials[0], &trials[1], &trials[2]] {
            scope.spawn(|| assert!(learner.get(&format!("{}/trace", *path)).expect(200).has("#running")));
        }
    });
    assert_eq!(site.sql("SELECT count(*) FROM jobs WHERE follow_up_rank IS NOT NULL AND NOT is_side"), ["3"]);
    assert!(traced(&api, &trials[3]).expect(429).text.contains("still waiting"));

    site.sql("DROP TRIGGER stall; UPDATE jobs SET tries = 4");
    site.restart();
    assert!(traced(&api, &trials[0]).expect(503).text.contains("Try again in 10 s"));
    assert!(learner.get(&format!("{}/trace", trials[0])).expect(503).alert().contains("no fault of the program"));
    wait_until("all have failed", || site.sql("SELECT id FROM jobs").is_empty());
    site.set_clock("2027-03-01T08:00:10Z");
    for (pile, path) in (1..).zip(&trials) {
        let input = traced(&api, path).expect(200).json()["input"].clone();
        assert!(input.as_str().unwrap().ends_with(&format!("1\n{pile}\n")), "{input}");
    }
    assert_eq!(site.sql("SELECT count(*) FROM traces"), ["5"]);
    // The oldest trials make way, and take their traces with them.
    (8..=15).for_each(|pile| drop(trial(pile)));
    assert_eq!(site.sql("SELECT count(*) FROM traces"), ["3"]);
}

#[test]
fn only_making_a_trace_counts_against_the_rate_limit() {
    let site = Site::builder().args(&["--submissions-per-minute", "3"]).start();
    let api = site.api("learner-1");
    let trials = ["1", "2"].map(|input| try_out(&api, json!({"source": ALWAYS_TRUE, "input": input})));
    for _ in 0..5 {
        traced(&api, &trials[0]).expect(200);
    }
    // The allowance comes back with time, so it is used up just before.
    let unread = json!({"language": "python", "source": "", "input": "1"});
    wait_until("it is used up", || api.post("/problems/stone-game/trials", &unread).status == 429);
    traced(&api, &trials[1]).expect(429);
    traced(&api, &trials[0]).expect(200);
}
