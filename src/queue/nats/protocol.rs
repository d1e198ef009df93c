//! What the server and its workers say to each other. A message is a line of JSON, and then any raw bytes.

use std::time::Duration;

use async_nats::Client;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::db::FileId;
use crate::judge::Stage;
use crate::language::Language;

pub const STREAM: &str = "COUNTERPLAY_JOBS";
/// Followed by a dot and a topic.
pub const JOBS: &str = "counterplay.jobs";
/// Ends the topics of follow-ups, so that no verdict is ever queued behind one.
pub const FOLLOW_UP: &str = "-follow-up";
/// Ends the topics of side jobs, which a worker takes last and does beside its slots.
pub const SIDE_JOB: &str = "-side-job";
pub const REQUESTS: &str = "counterplay.ask";
/// Tells workers to report now.
pub const REPORT_NOW: &str = "counterplay.nudge";
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// A worker reports at least this often.
pub const HEARTBEAT: Duration = Duration::from_secs(1);

const ROOM_FOR_JSON: usize = 512;
const MAX_CHUNK_BYTES: usize = 512 * 1024;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Report(Heartbeat),
    /// Asks for a job that came out of the work queue.
    Begin {
        job: Uuid,
        worker: Uuid,
    },
    /// A chunk of one of the order's files, or of the order itself. An empty chunk ends it.
    Read {
        job: Uuid,
        file: Option<FileId>,
        offset: u64,
    },
    /// A chunk of the result. Sending one twice does no harm.
    Write {
        job: Uuid,
        worker: Uuid,
        offset: usize,
        is_last: bool,
    },
    /// The worker is stopping, and drops its jobs.
    Leave {
        worker: Uuid,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// Those in which a job waits for such a worker, the longest wait first.
    Topics(Vec<String>),
    Yes,
    No(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Heartbeat {
    /// New with each start.
    pub worker: Uuid,
    pub name: String,
    pub release: String,
    pub slots: usize,
    /// Whether it searches for suspect lines.
    pub repairs: bool,
    /// With their toolchains' versions.
    pub languages: Vec<(Language, String)>,
    pub sandbox: String,
    pub holding: Vec<(Uuid, Option<Stage>)>,
}

impl Heartbeat {
    pub fn has(&self, needs: &[Language]) -> bool {
        needs.iter().all(|need| self.languages.iter().any(|(language, _)| language == need))
    }
}

/// Jobs that need the same languages share a subject and a consumer, such as `python` or `cpp-python`.
pub fn topic(needs: &[Language]) -> String {
    let ids: Vec<_> = needs.iter().map(|language| language.id()).collect();
    if ids.is_empty() { "any".into() } else { ids.join("-") }
}

/// Whether a worker does the job that it holds at this stage beside its slots.
pub fn is_side_job(stage: Option<Stage>) -> bool {
    stage == Some(Stage::Repairing)
}

pub fn chunk_bytes(client: &Client) -> usize {
    client.max_payload().saturating_sub(ROOM_FOR_JSON).clamp(1, MAX_CHUNK_BYTES)
}

pub fn pack(head: &impl Serialize, bytes: &[u8]) -> serde_json::Result<Vec<u8>> {
    Ok([&serde_json::to_vec(head)?, b"\n".as_slice(), bytes].concat())
}

pub fn unpack<T: DeserializeOwned>(message: &[u8]) -> serde_json::Result<(T, &[u8])> {
    let mut parts = message.splitn(2, |&byte| byte == b'\n');
    Ok((serde_json::from_slice(parts.next().unwrap_or_default())?, parts.next().unwrap_or_default()))
}
