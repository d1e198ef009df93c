//! The event feed, as a stream of NDJSON.

use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::error::ErrorBadRequest;
use actix_web::web::{Bytes, Data, Path};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::time::{Instant, sleep_until};

use super::reader::Reader;
use super::slots::{self, Slot};
use crate::contest::board::View;
use crate::contest::feed::{Log, Position, SharedLog};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::fields::Query;

const POLL: Duration = Duration::from_millis(500);
/// A feed rests for this many times as long as its last look took, so that a large contest leaves time for judging.
const REST_FACTOR: u32 = 10;
const KEEP_ALIVE: Duration = Duration::from_secs(15);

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
    let view = reader.feed(&app, *id).await?.view;
    let shared = app.feed_logs.of(*id, view);
    let source = Source { app, reader, id: *id, view };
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

    let mut response = HttpResponse::Ok();
    response.content_type("application/x-ndjson").insert_header(("x-accel-buffering", "no"));
    let as_chunk = |line: String| Result::<Bytes>::Ok(Bytes::from(line));
    if !stays_open {
        return Ok(response.streaming(so_far.map(as_chunk)));
    }
    // The jury's feeds are never turned away.
    let slot = if view == View::Public { Some(slots::take().await?) } else { None };
    let next_look = Instant::now() + POLL;
    let connection = Connection { source, log: shared, position, has_ended: false, next_look, slot };
    let later = stream::unfold(connection, |mut connection| async move {
        let lines = connection.next_lines().await?;
        Some((stream::iter(lines), connection))
    });
    Ok(response.streaming(so_far.chain(later.flatten()).map(as_chunk)))
}

/// One reader's view of one contest.
struct Source {
    app: Data<App>,
    reader: Reader,
    id: PublicId,
    view: View,
}

impl Source {
    async fn update(&self, log: &mut Log) -> Result<()> {
        let feed = self.reader.feed(&self.app, self.id).await?;
        if feed.view != self.view {
            return Err(Error::forbidden("The reader has joined or left the jury, and must connect anew."));
        }
        log.update(&feed).await
    }
}

struct Connection {
    source: Source,
    log: SharedLog,
    position: Position,
    has_ended: bool,
    next_look: Instant,
    slot: Option<Slot>,
}

impl Connection {
    /// None after the end of updates, or once the server stops or the reader may no longer read.
    async fn next_lines(&mut self) -> Option<Lines> {
        let keep_alive = || -> Lines { Box::new(std::iter::once("\n".to_owned())) };
        let quiet_since = Instant::now();
        while !self.has_ended {
            tokio::select! {
                biased;
                () = self.source.app.desk.queue.stopped() => return None,
                () = sleep_until(self.next_look) => {}
                () = slots::wanted(), if self.slot.is_some() => return Some(keep_alive()),
            }
            match self.look().await {
                Ok(Some(lines)) => return Some(lines),
                Ok(None) if quiet_since.elapsed() >= KEEP_ALIVE => return Some(keep_alive()),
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
        self.next_look = Instant::now() + (started.elapsed() * REST_FACTOR).clamp(POLL, KEEP_ALIVE);
        Ok(lines)
    }
}
