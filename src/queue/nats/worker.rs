//! A worker on another machine: reports, takes jobs, and judges them. It has no database.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::bail;
use async_nats::Client;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::Notify;
use uuid::Uuid;

use super::client::{RequestError, ServerClient};
use super::protocol::{self, Heartbeat, Request, Response};
use crate::db::{FileId, FileStore};
use crate::judge::Stage;
use crate::judge::code::Judge;
use crate::language::Language;
use crate::queue::order::{Order, OrderResult};
use crate::queue::{on_own_thread, side_jobs_for};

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
    server: ServerClient,
    holding: Mutex<HashMap<Uuid, Option<Stage>>>,
    /// There is something to report.
    changed: Notify,
    /// Held while fetching, so that a rush on one problem fetches its files once.
    fetching: tokio::sync::Mutex<()>,
}

/// Works until `stop`, and then hands its jobs back.
pub async fn run(client: Client, settings: WorkerSettings, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let worker = Arc::new(Worker {
        settings,
        server: ServerClient { client, worker: Uuid::new_v4() },
        holding: Mutex::default(),
        changed: Notify::new(),
        fetching: Default::default(),
    });
    tokio::select! {
        ended = worker.keep_reporting() => ended?,
        () = stop => {}
    }
    worker.server.ask(&Request::Leave { worker: worker.server.worker }, &[]).await.ok();
    Ok(())
}

impl Worker {
    fn holding(&self) -> MutexGuard<'_, HashMap<Uuid, Option<Stage>>> {
        self.holding.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn keep_reporting(self: &Arc<Self>) -> anyhow::Result<()> {
        let mut calls = self.server.client.subscribe(protocol::REPORT_NOW).await?;
        let mut was_heard = None;
        loop {
            // One report answers all the calls for one so far.
            while calls.next().now_or_never().flatten().is_some() {}
            match self.server.ask(&Request::Report(self.heartbeat()), &[]).await {
                Ok((answer, _)) => {
                    if was_heard.replace(true) != Some(true) {
                        tracing::info!("in touch with the server");
                    }
                    if let Response::Topics(topics) = answer {
                        self.take_one(&topics).await;
                    }
                }
                Err(RequestError::Refused(reason)) => bail!(reason),
                Err(silence) if was_heard.replace(false) != Some(false) => tracing::warn!("{silence}"),
                Err(_) => {}
            }
            tokio::select! {
                Some(_) = calls.next() => {}
                () = self.changed.notified() => {}
                () = tokio::time::sleep(protocol::HEARTBEAT) => {}
            }
        }
    }

    fn heartbeat(&self) -> Heartbeat {
        Heartbeat {
            worker: self.server.worker,
            name: self.settings.name.clone(),
            release: protocol::RELEASE.into(),
            slots: self.settings.slots,
            repairs: !self.settings.judge.repair_time.is_zero(),
            languages: self.settings.languages.clone(),
            sandbox: self.settings.judge.sandbox().level().label().into(),
            holding: self.holding().clone().into_iter().collect(),
        }
    }

    async fn take_one(self: &Arc<Self>, topics: &[String]) {
        let (side_jobs, in_slots): (Vec<_>, Vec<_>) =
            self.holding().values().copied().partition(|&stage| protocol::is_side_job(stage));
        if in_slots.len() >= self.settings.slots {
            return;
        }
        let has_side_room = side_jobs.len() < side_jobs_for(self.settings.slots);
        for topic in topics.iter().filter(|topic| has_side_room || !topic.ends_with(protocol::SIDE_JOB)) {
            match self.server.take(topic).await {
                Ok(Some(job)) => return self.start(job, topic),
                Ok(None) => {}
                // As when the server has yet to make the topic.
                Err(error) => tracing::debug!(topic, error = format!("{error:#}"), "cannot take a job"),
            }
        }
    }

    fn start(self: &Arc<Self>, job: Uuid, topic: &str) {
        self.changed.notify_one();
        let mut holding = self.holding();
        // A worker that was given up for dead may be offered the job that it is still doing.
        if holding.contains_key(&job) {
            return;
        }
        let (name, stage) = match topic {
            _ if topic.ends_with(protocol::SIDE_JOB) => ("side job", Some(Stage::Repairing)),
            _ if topic.ends_with(protocol::FOLLOW_UP) => ("follow-up", None),
            _ => ("job", None),
        };
        holding.insert(job, stage);
        tracing::info!(%job, "took a {name}");
        let worker = Arc::clone(self);
        tokio::spawn(async move {
            match worker.work(job).await {
                Ok(()) => tracing::info!(%job, "handed in a result"),
                Err(error) => tracing::warn!(%job, reason = format!("{error:#}"), "dropped a job"),
            }
            worker.holding().remove(&job);
            worker.changed.notify_one();
        });
    }

    /// A fault is handed in too, so that the server can show its cause.
    async fn work(self: &Arc<Self>, job: Uuid) -> anyhow::Result<()> {
        let done = self.perform(job).await.map_err(|fault| format!("on the worker {}: {fault:#}", self.settings.name));
        Ok(self.server.write(job, &serde_json::to_vec(&done)?).await?)
    }

    async fn perform(self: &Arc<Self>, job: Uuid) -> anyhow::Result<OrderResult> {
        let mut order = Vec::new();
        self.server.read(job, None, &mut order).await?;
        let order: Order = serde_json::from_slice(&order)?;
        self.fetch_files(job, &order).await?;
        let worker = Arc::clone(self);
        on_own_thread(move || {
            order.perform(&worker.settings.judge, &worker.settings.files, &|stage| {
                worker.holding().insert(job, Some(stage));
                worker.changed.notify_one();
            })
        })
        .await?
    }

    async fn fetch_files(&self, job: Uuid, order: &Order) -> anyhow::Result<()> {
        let wanted = self.not_held(order.files().into_iter().collect()).await?;
        if !wanted.is_empty() {
            let _turn = self.fetching.lock().await;
            for id in self.not_held(wanted).await? {
                self.server.fetch(job, &id, &self.settings.files).await?;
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
