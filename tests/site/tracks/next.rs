//! What the home page suggests.

use super::{make_track, solve_stone_game};
use crate::answers::{answer, deal, stones_margin};
use crate::code::{RIGHT, judged, submit};
use crate::support::{Class, Client, Site, texts};

fn suggested(learner: &Client) -> Vec<String> {
    texts(&learner.get("/").expect(200), ".next-steps h3")
}

#[test]
fn assigned_work_comes_first_then_the_track_then_an_open_mistake() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    assert_eq!(suggested(&learner), ["Coins in a Line II"]);

    answer(&api, &deal(&api).0, 1000).expect(201);
    site.sql("UPDATE judgings SET misconception = 'author:Hasty'");
    solve_stone_game(&api);
    let id = class.assign(&[("points.take-three.code", "10")]);
    let home = learner.get("/");
    assert_eq!(suggested(&learner), ["Take Three", "Coins in a Line: the Margin", "Stone Game"]);
    let address = format!("/problems/take-three?kind=code&assignment={id}");
    assert_eq!(home.first("#assigned a").attr("href"), Some(address.as_str()));
    assert_eq!(texts(&home, ".next-steps .eyebrow"), ["Assigned in Algorithms", "Next in Games"]);
    assert!(home.text_of(".next-steps li:last-child").contains("“Hasty” is still open"));

    assert_eq!(judged(&api, submit(&api, "c", RIGHT).location())["verdict"], "accepted");
    assert!(!learner.get("/").text_of(".next-steps").contains("Hasty"));
}

#[test]
fn assigned_work_is_suggested_only_while_it_can_earn_and_a_timed_one_keeps_its_problems_back() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let is_assigned = || learner.get("/").has("#assigned");
    for (error, limit) in [(0, ""), (1000, "1")] {
        class.assign(&[("points.stone-game.answer", "5"), ("attempt_limit", limit)]);
        assert!(is_assigned());
        let (question, row) = deal(&api);
        answer(&api, &question, stones_margin(&row) + error).expect(201);
        assert!(!is_assigned());
    }
    class.assign(&[("points.two-ends.code", "5"), ("opens_at", "2098-01-01T00:00")]);
    assert!(!is_assigned());
    let quiz = class.assign(&[("title", "Quiz"), ("points.two-ends.code", "5"), ("window_minutes", "30")]);
    assert_eq!(suggested(&learner)[0], "Quiz");
    assert!(!learner.get("/").text.contains("two-ends"));
    learner.post(&format!("/assignments/{quiz}/start"), &[]).expect(303);
    assert_eq!(suggested(&learner)[0], "Two Ends");
}

#[test]
fn the_track_is_the_one_that_holds_the_latest_work() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    make_track(&class.instructor, &[("step.stone-game", "1"), ("step.two-ends", "2")]);
    solve_stone_game(&site.api("learner-1"));
    assert_eq!(learner.get("/").text_of(".next-steps .eyebrow"), "Next in Ours");
    assert_eq!(suggested(&learner)[0], "Two Ends");

    learner.post("/problems/take-three/tests", &[("cases", "[1] => tie")]).expect(303);
    assert_eq!(learner.get("/").text_of(".next-steps .eyebrow"), "Next in Games");
    assert_eq!(suggested(&learner)[0], "Take Three");
}
