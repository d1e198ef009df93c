//! Many signed-in learners in one class, and light clients for them.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::site::{NEW_ID, numbers, seed};
use crate::support::{Class, Site};

pub const PROBLEM: &str = "stone-game";

/// Learner `n` has the id `100 + n`. All are in one class, which has an assignment open on [`PROBLEM`].
/// `more` is SQL to run once they exist.
pub fn class_of(size: usize, more: &str) -> anyhow::Result<(Site, Class)> {
    let mut site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.assign(&[("points.stone-game.answer", "5"), ("points.stone-game.code", "10"), ("hints", "true")]);
    let digests: Vec<_> = (1..=size).map(|number| hex::encode(Sha256::digest(secret(number)))).collect();
    let learners = numbers(size);
    let digests = json!(digests);
    let script = format!(
        "INSERT INTO users (id, public_id, name, name_key, role, created_at)
         SELECT 100 + number, {NEW_ID}, 'learner-' || number, 'learner-' || number, 'learner', 0 FROM {learners};
         INSERT INTO members (class_id, user_id, role, created_at)
         SELECT c.id, u.id, 'learner', 0 FROM classes c, users u WHERE u.id > 100;
         INSERT INTO sessions SELECT value, 101 + key, (unixepoch() + 86400) * 1000 FROM json_each('{digests}');
         INSERT INTO api_tokens (public_id, digest, user_id, label, created_at)
         SELECT {NEW_ID}, value, 101 + key, 'benchmark', 0 FROM json_each('{digests}');
         {more}"
    );
    seed(&mut site, &script)?;
    Ok((site, class))
}

/// Serves as both the session and the token.
fn secret(number: usize) -> String {
    format!("secret-{number}")
}

pub fn cookie(number: usize) -> String {
    format!("counterplay_session={}", secret(number))
}

/// One connection, which may act for any learner.
pub struct Browser {
    agent: ureq::Agent,
    origin: String,
}

impl Browser {
    pub fn new(site: &Site) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        // The server closes a connection after five idle seconds. A browser would try again, and this client does not.
        let config = config.max_idle_age(Duration::from_secs(3));
        Self { agent: config.timeout_global(Some(Duration::from_secs(120))).build().into(), origin: site.url("") }
    }

    pub fn page(&self, learner: usize, path: &str) -> anyhow::Result<String> {
        let mut reply = self.agent.get(format!("{}{path}", self.origin)).header("cookie", cookie(learner)).call()?;
        ensure!(reply.status() == 200, "{path} gave {}", reply.status());
        Ok(reply.body_mut().read_to_string()?)
    }

    /// Gives the id of what was made.
    fn post(&self, learner: usize, path: &str, body: Value) -> anyhow::Result<String> {
        let request = self.agent.post(format!("{}/api/v1{path}", self.origin));
        let mut reply = request.header("authorization", format!("Bearer {}", secret(learner))).send_json(body)?;
        let made: Value = reply.body_mut().read_json()?;
        ensure!(reply.status().is_success(), "{path} gave {made}");
        Ok(made["id"].as_str().context("the reply has no id")?.into())
    }

    pub fn deal(&self, learner: usize, problem: &str) -> anyhow::Result<String> {
        self.post(learner, &format!("/problems/{problem}/questions"), json!({}))
    }

    pub fn answer(&self, learner: usize, problem: &str, question: &str) -> anyhow::Result<String> {
        let body = json!({"problem": problem, "kind": "answer", "question": question, "first_wins": true, "margin": 1});
        self.post(learner, "/submissions", body)
    }

    pub fn send_code(&self, learner: usize, language: &str, source: &str) -> anyhow::Result<String> {
        let body = json!({"problem": "coins-margin", "kind": "code", "language": language, "source": source});
        self.post(learner, "/submissions", body)
    }
}

/// Runs `work` for each number from 1, all at once, and gathers the results.
pub fn all_at_once<T: Send>(count: usize, work: impl Fn(usize) -> anyhow::Result<T> + Sync) -> anyhow::Result<Vec<T>> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (1..=count).map(|number| scope.spawn(move || work(number))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a client does not panic")).collect()
    })
}
