//! What the ICPC resolver and live-v3 need of the event feed.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Round, column, until};
use crate::code::{ALWAYS_TRUE, RIGHT};
use crate::rejudge::finished;
use crate::standings::decide;
use crate::standings::points::{LARGE, SMALL, round, send};
use crate::support::{Client, at_minute};

fn events(reader: &Client, feed: &str, since: Option<&Value>) -> Vec<Value> {
    let since = since.map(|event| format!("&since_token={}", event["token"].as_str().unwrap())).unwrap_or_default();
    let text = reader.get(&format!("{feed}?stream=false{since}")).expect(200).text;
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What a tool holds after these events, by type and id.
fn replay<'a>(events: impl IntoIterator<Item = &'a Value>) -> BTreeMap<String, &'a Value> {
    let mut objects: BTreeMap<_, _> =
        events.into_iter().map(|event| (format!("{} {}", event["type"], event["id"]), &event["data"])).collect();
    objects.retain(|_, object| !object.is_null());
    objects
}

#[test]
fn standings_become_final_behind_the_freeze_and_the_updates_end_with_the_thaw() {
    let round = Round::new(&[("freeze_minutes", "30")]);
    let juror = &round.contest.juror;
    round.submit(100, "c", RIGHT);
    at_minute(&round.site, 120);
    juror.post(&round.contest.path("/finalize"), &[]).expect(303);
    let state = round.read(&round.jury, "/state");
    assert_eq!(state["finalized"], "2027-03-01T12:00:00.001Z");
    assert!(state["thawed"].is_null() && state["end_of_updates"].is_null());
    assert_eq!(round.read(&round.jury, "/judgements")[0]["judgement_type_id"], "AC");
    assert_eq!(round.read(&round.public, "/scoreboard")["rows"][0]["score"]["num_solved"], 0);
    let mut feed = round.follow(&round.public);
    assert!(!column(&until(&mut feed, "state"), "type").contains(&"judgements"));

    at_minute(&round.site, 130);
    juror.post(&round.contest.path("/reveal"), &[("step", "0")]).expect(303);
    let rest: Vec<_> = feed.collect();
    assert_eq!(column(&rest, "type"), ["judgements", "state"]);
    assert_eq!(rest[1]["data"]["end_of_updates"], "2027-03-01T12:10:00.001Z");
}

#[test]
fn a_reader_resumes_from_any_token_and_misses_no_change() {
    let mut round = Round::new(&[("freeze_minutes", "30")]);
    let path = round.path("/event-feed");
    let juror = round.contest.juror.clone();
    round.contest.contestant(&round.site, "learner-2");
    let wrong = round.submit(10, "python", ALWAYS_TRUE);
    let before = events(&round.public, &path, None);
    assert!(events(&round.public, &path, before.last()).is_empty());

    at_minute(&round.site, 20);
    decide(&round.contest, "learner-1", "disqualify");
    decide(&round.contest, "learner-2", "remove");
    let rejudge = juror.post("/admin/rejudges", &[("submission", &wrong)]).location().to_owned();
    finished(&juror, &rejudge);
    juror.post(&format!("{rejudge}/apply"), &[]).expect(303);
    let changes = events(&round.public, &path, before.last());
    assert_eq!(column(&changes, "type"), ["judgements", "teams", "teams", "judgements"]);
    assert_eq!(changes[2]["data"]["hidden"], true);
    assert_eq!(changes[3]["data"]["start_contest_time"], "0:20:00.000");

    let afresh = events(&round.public, &path, None);
    assert!(afresh.iter().all(|event| !event["data"].is_null()));
    for sent in [[&before[..], &changes[..]].concat(), afresh.clone()] {
        let mut tokens = column(&sent, "token");
        tokens.sort_unstable();
        tokens.dedup();
        assert_eq!(tokens.len(), sent.len());
        for cut in 0..sent.len() {
            let rest = events(&round.public, &path, Some(&sent[cut]));
            assert_eq!(replay(sent[..=cut].iter().chain(&rest)), replay(&afresh), "after {}", sent[cut]);
        }
    }

    // The jury's log is another, so no token counts what the freeze hides.
    let since = format!("{path}?stream=false&since_token={}", afresh[0]["token"].as_str().unwrap());
    round.jury.get(&since).expect(400);
    round.site.restart();
    round.site.visitor().get(&since).expect(400);
}

#[test]
fn a_teams_best_solved_judgement_has_the_points_that_the_site_gives_it() {
    let (site, contest, slugs) = round(&["scoreungrouped"]);
    contest.contestant(&site, "learner-1");
    for (minute, source) in [(10, "print(0)"), (20, SMALL), (30, LARGE), (40, SMALL)] {
        at_minute(&site, minute);
        send(&site, "learner-1", &slugs[0], source);
    }
    let read = |endpoint: &str| site.visitor().get(&format!("/api/ccs/contests/{}/{endpoint}", contest.id)).json();
    let judgements = read("judgements");
    let told = judgements.as_array().unwrap().iter().map(|judgement| {
        let kind = read(&format!("judgement-types/{}", judgement["judgement_type_id"].as_str().unwrap()));
        json!([kind["solved"], kind["penalty"], judgement["score"]])
    });
    let expected = json!([[false, true, 0.0], [true, false, 60.0], [true, false, 100.0], [true, false, 60.0]]);
    assert_eq!(Value::from_iter(told), expected);
    let cell = read("scoreboard")["rows"][0]["problems"][0].take();
    assert_eq!([&cell["score"], &cell["time"]], [&json!(100.0), &json!(30)]);
}

#[test]
fn a_closed_feeds_slot_goes_to_the_next_reader() {
    let round = Round::new(&[]);
    let path = round.path("/event-feed");
    let open = || {
        let mut socket = TcpStream::connect(round.site.url("").trim_start_matches("http://")).unwrap();
        write!(socket, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        // All is read, since closing a socket with unread bytes resets it, which the server would notice anyway.
        let mut lines = BufReader::new(&socket).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().contains("200"));
        lines.find(|line| line.contains(r#""type":"state""#)).unwrap();
        lines.next();
        socket
    };
    drop(Vec::from_iter((0..32).map(|_| open())));
    let _held = Vec::from_iter((0..32).map(|_| open()));
    assert!(round.public.get(&path).expect(503).text.contains("32 public feeds"));
    until(&mut round.follow(&round.jury), "state");
}
