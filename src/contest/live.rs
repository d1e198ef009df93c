//! Tells open pages when a contest changes.
//!
//! However many pages are open, one task reads each view of a watched contest from the database. It polls, so that no
//! writer has to remember to tell it, and so that it notices the changes that only time brings.

mod clock;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::watch;

pub use clock::Clock;

use super::board::{Boards, View};
use super::clarification::{self, Clarification};
use super::{Contest, ContestAccess, Team};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;

const POLL_EVERY: Duration = Duration::from_millis(500);

/// A contest at one poll. It holds what some readers may not see.
pub struct Snapshot {
    pub contest: Contest,
    pub now: Time,
    pub clarifications: Arc<[Clarification]>,
    stamp: (i64, i64),
    fingerprint: String,
}

impl Snapshot {
    /// Changes when the board that this team is shown does.
    pub fn board_version(&self, team: Option<&Team>) -> String {
        let contest = &self.contest;
        match team.and_then(|team| team.virtual_start) {
            // A virtual team's board replays the record, and holds work that the official one leaves out.
            Some(start) if contest.frozen_since(self.now).is_none() => {
                let minute = self.now.0.duration_since(start.0).min(contest.length()).as_mins();
                format!("{}-{minute}-{}", self.fingerprint, contest.revision)
            }
            _ => self.fingerprint.clone(),
        }
    }
}

/// By public id, since a deleted contest's row id can be given to another.
type Topic = (PublicId, View);

#[derive(Clone)]
pub struct Watchers {
    db: Db,
    boards: Boards,
    watched: Arc<Mutex<HashMap<Topic, watch::Sender<Arc<Snapshot>>>>>,
}

impl Watchers {
    pub fn new(db: Db, boards: Boards) -> Self {
        Self { db, boards, watched: Arc::default() }
    }

    /// Gets every snapshot from now on. It is closed if the contest is deleted or cannot be read.
    pub async fn watch(&self, permit: &Permit<ContestAccess>) -> Result<watch::Receiver<Arc<Snapshot>>> {
        let topic = (permit.contest.public_id, View::of(permit));
        let joined = self.watched().get(&topic).map(watch::Sender::subscribe);
        if let Some(receiver) = joined {
            return Ok(receiver);
        }
        let first = Arc::new(self.read(topic, None).await?);
        // Someone else may have started the poller meanwhile.
        let mut watched = self.watched();
        let sender = watched.entry(topic).or_insert_with(|| {
            let sender = watch::Sender::new(first);
            tokio::spawn(self.clone().poll(topic, sender.clone()));
            sender
        });
        Ok(sender.subscribe())
    }

    async fn poll(self, topic: Topic, sender: watch::Sender<Arc<Snapshot>>) {
        while self.rest_and_stay(topic, &sender).await {
            let last = sender.borrow().clone();
            match self.read(topic, Some(&*last)).await {
                Ok(snapshot) => drop(sender.send_replace(Arc::new(snapshot))),
                Err(error) => {
                    if !matches!(error, Error::NotFound(_)) {
                        tracing::error!(%error, "cannot read a watched contest");
                    }
                    self.watched().remove(&topic);
                    return;
                }
            }
        }
    }

    async fn rest_and_stay(&self, topic: Topic, sender: &watch::Sender<Arc<Snapshot>>) -> bool {
        tokio::time::sleep(POLL_EVERY).await;
        // Under the lock, so that nobody joins a poller that is leaving.
        let mut watched = self.watched();
        let is_watched = sender.receiver_count() > 0;
        if !is_watched {
            watched.remove(&topic);
        }
        is_watched
    }

    async fn read(&self, (id, view): Topic, last: Option<&Snapshot>) -> Result<Snapshot> {
        let contest = Contest::find(&self.db, id).await?;
        let mut fingerprint = self.boards.current(&contest, view).await?.fingerprint.clone();
        // A juror may be showing the public board, which can change while the jury's does not.
        if view == View::Jury && contest.frozen_since(Time::now()).is_some() {
            fingerprint.push_str(&self.boards.current(&contest, View::Public).await?.fingerprint);
        }
        let stamp = clarification::stamp(&self.db, &contest).await?;
        let clarifications = match last.filter(|last| last.stamp == stamp) {
            Some(last) => last.clarifications.clone(),
            None => clarification::all(&self.db, &contest).await?.into(),
        };
        Ok(Snapshot { contest, now: Time::now(), clarifications, stamp, fingerprint })
    }

    fn watched(&self) -> MutexGuard<'_, HashMap<Topic, watch::Sender<Arc<Snapshot>>>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
