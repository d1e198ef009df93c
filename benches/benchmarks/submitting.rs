//! Sends a program through the API, and times its verdict and its explanation apart.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Value, json};

use crate::support::{Api, PATIENCE};

pub const UNLIMITED: [&str; 4] = ["--submissions-per-minute", "0", "--storage-per-user", "0"];
/// `?wait=` would hold the verdict back for its explanation.
const PAUSE: Duration = Duration::from_millis(20);

pub struct Explained {
    pub submission: Value,
    pub to_verdict: Duration,
    /// From the verdict.
    pub to_explanation: Duration,
}

/// Gives the submission's address.
pub fn send(api: &Api, problem: &str, language: &str, source: &str) -> String {
    let body = json!({"problem": problem, "kind": "code", "language": language, "source": source});
    api.post("/submissions", body).expect(201).location().to_owned()
}

pub fn send_and_wait(api: &Api, problem: &str, language: &str, source: &str) -> anyhow::Result<Explained> {
    let start = Instant::now();
    let path = send(api, problem, language, source);
    let mut judged_at = None;
    loop {
        let query = if judged_at.is_some() { "?wait=20" } else { "" };
        let submission = api.get(&format!("{path}{query}")).expect(200).json();
        let now = start.elapsed();
        if !submission["verdict"].is_null() {
            let to_verdict = *judged_at.get_or_insert(now);
            if submission["explaining"] != true {
                return Ok(Explained { submission, to_verdict, to_explanation: now - to_verdict });
            }
        }
        ensure!(now < PATIENCE, "gave up waiting for {path}");
        sleep(PAUSE);
    }
}
