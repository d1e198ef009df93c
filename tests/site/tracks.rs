//! Tracks: the built-in ones, instructors' own, setting one as an assignment, and what to do next.

mod assigning;
mod next;
mod own;
mod upgrade;

use std::fs;

use serde_json::{Value, json};

use crate::answers::{answer, deal, stones_margin};
use crate::support::{Api, Client, Contest, Reply, Site, texts};

const STEPS: &str = ".track-steps li > a";

/// Gives its address.
fn make_track(instructor: &Client, fields: &[(&str, &str)]) -> String {
    instructor.post("/admin/tracks/new", &[&[("title", "Ours")], fields].concat()).expect(303).location().into()
}

fn slugs(page: &Reply, css: &str) -> Vec<String> {
    page.select(css).iter().map(|link| link.attr("href").unwrap().replace("/problems/", "")).collect()
}

fn listed(api: &Api) -> Vec<Value> {
    api.get("/tracks").expect(200).json()["items"].as_array().unwrap().clone()
}

fn solve_stone_game(api: &Api) {
    for _ in 0..3 {
        let (question, row) = deal(api);
        answer(api, &question, stones_margin(&row)).expect(201);
    }
}

#[test]
fn every_built_in_problem_is_in_one_track_and_says_what_it_teaches() {
    let site = Site::start();
    let tracks = listed(&site.anonymous_api());
    assert_eq!(tracks[0]["id"], "games");
    assert_eq!(tracks[0]["problems"].as_array().unwrap()[..2], [json!("coins-in-a-line-ii"), json!("stone-game")]);
    let members = tracks.iter().flat_map(|track| track["problems"].as_array().unwrap());
    let mut members: Vec<_> = members.map(|slug| slug.as_str().unwrap().to_owned()).collect();
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap().map(Result::unwrap);
    let mut folders: Vec<_> =
        entries.filter(|it| it.path().is_dir()).map(|it| it.file_name().into_string().unwrap()).collect();
    members.sort();
    folders.sort();
    assert_eq!(members, folders);
    for problem in site.anonymous_api().get("/problems").json()["items"].as_array().unwrap() {
        assert_ne!(problem["teaches"].as_str().unwrap(), "", "{}", problem["slug"]);
    }
    let home = site.visitor().get("/");
    assert_eq!(slugs(&home, "#first-problems a"), ["coins-in-a-line-ii", "stone-game"]);
    assert_eq!(home.select(".tracks h3").len(), tracks.len());
}

#[test]
fn a_track_shows_progress_and_a_problem_leads_to_its_next_step() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let track = learner.get("/tracks/games").expect(200);
    assert_eq!(track.text_of("#continue"), "Start with Coins in a Line II");
    assert_eq!(track.select(".teaches").len(), track.select(STEPS).len());

    solve_stone_game(&site.api("learner-1"));
    let track = learner.get("/tracks/games");
    assert_eq!(track.text_of("#continue"), "Continue with Coins in a Line: the Margin");
    assert!(track.text_of(".track-steps li:nth-child(2)").ends_with("Solved by: Answer"));
    for path in ["/", "/tracks", "/tracks/games"] {
        assert!(learner.get(path).text_of(".track-progress").starts_with("1 of "), "{path}");
    }
    let problem = learner.get("/problems/stone-game");
    assert!(problem.text_of(".track-place").starts_with("Games · Step 2 of "));
    assert_eq!(slugs(&problem, ".track-place a"), ["/tracks/games", "coins-margin"]);
    assert_eq!(slugs(&learner.get("/"), ".progress tbody th a"), ["coins-in-a-line-ii", "stone-game"]);
}

#[test]
fn a_problem_that_is_hidden_or_in_a_contest_leaves_no_trace_in_a_track() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let sealed = Contest::new(admin.clone(), &[("starts_at", "2098-01-01T00:00")]).add_problem("two-ends");
    let sealed_step = format!("step.{sealed}");
    let secret = [("audience", "everyone"), ("step.coins-margin", "1"), (&sealed_step, "2")];
    let all_hidden = make_track(&admin, &secret);
    let one_shown = make_track(&admin, &[&secret[..], &[("step.stone-game", "0")]].concat());
    admin.post("/admin/problems/coins-margin/published", &[("published", "false")]).expect(303);

    assert_eq!(slugs(&admin.get(&all_hidden), STEPS), ["coins-margin", &sealed]);
    let filtered = one_shown.replace("/tracks/", "/problems?track=");
    for reader in [site.visitor(), site.learner("learner-1"), site.instructor("instructor-1")] {
        reader.get(&all_hidden).expect(404);
        assert_eq!(slugs(&reader.get(&one_shown), STEPS), ["stone-game"]);
        assert_eq!(reader.get("/problems/stone-game").text_of(".track-place"), "Ours · Step 1 of 1 · All tracks");
        for path in ["/", "/tracks", "/tracks/games", "/problems/stone-game", "/api/v1/tracks", &filtered] {
            let text = reader.get(path).expect(200).text;
            for hidden in ["coins-margin", "Line: the Margin", &sealed, all_hidden.trim_start_matches("/tracks/")] {
                assert!(!text.contains(hidden), "{path} holds {hidden}");
            }
        }
    }
}

#[test]
fn the_list_is_filtered_by_track_in_its_order() {
    let site = Site::start();
    let fields = [("audience", "everyone"), ("step.two-ends", "1"), ("step.stone-game", "2")];
    let path = make_track(&site.instructor("instructor-1"), &fields).replace("/tracks/", "/problems?track=");
    let page = site.visitor().get(&path).expect(200);
    assert_eq!(slugs(&page, ".problem-list li > a"), ["two-ends", "stone-game"]);
    assert_eq!(texts(&page, "[name=track] [selected]"), ["Ours"]);
    let narrowed = site.anonymous_api().get(&format!("{path}&search=two+numbers+describe")).json();
    assert_eq!((&narrowed["items"][0]["slug"], &narrowed["items"][1]), (&json!("stone-game"), &Value::Null));
    assert!(site.visitor().get("/problems?track=absent").expect(422).alert().contains("no such track"));
}

#[test]
fn what_a_problem_teaches_is_edited_bounded_and_kept_by_a_form_without_it() {
    const FORM: &str = "/admin/problems/stone-game/hints";
    let site = Site::start();
    let admin = site.admin("admin-1");
    let save = |more: &[(&str, &str)]| {
        let revision = admin.get(FORM).field("revision");
        let fields = [("summary", "S"), ("difficulty", "easy"), ("tags", ""), ("revision", &revision)];
        admin.post(FORM, &[&fields, more].concat())
    };
    let teaches = || site.anonymous_api().get("/problems/stone-game").json()["teaches"].clone();
    save(&[("teaches", " Two  ends ")]).expect(303);
    save(&[]).expect(303);
    assert_eq!(teaches(), "Two ends");
    let long = "x".repeat(101);
    let refused = save(&[("teaches", &long)]).expect(413);
    assert!(refused.alert().contains("100 characters") && refused.field("teaches") == long);
    save(&[("teaches", "")]).expect(303);
    assert_eq!(teaches(), "");
}
