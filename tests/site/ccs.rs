//! The ICPC Contest API.

mod tools;

use std::io::Cursor;

use reqwest::Method;
use serde_json::{Value, json};

use crate::code::{ALWAYS_TRUE, RIGHT, judged};
use crate::support::{Api, BEFORE_START, Client, Contest, Site, at_minute, stream_lines};

/// A contest with one problem and one contestant, before its start.
struct Round {
    site: Site,
    contest: Contest,
    problem: String,
    contestant: Api,
    public: Client,
    jury: Client,
}

impl Round {
    fn new(fields: &[(&str, &str)]) -> Self {
        let site = Site::start();
        site.set_clock(BEFORE_START);
        let contest = Contest::new(site.instructor("instructor-1"), fields);
        let problem = contest.add_problem("stone-game");
        contest.contestant(&site, "learner-1");
        let contestant = site.api("learner-1");
        let jury = site.api("instructor-1").client().clone();
        Self { public: site.visitor(), site, contest, problem, contestant, jury }
    }

    fn path(&self, endpoint: &str) -> String {
        format!("/api/ccs/contests/{}{endpoint}", self.contest.id)
    }

    fn read(&self, reader: &Client, endpoint: &str) -> Value {
        reader.get(&self.path(endpoint)).expect(200).json()
    }

    /// Returns the submission's id once it is judged.
    fn submit(&self, minute: u32, language: &str, source: &str) -> String {
        at_minute(&self.site, minute);
        let body = json!({"problem": self.problem, "kind": "code", "language": language, "source": source});
        let created = self.contestant.post("/submissions", body).expect(201);
        judged(&self.contestant, created.location())["id"].as_str().unwrap().into()
    }

    fn follow(&self, reader: &Client) -> impl Iterator<Item = Value> + use<> {
        let response = reader.request(Method::GET, &self.path("/event-feed")).send().unwrap();
        assert_eq!(response.headers()["content-type"], "application/x-ndjson");
        stream_lines(response).filter(|line| !line.is_empty()).map(|line| serde_json::from_str(&line).unwrap())
    }
}

/// The events up to and including the next of this type.
fn until(events: &mut impl Iterator<Item = Value>, kind: &str) -> Vec<Value> {
    let mut seen: Vec<Value> = Vec::new();
    while seen.last().is_none_or(|event| event["type"] != kind) {
        seen.push(events.next().expect("another event"));
    }
    seen
}

fn column<'a>(objects: impl IntoIterator<Item = &'a Value>, name: &str) -> Vec<&'a str> {
    objects.into_iter().map(|object| object[name].as_str().unwrap()).collect()
}

#[test]
fn the_public_follows_a_contest_from_before_its_start_to_its_end_of_updates_and_the_freeze_holds() {
    let round = Round::new(&[("freeze_minutes", "30")]);
    let public = &round.public;
    let jury = &round.jury;
    let contest = round.read(public, "");
    assert_eq!(contest["start_time"], "2027-03-01T10:00:00.000Z");
    assert_eq!(contest["scoreboard_freeze_duration"], "0:30:00.000");
    assert_eq!(round.read(public, "/problems"), json!([]));
    public.get(&round.path("/problems/A")).expect(404);
    let early = round.read(public, "/scoreboard");
    assert_eq!((&early["contest_time"], &early["rows"][0]["problems"]), (&json!("-1:00:00.000"), &json!([])));
    assert_eq!(round.read(jury, "/problems/A")["name"], "Stone Game");
    let mut events = round.follow(public);
    let mut kinds: Vec<_> = until(&mut events, "state").into_iter().map(|mut event| event["type"].take()).collect();
    kinds.dedup();
    assert_eq!(kinds, ["contest", "judgement-types", "languages", "teams", "state"]);

    at_minute(&round.site, 0);
    assert_eq!(column(&until(&mut events, "state"), "type"), ["problems", "state"]);
    let wrong = round.submit(10, "python", ALWAYS_TRUE);
    let sent = until(&mut events, "judgements");
    assert_eq!(column(&sent, "type"), ["submissions", "judgements"]);
    assert_eq!(sent[0]["data"], round.read(public, &format!("/submissions/{wrong}")));
    assert_eq!(sent[0]["data"]["language_id"], "python3");
    assert_eq!(sent[0]["data"]["contest_time"], "0:10:00.000");
    assert_eq!(sent[1]["data"]["judgement_type_id"], "WA");

    let right = round.submit(90, "c", RIGHT);
    let verdicts =
        |reader| column(round.read(reader, "/judgements").as_array().unwrap(), "judgement_type_id").join(" ");
    assert_eq!((verdicts(public).as_str(), verdicts(jury).as_str()), ("WA", "WA AC"));
    assert_eq!(verdicts(round.contestant.client()), "WA");
    let filtered = format!("/judgements?submission_id={right}");
    assert_eq!(round.read(public, &filtered), json!([]));
    let hidden = round.read(jury, &filtered)[0].take();
    public.get(&round.path(&format!("/judgements/{}", hidden["id"].as_str().unwrap()))).expect(404);
    let cell = json!({"problem_id": "A", "num_judged": 1, "num_pending": 1, "solved": false});
    assert_eq!(round.read(public, "/scoreboard")["rows"][0]["problems"][0], cell);
    let score = json!({"num_solved": 1, "total_time": 110, "time": 90});
    assert_eq!(round.read(jury, "/scoreboard")["rows"][0]["score"], score);

    at_minute(&round.site, 121);
    let mut while_frozen = until(&mut events, "state");
    while while_frozen.last().unwrap()["data"]["ended"].is_null() {
        while_frozen.extend(until(&mut events, "state"));
    }
    while_frozen.retain(|event| event["type"] != "state");
    assert_eq!(column(&while_frozen, "id"), [right.as_str()]);

    round.contest.juror.post(&round.contest.path("/reveal"), &[("all", "true")]).expect(303);
    assert_eq!(until(&mut events, "state")[0]["data"], hidden);
    round.contest.juror.post(&round.contest.path("/finalize"), &[]).expect(303);
    assert_eq!(events.last().unwrap()["data"]["end_of_updates"], "2027-03-01T12:01:00.001Z");
}

#[test]
fn a_freeze_of_the_whole_contest_begins_strictly_after_its_start() {
    let round = Round::new(&[("freeze_minutes", "120")]);
    at_minute(&round.site, 1);
    let state = round.read(&round.public, "/state");
    assert_eq!([&state["started"], &state["frozen"]], ["2027-03-01T10:00:00.000Z", "2027-03-01T10:00:00.001Z"]);
}

#[test]
fn an_ioi_contest_gives_scores_and_a_disqualified_team_is_hidden() {
    let round = Round::new(&[("scoring", "ioi")]);
    let public = &round.public;
    round.submit(7, "c", RIGHT);
    assert_eq!(round.read(public, "")["scoreboard_type"], "score");
    assert_eq!(round.read(public, "/problems/A")["max_score"], 100.0);
    assert_eq!(round.read(public, "/judgements")[0]["score"], 100.0);
    let cell = json!({"problem_id": "A", "num_judged": 1, "num_pending": 0, "score": 100.0, "time": 7});
    let row = round.read(public, "/scoreboard")["rows"][0].take();
    assert_eq!(row["problems"][0], cell);

    let access = round.read(public, "/access");
    for endpoint in access["endpoints"].as_array().unwrap() {
        let kind = endpoint["type"].as_str().unwrap();
        if ["judgement-types", "languages", "problems", "teams", "submissions", "judgements"].contains(&kind) {
            let mut promised: Vec<String> = serde_json::from_value(endpoint["properties"].clone()).unwrap();
            let mut given: Vec<_> =
                round.read(public, &format!("/{kind}"))[0].as_object().unwrap().keys().cloned().collect();
            promised.sort();
            given.sort();
            assert_eq!(given, promised);
        }
    }

    let mut events = round.follow(public);
    until(&mut events, "state");
    let team = row["team_id"].as_str().unwrap();
    round.contest.juror.post(&round.contest.path("/teams"), &[("team", team), ("action", "disqualify")]).expect(303);
    assert_eq!(events.next().unwrap()["data"]["hidden"], true);
    assert_eq!(round.read(public, "/scoreboard")["rows"], json!([]));
}

#[test]
fn a_feed_ends_when_its_token_is_revoked_or_its_reader_leaves_the_jury() {
    for change in ["DELETE FROM api_tokens", "DELETE FROM jurors"] {
        let round = Round::new(&[]);
        let mut events = round.follow(&round.jury);
        until(&mut events, "state");
        round.site.sql(change);
        round.contest.contestant(&round.site, "learner-2");
        assert_eq!(events.next(), None, "{change}");
    }
}

#[test]
fn a_token_as_the_basic_password_opens_the_jurys_view_and_refusals_take_the_specs_form() {
    let mut round = Round::new(&[]);
    let public = &round.public;
    let id = round.submit(5, "python", ALWAYS_TRUE);
    let token = round.site.command(&["token", "create", "instructor-1"]).success();
    let basic =
        |path: &str, name: &str, password: &str| public.request(Method::GET, path).basic_auth(name, Some(password));
    // Each length of name pads the encoding differently.
    for name in ["a", "ab", "abc"] {
        let submissions = public.send(basic(&round.path("/submissions"), name, token.trim())).expect(200).json();
        let href = format!("/api/ccs/{}", submissions[0]["files"][0]["href"].as_str().unwrap());
        let bytes = basic(&href, name, token.trim()).send().unwrap().bytes().unwrap();
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        assert_eq!(std::io::read_to_string(archive.by_name("solution.py").unwrap()).unwrap(), ALWAYS_TRUE);
    }
    assert_eq!(round.read(public, &format!("/submissions/{id}"))["files"], json!([]));

    let refused = public.send(basic(&round.path(""), "instructor-1", crate::support::PASSWORD)).expect(401);
    assert!(refused.header("www-authenticate").unwrap().starts_with("Basic "));
    assert_eq!(refused.header("access-control-allow-origin"), Some("*"));
    let preflight = public.send(public.request(Method::OPTIONS, &round.path(""))).expect(204);
    assert_eq!(preflight.header("access-control-allow-headers"), Some("authorization"));
    for (endpoint, code, cause) in [
        ("/event-feed?since_token=7", 400, "since_token"),
        ("/submissions?tem_id=7", 422, "tem_id"),
        ("/scoreboard?group_id=7", 404, "group"),
        ("/runs", 404, "no such"),
    ] {
        let error = public.get(&round.path(endpoint)).expect(code).json();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(cause), "{error}");
    }

    let closed =
        Contest::new(round.contest.juror.clone(), &[("entry", "invitation"), ("starts_at", "2027-03-02T10:00")]);
    public.get(&format!("/api/ccs/contests/{}/teams", closed.id)).expect(401);
    let count = |reader: &Client| reader.get("/api/ccs/contests").json().as_array().unwrap().len();
    assert_eq!((count(public), count(&round.jury)), (1, 2));

    let mut events = round.follow(public);
    until(&mut events, "state");
    assert!(round.site.stop().success());
    assert_eq!(events.next(), None);
}
