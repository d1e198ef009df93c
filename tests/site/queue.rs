//! The queue, through a real server.

use serde_json::Value;

use crate::code::{ALWAYS_TRUE, judged, submit};
use crate::support::{Api, Site, wait_until};

/// Keeps a worker busy for a while without keeping a core busy.
const SLOW: &str = "import time\ntime.sleep(1)\ninput()\nraise SystemExit(1)\n";

fn queue(api: &Api, source: &str) -> String {
    submit(api, "python", source).expect(201).location().to_string()
}

fn count(site: &Site, query: &str) -> i64 {
    site.sql(query)[0].parse().unwrap()
}

#[test]
fn programs_caught_by_a_crash_or_a_stop_are_judged_once_after_the_next_start() {
    let mut site = Site::builder().args(&["--slots", "1"]).start();
    let api = site.api("learner-1");
    let locations = [SLOW, ALWAYS_TRUE, ALWAYS_TRUE].map(|source| queue(&api, source));
    site.kill();
    site.restart();
    site.restart();
    let verdicts = locations.map(|location| judged(&api, &location)["verdict"].clone());
    assert_eq!(verdicts, ["runtime_error", "wrong_answer", "wrong_answer"]);
    assert_eq!(count(&site, "SELECT count(*) FROM judgings"), 3);
    assert_eq!(count(&site, "SELECT count(*) FROM jobs"), 0);
}

#[test]
fn a_flood_does_not_delay_another_learner_or_the_pages() {
    let site = Site::builder().args(&["--slots", "1"]).start();
    let flooder = site.api("learner-1");
    let other = site.api("learner-2");
    let browser = site.sign_in("learner-1");
    let flood: Vec<String> = (0..30).map(|_| queue(&flooder, SLOW)).collect();
    assert_eq!(judged(&other, &queue(&other, ALWAYS_TRUE))["verdict"], "wrong_answer");

    let last = flood.last().unwrap();
    assert_eq!(flooder.get(last).json()["verdict"], Value::Null);
    let page = browser.get(last.trim_start_matches("/api/v1")).expect(200);
    assert_eq!(page.text_of("#stage"), "Waiting in the queue");
    assert!(page.text.contains(r#"<noscript><meta http-equiv="refresh""#));
}

#[test]
fn one_learners_long_programs_leave_a_slot_for_another() {
    let site = Site::builder().args(&["--slots", "3"]).start();
    let sleeper = site.api("learner-1");
    let other = site.api("learner-2");
    let asleep: Vec<_> = (0..4).map(|_| queue(&sleeper, "import time\ntime.sleep(1000)\n")).collect();
    wait_until("they are begun", || count(&site, "SELECT count(lease) FROM jobs") >= 2);
    assert_eq!(judged(&other, &queue(&other, ALWAYS_TRUE))["verdict"], "wrong_answer");
    assert_eq!(count(&site, "SELECT count(lease) FROM jobs"), 2);
    assert_eq!(sleeper.get(&asleep[3]).json()["verdict"], Value::Null);
}

#[test]
fn a_second_server_on_one_data_folder_is_refused() {
    let message = Site::start().command(&["serve", "--listen", "127.0.0.1:0"]).failure();
    assert!(message.contains("another server"), "{message}");
}
