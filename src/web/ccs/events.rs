//! The event feed, as a stream of NDJSON.

use std::time::{Duration, Instant};

use actix_web::HttpResponse;
use actix_web::error::ErrorBadRequest;
use actix_web::web::{Bytes, Data, Path};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{sleep, timeout};

use super::reader::Reader;
use crate::contest::board::View;
use crate::contest::feed::{Log, Position, SharedLog};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::unbuffered;

const POLL: Duration = Duration::from_millis(500);
/// A feed rests for this many times as long as its last look took, so that a large contest leaves time for judging.
const REST_FACTOR: u32 = 10;
const KEEP_ALIVE: Duration = Duration::from_secs(15);
const MAX_PUBLIC_FEEDS: usize = 32;
/// A reader who reconnects may arrive before the close of their old connection has been noticed.
const WAIT_FOR_SLOT: Duration = Duration::from_millis(500);

/// The jury's feeds are never turned away.
static PUBLIC_FEEDS: Semaphore = Semaphore::const_new(MAX_PUBLIC_FEEDS);

type Lines = Box<dyn Iterator<Item = String>>;

#[derive(Deserialize)]
pub struct Options {
    stream: Option<bool>,
    since_token: Option<String>,
}

pub async fn follow(
    app: Data<App>,
    reader: Reader,
    id: Path<PublicId>,
    options: Query<Options>,
) -> actix_web::Result<HttpResponse> {
    let view = reader.feed(&app, *id).await?.view();
    let shared = app.feed_logs.of(*id, view);
    let source = FeedSource { app, reader, id: *id, view };
    let mut log = shared.lock().await;
    source.update(&mut log).await?;
    let start = match &options.since_token {
        Some(token) => log.position_of(token).ok_or_else(|| {
            ErrorBadRequest("This token is unknown or has expired. Leave out `since_token` to get everything again.")
        })?,
        None => Position::default(),
    };
    let so_far = stream::iter(log.since(start));
    let position = log.end();
    let stays_open = options.stream != Some(false) && !log.has_ended();
    drop(log);

    let mut response = unbuffered("application/x-ndjson");
    let as_chunk = |line: String| Result::<Bytes>::Ok(Bytes::from(line));
    if !stays_open {
        return Ok(response.streaming(so_far.map(as_chunk)));
    }
    let _slot = if view == View::Public { Some(public_slot().await?) } else { None };
    let connection = Connection { source, log: shared, position, has_ended: false, pause: POLL, _slot };
    let later = stream::unfold(connection, |mut connection| async move {
        let lines = connection.next_lines().await?;
        Some((stream::iter(lines), connection))
    });
    Ok(response.streaming(so_far.chain(later.flatten()).map(as_chunk)))
}

async fn public_slot() -> Result<SemaphorePermit<'static>> {
    let slot = timeout(WAIT_FOR_SLOT, PUBLIC_FEEDS.acquire()).await.ok().and_then(|slot| slot.ok());
    slot.ok_or_else(|| {
        Error::Unavailable(format!("At most {MAX_PUBLIC_FEEDS} public feeds may be open. Try again later."))
    })
}

/// One reader's view of one contest.
struct FeedSource {
    app: Data<App>,
    reader: Reader,
    id: PublicId,
    view: View,
}

impl FeedSource {
    async fn update(&self, log: &mut Log) -> Result<()> {
        let feed = self.reader.feed(&self.app, self.id).await?;
        if feed.view() != self.view {
            return Err(Error::forbidden("The reader has joined or left the jury, and must connect anew."));
        }
        log.update(&feed).await
    }
}

struct Connection {
    source: FeedSource,
    log: SharedLog,
    position: Position,
    has_ended: bool,
    pause: Duration,
    _slot: Option<SemaphorePermit<'static>>,
}

impl Connection {
    /// None after the end of updates, or once the server stops or the reader may no longer read.
    async fn next_lines(&mut self) -> Option<Lines> {
        let quiet_since = Instant::now();
        while !self.has_ended {
            tokio::select! {
                () = self.source.app.dispatcher.queue.stopped() => return None,
                () = sleep(self.pause) => {}
            }
            match self.look().await {
                Ok(Some(lines)) => return Some(lines),
                Ok(None) if quiet_since.elapsed() >= KEEP_ALIVE => {
                    return Some(Box::new(std::iter::once("\n".to_owned())));
                }
                Ok(None) => {}
                Err(Error::Internal(cause)) => {
                    tracing::error!(error = format!("{cause:#}"), "an event feed failed");
                    return None;
                }
                Err(_) => return None,
            }
        }
        None
    }

    /// None if nothing has changed.
    async fn look(&mut self) -> Result<Option<Lines>> {
        let started = Instant::now();
        let mut log = self.log.lock().await;
        self.source.update(&mut log).await?;
        let lines = (log.end() != self.position).then(|| -> Lines { Box::new(log.since(self.position)) });
        self.position = log.end();
        self.has_ended = log.has_ended();
        self.pause = (started.elapsed() * REST_FACTOR).clamp(POLL, KEEP_ALIVE);
        Ok(lines)
    }
}
