//! How far each judging has come, for whoever is watching. In memory only: the database holds the results.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::watch;

use crate::db::PublicId;
use crate::judge::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Queued,
    Judging(Stage),
    /// Not done, with the stage kept back.
    Untold,
    Done,
}

impl Status {
    /// The last test to run is the one that failed, so stages go untold where a report is withheld.
    pub fn told(self, withheld: bool) -> Self {
        if withheld && self != Self::Done { Self::Untold } else { self }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Queued => out.write_str("Waiting in the queue"),
            Self::Judging(stage) => stage.fmt(out),
            Self::Untold => out.write_str("Waiting for the verdict"),
            Self::Done => out.write_str("Judged"),
        }
    }
}

pub type Channel = Arc<watch::Sender<Status>>;

#[derive(Clone, Default)]
pub struct Live(Arc<Mutex<HashMap<PublicId, Weak<watch::Sender<Status>>>>>);

impl Live {
    /// The status of a submission or a trial. It lasts for as long as a worker or a watcher holds it.
    /// Take it before reading the database, or a result that lands in between is missed.
    pub fn channel(&self, id: PublicId) -> Channel {
        let mut channels = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(channel) = channels.get(&id).and_then(Weak::upgrade) {
            return channel;
        }
        if channels.len() == channels.capacity() {
            channels.retain(|_, channel| channel.strong_count() > 0);
        }
        let channel = Arc::new(watch::Sender::new(Status::Queued));
        channels.insert(id, Arc::downgrade(&channel));
        channel
    }
}
