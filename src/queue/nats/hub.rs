//! The server's side: offers tickets in the work queue, and answers what workers ask.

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

use super::ledger::{Ledger, Offer, Parcel};
use super::wire::{self, Answer, Ask};
use crate::db::{FileId, FileStore};
use crate::error::Result;
use crate::judge::Stage;
use crate::judge::order::{Done, Order};
use crate::language::Language;
use crate::queue::{Queue, Room};

/// Waiting tickets are published again this often, in case NATS lost them. JetStream drops the repeats.
const OFFER_AGAIN: Duration = Duration::from_secs(3);
/// How long JetStream keeps an offer, and remembers having seen it.
const OFFER_LIFE: Duration = Duration::from_secs(60);
/// A worker acknowledges an offer as soon as the server has said yes or no to it.
const ACK_WAIT: Duration = Duration::from_secs(3);
const ASKS_AT_ONCE: usize = 32;

pub struct Hub {
    client: Client,
    queue: Queue,
    files: FileStore,
    ledger: Mutex<Ledger>,
    new_offers: Notify,
}

/// What NATS is believed to have.
#[derive(Default)]
struct Published {
    lanes: HashSet<String>,
    offers: HashSet<String>,
}

/// Closes a ticket however its job ends.
struct Open<'a>(&'a Hub, Uuid);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        self.0.ledger().close(self.1);
    }
}

impl Hub {
    /// A worker that is silent for `patience` is given up for dead.
    pub async fn start(client: Client, queue: Queue, files: FileStore, patience: Duration) -> Result<Arc<Self>> {
        let asks = client.subscribe(wire::ASK).await.context("cannot subscribe to NATS")?;
        let hub = Arc::new(Self { client, queue, files, ledger: Mutex::default(), new_offers: Notify::new() });
        let running = Arc::clone(&hub);
        tokio::spawn(async move {
            tokio::select! {
                () = asks.for_each_concurrent(ASKS_AT_ONCE, |message| running.reply(message)) => {}
                () = running.keep_offering(patience) => {}
                () = running.queue.stopped() => {}
            }
        });
        Ok(hub)
    }

    /// Waits for as long as it takes. An error is a fault of ours.
    pub async fn perform(&self, order: Order, progress: impl Fn(Stage) + Send + 'static) -> anyhow::Result<Done> {
        let parcel = Parcel { order: serde_json::to_vec(&order)?, files: order.files() };
        let languages = (order.languages_needed(), order.languages_wanted());
        drop(order);
        let open = Open(self, Uuid::new_v4());
        let result = self.ledger().open(open.1, languages, parcel, Box::new(progress));
        self.new_offers.notify_one();
        // If no slot can take this one, there is room for another.
        self.queue.wake();
        let result = result.await.ok().context("one worker after another fell silent while doing it")?;
        serde_json::from_slice::<Result<Done, String>>(&result)?.map_err(anyhow::Error::msg)
    }

    pub fn room(&self, claimed: usize) -> Option<Room> {
        self.ledger().room(claimed)
    }

    /// The toolchain's version, or why the language is not offered. Until a worker has reported, all are accepted.
    pub fn status(&self, language: Language) -> Result<String, String> {
        let ledger = self.ledger();
        match ledger.languages.get(&language) {
            Some(version) => Ok(version.clone()),
            None if ledger.languages.is_empty() => Ok("no worker has reported yet".into()),
            None => Err("no worker has it. Install it on one, and start that worker again.".into()),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn keep_offering(&self, patience: Duration) {
        let mut published = Published::default();
        let mut since = Instant::now();
        self.client.publish(wire::NUDGE, "".into()).await.ok();
        loop {
            let offers = {
                let mut ledger = self.ledger();
                ledger.expire(patience);
                self.queue.registry.record().workers = ledger.registry();
                ledger.offers()
            };
            if since.elapsed() >= OFFER_AGAIN {
                (published, since) = (Published::default(), Instant::now());
            }
            if let Err(error) = self.publish(offers, &mut published).await {
                tracing::warn!(error = format!("{error:#}"), "jobs wait for NATS, which must run with JetStream on");
                published = Published::default();
            }
            tokio::time::timeout(wire::HEARTBEAT, self.new_offers.notified()).await.ok();
        }
    }

    async fn publish(&self, offers: Vec<Offer>, published: &mut Published) -> anyhow::Result<()> {
        let mut jetstream = jetstream::new(self.client.clone());
        jetstream.set_timeout(ACK_WAIT);
        let before = published.offers.len();
        for Offer { ticket, lane, round } in offers {
            let subject = format!("{}.{lane}", wire::JOBS);
            let offer_id = format!("{ticket}-{round}");
            if !published.offers.insert(offer_id.clone()) {
                continue;
            }
            if published.lanes.insert(lane.clone()) {
                declare(&jetstream, &lane, &subject).await?;
            }
            let mut headers = HeaderMap::new();
            headers.insert(async_nats::header::NATS_MESSAGE_ID, offer_id.as_str());
            jetstream.publish_with_headers(subject, headers, ticket.to_string().into()).await?.await?;
        }
        if published.offers.len() > before {
            self.client.publish(wire::NUDGE, "".into()).await?;
        }
        Ok(())
    }

    async fn reply(&self, message: Message) {
        let Some(inbox) = message.reply else { return };
        let refusal = |error: anyhow::Error| (Answer::No(format!("{error:#}")), Vec::new());
        let (answer, bytes) = self.answer(&message.payload).await.unwrap_or_else(refusal);
        // A worker that gets no answer asks again.
        if let Ok(packed) = wire::pack(&answer, &bytes) {
            self.client.publish(inbox, packed.into()).await.ok();
        }
    }

    async fn answer(&self, message: &[u8]) -> anyhow::Result<(Answer, Vec<u8>)> {
        let other_release = || format!("the server runs release {}, and a worker must run the same", wire::RELEASE);
        let (ask, bytes) = wire::unpack::<Ask>(message).with_context(other_release)?;
        match ask {
            Ask::Report(heartbeat) => {
                ensure!(heartbeat.release == wire::RELEASE, other_release());
                let mut ledger = self.ledger();
                if !ledger.knows(heartbeat.worker) {
                    tracing::info!(worker = heartbeat.name, slots = heartbeat.slots, "a worker has joined");
                    self.queue.wake();
                }
                let lanes = ledger.hear(heartbeat);
                self.queue.registry.record().workers = ledger.registry();
                return Ok((Answer::Lanes(lanes), Vec::new()));
            }
            Ask::Read { ticket, file, offset } => return Ok((Answer::Yes, self.read(ticket, file, offset).await?)),
            Ask::Begin { ticket, worker } => self.ledger().begin(ticket, worker)?,
            Ask::Write { ticket, worker, offset, is_last } => {
                self.ledger().write(ticket, worker, offset, bytes, is_last)?;
            }
            Ask::Leave { worker } => {
                self.ledger().leave(worker);
                self.new_offers.notify_one();
            }
        }
        Ok((Answer::Yes, Vec::new()))
    }

    async fn read(&self, ticket: Uuid, file: Option<FileId>, offset: u64) -> anyhow::Result<Vec<u8>> {
        let parcel = self.ledger().parcel(ticket)?;
        let most = wire::chunk_bytes(&self.client);
        let Some(id) = file else {
            let rest = parcel.order.get(offset as usize..).unwrap_or_default();
            return Ok(rest[..rest.len().min(most)].to_vec());
        };
        ensure!(parcel.files.contains(&id), "the job has no such file");
        let path = self.files.path(&id);
        let mut file =
            tokio::fs::File::open(&path).await.with_context(|| format!("the stored file {}", path.display()))?;
        let mut chunk = Vec::new();
        file.seek(SeekFrom::Start(offset)).await?;
        file.take(most as u64).read_to_end(&mut chunk).await?;
        Ok(chunk)
    }
}

/// Makes the stream and a lane's consumer, unless they are there. In memory, since SQLite is the record.
async fn declare(jetstream: &jetstream::Context, lane: &str, subject: &str) -> anyhow::Result<()> {
    let stream = stream::Config {
        name: wire::STREAM.into(),
        subjects: vec![format!("{}.*", wire::JOBS)],
        retention: stream::RetentionPolicy::WorkQueue,
        storage: stream::StorageType::Memory,
        max_age: OFFER_LIFE,
        duplicate_window: OFFER_LIFE,
        ..Default::default()
    };
    let consumer = consumer::pull::Config {
        durable_name: Some(lane.into()),
        filter_subject: subject.into(),
        ack_wait: ACK_WAIT,
        ..Default::default()
    };
    jetstream.get_or_create_stream(stream).await?.get_or_create_consumer(lane, consumer).await?;
    Ok(())
}
