//! The server's side: offers jobs in the work queue, and answers what workers ask.

use std::collections::HashSet;
use std::io::SeekFrom;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use async_nats::jetstream::{self, consumer, stream};
use async_nats::{Client, HeaderMap, Message};
use futures_util::StreamExt;
use tokio::io::{AsyncReadExt, AsyncSeekExt};
use tokio::sync::Notify;
use uuid::Uuid;

use super::protocol::{self, Request, Response};
use super::scheduler::{JobInput, Offer, Scheduler};
use crate::db::{FileId, FileStore};
use crate::error::Result;
use crate::judge::Stage;
use crate::language::Language;
use crate::queue::order::{Order, OrderResult};
use crate::queue::{Capacity, Queue};

/// Waiting jobs are published again this often, in case NATS lost them. JetStream drops the repeats.
const OFFER_AGAIN: Duration = Duration::from_secs(3);
/// How long JetStream keeps an offer, and remembers having seen it.
const OFFER_LIFE: Duration = Duration::from_secs(60);
/// A worker acknowledges an offer as soon as the server has said yes or no to it.
const ACK_WAIT: Duration = Duration::from_secs(3);
const REQUESTS_AT_ONCE: usize = 32;

pub struct Coordinator {
    client: Client,
    queue: Queue,
    files: FileStore,
    scheduler: Mutex<Scheduler>,
    new_offers: Notify,
}

/// What NATS is believed to have.
#[derive(Default)]
struct Published {
    topics: HashSet<String>,
    offers: HashSet<String>,
}

impl Coordinator {
    /// A worker that is silent for `timeout` is given up for dead.
    pub async fn start(client: Client, queue: Queue, files: FileStore, timeout: Duration) -> Result<Arc<Self>> {
        let requests = client.subscribe(protocol::REQUESTS).await.context("cannot subscribe to NATS")?;
        let coordinator =
            Arc::new(Self { client, queue, files, scheduler: Mutex::default(), new_offers: Notify::new() });
        let running = Arc::clone(&coordinator);
        tokio::spawn(async move {
            tokio::select! {
                () = requests.for_each_concurrent(REQUESTS_AT_ONCE, |message| running.reply(message)) => {}
                () = running.keep_offering(timeout) => {}
                () = running.queue.stopped() => {}
            }
        });
        Ok(coordinator)
    }

    /// Waits for as long as it takes. An error is a fault of ours.
    pub async fn perform(
        &self,
        order: Order,
        progress: impl Fn(Stage) + Send + 'static,
    ) -> anyhow::Result<OrderResult> {
        let input = JobInput { order: serde_json::to_vec(&order)?, files: order.files() };
        let result = self.scheduler().open(&order, input, Box::new(progress));
        drop(order);
        self.new_offers.notify_one();
        // If no slot can take this one, there is room for another.
        self.queue.wake();
        let result = result.await.ok().context("one worker after another fell silent while doing it")?;
        serde_json::from_slice::<Result<OrderResult, String>>(&result)?.map_err(anyhow::Error::msg)
    }

    pub fn capacity(&self, claimed: usize) -> Option<Capacity> {
        self.scheduler().capacity(claimed)
    }

    pub fn has_room_for_side_job(&self, claimed: usize) -> bool {
        self.scheduler().has_room_for_side_job(claimed)
    }

    /// Whether any worker searches for suspect lines in this language.
    pub fn repairs(&self, language: Language) -> bool {
        self.scheduler().repairs(&[language])
    }

    /// The toolchain's version, or why the language is not offered. Until a worker has reported, all are accepted.
    pub fn status(&self, language: Language) -> Result<String, String> {
        let scheduler = self.scheduler();
        match scheduler.languages.get(&language) {
            Some(version) => Ok(version.clone()),
            None if scheduler.languages.is_empty() => Ok("no worker has reported yet".into()),
            None => Err("no worker has it. Install it on one, and start that worker again.".into()),
        }
    }

    fn scheduler(&self) -> MutexGuard<'_, Scheduler> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn keep_offering(&self, timeout: Duration) {
        let mut published = Published::default();
        let mut since = Instant::now();
        self.client.publish(protocol::REPORT_NOW, "".into()).await.ok();
        loop {
            let offers = {
                let mut scheduler = self.scheduler();
                scheduler.expire(timeout);
                self.queue.registry.lock().workers = scheduler.statuses();
                scheduler.offers()
            };
            if since.elapsed() >= OFFER_AGAIN {
                published = Published::default();
                since = Instant::now();
            }
            if let Err(error) = self.publish(offers, &mut published).await {
                tracing::warn!(error = format!("{error:#}"), "jobs wait for NATS, which must run with JetStream on");
                published = Published::default();
            }
            tokio::time::timeout(protocol::HEARTBEAT, self.new_offers.notified()).await.ok();
        }
    }

    async fn publish(&self, offers: Vec<Offer>, published: &mut Published) -> anyhow::Result<()> {
        let mut jetstream = jetstream::new(self.client.clone());
        jetstream.set_timeout(ACK_WAIT);
        let before = published.offers.len();
        for Offer { job, topic, round } in offers {
            let subject = format!("{}.{topic}", protocol::JOBS);
            let offer_id = format!("{job}-{round}");
            if !published.offers.insert(offer_id.clone()) {
                continue;
            }
            if published.topics.insert(topic.clone()) {
                declare(&jetstream, &topic, &subject).await?;
            }
            let mut headers = HeaderMap::new();
            headers.insert(async_nats::header::NATS_MESSAGE_ID, offer_id.as_str());
            jetstream.publish_with_headers(subject, headers, job.to_string().into()).await?.await?;
        }
        if published.offers.len() > before {
            self.client.publish(protocol::REPORT_NOW, "".into()).await?;
        }
        Ok(())
    }

    async fn reply(&self, message: Message) {
        let Some(inbox) = message.reply else { return };
        let refusal = |error: anyhow::Error| (Response::No(format!("{error:#}")), Vec::new());
        let (answer, bytes) = self.answer(&message.payload).await.unwrap_or_else(refusal);
        // A worker that gets no answer asks again.
        if let Ok(packed) = protocol::pack(&answer, &bytes) {
            self.client.publish(inbox, packed.into()).await.ok();
        }
    }

    async fn answer(&self, message: &[u8]) -> anyhow::Result<(Response, Vec<u8>)> {
        let other_release = || format!("the server runs release {}, and a worker must run the same", protocol::RELEASE);
        let (request, bytes) = protocol::unpack::<Request>(message).with_context(other_release)?;
        match request {
            Request::Report(heartbeat) => {
                ensure!(heartbeat.release == protocol::RELEASE, other_release());
                let mut scheduler = self.scheduler();
                if !scheduler.knows(heartbeat.worker) {
                    tracing::info!(worker = heartbeat.name, slots = heartbeat.slots, "a worker has joined");
                    self.queue.wake();
                }
                let topics = scheduler.record_heartbeat(heartbeat);
                self.queue.registry.lock().workers = scheduler.statuses();
                return Ok((Response::Topics(topics), Vec::new()));
            }
            Request::Read { job, file, offset } => return Ok((Response::Yes, self.read(job, file, offset).await?)),
            Request::Begin { job, worker } => self.scheduler().begin(job, worker)?,
            Request::Write { job, worker, offset, is_last } => {
                self.scheduler().write(job, worker, offset, bytes, is_last)?;
            }
            Request::Leave { worker } => {
                self.scheduler().leave(worker);
                self.new_offers.notify_one();
            }
        }
        Ok((Response::Yes, Vec::new()))
    }

    async fn read(&self, job: Uuid, file: Option<FileId>, offset: u64) -> anyhow::Result<Vec<u8>> {
        let input = self.scheduler().input(job)?;
        let most = protocol::chunk_bytes(&self.client);
        let Some(id) = file else {
            let rest = input.order.get(offset as usize..).unwrap_or_default();
            return Ok(rest[..rest.len().min(most)].to_vec());
        };
        ensure!(input.files.contains(&id), "the job has no such file");
        let path = self.files.path(&id);
        let mut file =
            tokio::fs::File::open(&path).await.with_context(|| format!("the stored file {}", path.display()))?;
        let mut chunk = Vec::new();
        file.seek(SeekFrom::Start(offset)).await?;
        file.take(most as u64).read_to_end(&mut chunk).await?;
        Ok(chunk)
    }
}

/// Makes the stream and a topic's consumer, unless they are there. In memory, since SQLite is the record.
async fn declare(jetstream: &jetstream::Context, topic: &str, subject: &str) -> anyhow::Result<()> {
    let stream = stream::Config {
        name: protocol::STREAM.into(),
        subjects: vec![format!("{}.*", protocol::JOBS)],
        retention: stream::RetentionPolicy::WorkQueue,
        storage: stream::StorageType::Memory,
        max_age: OFFER_LIFE,
        duplicate_window: OFFER_LIFE,
        ..Default::default()
    };
    let consumer = consumer::pull::Config {
        durable_name: Some(topic.into()),
        filter_subject: subject.into(),
        ack_wait: ACK_WAIT,
        ..Default::default()
    };
    jetstream.get_or_create_stream(stream).await?.get_or_create_consumer(topic, consumer).await?;
    Ok(())
}
