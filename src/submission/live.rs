//! How far each judging has come, for whoever is watching. In memory only: the database holds the results.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::watch;

use crate::db::PublicId;
use crate::judge::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Status {
    #[strum(to_string = "Waiting in the queue")]
    Queued,
    #[strum(to_string = "{0}")]
    Judging(Stage),
    /// Not done, with the stage kept back.
    #[strum(to_string = "Waiting for the verdict")]
    Hidden,
    /// The verdict is stored, and its explanation is queued.
    #[strum(to_string = "Waiting in the queue")]
    Judged,
    /// The explanation is stored too, and the search for suspect lines is queued.
    #[strum(to_string = "Waiting in the queue")]
    Explained,
    #[strum(to_string = "Judged")]
    Done,
}

impl Status {
    /// The last test to run is the one that failed, so stages are hidden where a report is withheld.
    pub fn shown(self, withheld: bool) -> Self {
        match withheld {
            true if self.has_verdict() => Self::Done,
            true => Self::Hidden,
            false => self,
        }
    }

    pub fn has_verdict(self) -> bool {
        match self {
            Self::Judging(stage) => matches!(stage, Stage::Explaining | Stage::Timing | Stage::Repairing),
            Self::Judged | Self::Explained | Self::Done => true,
            Self::Queued | Self::Hidden => false,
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
