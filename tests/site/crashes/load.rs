//! Learners who keep submitting while the site fails around them, and remember what it acknowledged.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use super::traces::LINGERING_NAME;
use crate::answers::stones_margin;
use crate::code::{ALWAYS_TRUE, judged};
use crate::support::{Api, Site, wait_until};

const ANSWERERS: usize = 3;
const BETWEEN_ANSWERS: Duration = Duration::from_millis(10);
/// Slow enough that judging keeps up.
const BETWEEN_PROGRAMS: Duration = Duration::from_millis(700);

/// Needs a site with `--submissions-per-minute 0`.
pub struct Load {
    answerers: Vec<Api>,
    programmer: Api,
    /// The id of each acknowledged submission, and the verdict that it deserves.
    answers: Vec<(String, &'static str)>,
    programs: Vec<(String, &'static str)>,
}

/// Stops the learners, also when the test panics.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Load {
    pub fn new(site: &Site) -> Self {
        let answerers = (1..=ANSWERERS).map(|number| site.api(&format!("answerer-{number}"))).collect();
        Self { answerers, programmer: site.api("programmer-1"), answers: Vec::new(), programs: Vec::new() }
    }

    /// Sends answers and programs for as long as `trouble` takes.
    pub fn during<T>(&mut self, trouble: impl FnOnce() -> T) -> T {
        let stop = &AtomicBool::new(false);
        let Self { answerers, programmer, answers, programs } = self;
        thread::scope(|scope| {
            let stopper = StopOnDrop(stop);
            let answering: Vec<_> =
                answerers.iter().map(|api| scope.spawn(move || keep_answering(api, stop))).collect();
            let programming = scope.spawn(move || {
                while !stop.load(Ordering::Relaxed) {
                    programs.extend(send_program(programmer, programs.len()));
                    thread::park_timeout(BETWEEN_PROGRAMS);
                }
            });
            let result = trouble();
            drop(stopper);
            programming.thread().unpark();
            answers.extend(answering.into_iter().flat_map(|learner| learner.join().unwrap()));
            result
        })
    }

    /// Waits for the judge. Work that was stored but never acknowledged must be judged once too.
    pub fn assert_each_judged_once(&self, site: &Site) {
        assert!(!self.answers.is_empty() && !self.programs.is_empty(), "the site acknowledged too little");
        for id in site.sql("SELECT public_id FROM submissions WHERE kind = 'code' ORDER BY id") {
            judged(&self.programmer, &format!("/submissions/{id}"));
        }
        let stored = site.sql(
            "SELECT public_id || ' ' || coalesce(group_concat(verdict), 'unjudged')
             FROM submissions LEFT JOIN judgings ON submission_id = submissions.id GROUP BY submissions.id",
        );
        let verdicts: HashMap<_, _> = stored.iter().filter_map(|line| line.split_once(' ')).collect();
        for (id, deserved) in self.answers.iter().chain(&self.programs) {
            assert_eq!(verdicts.get(id.as_str()), Some(deserved), "submission {id}");
        }
        for (id, verdict) in &verdicts {
            assert!(["accepted", "wrong_answer", "runtime_error"].contains(verdict), "submission {id}: {verdict}");
        }
        wait_until("the explanations are done too", || site.sql("SELECT id FROM jobs").is_empty());
        assert_eq!(site.sql("PRAGMA integrity_check; PRAGMA foreign_key_check"), ["ok"]);
        println!(
            "acknowledged {} answers and {} programs; stored {}",
            self.answers.len(),
            self.programs.len(),
            stored.len()
        );
    }
}

fn keep_answering(api: &Api, stop: &AtomicBool) -> Vec<(String, &'static str)> {
    let mut acknowledged = Vec::new();
    while !stop.load(Ordering::Relaxed) {
        acknowledged.extend(send_answer(api));
        thread::sleep(BETWEEN_ANSWERS);
    }
    acknowledged
}

fn send_answer(api: &Api) -> Option<(String, &'static str)> {
    let question = try_post(api, "/problems/stone-game/questions", json!({}))?;
    let margin = stones_margin(&serde_json::from_value::<Vec<i64>>(question["row"].clone()).unwrap());
    let answer = json!({
        "problem": "stone-game", "kind": "answer", "question": question["id"], "first_wins": margin > 0, "margin": margin,
    });
    Some((try_submit(api, answer)?, "accepted"))
}

fn send_program(api: &Api, number: usize) -> Option<(String, &'static str)> {
    // It names itself, so that a test can see it run, and leaves a child that would sleep on.
    let lingering = format!(
        "import ctypes, os, time\nctypes.CDLL(None).prctl(15, b'{LINGERING_NAME}')\n\
         time.sleep(0.2 if os.fork() else 600)\ninput()\nraise SystemExit(1)\n"
    );
    let (source, verdict) = [(lingering.as_str(), "runtime_error"), (ALWAYS_TRUE, "wrong_answer")][number % 2];
    let program = json!({"problem": "stone-game", "kind": "code", "language": "python", "source": source});
    Some((try_submit(api, program)?, verdict))
}

fn try_submit(api: &Api, work: Value) -> Option<String> {
    Some(try_post(api, "/submissions", work)?["id"].as_str().unwrap().into())
}

/// None if the server died first, or refused. It may never fail with a fault of its own.
fn try_post(api: &Api, path: &str, body: Value) -> Option<Value> {
    let reply = api.client().request(Method::POST, &format!("/api/v1{path}")).json(&body).send().ok()?;
    assert_ne!(reply.status(), 500, "POST {path}");
    reply.error_for_status().ok()?.json().ok()
}
