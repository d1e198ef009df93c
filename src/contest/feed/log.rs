//! The event feed's memory: the latest event of each object, numbered so that a reader can resume.
//!
//! Each view has a log of its own, made by comparing what that view shows with what it showed before. So neither the
//! events nor their numbers can tell of a hidden verdict. A log lives in memory, and its tokens end with it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use super::{Collection, Feed, contest_object, setup};
use crate::contest::board::View;
use crate::db::PublicId;
use crate::error::Result;

/// For all the logs that nobody is reading.
const IDLE_BYTES: usize = 32 << 20;

/// What an event is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Subject {
    Contest,
    Object(Collection, String),
    State,
}

struct Entry {
    number: u64,
    /// The event as a JSON object, but for its token.
    event: Arc<str>,
    is_deletion: bool,
}

/// A reader has every event up to this number. The default is a reader who has nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Position(u64);

pub struct Log {
    id: PublicId,
    latest: u64,
    entries: HashMap<Subject, Entry>,
    revision: Option<i64>,
    state: Value,
    problems: Vec<Value>,
}

impl Log {
    fn new() -> Self {
        Self {
            id: PublicId::random(),
            latest: 0,
            entries: HashMap::new(),
            revision: None,
            state: Value::Null,
            problems: Vec::new(),
        }
    }

    /// Make `feed` after locking the log, or an older reading could undo a newer one.
    pub async fn update(&mut self, feed: &Feed<'_>) -> Result<()> {
        // Time moves the state, and an edit changes a problem, without a new revision of the contest.
        let revision = Some(feed.access.contest.revision);
        let state = feed.state();
        let problems = feed.problems().await?;
        if (revision, &state, &problems) == (self.revision, &self.state, &self.problems) {
            return Ok(());
        }
        let teams = feed.teams().await?;
        let mut submissions = feed.submissions().await?;
        // A team that entered between the two queries comes with the next revision.
        let team_ids: HashSet<_> = teams.iter().map(id_of).collect();
        submissions.retain(|submission| team_ids.contains(&submission.team.to_string()));
        let objects = within(Collection::JudgementTypes, setup::judgement_types())
            .chain(within(Collection::Languages, setup::languages()))
            .chain(within(Collection::Problems, problems.clone()))
            .chain(within(Collection::Teams, teams))
            .chain(within(Collection::Submissions, submissions.iter().map(|sent| feed.submission_object(sent))))
            .chain(within(Collection::Judgements, submissions.iter().filter_map(|sent| feed.judgement_object(sent))));

        self.note(Subject::Contest, contest_object(&feed.access.contest));
        let mut present = HashSet::new();
        for (subject, object) in objects {
            present.insert(subject.clone());
            self.note(subject, object);
        }
        let is_gone = |subject: &&Subject| matches!(subject, Subject::Object(..)) && !present.contains(subject);
        let mut gone: Vec<_> = self.entries.keys().filter(is_gone).cloned().collect();
        gone.sort();
        for subject in gone.into_iter().rev() {
            self.note(subject, Value::Null);
        }
        self.note(Subject::State, state.clone());
        self.revision = revision;
        self.state = state;
        self.problems = problems;
        Ok(())
    }

    fn note(&mut self, subject: Subject, data: Value) {
        let is_deletion = data.is_null();
        let event = match &subject {
            Subject::Contest => json!({"type": "contest", "id": null, "data": data}),
            Subject::Object(collection, id) => json!({"type": collection, "id": id, "data": data}),
            Subject::State => json!({"type": "state", "id": null, "data": data}),
        };
        let event = event.to_string();
        if self.entries.get(&subject).is_none_or(|known| *known.event != *event) {
            self.latest += 1;
            self.entries.insert(subject, Entry { number: self.latest, event: event.into(), is_deletion });
        }
    }

    /// The NDJSON lines that bring a reader from `position` to [`Self::end`].
    pub fn since(&self, position: Position) -> impl Iterator<Item = String> + use<> {
        let is_news = |entry: &Entry| entry.number > position.0 && (position.0 > 0 || !entry.is_deletion);
        let mut news: Vec<_> = self.entries.iter().filter(|(_, entry)| is_news(entry)).collect();
        // No reference dangles, no submission has two judgements at once, and the end of updates comes last.
        news.sort_by_key(|(subject, entry)| {
            let rank = match subject {
                Subject::Contest => (0, None),
                Subject::Object(collection, _) => (1, Some(*collection)),
                Subject::State => (2, None),
            };
            ((!entry.is_deletion).then_some(rank), entry.number)
        });
        // That is not the order of their numbers, so each token resumes below the lowest that is still to be sent.
        let mut resume = self.latest;
        let mut lines = Vec::with_capacity(news.len());
        for (_, entry) in news.into_iter().rev() {
            lines.push((Arc::clone(&entry.event), resume, entry.number));
            resume = resume.min(entry.number - 1);
        }
        // The event's own number makes the token unique: live-v3 drops an event whose token it has seen.
        let id = self.id;
        lines.into_iter().rev().map(move |(event, resume, number)| {
            format!("{{\"token\":\"{id}_{resume}_{number}\",{}\n", event.trim_start_matches('{'))
        })
    }

    pub fn end(&self) -> Position {
        Position(self.latest)
    }

    /// None for a token that is not of this log.
    pub fn position_of(&self, token: &str) -> Option<Position> {
        let (resume, _) = token.strip_prefix(&format!("{}_", self.id))?.split_once('_')?;
        resume.parse().ok().filter(|&resume| resume <= self.latest).map(Position)
    }

    pub fn has_ended(&self) -> bool {
        !self.state["end_of_updates"].is_null()
    }

    fn bytes(&self) -> usize {
        self.entries.values().map(|entry| entry.event.len()).sum()
    }
}

fn within(collection: Collection, objects: impl IntoIterator<Item = Value>) -> impl Iterator<Item = (Subject, Value)> {
    objects.into_iter().map(move |object| (Subject::Object(collection, id_of(&object)), object))
}

fn id_of(object: &Value) -> String {
    object["id"].as_str().unwrap_or_default().to_owned()
}

pub type SharedLog = Arc<tokio::sync::Mutex<Log>>;

/// The log of each view of each contest that has been followed, the last asked for first.
#[derive(Default)]
pub struct Logs(Mutex<Vec<((PublicId, View), SharedLog)>>);

impl Logs {
    pub fn of(&self, contest: PublicId, view: View) -> SharedLog {
        let mut logs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let log = match logs.iter().position(|(key, _)| *key == (contest, view)) {
            Some(index) => logs.remove(index).1,
            None => Arc::new(tokio::sync::Mutex::new(Log::new())),
        };
        let mut idle_bytes = 0;
        logs.retain_mut(|(_, other)| {
            let Some(idle) = Arc::get_mut(other) else { return true };
            idle_bytes += idle.get_mut().bytes();
            idle_bytes <= IDLE_BYTES
        });
        logs.insert(0, ((contest, view), Arc::clone(&log)));
        log
    }
}
