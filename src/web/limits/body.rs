//! A request's body on its way in: its deadline, its place in the budget, and its turn to be handled.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use actix_web::dev::Payload;
use actix_web::{HttpMessage, HttpRequest};
use futures_util::{Stream, TryStreamExt};
use tokio::sync::Notify;

use super::{Limits, MIB, Sender};
use crate::budget::{Reservation, Turn};
use crate::error::{Error, Result};
use crate::web::client::header_text;

/// How far a body may fall behind the slowest pace. Being ahead of it earns no more than this.
const PATIENCE: Duration = Duration::from_secs(60);
const SLOWEST_BYTES_A_SECOND: u32 = 1 << 10;
/// actix-web's own buffers grow with a body up to about this, whether or not we read it.
const BUFFERED_BYTES: usize = 256 << 10;
/// A request waits for its turn even if its connection has closed, so one with no body must count too.
const BYTES_FOR_A_REQUEST: usize = 8 << 10;
/// A body up to this size needs no turn, so a sign-in or a usual program never waits for large ones.
pub(super) const SMALL_BYTES: usize = 32 << 10;
/// Stands for its descriptor, since a file's bytes go to disk.
const BYTES_FOR_A_FILE: usize = 64 << 10;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(4);

pub struct BodyReader<'a> {
    limits: &'a Limits,
    request: &'a HttpRequest,
    sender: Sender,
    reserved: Reservation<Sender>,
    evicted: Arc<Notify>,
    upload: Option<Turn>,
    limit: usize,
    too_large: fn(usize) -> Error,
    deadline: Instant,
    bytes: usize,
    files: usize,
}

/// A whole body's turns, kept with its request.
pub(super) struct BodyTurns {
    _upload: Option<Turn>,
    _room: Option<Turn>,
}

impl<'a> BodyReader<'a> {
    /// `limit` is the most that the body may hold, and `too_large` the refusal for more.
    pub async fn start(
        limits: &'a Limits,
        request: &'a HttpRequest,
        sender: Sender,
        limit: usize,
        too_large: fn(usize) -> Error,
    ) -> Result<Self> {
        let expected = declared_bytes(request).unwrap_or(limit);
        if expected > limit {
            return Err(too_large(limit));
        }
        let evicted = Arc::new(Notify::new());
        let notifier = Arc::clone(&evicted);
        let buffers = BYTES_FOR_A_REQUEST + expected.min(BUFFERED_BYTES);
        let reserved = limits.arriving.reserve(sender, buffers, move || notifier.notify_one());
        // One user's large bodies come in one after another, so that they need not evict each other.
        let mut upload = None;
        if expected > MIB {
            upload = Some(unless_evicted(&evicted, limits.uploads.take(sender, expected / MIB)).await?);
        }
        let deadline = Instant::now() + PATIENCE;
        Ok(Self { limits, request, sender, reserved, evicted, upload, limit, too_large, deadline, bytes: 0, files: 0 })
    }

    /// The next chunk of the body, or the next of its parts. actix-web would wait for it for ever.
    pub async fn next<T, E: Display>(
        &self,
        stream: &mut (impl Stream<Item = Result<T, E>> + Unpin),
    ) -> Result<Option<T>> {
        let unreadable = |cause: &dyn Display| Error::Invalid(format!("The request could not be read: {cause}."));
        let next = tokio::time::timeout_at(self.deadline.into(), stream.try_next());
        match unless_evicted(&self.evicted, next).await? {
            Ok(item) => item.map_err(|cause| unreadable(&cause)),
            Err(_) => Err(unreadable(&format_args!(
                "it stalled for {} seconds, or came at less than 1 KiB a second",
                PATIENCE.as_secs()
            ))),
        }
    }

    pub async fn read_whole(&mut self, mut payload: Payload) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        while let Some(chunk) = self.next(&mut payload).await? {
            if body.len() + chunk.len() > self.limit {
                return Err((self.too_large)(self.limit));
            }
            self.count_bytes(chunk.len());
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    /// For what is in memory, or will be when the request is handled.
    pub fn count_bytes(&mut self, bytes: usize) {
        self.bytes += bytes;
        self.count_progress(bytes);
        self.update_reservation();
    }

    pub fn count_file(&mut self) {
        self.files += 1;
        self.update_reservation();
    }

    /// For what stays on disk.
    pub fn count_progress(&mut self, bytes: usize) {
        self.deadline = extended(self.deadline, Instant::now(), bytes);
    }

    fn update_reservation(&self) {
        let beside = BYTES_FOR_A_REQUEST + self.bytes.min(BUFFERED_BYTES) + self.files * BYTES_FOR_A_FILE;
        self.reserved.resize(self.bytes + beside);
    }

    /// Waits until the body, now whole, may be handled.
    pub async fn admit(self, needs_slot: bool) -> Result<()> {
        let Self { limits, request, sender, bytes, .. } = self;
        let turns = async {
            if needs_slot {
                limits.take_slot(request, sender).await;
            }
            if bytes > SMALL_BYTES { Some(limits.room_for(sender, bytes).await) } else { None }
        };
        let room = unless_evicted(&self.evicted, turns).await?;
        request.extensions_mut().insert(BodyTurns { _upload: self.upload, _room: room });
        Ok(())
    }
}

/// None for a body in chunks.
pub(super) fn declared_bytes(request: &HttpRequest) -> Option<usize> {
    let length = header_text(request, "content-length").and_then(|length| length.parse().ok());
    (!request.headers().contains_key("transfer-encoding")).then_some(length.unwrap_or_default())
}

async fn unless_evicted<T>(evicted: &Notify, step: impl Future<Output = T>) -> Result<T> {
    tokio::select! {
        biased;
        () = evicted.notified() => Err(Error::Throttled {
            reason: "Too much is being sent to the server at once, so this was not taken. Go back to keep what you typed."
                .into(),
            wait: TRY_AGAIN_AFTER,
        }),
        outcome = step => Ok(outcome),
    }
}

fn extended(deadline: Instant, now: Instant, bytes: usize) -> Instant {
    (deadline + Duration::from_secs(bytes as u64) / SLOWEST_BYTES_A_SECOND).min(now + PATIENCE)
}

#[cfg(test)]
mod tests {
    use actix_web::test::TestRequest;
    use futures_util::stream;

    use super::*;

    /// For how many seconds, up to an hour, a sender keeps to the deadline.
    fn lasts(first_bytes: usize, bytes_a_second: usize) -> usize {
        let start = Instant::now();
        let mut deadline = extended(start + PATIENCE, start, first_bytes);
        let in_time = (1..=3600).map(|second| start + Duration::from_secs(second)).take_while(|&now| {
            let is_in_time = now <= deadline;
            deadline = extended(deadline, now, bytes_a_second);
            is_in_time
        });
        in_time.count()
    }

    #[test]
    fn a_slow_link_goes_on_but_a_trickle_ends_however_it_began() {
        assert_eq!([lasts(0, 1024), lasts(0, 0), lasts(0, 1), lasts(MIB, 1)], [3600, 60, 60, 60]);
    }

    #[tokio::test]
    async fn a_body_past_its_deadline_fails() {
        let limits = Limits::default();
        let request = TestRequest::default().to_http_request();
        let mut reader = BodyReader::start(&limits, &request, Sender::User(1), MIB, |_| unreachable!()).await.unwrap();
        reader.deadline = Instant::now();
        let refusal = reader.next(&mut stream::pending::<Result<()>>()).await.unwrap_err();
        assert!(refusal.to_string().contains("stalled for 60 seconds"), "{refusal}");
    }
}
