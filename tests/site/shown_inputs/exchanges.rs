//! The exchange of an interactive program.

use serde_json::json;

use super::send;
use crate::support::{Class, Site, texts};

const PROBLEM: &str = "beat-the-engine";
const GREEDY: &str = include_str!("../../../problems/beat-the-engine/submissions/wrong_answer/greedy.py");
/// Right on the sample alone.
const PLAYS_BY_ROTE: &str = "n = int(input())\ninput()\nfor i in range(0, n, 2):
    print('right' if n == 4 and i == 0 else 'left', flush=True)\n    if i + 1 < n: input()\n";

#[test]
fn the_exchange_is_shown_in_order_for_a_sample_and_never_for_a_hidden_test_or_under_a_lock() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let (lost, path) = send(&api, PROBLEM, GREEDY);
    assert_eq!(lost["exchange"]["lines"][1], json!({"from": "judge", "text": "3 9 1 2\n", "skipped": 0}));
    let said = texts(&learner.get(&path), "#exchange li");
    assert_eq!(said[..4], ["Judge 4", "Judge 3 9 1 2", "Program left", "Judge left"]);

    let (hidden, _) = send(&api, PROBLEM, PLAYS_BY_ROTE);
    assert_eq!((&hidden["verdict"], hidden.get("exchange")), (&json!("wrong_answer"), None));

    let (silent, _) = send(&api, PROBLEM, "import os\nos.read(0, 99)\nwhile os.read(0, 99): pass");
    assert_eq!(silent["exchange"]["verdict"], "time_limit");
    assert_eq!(silent["exchange"]["lines"].as_array().unwrap().len(), 2);

    let (flood, _) = send(&api, PROBLEM, "print('x' * 100_000 + '\\n' + 'left\\n' * 100_000)");
    assert!(flood["exchange"].is_object() && flood["exchange"].to_string().len() < 10_000, "{flood}");

    class.assign(&[("points.beat-the-engine.code", "10"), ("feedback", "samples")]);
    assert!(api.get(&path).json().get("exchange").is_none() && !learner.get(&path).has("#exchange"));
}
