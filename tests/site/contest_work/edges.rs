//! A contest's rarer cases: competitors with other ties, hidden originals, near ties and final standings.

use serde_json::json;

use super::send;
use crate::code::judged;
use crate::deadlines::detail;
use crate::scoreboard;
use crate::standings::decide;
use crate::support::{Class, at_minute, stone_game_contest, texts};

#[test]
fn an_admin_who_has_entered_cannot_send_before_the_start() {
    let (site, contest, copy) = stone_game_contest(&[]);
    contest.contestant(&site, "admin-1");
    site.sql("UPDATE users SET role = 'admin' WHERE name = 'admin-1'");
    assert!(detail(send(&site.api("admin-1"), &copy, Some(&contest.id)), 409).contains("has not started"));
}

#[test]
fn a_competitor_is_pointed_to_the_copy_of_the_same_title_unless_an_assignment_wants_the_work() {
    let (site, contest, first) = stone_game_contest(&[]);
    let second = contest.add_problem("stone-game-margin");
    let learner = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 1);
    for (original, copy) in [("stone-game", first), ("stone-game-margin", second)] {
        assert!(detail(send(&api, original, None), 409).contains(&format!("({copy})")));
    }
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.admit(&learner);
    let id = class.assign(&[("points.stone-game.code", "10")]);
    assert_eq!(send(&api, "stone-game", None).expect(201).json()["assignment"], json!(id));
}

#[test]
fn a_contest_that_starts_within_a_minute_binds_its_teams_from_that_second() {
    let (site, contest, copy) = stone_game_contest(&[("starts_at", "2027-03-01T10:00:30")]);
    let learner = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 0);
    // A first request may note its use of the session or the token, which would empty the cache.
    for _ in 0..2 {
        api.get("/contests").expect(200);
        learner.get("/problems/stone-game").expect(200);
    }
    site.set_clock("2027-03-01T10:00:30Z");
    assert!(detail(send(&api, "stone-game", None), 409).contains(&format!("({copy})")));
}

#[test]
fn a_copy_is_listed_in_place_of_an_original_that_is_hidden() {
    let (site, _contest, copy) = stone_game_contest(&[]);
    site.admin("admin-1").post("/admin/problems/stone-game/published", &[("published", "false")]).expect(303);
    at_minute(&site, 120);
    assert!(site.visitor().get("/problems").has(&format!(".problem-list a[href='/problems/{copy}']")));
}

#[test]
fn the_hacks_page_says_why_a_team_cannot_hack() {
    for (hack_minutes, why) in [("0", "has no hacking phase"), ("30", "Only teams in the official standings")] {
        let (site, contest, _) = stone_game_contest(&[("hack_minutes", hack_minutes)]);
        let learner = contest.contestant(&site, "learner-1");
        decide(&contest, "learner-1", "disqualify");
        at_minute(&site, 120);
        assert!(learner.get(&contest.path("/hacks")).expect(200).text_of("main").contains(why));
        site.learner("onlooker").get(&contest.path("/hacks")).expect(403);
    }
}

#[test]
fn work_in_a_final_contest_is_not_offered_for_a_rejudge() {
    let (site, contest, copy) = stone_game_contest(&[]);
    contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 1);
    let sent = judged(&api, send(&api, &copy, None).expect(201).location());
    let page = format!("/submissions/{}", sent["id"].as_str().unwrap());
    let is_offered = || contest.juror.get(&page).expect(200).has("input[name=submission]");
    assert!(is_offered());
    at_minute(&site, 121);
    contest.juror.post(&contest.path("/finalize"), &[]).expect(303);
    assert!(!is_offered());
}

#[test]
fn only_a_contest_for_points_promises_each_groups_points() {
    let promises = ["ioi", "icpc"].map(|scoring| {
        let (site, contest, copy) = stone_game_contest(&[("scoring", scoring)]);
        contest.contestant(&site, "learner-1");
        at_minute(&site, 1);
        let problem = site.api("learner-1").get(&format!("/problems/{copy}")).expect(200).json();
        problem["locks"]["reports"].as_str().unwrap().contains("each group's points")
    });
    assert_eq!(promises, [true, false]);
}

#[test]
fn a_hundredth_of_a_point_parts_two_ranks() {
    let (site, contest, _) = stone_game_contest(&[("scoring", "ioi")]);
    for (name, points) in [("learner-1", 20.01), ("learner-2", 20.02)] {
        contest.contestant(&site, name);
        scoreboard::send(&site, name, 5);
        scoreboard::judge(&site, "partial", &[points]);
    }
    at_minute(&site, 10);
    let board = contest.juror.get(&contest.path("/scoreboard"));
    assert_eq!(texts(&board, "#standings tbody tr > :nth-child(-n+2)"), ["1", "learner-2", "2", "learner-1"]);
}

#[test]
fn publishing_a_running_contests_problem_shows_it_to_no_onlooker() {
    let (site, contest, copy) = stone_game_contest(&[]);
    contest.juror.post(&format!("/admin/problems/{copy}/published"), &[("published", "true")]).expect(303);
    at_minute(&site, 1);
    site.visitor().get(&format!("/problems/{copy}")).expect(404);
}
