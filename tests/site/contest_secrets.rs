//! What a contest keeps from whom: its problems, its reports and its teams' work.

pub mod freeze;

use serde_json::{Value, json};

use crate::deadlines::{WRONG_PROGRAM, detail, judged};
use crate::support::{
    Api, Class, Client, Contest, Reply, Site, assignment_form, at_minute, stone_game_contest, wait_until,
};

fn send(api: &Api, slug: &str) -> Reply {
    api.post("/submissions", json!({"problem": slug, "kind": "code", "language": "python", "source": WRONG_PROGRAM}))
}

fn path_of(submission: &Value) -> String {
    format!("/submissions/{}", submission["id"].as_str().unwrap())
}

fn run_sql(site: &Site, script: &str) {
    site.sql(&format!("BEGIN IMMEDIATE; {script}; COMMIT"));
}

fn publish(contest: &Contest, slug: &str) {
    contest.juror.post(&format!("/admin/problems/{slug}/published"), &[("published", "true")]).expect(303);
}

fn reads(client: &Client, slug: &str) -> bool {
    let status = client.get(&format!("/problems/{slug}")).status;
    if status == 404 {
        assert!(!client.get("/problems?search=stone").text.contains(slug));
    }
    status == 200
}

#[test]
fn before_the_start_no_route_tells_a_contests_problem_from_one_that_does_not_exist() {
    let (site, contest, slug) = stone_game_contest(&[]);
    publish(&contest, &slug);
    let entrant = contest.contestant(&site, "learner-1");
    let outsider = site.instructor("instructor-1");
    let api = site.api("learner-1");
    for route in freeze::readable_routes() {
        let path = route.replace("{id}", &contest.id);
        let readers = if route.starts_with("/api/") { vec![api.client()] } else { vec![&entrant, &outsider] };
        for reader in readers {
            if route.contains("{slug}") {
                let status = |slug: &str| reader.get(&path.replace("{slug}", slug)).status;
                assert_eq!(status(&slug), status("no-such-problem"), "{route}");
            } else {
                assert!(!reader.get(&path).text.contains(&slug), "{route}");
            }
        }
    }
    send(&api, &slug).expect(404);
    outsider.post(&format!("/admin/problems/{slug}/copy"), &[]).expect(404);

    let class = Class::new(contest.juror.clone(), "UTC");
    let form = class.path("/assignments/new");
    let field = format!("points.{slug}.code");
    assert!(!contest.juror.get(&form).text.contains(&slug));
    contest.juror.post(&form, &assignment_form(&[(&field, "10")])).expect(422);
    at_minute(&site, 120);
    assert!(contest.juror.get(&form).text.contains(&slug));
}

#[test]
fn a_problem_opens_to_entrants_at_the_start_and_to_onlookers_at_the_end() {
    let (site, contest, slug) = stone_game_contest(&[]);
    let private = Contest::new(contest.juror.clone(), &[("entry", "invitation")]);
    let private_slug = private.add_problem("stone-game-margin");
    let entrant = contest.contestant(&site, "learner-1");
    let visitor = site.visitor();
    let readers = || [&contest.juror, &entrant, &visitor].map(|client| reads(client, &slug));
    assert_eq!(readers(), [true, false, false]);
    at_minute(&site, 0);
    assert_eq!(readers(), [true, true, false]);
    at_minute(&site, 120);
    assert_eq!(readers(), [true; 3]);
    assert!(!reads(&entrant, &private_slug));
    publish(&private, &private_slug);
    assert!(reads(&entrant, &private_slug));
}

#[test]
fn a_competing_team_sends_only_code_and_gets_the_verdict_and_the_samples_until_its_end() {
    let (site, contest, slug) = stone_game_contest(&[]);
    let learner = contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 119);
    let suite = json!({"problem": slug, "kind": "tests", "cases": [{"input": "[1]", "expected": "true"}]});
    assert!(detail(api.post("/submissions", &suite), 409).contains("only code"));
    api.post(&format!("/problems/{slug}/games"), json!({})).expect(409);
    let page = learner.get(&format!("/problems/{slug}?kind=answer")).expect(200);
    assert_eq!(page.select("#solve .tabs a").len(), 1);
    assert!(page.text_of("#contest-placement").contains("counts for learner-1"));

    let sent = judged(&api, send(&api, &slug));
    assert_eq!((&sent["contest"], &sent["verdict"]), (&json!(contest.id), &json!("wrong_answer")));
    assert!(["counterexample", "failing_input", "crash", "diagnosis"].iter().all(|part| sent[part].is_null()));
    let tests = sent["code"]["tests"].as_array().unwrap();
    assert!(!tests.is_empty() && tests.iter().all(|test| test["sample"] == true));
    assert!(sent["withheld"].as_str().unwrap().ends_with("1 Mar 2027, 12:00 UTC, because of “Spring round”."));
    assert_eq!(learner.get(&path_of(&sent)).first("#contest").attr("href"), Some(&*contest.path("")));
    for same_game in [&*slug, "stone-game", "stone-game-margin"] {
        learner.get(&format!("/problems/{same_game}/explore")).expect(403);
        api.post(&format!("/problems/{same_game}/editorial"), json!({})).expect(403);
        api.get(&format!("/problems/{same_game}/hints")).expect(403);
    }
    learner.get("/problems/coins-margin/explore").expect(200);
    site.visitor().get("/problems/stone-game/explore").expect(303);

    at_minute(&site, 120);
    let explained = api.get(&format!("{}?wait=100", path_of(&sent))).json();
    assert!(explained["counterexample"].is_object() && explained["failing_input"].is_object());
    learner.get(&format!("/problems/{slug}/explore")).expect(200);
    api.post(&format!("/problems/{slug}/editorial"), json!({})).expect(200);
    assert!(api.post("/submissions", &suite).expect(201).json()["contest"].is_null());

    // A virtual team is under the same terms, by its own clock.
    run_sql(&site, "UPDATE teams SET virtual_start = (SELECT ends_at FROM contests)");
    // Locks follow a change made outside the server from the next minute.
    at_minute(&site, 121);
    api.post("/submissions", &suite).expect(409);
    assert!(api.get(&path_of(&sent)).json()["withheld"].as_str().unwrap().contains("14:00 UTC"));
    run_sql(&site, "UPDATE teams SET disqualified = 1");
    assert!(detail(send(&api, &slug), 409).contains("disqualified"));
}

#[test]
fn group_points_are_shown_during_a_contest_only_under_ioi_scoring() {
    let (site, contest, slug) = stone_game_contest(&[("scoring", "ioi")]);
    contest.contestant(&site, "learner-1");
    let api = site.api("learner-1");
    at_minute(&site, 1);
    let path = path_of(&judged(&api, send(&api, &slug)));
    let groups = json!([{"name": "small", "points": 30.0, "max_points": 30.0}]);
    run_sql(&site, &format!("UPDATE judgings SET report = json_set(report, '$.code.groups', json('{groups}'))"));
    assert_eq!(api.get(&path).json()["code"]["groups"], groups);
    run_sql(&site, "UPDATE contests SET scoring = 'icpc'");
    at_minute(&site, 2);
    assert_eq!(api.get(&path).json()["code"]["groups"], json!([]));
}

#[test]
fn a_teams_work_is_seen_by_the_team_and_the_jury_and_rejudged_by_the_jury_alone() {
    let (site, contest, slug) = stone_game_contest(&[("freeze_minutes", "30")]);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.admit(&contest.contestant(&site, "learner-1"));
    let admin = site.admin("admin-1");
    let teammate = site.learner("learner-2");
    run_sql(
        &site,
        "INSERT INTO team_members SELECT u.id, t.contest_id, t.id FROM users u, teams t WHERE u.name = 'learner-2'",
    );
    at_minute(&site, 1);
    let api = site.api("learner-1");
    let path = path_of(&judged(&api, send(&api, &slug)));
    wait_until("the jury sees the explanation", || contest.juror.get(&path).expect(200).has("#counterexample"));
    run_sql(&site, "UPDATE judgings SET report = json_set(report, '$.code.judge_message', 'expected 7')");
    assert!(!teammate.get(&path).expect(200).has("#counterexample"));
    class.instructor.get(&path).expect(404);
    admin.get(&path).expect(200);
    run_sql(
        &site,
        "INSERT INTO teams (public_id, contest_id, name, created_at)
         SELECT '00000000-0000-4000-8000-000000000001', id, 'admin-1', 0 FROM contests;
         INSERT INTO team_members SELECT id, 1, last_insert_rowid() FROM users WHERE name = 'admin-1'",
    );
    admin.get(&path).expect(404);
    at_minute(&site, 120);
    assert_eq!([&contest.juror, &teammate].map(|reader| reader.get(&path).has("#judge-message")), [true, false]);
    // Only someone who has not solved a problem is on record as asking for its editorial.
    api.post(&format!("/problems/{slug}/editorial"), json!({})).expect(200);
    let tells_of_asking = || class.instructor.get("/admin").text.contains("learner-1");
    assert!(!tells_of_asking());
    run_sql(&site, "UPDATE contests SET thawed_at = ends_at");
    assert!(tells_of_asking());

    let form = [("contest", &*contest.id)];
    class.instructor.post("/admin/rejudges", &form).expect(403);
    class.instructor.post("/admin/rejudges", &[]).expect(422);
    let list = contest.juror.get(&format!("/admin/rejudges?contest={}", contest.id));
    assert_eq!(list.text_of("[name=contest] [selected]"), "Spring round");
    let rejudge = contest.juror.post("/admin/rejudges", &form).expect(303).location().to_owned();
    assert_eq!(contest.juror.get(&rejudge).text_of("#contest"), "Spring round");
    for outsider in [&class.instructor, &admin] {
        outsider.get(&rejudge).expect(404);
        assert!(!outsider.get("/admin/rejudges").has("#rejudges"));
    }
    run_sql(&site, "UPDATE contests SET finalized_at = ends_at");
    for refused in [contest.juror.post(&format!("{rejudge}/apply"), &[]), contest.juror.post("/admin/rejudges", &form)]
    {
        assert!(refused.expect(409).alert().contains("final"));
    }
}
