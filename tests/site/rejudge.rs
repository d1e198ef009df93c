//! Rejudging, through a real server.

use std::time::Duration;

use sqlx::{Connection, SqliteConnection};

use crate::code::{RIGHT, judged, submit};
use crate::support::{Api, Client, Reply, Site};

const REJUDGES: &str = "/admin/rejudges";
const MISSED_ROW: &str = "[713, 29, 604, 88]";

/// Wrong on `MISSED_ROW` alone. Gives the address of its page.
fn send_nearly_right(api: &Api) -> String {
    let source = RIGHT.replace("int gap[1000];", "int gap[1000]; if (n == 4 && piles[0] == 713) return false;");
    submit(api, "c", &source).expect(201).location().trim_start_matches("/api/v1").into()
}

fn add_missed_row(instructor: &Client) {
    instructor.post("/admin/problems/stone-game/tests", &[("row", MISSED_ROW)]).expect(303);
}

fn start(instructor: &Client, fields: &[(&str, &str)]) -> String {
    instructor.post(REJUDGES, fields).expect(303).location().into()
}

fn finished(instructor: &Client, rejudge: &str) -> Reply {
    for _ in 0..2000 {
        let page = instructor.get(rejudge).expect(200);
        if page.text_of("#state") != "Running" {
            return page;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("{rejudge} never finished");
}

fn act(instructor: &Client, rejudge: &str, action: &str) -> Reply {
    instructor.post(&format!("{rejudge}/{action}"), &[])
}

fn verdicts(page: &Reply, table: &str) -> Vec<String> {
    page.select(&format!("{table} .verdict")).into_iter().map(|verdict| verdict.text).collect()
}

#[test]
fn a_new_test_changes_a_verdict_only_when_applied_and_an_older_rejudge_cannot_undo_it() {
    let site = Site::start();
    let (instructor, learner, api) =
        (site.instructor("instructor-1"), site.learner("learner-1"), site.api("learner-1"));
    let submission = send_nearly_right(&api);
    let older = start(&instructor, &[("submission", submission.rsplit('/').next().unwrap())]);
    assert!(!finished(&instructor, &older).has("#changes"));

    add_missed_row(&instructor);
    assert!(instructor.get(&older).has("#outdated"));
    let newer = start(&instructor, &[("problem", "stone-game")]);
    assert_eq!(verdicts(&finished(&instructor, &newer), "#changes"), ["Accepted", "Wrong answer"]);
    assert_eq!(judged(&api, &submission)["verdict"], "accepted");
    assert!(learner.get("/leaderboard").has(".leaderboard"));

    for rejudge in [&newer, &newer, &older] {
        act(&instructor, rejudge, "apply").expect(303);
    }
    assert!(instructor.get(&older).text_of("#changes").contains("newer version"));
    assert_eq!(verdicts(&instructor.get(&newer), "#changes"), ["Accepted", "Wrong answer"]);
    assert!(act(&instructor, &newer, "discard").expect(409).alert().contains("applied"));
    assert_eq!(judged(&api, &submission)["verdict"], "wrong_answer");
    assert!(!learner.get("/leaderboard").has(".leaderboard"));

    let page = learner.get(&submission).expect(200);
    assert_eq!(verdicts(&page, "#judgings"), ["Wrong answer", "Accepted"]);
    assert!(!page.has("input[name=submission]") && instructor.get(&submission).has("input[name=submission]"));
}

#[test]
fn a_running_rejudge_cannot_be_applied_and_a_discarded_one_changes_nothing() {
    let site = Site::builder().args(&["--workers", "1"]).start();
    let (instructor, api) = (site.instructor("instructor-1"), site.api("learner-1"));
    for _ in 0..30 {
        submit(&api, "python", "import time\ntime.sleep(1)\ninput()\nraise SystemExit(1)\n").expect(201);
    }
    let rejudge = start(&instructor, &[]);
    assert!(act(&instructor, &rejudge, "apply").expect(409).alert().contains("still running"));
    for _ in 0..2 {
        act(&instructor, &rejudge, "discard").expect(303);
    }
    assert!(act(&instructor, &rejudge, "apply").expect(409).alert().contains("discarded"));
    assert!(instructor.get(REJUDGES).text_of("#rejudges").contains("0 of 30"));
}

#[test]
fn a_filter_takes_test_cases_too_and_one_that_matches_nothing_comes_back_filled_in() {
    let mut site = Site::start();
    let suites = ["learner-1", "learner-2"].map(|name| {
        site.learner(name).post("/problems/stone-game/tests", &[("cases", "[1] => true")]).location().to_string()
    });
    let instructor = site.instructor("instructor-1");
    let refused = instructor.post(REJUDGES, &[("user", "learner-1"), ("kind", "code")]).expect(422);
    assert!(refused.alert().contains("nothing to rejudge"));
    assert_eq!(refused.field("user"), "learner-1");

    let rejudge = start(&instructor, &[("user", "learner-1")]);
    site.restart();
    assert!(finished(&instructor, &rejudge).text_of("#tally").starts_with("1 of 1 judged, 0 "));
    act(&instructor, &rejudge, "apply").expect(303);
    assert_eq!(suites.map(|suite| verdicts(&instructor.get(&suite), "#judgings").len()), [2, 0]);
}

#[test]
fn a_judge_error_never_replaces_a_verdict() {
    let site = Site::start();
    let (instructor, learner) = (site.instructor("instructor-1"), site.learner("learner-1"));
    let suite = learner.post("/problems/stone-game/tests", &[("cases", "[1] => true")]).location().to_string();
    let before = learner.get(&suite).text_of("h1");
    // Stands for cases that the problem no longer takes.
    let url = format!("sqlite:{}", site.data_dir().join("counterplay.db").display());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let emptying = sqlx::query("UPDATE submissions SET work = json_set(work, '$.cases', json('[]'))");
        emptying.execute(&mut SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
    });
    let rejudge = start(&instructor, &[]);
    assert!(finished(&instructor, &rejudge).text_of("#changes").contains("could not be judged"));
    act(&instructor, &rejudge, "apply").expect(303);
    assert_eq!(verdicts(&learner.get("/submissions"), ".submissions"), [before]);
}
