//! What the staff see of a class's progress and mistakes.

use crate::support::{Class, Client, Site, texts};

pub const ALWAYS_TRUE: &str = "def stoneGame(piles):\n    return True\n";
const CRASH: &str = "def stoneGame(piles):\n    return piles[len(piles)]\n";

/// Sends a program and waits for its verdict.
pub fn send(learner: &Client, language: &str, source: &str) {
    let sent = learner.post("/problems/stone-game/code", &[("language", language), ("source", source)]).expect(303);
    learner.get(&format!("{}/events", sent.location())).expect(200);
}

#[test]
fn each_learner_is_at_one_stage_and_mistakes_are_counted_by_learner() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let [idle, stuck, working, finished] = [1, 2, 3, 4].map(|i| class.learner(&site, &format!("learner-{i}")));
    send(&idle, "python", CRASH);
    let path = format!("/assignments/{}/insight", class.assign(&[("points.stone-game.code", "10")]));
    for source in [ALWAYS_TRUE, ALWAYS_TRUE, CRASH] {
        send(&stuck, "python", source);
    }
    send(&working, "python", CRASH);
    send(&finished, "python", "(");
    send(&finished, "python", ALWAYS_TRUE);
    send(&finished, "c", crate::code::RIGHT);

    let page = class.instructor.get(&path).expect(200);
    for (number, list) in (1..).zip(["#not-started", "#stuck", "#working", "#finished"]) {
        assert_eq!(texts(&page, &format!("{list} a")), [format!("learner-{number}")], "{list}");
    }
    assert_eq!(texts(&page, "#attempts summary"), ["Attempt 2 (1)", "Tried, not solved (2)"]);

    assert_eq!(texts(&page, ".misconception h4"), ["Always true"]);
    assert_eq!(page.text_of(".misconception summary"), "2 learners, 1 not mended");
    assert_eq!(page.first("#mistakes .solid").attr("width"), Some("50%"));
    assert_eq!(texts(&page, ".misconception .coin"), ["1", "1"]);
    class.instructor.get(page.first(".misconception .row-links a").attr("href").unwrap()).expect(200);

    assert_eq!(texts(&page, ".bug-group h4"), ["Bug 1: Runtime error on “[1]”"]);
    assert!(page.first(".bug-group p").text.starts_with("A line reaches outside"));
    assert_eq!(texts(&page, ".bug-group .names a"), ["learner-2", "learner-3"]);
    let named = class.instructor.get(page.first(".misconception .to-group").attr("href").unwrap());
    assert!(named.text_of(".bug-counts").starts_with("2 learners, of whom 1 got past it"));
}

#[test]
fn a_learner_with_no_attempt_left_is_stuck() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let assignment = class.assign(&[("points.stone-game.tests", "10"), ("attempt_limit", "1")]);
    let path = format!("/assignments/{assignment}/insight");
    assert!(class.instructor.get(&path).text_of(".empty").contains("no learners"));
    class.learner(&site, "learner-1").post("/problems/stone-game/tests", &[("cases", "[1] => false")]).expect(303);
    assert!(class.instructor.get(&path).text_of("#stuck li").ends_with("no attempt left"));
}

#[test]
fn a_learner_whose_only_attempt_was_a_game_with_help_is_stuck() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let terms = [("points.stone-game.play", "10"), ("attempt_limit", "1"), ("hints", "true"), ("explorer", "true")];
    let path = format!("/assignments/{}/insight", class.assign(&terms));
    let api = crate::deadlines::enrol(&site, &class, "learner-1");
    let game = api.post("/problems/stone-game/games", serde_json::json!({})).expect(201).json();
    crate::deadlines::act(&api, &game, serde_json::json!({"action": "hint"})).expect(200);
    assert!(class.instructor.get(&path).text_of("#stuck li").ends_with("no attempt left"));
}

#[test]
fn a_learner_who_was_graded_on_paper_is_not_among_those_who_have_not_started() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.learner(&site, "learner-1");
    let path = format!("/assignments/{}/insight", class.assign(&[("points.stone-game.tests", "10")]));
    let link = class.instructor.get(&path).first("#not-started a");
    class.instructor.post(link.attr("href").unwrap(), &[("points", "10"), ("reason", "On paper")]).expect(303);
    let page = class.instructor.get(&path);
    assert!(!page.has("#not-started a"));
    assert_eq!(texts(&page, "#graded a"), ["learner-1"]);
}
