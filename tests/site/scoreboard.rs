//! The scoreboard's pages, its download and the reveal.

use serde_json::json;

use crate::code::{ALWAYS_TRUE, judged};
use crate::standings::decide;
use crate::support::{Client, Contest, Reply, Site, at_minute, stone_game_contest};

/// These helpers write straight to the database, since judging dozens of programs would take minutes.
fn add_teams(site: &Site, names: &[impl AsRef<str>]) {
    let insert = |name: &str| {
        let id = uuid::Uuid::new_v4();
        format!(
            "INSERT INTO teams (public_id, contest_id, name, created_at) SELECT '{id}', id, '{name}', 0 FROM contests;"
        )
    };
    site.sql(&names.iter().map(|name| insert(name.as_ref())).collect::<String>());
}

/// A submission to the contest's problem, so many minutes after the team's start, that waits to be judged.
pub fn send(site: &Site, team: &str, minute: u32) {
    let id = uuid::Uuid::new_v4();
    let script = format!(
        "INSERT INTO submissions (public_id, user_id, problem_id, kind, language, created_at, team_id, work)
         SELECT '{id}', (SELECT min(id) FROM users), p.problem_id, 'code', 'c',
                coalesce(t.virtual_start, c.starts_at) + {minute} * 60000, t.id, ''
         FROM teams t, contests c, contest_problems p WHERE t.name = '{team}'"
    );
    site.sql(&script);
}

/// Judges the latest submission.
pub fn judge(site: &Site, verdict: &str, groups: &[f64]) {
    let group = |(name, points): (usize, _)| json!({"name": name.to_string(), "points": points, "max_points": 50});
    let report = json!({"code": {"groups": groups.iter().enumerate().map(group).collect::<Vec<_>>()}});
    let script = format!(
        "INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
         SELECT max(id), (SELECT max(id) FROM problem_versions), 1, '{verdict}', 0, 0, '{report}' FROM submissions"
    );
    site.sql(&script);
}

fn record(site: &Site, submissions: &[(&str, u32, &str)]) {
    for &(team, minute, verdict) in submissions {
        send(site, team, minute);
        judge(site, verdict, &[]);
    }
}

fn rows_of(page: &Reply) -> Vec<String> {
    let cells = page.select("#standings tbody tr > *");
    let lines = cells.chunks(page.select("#standings thead th").len());
    lines.map(|line| line.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("|")).collect()
}

fn rows(reader: &Client, contest: &Contest, page: &str) -> Vec<String> {
    rows_of(&reader.get(&contest.path(page)).expect(200))
}

#[test]
fn a_judged_program_reaches_the_board_and_problems_wait_for_the_start() {
    let (site, contest, slug) = stone_game_contest(&[]);
    assert!(site.visitor().get(&contest.path("/scoreboard")).text_of(".empty").starts_with("Nobody has entered"));
    let learner = contest.contestant(&site, "learner-1");
    assert_eq!(rows(&learner, &contest, "/scoreboard"), ["1|learner-1 you|0|0"]);
    assert_eq!(rows(&contest.juror, &contest, "/scoreboard"), ["1|learner-1|0|0|"]);

    at_minute(&site, 7);
    let api = site.api("learner-1");
    let sent =
        api.post("/submissions", json!({"problem": slug, "kind": "code", "language": "python", "source": ALWAYS_TRUE}));
    assert_eq!(judged(&api, sent.expect(201).location())["verdict"], "wrong_answer");
    assert_eq!(rows(&learner, &contest, "/scoreboard"), ["1|learner-1 you|0|0|✗ 1 try"]);
}

#[test]
fn icpc_rows_count_penalties_share_ranks_and_keep_names_as_text() {
    let (site, contest, _) = stone_game_contest(&[]);
    add_teams(&site, &["=1+1", "<b>bold</b>", "team-3", "team-4"]);
    at_minute(&site, 60);
    record(&site, &[("=1+1", 1, "wrong_answer"), ("=1+1", 2, "compile_error"), ("=1+1", 10, "accepted")]);
    record(&site, &[("<b>bold</b>", 20, "judge_error"), ("<b>bold</b>", 25, "accepted")]);
    send(&site, "team-4", 50);
    let visitor = site.visitor();
    assert_eq!(
        rows(&visitor, &contest, "/scoreboard"),
        ["1|<b>bold</b>|1|25|✓ 25 1 try", "2|=1+1|1|30|★ 10 2 tries", "3|team-3|0|0|", "3|team-4|0|0|? 1 pending"]
    );
    let file = visitor.get(&contest.path("/standings.csv")).expect(200).text.replace('"', "");
    assert_eq!(
        file.lines().collect::<Vec<_>>(),
        [
            "\u{feff}Rank,Team,Solved,Penalty,A minute,A tries,A pending",
            "1,<b>bold</b>,1,25,25,1,0",
            "2,'=1+1,1,30,10,2,0",
            "3,team-3,0,0,,0,0",
            "3,team-4,0,0,,0,1",
        ]
    );
}

#[test]
fn ioi_rows_add_the_best_of_each_group_and_a_reader_finds_their_row_on_every_page() {
    let (site, contest, _) = stone_game_contest(&[("scoring", "ioi")]);
    let learner = contest.contestant(&site, "zed-1");
    add_teams(&site, &(10..62).map(|number| format!("team-{number}")).collect::<Vec<_>>());
    at_minute(&site, 60);
    for groups in [[50.0, 0.0], [10.0, 12.5]] {
        send(&site, "team-61", 5);
        judge(&site, "partial", &groups);
    }
    let first = rows(&learner, &contest, "/scoreboard");
    assert_eq!((first.len(), &*first[0], &*first[50]), (51, "1|team-61|62.5|◐ 62.5 2 tries", "2|zed-1 you|0|"));
    let last = rows(&site.visitor(), &contest, "/scoreboard?page=99");
    assert_eq!(last, ["2|team-59|0|", "2|team-60|0|", "2|zed-1|0|"]);
}

#[test]
fn the_reveal_opens_one_cell_at_a_time_from_the_bottom_and_then_thaws() {
    let (site, contest, _) = stone_game_contest(&[("freeze_minutes", "60")]);
    add_teams(&site, &["team-1", "team-2", "team-3"]);
    at_minute(&site, 119);
    record(&site, &[("team-1", 60, "compile_error"), ("team-3", 70, "accepted")]);
    send(&site, "team-2", 65);
    let step = |open: &str| contest.juror.post(&contest.path("/reveal"), &[("step", open)]);
    assert!(step("0").expect(409).text.contains("is over"));
    at_minute(&site, 120);
    let on_projector = contest.juror.post(&contest.path("/reveal"), &[("step", "0"), ("projector", "yes")]);
    for (reply, page) in [(step("0"), "/scoreboard?view=public"), (on_projector, "/projector?view=public")] {
        let board = reply.expect(409);
        assert!(board.alert().contains("waits for the judge"));
        assert_eq!(board.first("#board").attr("data-source"), Some(contest.path(page).as_str()));
    }
    judge(&site, "accepted", &[]);

    let visitor = site.visitor();
    let frozen = ["1|team-1|0|0|? 1 pending", "1|team-2|0|0|? 1 pending", "1|team-3|0|0|? 1 pending"];
    assert_eq!(rows(&visitor, &contest, "/scoreboard"), frozen);
    assert_eq!(rows(&contest.juror, &contest, "/scoreboard?view=public"), frozen);
    assert_eq!(rows(&contest.juror, &contest, "/projector"), frozen);
    let true_rows = rows(&contest.juror, &contest, "/scoreboard");
    assert_eq!(true_rows, ["1|team-2|1|65|★ 65 1 try", "2|team-3|1|70|✓ 70 1 try", "3|team-1|0|0|"]);

    step("0").expect(303);
    let after_double_click = step("0").follow();
    assert_eq!(after_double_click.field("step"), "1");
    let page = visitor.get(&contest.path("/scoreboard"));
    assert_eq!(rows_of(&page), ["1|team-3|1|70|✓ 70 1 try", "2|team-1|0|0|? 1 pending", "2|team-2|0|0|? 1 pending"]);
    assert_eq!(page.text_of("tr.opened th"), "team-3");
    assert_eq!(step("1").follow().text_of("tr.opened th"), "team-2");
    assert!(!step("2").follow().has("#freeze"));
    assert_eq!(rows(&visitor, &contest, "/scoreboard"), true_rows);
}

#[test]
fn a_disqualification_or_a_rejudge_during_the_reveal_opens_and_hides_no_other_cell() {
    let (site, contest, _) = stone_game_contest(&[("freeze_minutes", "60")]);
    add_teams(&site, &["team-1", "team-2", "team-3", "team-4"]);
    at_minute(&site, 120);
    record(&site, &[("team-1", 61, "accepted"), ("team-2", 62, "accepted"), ("team-3", 63, "wrong_answer")]);
    record(&site, &[("team-4", 5, "wrong_answer"), ("team-4", 64, "wrong_answer")]);
    let step = |taken: &str| contest.juror.post(&contest.path("/reveal"), &[("step", taken)]).expect(303);
    let hidden = || {
        let rows = rows(&site.visitor(), &contest, "/scoreboard").into_iter().filter(|row| row.contains("pending"));
        rows.map(|row| row.split('|').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    step("0");
    for action in ["disqualify", "reinstate"] {
        decide(&contest, "team-4", action);
        assert_eq!(hidden(), ["team-1", "team-2", "team-3"]);
    }
    step("1");
    // As a rejudge would: the lowest team turns out to have solved it before the freeze, and has no hidden cell.
    site.sql(
        "UPDATE judgings SET verdict = 'accepted' WHERE submission_id = (SELECT id FROM submissions ORDER BY created_at);
         UPDATE contests SET revision = revision + 1",
    );
    assert_eq!(hidden(), ["team-1", "team-2"]);
    step("2");
    assert_eq!(hidden(), ["team-1"]);
}

#[test]
fn a_virtual_team_is_ranked_among_the_recorded_teams_at_its_own_minute() {
    let (site, contest, _) = stone_game_contest(&[("freeze_minutes", "60")]);
    add_teams(&site, &["team-1", "team-2"]);
    at_minute(&site, 180);
    record(&site, &[("team-1", 10, "accepted"), ("team-2", 90, "accepted")]);
    contest.juror.post(&contest.path("/reveal"), &[("all", "yes")]).expect(303);
    let learner = site.learner("learner-1");
    learner.post(&contest.path("/virtual"), &[]).expect(303);
    at_minute(&site, 210);
    record(&site, &[("learner-1", 20, "accepted")]);
    let leaders = ["1|team-1|1|10|★ 10 1 try", "2|learner-1 you virtual|1|20|✓ 20 1 try"];
    assert_eq!(rows(&learner, &contest, "/scoreboard"), [leaders[0], leaders[1], "3|team-2|0|0|"]);
    at_minute(&site, 270);
    assert_eq!(rows(&learner, &contest, "/scoreboard"), [leaders[0], leaders[1], "3|team-2|1|90|✓ 90 1 try"]);
    assert_eq!(rows(&learner, &contest, "/scoreboard?view=public"), [leaders[0], "2|team-2|1|90|✓ 90 1 try"]);
    assert!(learner.get(&contest.path("")).text_of("#entry").contains("lasts until"));
    at_minute(&site, 300);
    assert!(learner.get(&contest.path("")).text_of("#entry").contains("ended at"));
}
