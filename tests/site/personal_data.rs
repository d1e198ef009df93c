//! A user downloads their data, and an admin erases them.

use std::fs;

use crate::support::{BEFORE_START, Class, Client, Contest, Reply, Site, at_minute};

const NAME: &str = "learner-to-forget";
const LABEL: &str = "a-token-label-to-forget";

pub fn erase(admin: &Client, name: &str, typed: &str) -> Reply {
    let found = admin.get(&format!("/admin/users?search={name}"));
    admin.post(&format!("{}/erase", found.first("tbody a").attr("href").unwrap()), &[("name", typed)])
}

/// Leaves a trace in most tables, and returns a submission's path.
fn work(learner: &Client) -> String {
    learner.post("/account/tokens", &[("label", LABEL)]).expect(200);
    learner.get("/problems/stone-game").expect(200);
    for action in ["editorial", "hints/1", "play"] {
        learner.post(&format!("/problems/stone-game/{action}"), &[]).expect(303);
    }
    learner.post("/problems/stone-game/trials", &[("language", "python"), ("source", "("), ("input", "1")]).expect(303);
    learner.post("/leaderboard/listed", &[("on", "true")]).expect(303);
    learner.post("/problems/stone-game/tests", &[("cases", "[1, 9173] => true")]).location().into()
}

pub fn files_hold(site: &Site, text: &str) -> bool {
    let files = fs::read_dir(site.data_dir()).unwrap().filter_map(|entry| fs::read(entry.unwrap().path()).ok());
    files.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[test]
fn a_download_holds_ones_own_data_and_nobody_elses() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, NAME);
    let other = class.learner(&site, "learner-2");
    let submission = work(&learner);

    let data = learner.get("/account/data.json").expect(200).json();
    assert_eq!(data["account"]["name"], NAME);
    data["account"]["created_at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    assert_eq!(data["classes"][0]["class"], "Algorithms");
    assert_eq!(data["api_tokens"][0]["label"], LABEL);
    assert_eq!(data["trials"][0]["code"]["source"], "(");
    assert!(submission.ends_with(data["submissions"][0]["id"].as_str().unwrap()));
    assert!(data["submissions"][0]["work"].to_string().contains("9173"));
    let others = other.get("/account/data.json").json();
    for part in ["submissions", "games", "trials", "questions", "judgings", "hints_opened", "editorials_opened"] {
        assert_eq!([&data, &others].map(|data| data[part].as_array().unwrap().len()), [1, 0], "{part}");
    }
}

#[test]
fn a_download_shows_no_more_of_a_report_than_an_assignment_allows() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, NAME);
    learner.post("/problems/stone-game/tests", &[("cases", "[1, 1] => true")]).expect(303);
    let report = || learner.get("/account/data.json").json()["submissions"][0]["report"].clone();
    let full = report();
    class.assign(&[("points.stone-game.tests", "5"), ("feedback", "verdict")]);
    let locked = report();
    assert_eq!(locked["verdict"], "wrong_answer");
    assert!(!full["counterexample"].is_null() && locked["counterexample"].is_null(), "{full} {locked}");
}

#[test]
fn an_erased_user_is_gone_from_the_files_and_what_they_made_for_others_stays() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let class = Class::new(site.instructor("instructor-to-forget"), "UTC");
    let learner = class.learner(&site, NAME);
    let other = class.learner(&site, "learner-2");
    let kept = other.post("/problems/stone-game/tests", &[("cases", "[1] => true")]).location().to_owned();
    let submission = work(&learner);
    admin.post("/admin/rejudges", &[("user", NAME)]).expect(303);
    class.instructor.post("/admin/problems/stone-game/copy", &[]).expect(303);

    erase(&admin, "admin-1", "admin-1").expect(409);
    assert_eq!(erase(&admin, NAME, "learner-2").expect(422).field("name"), "learner-2");
    assert!(files_hold(&site, NAME) && files_hold(&site, LABEL));
    for name in [NAME, "instructor-to-forget"] {
        assert!(erase(&admin, name, name).follow().text.contains("The user is erased."));
    }
    assert!(!files_hold(&site, "to-forget"));

    learner.get("/account").expect(303);
    admin.get(&submission).expect(404);
    other.get(&kept).expect(200);
    assert_eq!(admin.get("/admin/users").select("tbody a").len(), 2);
    assert!(admin.get("/admin/problems/stone-game-copy/sharing").text_of("#owner").contains("the admins"));
    let log = admin.get("/admin/audit").text_of("#audit");
    assert!(log.contains("Erased") && !log.contains("to-forget"), "{log}");
}

#[test]
fn a_contestant_is_erased_from_teams_and_standings_and_teammates_stay() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let admin = site.admin("admin-1");
    let juror = site.instructor("instructor-to-forget");
    let alone = Contest::new(juror.clone(), &[]);
    let paired = Contest::new(juror, &[("team_size", "2")]);
    let slug = alone.add_problem("stone-game");
    let learner = alone.contestant(&site, NAME);
    let mate = site.learner("learner-2");
    let made = learner.post(&paired.path("/enter"), &[("team_name", &format!("{NAME} and friend"))]).follow();
    mate.post(&paired.path("/enter"), &[("code", &made.text_of("#team-code"))]).expect(303);
    at_minute(&site, 1);
    learner.post(&format!("/problems/{slug}/code"), &[("language", "python"), ("source", "(")]).expect(303);
    learner.post(&alone.path("/clarifications"), &[("text", "A question-to-forget?")]).expect(303);

    let data = learner.get("/account/data.json").expect(200).json();
    assert_eq!(data["contests_entered"].as_array().unwrap().len(), 2);
    assert_eq!(data["clarifications"][0]["question"], "A question-to-forget?");
    assert!(admin.get(&alone.path("/scoreboard")).text.contains(NAME));
    for name in [NAME, "instructor-to-forget"] {
        assert!(erase(&admin, name, name).follow().text.contains("The user is erased."));
    }
    assert!(!files_hold(&site, "to-forget"));
    assert!(!admin.get(&alone.path("/teams")).expect(200).has("tbody tr"));
    assert!(mate.get(&paired.path("")).text_of("#entry strong").starts_with("Team "));
}

#[test]
fn a_team_is_renamed_only_if_the_erased_name_is_a_word_of_its_own() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let admin = site.admin("admin-1");
    let leaver = site.learner("ann");
    let mate = site.learner("learner-2");
    let teams = [("Planners", true), ("Anna", true), ("Planners of ANN's", false), ("ann队", false)];
    let contests = teams.map(|(name, _)| {
        let contest = Contest::new(site.sign_in("admin-1"), &[("team_size", "2")]);
        let made = leaver.post(&contest.path("/enter"), &[("team_name", name)]).follow();
        mate.post(&contest.path("/enter"), &[("code", &made.text_of("#team-code"))]).expect(303);
        contest
    });
    erase(&admin, "ann", "ann").expect(303);
    for (contest, (name, stays)) in contests.iter().zip(teams) {
        assert_eq!(mate.get(&contest.path("")).text_of("#entry strong") == name, stays, "{name}");
    }
}

#[test]
fn erasing_and_downloading_cover_every_table_that_refers_to_a_user_or_their_work() {
    let site = Site::start();
    let references = site.sql(
        r#"SELECT t.name || ' ' || k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
           WHERE t.type = 'table' AND k."table" IN ('users', 'submissions')"#,
    );
    let references: Vec<_> = references.iter().filter_map(|pair| pair.split_once(' ')).collect();
    assert!(references.contains(&("comments", "author_id")));

    let erasing = include_str!("../../src/course/personal_data/erase.rs");
    let downloading = include_str!("../../src/course/personal_data/records.rs");
    // Work in progress, and what is worked out from the judgings.
    let not_downloaded = ["jobs", "rejudge_results", "leaderboard_points", "bug_members"];
    for (table, column) in references {
        let statements = [format!("DELETE FROM {table} WHERE {column} "), format!("UPDATE {table} SET {column} ")];
        // A game's submission is its own learner's.
        let is_erased =
            statements.iter().any(|sql| erasing.contains(sql)) || (table, column) == ("games", "submission_id");
        assert!(is_erased, "erasing a user forgets {table}.{column}");
        let is_read = ["FROM", "JOIN"].iter().any(|word| downloading.contains(&format!("{word} {table}")));
        assert!(is_read || not_downloaded.contains(&table), "the download forgets {table}");
    }
}
