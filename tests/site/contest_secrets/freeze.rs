//! Two contests that differ only in verdicts after the freeze give everyone but the jury the same bytes.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{path_of, publish, run_sql, send};
use crate::deadlines::judged;
use crate::routes::source::registered_routes;
use crate::support::{Class, Client, Site, at_minute, stone_game_contest, wait_until};

const VERDICTS: [&str; 5] = ["accepted", "wrong_answer", "time_limit", "compile_error", "judge_error"];
const COLLECTIONS: [&str; 4] = ["problems", "teams", "submissions", "judgements"];
/// Each rival sends two programs after the freeze.
const RIVALS: usize = 2;

/// The pattern of every GET route in the source, so that a new one is covered unasked. Endless streams are left out.
pub fn readable_routes() -> Vec<String> {
    let routes = registered_routes().into_iter().filter(|route| route.method == "GET").map(|route| route.path);
    let finite = routes.filter(|route| !route.ends_with("/events") && !route.starts_with("/static/"));
    finite.map(|route| route.replace("/event-feed", "/event-feed?stream=false")).collect()
}

/// The pattern with each of its parameters set to each value that `values` gives for the text before it.
pub fn addresses(pattern: &str, values: &impl Fn(&str, &str) -> Vec<String>) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else { return vec![pattern.into()] };
    let (name, after) = rest.split_once('}').unwrap();
    values(before, name).iter().flat_map(|value| addresses(&format!("{before}{value}{after}"), values)).collect()
}

fn hidden_id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{number:012}")
}

/// Gives each hidden submission a new current judging, as a worker or a rejudge would.
fn judge_hidden(site: &Site, verdicts: &[&str]) {
    let statements = verdicts.iter().enumerate().map(|(i, &verdict)| {
        let submission = format!("(SELECT id FROM submissions WHERE public_id = '{}')", hidden_id(i));
        let score = if verdict == "accepted" { 100 } else { 0 };
        format!(
            "UPDATE judgings SET current = 0 WHERE submission_id = {submission};
             INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
             SELECT {submission}, version_id, 1, '{verdict}', {score}, created_at,
                    json_set(report, '$.verdict', '{verdict}', '$.score', {score}) FROM judgings WHERE id = 1"
        )
    });
    run_sql(site, &statements.collect::<Vec<_>>().join(";"));
}

#[test]
fn hidden_verdicts_change_no_byte_that_a_learner_a_visitor_or_another_instructor_can_fetch() {
    let (site, contest, slug) = stone_game_contest(&[("freeze_minutes", "60"), ("hack_minutes", "30")]);
    publish(&contest, &slug);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = contest.contestant(&site, "learner-1");
    class.admit(&learner);
    (0..RIVALS).for_each(|i| class.admit(&contest.contestant(&site, &format!("rival-{i}"))));
    let assignment = class.assign(&[("points.coins-margin.code", "10")]);
    let api = site.api("learner-1");
    let instructor_api = site.api("instructor-1");
    at_minute(&site, 10);
    let own = path_of(&judged(&api, send(&api, &slug))).replace("/submissions/", "");
    // Having solved the problem, the learner may hack.
    run_sql(&site, "UPDATE judgings SET verdict = 'accepted', report = json_set(report, '$.verdict', 'accepted')");
    for i in 0..2 * RIVALS {
        let copy = format!(
            "INSERT INTO submissions (public_id, user_id, problem_id, kind, language, created_at, team_id, work)
             SELECT '{}', u.id, s.problem_id, s.kind, s.language, s.created_at + (50 + {i}) * 60000, m.team_id, s.work
             FROM submissions s, users u JOIN team_members m ON m.user_id = u.id WHERE s.id = 1 AND u.name = 'rival-{}'",
            hidden_id(i),
            i % RIVALS,
        );
        run_sql(&site, &copy);
    }

    let values = |before: &str, name: &str| match (before.trim_end_matches('/').rsplit('/').next().unwrap(), name) {
        (_, "slug") => vec![slug.clone()],
        (_, "collection") => COLLECTIONS.map(String::from).into(),
        ("contests", _) => vec![contest.id.clone()],
        ("classes", _) => vec![class.id.clone()],
        ("assignments", _) => vec![assignment.clone()],
        _ => vec![own.clone(), hidden_id(0), hidden_id(1)],
    };
    let paths: Vec<_> = readable_routes().iter().flat_map(|route| addresses(route, &values)).collect();
    let visitor = site.visitor();
    visitor.get("/login");
    let readers: [(&str, &Client, &Client); 3] = [
        ("learner", &learner, api.client()),
        ("visitor", &visitor, &visitor),
        ("instructor", &class.instructor, instructor_api.client()),
    ];
    let everything = || {
        let replies = readers.iter().flat_map(|&(who, browser, api)| {
            paths.iter().map(move |path| {
                let reply = if path.starts_with("/api/") { api.get(path) } else { browser.get(path) };
                (format!("{who} {path}"), (reply.status, reply.header("etag").map(String::from), reply.steady_text()))
            })
        });
        replies.collect::<BTreeMap<_, _>>()
    };
    let jury_standings = || contest.juror.get(&contest.path("/standings.csv")).expect(200).text;

    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() });
    let draw = prop::collection::vec(prop::sample::select(&VERDICTS[..]), 2 * RIVALS);
    // While it runs, and in the hacking phase.
    for minute in [100, 130] {
        at_minute(&site, minute);
        // A notice shows once, and a first visit to a problem deals a row.
        for path in paths.iter().filter(|path| path.starts_with("/problems")) {
            for (_, browser, _) in readers {
                browser.get(path);
            }
        }
        // A first visit to a trace makes it, and the learner's data then lists it.
        wait_until("the trace is made or refused", || api.get(&format!("/submissions/{own}/trace")).status != 202);
        judge_hidden(&site, &["wrong_answer"; 2 * RIVALS]);
        let before = everything();
        let jury_before = jury_standings();
        for page in ["/scoreboard", "/standings.csv", "/hacks"] {
            assert_eq!(before[&format!("learner {}", contest.path(page))].0, 200, "{page}");
        }

        let mut verdicts = draw.new_tree(&mut runner).unwrap().current();
        verdicts[0] = "accepted";
        judge_hidden(&site, &verdicts);
        wait_until("the jury's standings change", || jury_standings() != jury_before);
        for (request, reply) in everything() {
            assert_eq!(reply, before[&request], "{request} at minute {minute} with {verdicts:?}");
        }
    }
}
