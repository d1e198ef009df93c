//! A worker's requests to the server and to the work queue.

use std::io::{Seek, Write};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use uuid::Uuid;

use super::protocol::{self, Request, Response};
use crate::db::{FileId, FileStore};

const REPLY_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("the server does not answer: {0}")]
    NoAnswer(String),
    #[error("the server said no: {0}")]
    Refused(String),
}

pub struct ServerClient {
    pub client: Client,
    pub worker: Uuid,
}

impl ServerClient {
    pub async fn ask(&self, request: &Request, bytes: &[u8]) -> Result<(Response, Vec<u8>), RequestError> {
        let exchange = async {
            // The library would keep a request for later, when it is stale.
            ensure!(self.client.connection_state() == State::Connected, "NATS is away");
            let message = async_nats::Request::new().payload(protocol::pack(request, bytes)?.into());
            let reply = self.client.send_request(protocol::REQUESTS, message.timeout(Some(REPLY_WAIT))).await?;
            let (answer, bytes) = protocol::unpack::<Response>(&reply.payload)?;
            anyhow::Ok((answer, bytes.to_vec()))
        };
        match exchange.await {
            Ok((Response::No(reason), _)) => Err(RequestError::Refused(reason)),
            Ok(answer) => Ok(answer),
            Err(error) => Err(RequestError::NoAnswer(error.to_string())),
        }
    }

    /// Asks until the server answers, through any restart of it or of NATS.
    async fn ask_until_answered(&self, request: Request, bytes: &[u8]) -> Result<Vec<u8>, RequestError> {
        loop {
            match self.ask(&request, bytes).await {
                Err(RequestError::NoAnswer(_)) => tokio::time::sleep(protocol::HEARTBEAT).await,
                answered => return answered.map(|(_, bytes)| bytes),
            }
        }
    }

    /// Takes the topic's first job that the server lets this worker have. None if there is none at present.
    pub async fn take(&self, topic: &str) -> anyhow::Result<Option<Uuid>> {
        let jetstream = async_nats::jetstream::new(self.client.clone());
        let consumer: PullConsumer = jetstream.get_consumer_from_stream(topic, protocol::STREAM).await?;
        loop {
            let mut batch = consumer.fetch().max_messages(1).messages().await?;
            let Some(offer) = tokio::time::timeout(REPLY_WAIT, batch.next()).await? else {
                return Ok(None);
            };
            let offer = offer.map_err(|error| anyhow!(error))?;
            let job = Uuid::try_parse_ascii(&offer.payload).unwrap_or_default();
            let is_ours = match self.ask(&Request::Begin { job, worker: self.worker }, &[]).await {
                Ok(_) => true,
                Err(RequestError::Refused(reason)) => {
                    tracing::info!(%job, reason, "an offer is dropped");
                    false
                }
                Err(silence) => return Err(silence.into()),
            };
            // If this is lost, the offer comes again and is refused.
            offer.ack().await.ok();
            if is_ours {
                return Ok(Some(job));
            }
        }
    }

    /// Copies out the job's order, or one of its files.
    pub async fn read(&self, job: Uuid, file: Option<&FileId>, out: &mut impl Write) -> anyhow::Result<()> {
        let mut offset = 0;
        loop {
            let chunk = self.ask_until_answered(Request::Read { job, file: file.cloned(), offset }, &[]).await?;
            if chunk.is_empty() {
                return Ok(());
            }
            out.write_all(&chunk)?;
            offset += chunk.len() as u64;
        }
    }

    /// The store names a file by what it holds, so a damaged copy never takes the place of the real one.
    pub async fn fetch(&self, job: Uuid, id: &FileId, store: &FileStore) -> anyhow::Result<()> {
        let mut draft = tempfile::tempfile()?;
        let store = store.clone();
        self.read(job, Some(id), &mut draft).await?;
        let bytes = draft.stream_position()?;
        draft.rewind()?;
        let stored = tokio::task::spawn_blocking(move || store.put(draft)).await??;
        ensure!(stored == *id, "the server's stored file {id} is damaged");
        tracing::info!(bytes, "fetched a file");
        Ok(())
    }

    pub async fn write(&self, job: Uuid, result: &[u8]) -> Result<(), RequestError> {
        let mut offset = 0;
        for chunk in result.chunks(protocol::chunk_bytes(&self.client)) {
            let is_last = offset + chunk.len() == result.len();
            self.ask_until_answered(Request::Write { job, worker: self.worker, offset, is_last }, chunk).await?;
            offset += chunk.len();
        }
        Ok(())
    }
}
