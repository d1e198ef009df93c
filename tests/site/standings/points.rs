//! IOI points on packages whose groups combine in each way.

use serde_json::{Value, json};

use super::groups::save;
use super::table;
use crate::code::judged;
use crate::support::{BEFORE_START, Client, Contest, Site, at_minute};

pub(super) const RIGHT: &str = "print(2 * int(input()))";
/// Passes the sample and the first group.
pub const SMALL: &str = "print(2 * (int(input()) % 10))";
/// Passes the sample and the second group.
pub const LARGE: &str = "n = int(input())\nprint(0 if n == 4 else 2 * n)";

fn package(name: &str) -> String {
    format!("{}/tests/fixtures/scored/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A running contest on these packages, with their slugs in it.
pub fn round(packages: &[&str]) -> (Site, Contest, Vec<String>) {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("juror-1"), &[("scoring", "ioi")]);
    let add = |name: &&str| {
        site.command(&["problem", "import", &package(name), "--publish"]).success();
        contest.add_problem(name)
    };
    let slugs = packages.iter().map(add).collect();
    at_minute(&site, 5);
    (site, contest, slugs)
}

pub fn send(site: &Site, name: &str, slug: &str, source: &str) -> Value {
    let api = site.api(name);
    let sent =
        api.post("/submissions", json!({"problem": slug, "kind": "code", "language": "python", "source": source}));
    judged(&api, sent.expect(201).location())
}

pub(super) fn groups(reader: &Client, page: &str) -> String {
    let cells = reader.get(page).expect(200).select("#groups tbody tr > *");
    cells.into_iter().map(|cell| cell.text).collect::<Vec<_>>().join("|")
}

#[test]
fn the_statement_the_result_and_every_scoreboard_agree_with_the_score() {
    let all_of_both = "All tests Only for passing all of group1, group2|100";
    let cases = [
        ("scoremin", all_of_both, "All tests|0 of 100", 0),
        ("scoreavg", "group1|50|group2|50", "group1|50 of 50|group2|0 of 50", 50),
        ("scoremax", "All tests The best of group1 (60), group2 (100)|100", "All tests|60 of 100", 60),
        ("scorepassfail", all_of_both, "All tests|0 of 100", 0),
        ("scoreungrouped", "group1|60|group2|40", "group1|60 of 60|group2|0 of 40", 60),
    ];
    let (site, contest, slugs) = round(&cases.map(|case| case.0));
    contest.contestant(&site, "double-1");
    let small = contest.contestant(&site, "small-1");
    let feed = |endpoint: &str| small.get(&format!("/api/ccs/contests/{}/{endpoint}", contest.id)).expect(200).json();
    for (slug, (name, promised, earned, score)) in slugs.iter().zip(cases) {
        assert_eq!(groups(&small, &format!("/problems/{slug}")), promised, "{name}");
        assert_eq!(send(&site, "double-1", slug, RIGHT)["score"], 100, "{name}");
        let result = send(&site, "small-1", slug, SMALL);
        assert_eq!(result["score"], score, "{name}");
        assert_eq!(groups(&small, &format!("/submissions/{}", result["id"].as_str().unwrap())), earned, "{name}");
    }
    assert_eq!(
        table(&small, &contest.path("")),
        ["1,double-1,500,100,1,0,100,1,0,100,1,0,100,1,0,100,1,0", "2,small-1,170,0,1,0,50,1,0,60,1,0,0,1,0,60,1,0"]
    );
    let judgements = feed("judgements");
    let scores: Vec<_> = judgements.as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap()).collect();
    assert_eq!(scores, [100.0, 0.0, 100.0, 50.0, 100.0, 60.0, 100.0, 0.0, 100.0, 60.0]);

    // Two wrong programs make up the points of groups that add up, and not of those that must all pass.
    for slug in &slugs {
        send(&site, "small-1", slug, LARGE);
    }
    assert_eq!(table(&small, &contest.path(""))[1], "2,small-1,300,0,2,0,100,2,0,100,2,0,0,2,0,100,2,0");
    assert_eq!(feed("scoreboard")["rows"][1]["score"]["score"], 300.0);
}

#[test]
fn a_group_that_is_renamed_mid_contest_counts_once() {
    let (site, contest, slugs) = round(&["scoreungrouped"]);
    let learner = contest.contestant(&site, "learner-1");
    send(&site, "learner-1", &slugs[0], SMALL);

    save(&contest.juror, &slugs[0], &[("name", 0, "easy"), ("name", 1, "hard")]).expect(303);

    send(&site, "learner-1", &slugs[0], LARGE);
    assert_eq!(table(&learner, &contest.path("")), ["1,learner-1,100,100,2,0"]);
    send(&site, "learner-1", &slugs[0], SMALL);
    assert_eq!(table(&learner, &contest.path("")), ["1,learner-1,100,100,3,0"]);
}
