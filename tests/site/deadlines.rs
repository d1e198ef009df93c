//! When work counts for an assignment, on a clock that the tests set.

mod wording;

use std::thread;

use serde_json::{Value, json};

use crate::answers::stones_margin;
use crate::support::{Api, Class, Reply, Site};

const ANSWERS: (&str, &str) = ("points.stone-game.answer", "10");
pub const WRONG_PROGRAM: &str = "def stoneGame(piles):\n    return True\n";

/// Set before anyone signs in, since sessions age by the same clock.
fn class_at(now: &str) -> (Site, Class) {
    let site = Site::start();
    site.set_clock(now);
    let class = Class::new(site.instructor("instructor-1"), "Europe/Berlin");
    (site, class)
}

pub fn enrol(site: &Site, class: &Class, name: &str) -> Api {
    class.learner(site, name);
    site.api(name)
}

fn answer_rightly(api: &Api, assignment: Option<&str>) -> Reply {
    let question = api.post("/problems/stone-game/questions", json!({})).expect(200).json();
    let margin = stones_margin(&serde_json::from_value::<Vec<i64>>(question["row"].clone()).unwrap());
    let body = json!({"problem": "stone-game", "kind": "answer", "assignment": assignment,
        "question": question["id"], "first_wins": margin > 0, "margin": margin});
    api.post("/submissions", body)
}

pub fn send_suite(api: &Api, slug: &str, expected: &str) -> Reply {
    let cases = json!([{"input": "[5,3,4,5]", "expected": expected}]);
    api.post("/submissions", json!({"problem": slug, "kind": "tests", "cases": cases}))
}

pub fn send_python(api: &Api, source: &str) -> Reply {
    api.post("/submissions", json!({"problem": "stone-game", "kind": "code", "language": "python", "source": source}))
}

pub fn judged(api: &Api, sent: Reply) -> Value {
    crate::code::judged(api, sent.expect(201).location())
}

pub fn act(api: &Api, game: &Value, mut action: Value) -> Reply {
    action["revision"] = game["revision"].clone();
    api.post(&format!("/games/{}/actions", game["id"].as_str().unwrap()), action)
}

pub fn play_out(api: &Api, mut game: Value) -> Value {
    while game["finished"] == false {
        game = act(api, &game, json!({"action": "move", "end": "left", "count": 1})).expect(200).json();
    }
    game
}

pub fn detail(reply: Reply, status: u16) -> String {
    reply.expect(status).json()["detail"].as_str().unwrap().to_owned()
}

/// Each learner's total, by name.
fn totals(class: &Class) -> Vec<f64> {
    let csv = class.instructor.get(&class.path("/gradebook.csv?format=plain")).expect(200).text;
    csv.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().trim_matches('"').parse().unwrap()).collect()
}

/// One learner answers rightly at each instant, for 10 points less 10% a day.
fn totals_when_sent_at(due_at: &str, closes_at: &str, instants: &[&str]) -> Vec<f64> {
    let (site, class) = class_at(instants[0]);
    class.assign(&[ANSWERS, ("due_at", due_at), ("closes_at", closes_at), ("late_percent_per_day", "10")]);
    for (i, instant) in instants.iter().enumerate() {
        let api = enrol(&site, &class, &format!("learner-{i}"));
        site.set_clock(instant);
        answer_rightly(&api, None).expect(201);
    }
    totals(&class)
}

#[test]
fn the_day_on_which_clocks_go_forward_is_late_for_23_hours() {
    let instants =
        ["2027-03-27T11:00:59.999Z", "2027-03-27T11:01:00Z", "2027-03-28T10:00:59.999Z", "2027-03-28T10:01:00Z"];
    assert_eq!(totals_when_sent_at("2027-03-27T12:00", "2027-03-30T12:00", &instants), [10.0, 9.0, 9.0, 8.0]);
}

#[test]
fn the_day_on_which_clocks_go_back_is_late_for_25_hours_and_the_cut_off_takes_in_its_minute() {
    let instants =
        ["2027-10-31T11:00:59.999Z", "2027-10-31T11:01:00Z", "2027-11-01T11:00:59.999Z", "2027-11-01T11:01:00Z"];
    assert_eq!(totals_when_sent_at("2027-10-30T12:00", "2027-11-01T12:00", &instants), [9.0, 8.0, 8.0, 0.0]);
}

#[test]
fn an_assignment_that_opens_within_a_minute_takes_work_from_that_second() {
    let (site, class) = class_at("2027-01-10T11:00:00Z");
    let id = class.assign(&[("points.stone-game.tests", "10"), ("opens_at", "2027-01-10T12:00:30")]);
    let api = enrol(&site, &class, "learner-1");
    let placed = |expected| send_suite(&api, "stone-game", expected).expect(201).json()["assignment"].clone();
    site.set_clock("2027-01-10T11:00:29Z");
    // The first request notes its use of the token, which empties the cache.
    api.get("/me").expect(200);
    assert_eq!(placed("true"), Value::Null);
    site.set_clock("2027-01-10T11:00:30Z");
    assert_eq!(placed("false"), json!(id));
}

#[test]
fn a_program_received_in_time_counts_though_it_is_judged_after_the_cut_off() {
    let (site, class) = class_at("2027-01-10T11:00:00Z");
    let id = class.assign(&[("points.stone-game.code", "10"), ("due_at", "2027-01-10T12:00")]);
    let api = enrol(&site, &class, "learner-1");
    let source = "#include <stdbool.h>
    bool stoneGame(int* piles, int n) {
        static int gap[1001];
        for (int i = n - 1; i >= 0; i--) {
            gap[i] = piles[i];
            for (int j = i + 1; j < n; j++) {
                int left = piles[i] - gap[j], right = piles[j] - gap[j - 1];
                gap[j] = left > right ? left : right;
            }
        }
        return gap[n - 1] > 0;
    }";
    let sent =
        api.post("/submissions", json!({"problem": "stone-game", "kind": "code", "language": "c", "source": source}));
    site.set_clock("2027-01-10T11:01:05Z");
    let result = judged(&api, sent);
    assert_eq!((&result["verdict"], &result["assignment"]), (&json!("accepted"), &json!(id)), "{result}");
    assert_eq!(totals(&class), [10.0]);
}

#[test]
fn work_goes_to_the_named_assignment_or_else_the_first_due_and_never_to_a_closed_one() {
    let (site, class) = class_at("2027-01-01T00:00:00Z");
    let opens = ("opens_at", "2027-01-02T00:00");
    let later = class.assign(&[ANSWERS, opens, ("due_at", "2027-01-09T12:00")]);
    let sooner = class.assign(&[ANSWERS, opens, ("due_at", "2027-01-05T12:00")]);
    let other = class.assign(&[("points.coins-margin.answer", "1")]);
    let api = enrol(&site, &class, "learner-1");
    let placed = |named| answer_rightly(&api, named).expect(201).json()["assignment"].clone();
    assert_eq!(placed(None), Value::Null);
    assert_eq!(detail(answer_rightly(&api, Some(&sooner)), 422), "You have no such assignment.");

    site.set_clock("2027-01-03T00:00:00Z");
    assert_eq!(totals(&class), [0.0]);
    assert_eq!((placed(None), placed(Some(&later))), (json!(sooner), json!(later)));
    assert!(detail(answer_rightly(&api, Some(&other)), 422).contains("not part of"));
    let page = site.sign_in("learner-1").get(&format!("/problems/stone-game?kind=tests&assignment={later}"));
    assert_eq!(page.first("[name=assignment][checked]").attr("value"), Some(&*later));
    assert!(page.text_of("#placement").contains("earns no points"));
    assert_eq!(answer_rightly(&site.api("instructor-1"), None).json()["assignment"], Value::Null);

    site.set_clock("2027-01-06T00:00:00Z");
    assert!(detail(answer_rightly(&api, Some(&sooner)), 409).contains("closed on Tue 5 Jan 2027, 12:00 CET"));
    assert_eq!(placed(None), json!(later));
    class.instructor.post(&class.path("/archived"), &[("archived", "true")]).expect(303);
    assert_eq!(placed(None), Value::Null);
}

#[test]
fn an_extension_keeps_the_assignment_and_its_locks_for_that_learner_alone() {
    let (site, class) = class_at("2027-01-01T00:00:00Z");
    let id = class.assign(&[ANSWERS, ("due_at", "2027-01-05T12:00")]);
    let extended = enrol(&site, &class, "learner-1");
    let other = enrol(&site, &class, "learner-2");
    let grant = [("learner", "learner-1"), ("due_at", "2027-01-07T12:00")];
    class.instructor.post(&format!("/assignments/{id}/extensions"), &grant).expect(303);

    site.set_clock("2027-01-07T11:00:59Z");
    answer_rightly(&extended, None).expect(201);
    answer_rightly(&other, None).expect(201);
    assert_eq!(totals(&class), [10.0, 0.0]);
    assert!(detail(extended.get("/problems/stone-game/hints"), 403).contains("until Thu 7 Jan 2027, 12:00 CET"));
    other.get("/problems/stone-game/hints").expect(200);
}

#[test]
fn a_timed_window_takes_work_from_its_start_to_its_end_and_locks_outlast_it() {
    let (site, class) = class_at("2027-01-01T10:00:00Z");
    let id = class.assign(&[ANSWERS, ("window_minutes", "30")]);
    let api = enrol(&site, &class, "learner-1");
    assert!(detail(send_python(&api, WRONG_PROGRAM), 409).contains("is timed"));
    api.post("/problems/stone-game/questions", json!({})).expect(409);
    assert!(!site.sign_in("learner-1").get("/problems/stone-game").expect(200).has("#dealt"));

    site.sign_in("learner-1").post(&format!("/assignments/{id}/start"), &[]).expect(303);
    site.set_clock("2027-01-01T10:30:00Z");
    assert_eq!(answer_rightly(&api, None).json()["assignment"], json!(id));
    site.set_clock("2027-01-01T10:30:01Z");
    assert!(detail(answer_rightly(&api, Some(&id)), 409).contains("ran out"));
    assert_eq!(answer_rightly(&api, None).expect(201).json()["assignment"], Value::Null);
    api.get("/problems/stone-game/hints").expect(403);
}

#[test]
fn parallel_requests_cannot_pass_the_attempt_limit_and_a_compile_error_is_no_attempt() {
    let (site, class) = class_at("2027-01-01T00:00:00Z");
    class.assign(&[("points.stone-game.tests", "5"), ("points.stone-game.code", "5"), ("attempt_limit", "2")]);
    let api = enrol(&site, &class, "learner-1");
    let stored = thread::scope(|scope| {
        let sending: Vec<_> = (0..8).map(|_| scope.spawn(|| send_suite(&api, "stone-game", "true").status)).collect();
        sending.into_iter().map(|sent| sent.join().unwrap()).filter(|status| *status == 201).count()
    });
    assert_eq!(stored, 2);
    let learner = site.sign_in("learner-1");
    let refused = learner.post("/problems/stone-game/tests", &[("cases", "[1] => true")]).expect(409);
    assert!(refused.alert().contains("Its limit is 2"));
    assert_eq!((refused.field("cases").trim(), refused.text_of("#attempts-left").as_str()), ("[1] => true", "0"));

    assert_eq!(judged(&api, send_python(&api, "def stoneGame(:"))["verdict"], "compile_error");
    assert_eq!(learner.get("/problems/stone-game?kind=code").text_of("#attempts-left"), "2");
}

#[test]
fn a_game_counts_only_if_the_assignment_is_open_at_its_start_and_its_end() {
    let (site, class) = class_at("2027-01-01T00:00:00Z");
    let id = class.assign(&[
        ("points.stone-game.play", "5"),
        ("opens_at", "2027-01-02T00:00"),
        ("due_at", "2027-01-05T00:00"),
    ]);
    let api = enrol(&site, &class, "learner-1");
    let start = || api.post("/problems/stone-game/games", json!({})).expect(201).json();
    let placed = |game| {
        let result = play_out(&api, game)["submission"].as_str().unwrap().to_owned();
        api.get(&format!("/submissions/{result}")).json()["assignment"].clone()
    };
    let early = start();
    site.set_clock("2027-01-03T00:00:00Z");
    assert_eq!((placed(early), placed(start())), (Value::Null, json!(id)));
    let unfinished = start();
    site.set_clock("2027-01-06T00:00:00Z");
    assert_eq!(placed(unfinished), Value::Null);
}
