//! A worker on another machine: reports, takes tickets, and judges them. It has no database.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::bail;
use async_nats::Client;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::Notify;
use uuid::Uuid;

use super::link::{Link, Trouble};
use super::wire::{self, Answer, Ask, Heartbeat};
use crate::db::{FileId, FileStore};
use crate::judge::Stage;
use crate::judge::code::Judge;
use crate::judge::order::{Done, Order};
use crate::language::Language;
use crate::queue::on_own_thread;

pub struct WorkerSettings {
    pub name: String,
    pub slots: usize,
    /// With their toolchains' versions.
    pub languages: Vec<(Language, String)>,
    pub judge: Arc<Judge>,
    pub files: FileStore,
}

struct Worker {
    settings: WorkerSettings,
    link: Link,
    holding: Mutex<HashMap<Uuid, Option<Stage>>>,
    /// There is something to report.
    news: Notify,
    /// Held while fetching, so that a rush on one problem fetches its files once.
    fetching: tokio::sync::Mutex<()>,
}

/// Works until `stop`, and then hands its jobs back.
pub async fn run(client: Client, settings: WorkerSettings, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let worker = Arc::new(Worker {
        settings,
        link: Link { client, worker: Uuid::new_v4() },
        holding: Mutex::default(),
        news: Notify::new(),
        fetching: Default::default(),
    });
    tokio::select! {
        ended = worker.keep_reporting() => ended?,
        () = stop => {}
    }
    worker.link.ask(&Ask::Leave { worker: worker.link.worker }, &[]).await.ok();
    Ok(())
}

impl Worker {
    fn holding(&self) -> MutexGuard<'_, HashMap<Uuid, Option<Stage>>> {
        self.holding.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn keep_reporting(self: &Arc<Self>) -> anyhow::Result<()> {
        let mut nudges = self.link.client.subscribe(wire::NUDGE).await?;
        let mut was_heard = None;
        loop {
            // One report answers all the nudges so far.
            while nudges.next().now_or_never().flatten().is_some() {}
            match self.link.ask(&Ask::Report(self.heartbeat()), &[]).await {
                Ok((answer, _)) => {
                    if was_heard.replace(true) != Some(true) {
                        tracing::info!("in touch with the server");
                    }
                    if let Answer::Lanes(lanes) = answer {
                        self.take_one(&lanes).await;
                    }
                }
                Err(Trouble::Refusal(reason)) => bail!(reason),
                Err(silence) if was_heard.replace(false) != Some(false) => tracing::warn!("{silence}"),
                Err(_) => {}
            }
            tokio::select! {
                Some(_) = nudges.next() => {}
                () = self.news.notified() => {}
                () = tokio::time::sleep(wire::HEARTBEAT) => {}
            }
        }
    }

    fn heartbeat(&self) -> Heartbeat {
        Heartbeat {
            worker: self.link.worker,
            name: self.settings.name.clone(),
            release: wire::RELEASE.into(),
            slots: self.settings.slots,
            languages: self.settings.languages.clone(),
            sandbox: self.settings.judge.sandbox().level().label().into(),
            holding: self.holding().clone().into_iter().collect(),
        }
    }

    async fn take_one(self: &Arc<Self>, lanes: &[String]) {
        if self.holding().len() >= self.settings.slots {
            return;
        }
        for lane in lanes {
            match self.link.take(lane).await {
                Ok(Some(ticket)) => return self.start(ticket),
                Ok(None) => {}
                // As when the server has yet to make the lane.
                Err(error) => tracing::debug!(lane, error = format!("{error:#}"), "cannot take a job"),
            }
        }
    }

    fn start(self: &Arc<Self>, ticket: Uuid) {
        self.news.notify_one();
        let mut holding = self.holding();
        // A worker that was given up for dead may be offered the job that it is still doing.
        if holding.contains_key(&ticket) {
            return;
        }
        holding.insert(ticket, None);
        let worker = Arc::clone(self);
        tokio::spawn(async move {
            tracing::info!(%ticket, "took a job");
            match worker.work(ticket).await {
                Ok(()) => tracing::info!(%ticket, "handed in a result"),
                Err(error) => tracing::warn!(%ticket, reason = format!("{error:#}"), "dropped a job"),
            }
            worker.holding().remove(&ticket);
            worker.news.notify_one();
        });
    }

    /// A fault is handed in too, so that the server can show its cause.
    async fn work(self: &Arc<Self>, ticket: Uuid) -> anyhow::Result<()> {
        let done =
            self.perform(ticket).await.map_err(|fault| format!("on the worker {}: {fault:#}", self.settings.name));
        Ok(self.link.write(ticket, &serde_json::to_vec(&done)?).await?)
    }

    async fn perform(self: &Arc<Self>, ticket: Uuid) -> anyhow::Result<Done> {
        let mut order = Vec::new();
        self.link.read(ticket, None, &mut order).await?;
        let order: Order = serde_json::from_slice(&order)?;
        self.fetch_files(ticket, &order).await?;
        let worker = Arc::clone(self);
        on_own_thread(move || {
            order.perform(&worker.settings.judge, &worker.settings.files, &|stage| {
                worker.holding().insert(ticket, Some(stage));
                worker.news.notify_one();
            })
        })
        .await?
    }

    async fn fetch_files(&self, ticket: Uuid, order: &Order) -> anyhow::Result<()> {
        let wanted = self.not_held(order.files().into_iter().collect()).await?;
        if !wanted.is_empty() {
            let _turn = self.fetching.lock().await;
            for id in self.not_held(wanted).await? {
                self.link.fetch(ticket, &id, &self.settings.files).await?;
            }
        }
        Ok(())
    }

    /// Those that are missing or damaged here.
    async fn not_held(&self, mut ids: Vec<FileId>) -> anyhow::Result<Vec<FileId>> {
        let store = self.settings.files.clone();
        on_own_thread(move || {
            ids.retain(|id| store.open(id).is_err());
            ids
        })
        .await
    }
}
