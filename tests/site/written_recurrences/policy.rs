//! Recurrences in assignments, contests and rejudges.

use serde_json::{Value, json};

use super::{EVERY_OTHER, ROBBER, STONES, judged, page_of, send};
use crate::rejudge::finished;
use crate::support::{Class, Site, assignment_form, at_minute, stone_game_contest};

const POINTS: (&str, &str) = ("points.house-robber.recurrence", "8");

fn class_with_learner(site: &Site) -> Class {
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.learner(site, "learner-1");
    class
}

#[test]
fn it_earns_points_and_only_one_that_can_be_read_uses_an_attempt() {
    let site = Site::start();
    let class = class_with_learner(&site);
    class.assign(&[POINTS, ("attempt_limit", "2")]);
    let api = site.api("learner-1");
    let grade = || api.get("/assignments").json()["items"][0]["grade"].clone();
    for _ in 0..3 {
        send(&api, "house-robber", "answer = (").expect(422);
    }
    judged(&api, "house-robber", EVERY_OTHER);
    assert_eq!(grade(), 0.0);
    assert!(judged(&api, "house-robber", ROBBER)["assignment"].is_string());
    assert_eq!(grade(), 8.0);
    assert!(class.instructor.get(&class.path("/gradebook")).expect(200).text_of("tbody").contains('8'));
    assert!(site.sign_in("learner-1").get("/account/data.json").text.contains("most(i+2)"));
}

#[test]
fn points_for_it_lock_the_editorial_and_the_explorer_of_that_problem_unless_the_instructor_says_otherwise() {
    let site = Site::start();
    let class = class_with_learner(&site);
    let mut fields = vec![
        POINTS,
        ("points.stone-game.recurrence", "1"),
        ("points.coins-margin.code", "1"),
        ("editorials", "true"),
        ("explorer", "true"),
        ("hints", "true"),
    ];
    let id = class.assign(&fields);
    let api = site.api("learner-1");
    let learner = site.sign_in("learner-1");
    let statuses = |slug: &str| {
        let editorial = api.post(&format!("/problems/{slug}/editorial"), json!({})).status;
        let explorer = format!("/problems/{slug}/explore");
        (editorial, learner.get(&explorer).status, site.visitor().get(&explorer).status)
    };
    assert_eq!(statuses("stone-game"), (403, 403, 303));
    assert_eq!(statuses("coins-margin"), (200, 200, 200));
    let aids = |slug: &str| {
        let table = learner.get(&format!("/problems/{slug}?kind=table"));
        (api.get(&format!("/problems/{slug}/hints")).status, table.text.contains("How a cell is worked out"))
    };
    assert_eq!([aids("stone-game"), aids("coins-margin")], [(403, false), (200, true)]);
    assert!(learner.get(&format!("/assignments/{id}")).text.contains("except where a recurrence earns points"));

    // The problem's own recurrence says in words what its cells are.
    let spec = &site.sql("SELECT spec ->> '$.recurrence.source' FROM problem_versions v JOIN problems p ON p.id = v.problem_id WHERE slug = 'house-robber'")[0];
    let meaning = spec.split('"').nth(1).unwrap().split('{').next().unwrap().trim();
    let wrong = judged(&api, "house-robber", EVERY_OTHER);
    assert!(!wrong.to_string().contains(meaning));
    assert_eq!(learner.get("/problems/house-robber?kind=recurrence").field("source").trim(), EVERY_OTHER.trim());
    assert!(!learner.get(&page_of(&wrong)).text.contains(meaning));
    for path in ["", "?kind=recurrence", "/editorial", "/explore"] {
        let path = format!("/problems/house-robber{path}");
        assert!(!learner.get(&path).text.contains(meaning) && !api.get(&path).text.contains(meaning), "{path}");
    }
    assert_eq!(statuses("house-robber").0, 403);

    fields.push(("recurrence_help", "true"));
    let seen = class.instructor.get(&format!("/assignments/{id}/edit")).field("seen");
    let form = assignment_form(&fields).into_iter().chain([("seen", &*seen)]).collect::<Vec<_>>();
    class.instructor.post(&format!("/assignments/{id}/edit"), &form).expect(303);
    assert_eq!(statuses("stone-game"), (200, 200, 200));
}

#[test]
fn limited_feedback_keeps_back_all_but_the_samples() {
    for feedback in ["samples", "verdict"] {
        let site = Site::start();
        class_with_learner(&site).assign(&[POINTS, ("feedback", feedback)]);
        let result = judged(&site.api("learner-1"), "house-robber", EVERY_OTHER);
        assert_eq!(result["verdict"], "wrong_answer");
        let details = &result["recurrence"];
        assert!([&result["failing_input"], &result["diagnosis"], &details["cost"]].into_iter().all(Value::is_null));
        let tests = details["tests"].as_array().unwrap();
        assert!(tests.iter().all(|test| test["sample"] == true) && tests.is_empty() == (feedback == "verdict"));
        assert_eq!(details["table"], json!([]));
        let page = site.sign_in("learner-1").get(&page_of(&result)).expect(200);
        assert!(page.has("#withheld") && !page.has(".own-table, #cost"));
    }
}

#[test]
fn the_preview_does_not_work_out_a_row_that_is_dealt_for_points() {
    let site = Site::start();
    class_with_learner(&site).assign(&[("points.stone-game.answer", "5"), ("explorer", "true")]);
    let row = site.api("learner-1").post("/problems/stone-game/questions", json!({})).json()["row"].to_string();
    let fields = [("source", STONES), ("input", &row)];
    let page = site.sign_in("learner-1").post("/problems/stone-game/recurrence/preview", &fields).expect(200);
    assert!(page.text_of(".trouble").contains("dealt to you") && !page.has(".own-table"));
}

#[test]
fn a_competing_team_gets_no_verdict_on_one_in_the_contest_or_beside_it() {
    let (site, contest, slug) = stone_game_contest(&[]);
    let contestant = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 5);
    assert!(send(&api, &slug, STONES).expect(409).text.contains("takes only code"));
    assert!(send(&api, "stone-game", STONES).expect(409).text.contains("You are competing"));
    let fields = [("source", STONES), ("alone", "1")];
    contestant.post(&format!("/problems/{slug}/recurrence/preview"), &fields).expect(403);
    at_minute(&site, 125);
    assert_eq!(judged(&api, &slug, "answer = true")["verdict"], "wrong_answer");
}

#[test]
fn a_rejudge_runs_it_again() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let id = judged(&api, "house-robber", ROBBER)["id"].as_str().unwrap().to_owned();
    site.sql("UPDATE judgings SET verdict = 'wrong_answer', score = 0");
    let rejudge = admin.post("/admin/rejudges", &[("problem", "house-robber"), ("kind", "recurrence")]).expect(303);
    assert!(finished(&admin, rejudge.location()).text_of("#changes").contains("Accepted"));
    admin.post(&format!("{}/apply", rejudge.location()), &[]).expect(303);
    assert_eq!(site.sql("SELECT verdict FROM judgings ORDER BY id"), ["wrong_answer", "accepted"]);
    assert_eq!(api.get(&format!("/submissions/{id}")).json()["recurrence"]["cost"]["fits"], true);
}
