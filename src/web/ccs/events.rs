//! The event feed, as a stream of NDJSON.

use std::time::{Duration, Instant};

use actix_web::HttpResponse;
use actix_web::error::ErrorBadRequest;
use actix_web::web::{Bytes, Data, Path};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::reader::Reader;
use crate::contest::board::View;
use crate::contest::feed::Follower;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::fields::Query;

const POLL: Duration = Duration::from_millis(500);
/// A feed rests for this many times as long as its last look took, so that a large contest leaves time for judging.
const REST_FACTOR: u32 = 10;
const KEEP_ALIVE: Duration = Duration::from_secs(15);
const MAX_PUBLIC_FEEDS: usize = 32;

/// Each open feed reads the whole contest again after a change. The jury's are never turned away.
static PUBLIC_FEEDS: Semaphore = Semaphore::const_new(MAX_PUBLIC_FEEDS);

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
    let feed = reader.feed(&app, *id).await?;
    if options.since_token.is_some() {
        return Err(ErrorBadRequest("This feed has no tokens. Leave out `since_token` to get everything again."));
    }
    let mut follower = Follower::default();
    let so_far = follower.catch_up(&feed).await?;
    let mut response = HttpResponse::Ok();
    response.content_type("application/x-ndjson").insert_header(("x-accel-buffering", "no"));
    if options.stream == Some(false) || follower.is_done() {
        return Ok(response.body(so_far));
    }
    let full = |_| Error::Unavailable(format!("At most {MAX_PUBLIC_FEEDS} public feeds may be open. Try again later."));
    let _place = (feed.view == View::Public).then(|| PUBLIC_FEEDS.try_acquire().map_err(full)).transpose()?;
    let connection = Connection { app: app.clone(), reader, id: *id, view: feed.view, follower, pause: POLL, _place };
    let later = stream::unfold(connection, |mut connection| async move {
        let lines = connection.next_lines().await?;
        Some((lines, connection))
    });
    Ok(response.streaming(stream::iter([so_far]).chain(later).map(|lines| Result::<Bytes>::Ok(Bytes::from(lines)))))
}

struct Connection {
    app: Data<App>,
    reader: Reader,
    id: PublicId,
    view: View,
    follower: Follower,
    pause: Duration,
    _place: Option<SemaphorePermit<'static>>,
}

impl Connection {
    /// None once the contest is final, the server stops or the reader may no longer read.
    async fn next_lines(&mut self) -> Option<String> {
        let quiet_since = Instant::now();
        while !self.follower.is_done() {
            tokio::select! {
                () = tokio::time::sleep(self.pause) => {}
                () = self.app.desk.queue.stopped() => return None,
            }
            match self.look().await {
                Ok(lines) if !lines.is_empty() => return Some(lines),
                Ok(_) if quiet_since.elapsed() >= KEEP_ALIVE => return Some("\n".into()),
                Ok(_) => {}
                Err(Error::Internal(cause)) => {
                    tracing::error!(error = format!("{cause:#}"), "an event feed failed");
                    return None;
                }
                Err(_) => return None,
            }
        }
        None
    }

    async fn look(&mut self) -> Result<String> {
        let started = Instant::now();
        let feed = self.reader.feed(&self.app, self.id).await?;
        if feed.view != self.view {
            return Err(Error::forbidden("The reader has joined or left the jury, and must connect anew."));
        }
        let lines = self.follower.catch_up(&feed).await?;
        self.pause = (started.elapsed() * REST_FACTOR).clamp(POLL, KEEP_ALIVE);
        Ok(lines)
    }
}
