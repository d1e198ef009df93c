//! Under each lock, the routes that a learner or a visitor can reach hold exactly what the lock leaves open.
//!
//! A learner works on every problem of one family, in every way. Each thing that a lock can withhold is given a value
//! that occurs nowhere else. Every route is then fetched under each lock, and searched for all of those values.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use self::Secret::{BorrowedEdit, Edit, Editorial, GameHint, Hint, Lines, Report, SampleRun, Solver, StaffOnly, Trace};
use crate::answers::stones_margin;
use crate::contest_secrets::freeze::{addresses, readable_routes};
use crate::deadlines::{act, judged, play_out};
use crate::routes::source::registered_routes;
use crate::support::{Api, Class, Client, Contest, Reply, Site, wait_until};
use crate::{bugs, suspect_lines};

const FAMILY: [&str; 4] = ["stone-game", "stone-game-margin", "beat-the-engine", "stone-game-linear-copy"];
/// Its values may be so large that a margin is found nowhere by chance.
const WORKED: &str = "stone-game-margin";
const ALWAYS_TRUE: &str =
    "def stoneGame(piles):\n    print('ON' + 'SAMPLE')\n    seen = 'IN' + 'TRACE'\n    return True\n";
/// Right on the sample, and on a single pile.
const PLAYS_BY_ROTE: &str = "n = int(input())\ninput()\nfor i in range(0, n, 2):
    print('right' if n == 4 and i == 0 else 'left', flush=True)\n    if i + 1 < n: input()\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Secret {
    Editorial,
    Hint,
    GameHint,
    /// The result of a row that the learner chose.
    Solver,
    /// What a report says beyond the samples.
    Report,
    SampleRun,
    /// Suspect lines and their hint.
    Lines,
    Edit,
    BorrowedEdit,
    /// It is withheld with the lines, and with the solver.
    WrongCell,
    /// The groups of wrong programs.
    StaffOnly,
    /// The steps of a submission or a trial.
    Trace,
}

/// A learner's work, and the text by which each secret in it would be known.
struct Work {
    secrets: Vec<(Secret, String)>,
    /// By the word that comes before them in an address.
    ids: BTreeMap<&'static str, Vec<String>>,
    /// The learner has chosen it, and sent it nowhere yet.
    fresh_row: Vec<i64>,
}

impl Work {
    fn new(site: &Site, api: &Api) -> Self {
        let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(14), ..Config::default() });
        let rows = prop::collection::vec(100_000_000..1_000_000_000_i64, 5);
        // The games are played from the left. Without a mistake, their own totals would give the best margin.
        let rows = rows.prop_filter("taking from the left is a mistake", |row| {
            stones_margin(row) != row[0] - stones_margin(&row[1..])
        });
        let mut draw = || rows.new_tree(&mut runner).unwrap().current();
        let mut work = Self { secrets: Vec::new(), ids: BTreeMap::new(), fresh_row: draw() };
        work.expect_margin(Solver, &work.fresh_row.clone());
        work.open_help(site, api);
        work.answer_dealt_rows(site, api, &mut draw);
        work.choose_rows(api, &mut draw);
        work.send_programs(api);
        work.mark_lines(site, api);
        work
    }

    fn expect_margin(&mut self, secret: Secret, row: &[i64]) {
        self.secrets.push((secret, stones_margin(row).abs().to_string()));
    }

    fn expect_texts(&mut self, secret: Secret, texts: &[&str]) {
        self.secrets.extend(texts.iter().map(|&text| (secret, text.to_owned())));
    }

    fn keep(&mut self, word: &'static str, id: &Value) {
        self.ids.entry(word).or_default().push(id.as_str().unwrap().to_owned());
    }

    fn open_help(&mut self, site: &Site, api: &Api) {
        site.sql(
            "UPDATE problems SET editorial = 'EDITORIAL:' || slug || '. ' || editorial, revision = revision + 1,
                                 guide = json_set(guide, '$.hints[0]', 'HINT:' || slug || '.')",
        );
        for slug in FAMILY {
            api.post(&format!("/problems/{slug}/editorial"), json!({})).expect(200);
            api.post(&format!("/problems/{slug}/hints/1"), json!({})).expect(200);
            self.secrets.extend([(Editorial, format!("EDITORIAL:{slug}.")), (Hint, format!("HINT:{slug}."))]);
        }
        self.expect_texts(Solver, &["class=\"explorer\"", "class=\"game-tree\"", "row-links", "Explore this position"]);
    }

    fn answer_dealt_rows(&mut self, site: &Site, api: &Api, draw: &mut impl FnMut() -> Vec<i64>) {
        let mut deal = |path: &str, table: &str| {
            let id = api.post(&format!("/problems/{WORKED}/{path}"), json!({})).json()["id"].clone();
            let row = draw();
            site.sql(&format!("UPDATE {table} SET row = '{row:?}' WHERE public_id = '{}'", id.as_str().unwrap()));
            self.expect_margin(Report, &row);
            id
        };
        let answer = json!({"problem": WORKED, "kind": "answer", "question": deal("questions", "questions"),
            "first_wins": true, "margin": 1});
        let table = json!({"problem": WORKED, "kind": "table", "question": deal("questions?kind=table", "questions"),
            "cells": vec![1; 15]});
        let game = deal("games", "games");
        for body in [answer, table] {
            self.keep("submissions", &api.post("/submissions", body).expect(201).json()["id"]);
        }
        let played = play_out(api, api.get(&format!("/games/{}", game.as_str().unwrap())).json());
        self.keep("submissions", &played["submission"]);
        let open = api.post("/problems/stone-game/games", json!({})).json();
        act(api, &open, json!({"action": "hint"})).expect(200);
        self.expect_texts(GameHint, &["Best now: take", "\"hint\":[{"]);
        self.keep("games", &game);
        self.keep("games", &open["id"]);
    }

    fn choose_rows(&mut self, api: &Api, draw: &mut impl FnMut() -> Vec<i64>) {
        let [tested, tried, played] = [draw(), draw(), draw()];
        let suite = json!({"problem": WORKED, "kind": "tests", "cases": [{"input": tested, "expected": 1}]});
        self.keep("submissions", &api.post("/submissions", suite).expect(201).json()["id"]);
        let trial =
            json!({"language": "python", "source": "seen = 'IN' + 'TRIAL'\nprint(1)", "input": format!("{tried:?}")});
        let trial = api.post(&format!("/problems/{WORKED}/trials"), trial).expect(201).json();
        api.get(&format!("/trials/{}?wait=120", trial["id"].as_str().unwrap())).expect(200);
        self.keep("trials", &trial["id"]);
        let game = play_out(api, api.post(&format!("/problems/{WORKED}/games"), json!({"row": played})).json());
        self.keep("games", &game["id"]);
        for row in [tested, tried, played] {
            self.expect_margin(Solver, &row);
        }
    }

    fn send_programs(&mut self, api: &Api) {
        let [wrong, lost] = [("stone-game", ALWAYS_TRUE), ("beat-the-engine", PLAYS_BY_ROTE)].map(|(slug, source)| {
            let body = json!({"problem": slug, "kind": "code", "language": "python", "source": source});
            judged(api, api.post("/submissions", body))
        });
        let margins = lost["code"]["notes"][0].as_str().unwrap();
        let mistake = wrong["diagnosis"]["explanation"].as_str().unwrap();
        self.expect_texts(Report, &[margins, mistake, "twenty-one", "id=\"replay\"", "\"replay\":{\"rules\""]);
        self.expect_texts(Report, &["id=\"counterexample\"", "\"counterexample\":{\"row\""]);
        self.expect_texts(Report, &["\"failing_input\":{\"input\"", "id=\"failed-input\""]);
        self.expect_texts(
            Trace,
            &["INTRACE", "INTRIAL", "\"event\":\"line\"", "id=\"stepper\"", "id=\"step-through\""],
        );
        self.expect_texts(SampleRun, &["ONSAMPLE"]);
        self.keep("submissions", &wrong["id"]);
        self.keep("submissions", &lost["id"]);
    }

    /// The address of a group that the learner is in.
    fn find_a_bug(&mut self, staff: &Client) -> String {
        let listed = staff.get("/problems/stone-game/bugs").select(".bug h2 a");
        let group = listed.iter().find(|link| link.text == "Always true").unwrap().attr("href").unwrap();
        self.keep("bugs", &json!(group.rsplit('/').next()));
        self.expect_texts(Report, &["STAFFNOTE", "\"staff_notes\":[{", "staff-note\"", "id=\"unread-notes\""]);
        self.expect_texts(StaffOnly, &["bug-counts", "id=\"same-bug\"", "/stone-game/bugs\">"]);
        group.into()
    }

    /// The learner has solved the problem, so that only a lock keeps the edit back.
    fn mark_lines(&mut self, site: &Site, api: &Api) {
        assert_eq!(judged(api, crate::code::submit(api, "c", crate::code::RIGHT))["verdict"], "accepted");
        for (secret, text) in [(Edit, "OWNEDIT"), (BorrowedEdit, "LENTEDIT")] {
            let sent = judged(api, crate::code::submit(api, "python", suspect_lines::SLIP));
            let suspect = json!({"lines": [7], "hint": "WHERETOLOOK", "edit": [{"line": 7, "text": text}],
                "borrowed": secret == BorrowedEdit});
            suspect_lines::store(site, sent["id"].as_str().unwrap(), &suspect);
            self.expect_texts(secret, &[text]);
            self.keep("submissions", &sent["id"]);
        }
        let cell = json!({"variable": "OWNTABLE", "index": [0], "expected": "RIGHTCELL", "actual": "0", "line": 6, "step": 1,
            "meaning": "", "is_function": false, "is_unchanged": false, "sources": [], "cells": []});
        site.sql(&format!(
            "UPDATE judgings SET report = json_set(report, '$.first_wrong_cell', json('{cell}'))
             WHERE json_type(report, '$.suspect') = 'object'"
        ));
        self.expect_texts(Secret::WrongCell, &["OWNTABLE", "RIGHTCELL", "id=\"wrong-cell\""]);
        self.expect_texts(Lines, &["WHERETOLOOK", "\"lines\":[7]", "id=\"suspect\"", "id=\"line-7\""]);
        self.expect_texts(BorrowedEdit, &["\"borrowed\":true", "id=\"borrowed\""]);
    }
}

struct Readers {
    learner: Client,
    api: Api,
    visitor: Client,
}

/// Every GET, and every POST that is about a problem or a game, with the page that it leads to.
fn replies(readers: &Readers, work: &Work) -> Vec<Reply> {
    let values = |before: &str, name: &str| {
        let word = before.trim_end_matches('/').rsplit('/').next().unwrap();
        match name {
            "collection" => ["problems", "submissions", "judgements", "runs"].map(String::from).into(),
            _ => work.ids.get(word).cloned().unwrap_or_else(|| vec!["1".into()]),
        }
    };
    let row = json!(work.fresh_row).to_string();
    let mut replies = vec![readers.learner.get("/problems/stone-game?kind=code")];
    for path in readable_routes().iter().flat_map(|route| addresses(route, &values)) {
        let path = if path.starts_with("/problems/") { format!("{path}?row={row}") } else { path };
        let learner = if path.starts_with("/api/") { readers.api.client() } else { &readers.learner };
        replies.extend([learner.get(&path), readers.visitor.get(&path)]);
    }
    let posts = registered_routes().into_iter().filter(|route| route.method == "POST").map(|route| route.path);
    let about_work = |route: &String| ["/problems/{", "/games/{"].iter().any(|part| route.contains(part));
    let browsers = [&readers.learner, &readers.visitor].map(|browser| (browser, browser.csrf()));
    for path in posts.filter(about_work).flat_map(|route| addresses(&route, &values)) {
        if path.starts_with("/api/") {
            replies.push(readers.api.post(&path, json!({"row": row, "action": "hint", "revision": 0})));
            continue;
        }
        for (browser, csrf) in &browsers {
            let reply =
                browser.post_raw(&path, &[("csrf", csrf), ("row", &row), ("action", "hint"), ("revision", "0")]);
            replies.push(if reply.status == 303 { reply.follow() } else { reply });
        }
    }
    replies
}

#[test]
fn no_route_holds_what_a_lock_withholds_anywhere_in_the_family_and_some_route_holds_all_else() {
    let site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    let at_hour = |hour: usize| site.set_clock(&format!("2027-03-01T{hour:02}:00:00Z"));
    at_hour(0);
    let class = Class::new(site.admin("admin-1"), "UTC");
    class.instructor.post("/admin/problems/stone-game-linear/copy", &[]).expect(303);
    class.instructor.post("/admin/problems/stone-game-linear-copy/published", &[("published", "true")]).expect(303);
    // On a busy machine its verifying outlasts the request.
    wait_until("the copy is published", || site.visitor().get("/problems/stone-game-linear-copy").status == 200);
    let contest = Contest::new(class.instructor.clone(), &[]);
    let contests_copy = contest.add_problem("beat-the-engine");
    let learner = contest.contestant(&site, "learner-1");
    class.admit(&learner);
    let readers = Readers { learner, api: site.api("learner-1"), visitor: site.visitor() };
    let mut work = Work::new(&site, &readers.api);
    work.ids.insert("problems", FAMILY.map(String::from).into_iter().chain([contests_copy]).collect());
    let group = work.find_a_bug(&class.instructor);
    work.ids.insert("tracks", vec!["games".into()]);
    work.ids.insert("classes", vec![class.id.clone()]);
    work.ids.insert("contests", vec![contest.id.clone()]);

    let settings: [(&str, &str, &[Secret]); 6] = [
        ("feedback", "verdict", &[Report, SampleRun, Solver, GameHint, Lines, Edit, Trace]),
        ("feedback", "samples", &[Report, Solver, GameHint, Lines, Edit, Trace]),
        ("suspect_lines", "none", &[Lines, Edit]),
        ("editorials", "false", &[Editorial]),
        ("hints", "false", &[Hint, GameHint]),
        ("explorer", "false", &[Solver, GameHint]),
    ];
    let mut locks: Vec<(usize, &[Secret])> = Vec::new();
    for (hour, (name, value, withheld)) in (1..).zip(settings) {
        let part = format!("points.{}.code", FAMILY[hour % FAMILY.len()]);
        let [opens, due] = ["00", "30"].map(|minute| format!("2027-03-01T{hour:02}:{minute}"));
        let mut fields: Vec<_> = super::ALL_ON.into_iter().filter(|(switch, _)| *switch != name).collect();
        fields.extend([(name, value), (&part, "10"), ("opens_at", &opens), ("due_at", &due)]);
        work.ids.entry("assignments").or_default().push(class.assign(&fields));
        locks.push((hour, withheld));
    }
    // Before the contest nothing is locked, which also shows that the search can find every secret that a learner may ever see.
    locks.insert(0, (0, &[]));
    locks.push((10, &[Report, Solver, GameHint, Editorial, Hint, Lines, Edit, Trace]));

    for (hour, withheld) in locks {
        // A changed note is unread again.
        bugs::write_note(&class.instructor, &group, &format!("STAFFNOTE {hour}"), "true");
        at_hour(hour);
        let replies = replies(&readers, &work);
        for (secret, text) in &work.secrets {
            let holders = replies.iter().filter(|reply| reply.text.contains(text));
            let paths: BTreeSet<_> = holders.map(|reply| &reply.path).collect();
            let is_withheld = match secret {
                BorrowedEdit | StaffOnly => true,
                Secret::WrongCell => withheld.contains(&Lines) || withheld.contains(&Solver),
                _ => withheld.contains(secret),
            };
            assert_eq!(paths.is_empty(), is_withheld, "at {hour}:00, {secret:?} {text} is in {paths:?}");
        }
    }
}
