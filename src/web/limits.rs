//! What all requests together may take of the server, and each sender's share of that.
//!
//! A request takes what it needs in this order, so that no two wait for each other: a turn to upload, a slot, a turn
//! for its body, and last whatever its handler asks for.

mod body;
mod connection;
mod sending;

use std::net::IpAddr;

use actix_web::{HttpMessage, HttpRequest};

pub use self::body::BodyReader;
pub use self::sending::metered;
use crate::account::{self, User};
use crate::budget::{FairSemaphore, Quota, Turn};
use crate::error::Result;

const MIB: usize = 1 << 20;
/// How many of one sender's requests are handled at once.
const REQUESTS_EACH: usize = 4;
const UPLOADS_EACH: usize = 2;
const UPLOADED_MIB: u32 = 2048;
const ARRIVING_BYTES: usize = 48 * MIB;
const HANDLED_BYTES: u32 = 96 << 20;
/// A body is copied as it is decoded, judged, stored and perhaps shown back.
const COPIES_IN_HANDLING: usize = 6;
const SENDING_BYTES: usize = 48 * MIB;
const CLOSING_CONNECTIONS: usize = 64;
const CLOSING_EACH: usize = 16;
const USERS_BYTES: usize = 32 * MIB;
const ADDRESS_ARRIVING_BYTES: usize = 8 * MIB;

/// Whose share a request comes out of. Signing in takes a learner out of the share of their class's address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sender {
    User(i64),
    Address(IpAddr),
}

impl Sender {
    pub fn new(user: Option<&User>, address: IpAddr) -> Self {
        user.map_or_else(|| Self::Address(account::network_of(address)), |user| Self::User(user.id))
    }

    fn arriving_share(self) -> usize {
        match self {
            Self::User(_) => USERS_BYTES,
            Self::Address(_) => ADDRESS_ARRIVING_BYTES,
        }
    }
}

pub struct Limits {
    most_connections: usize,
    connections: Quota<Sender>,
    closing: Quota<Sender>,
    uploads: FairSemaphore<Sender>,
    arriving: Quota<Sender>,
    requests: FairSemaphore<Sender>,
    handling: FairSemaphore<Sender>,
    computing: FairSemaphore<Sender>,
    sending: Quota<Sender>,
}

/// Kept with the request, which may outlive its connection.
struct RequestSlot {
    sender: Sender,
    _turn: Turn,
}

impl Default for Limits {
    fn default() -> Self {
        let most_connections = connection::most_open();
        Self {
            most_connections,
            connections: Quota::new(most_connections, |_| usize::MAX),
            closing: Quota::new(CLOSING_CONNECTIONS, |_| CLOSING_EACH),
            uploads: FairSemaphore::new(UPLOADS_EACH, UPLOADED_MIB),
            arriving: Quota::new(ARRIVING_BYTES, Sender::arriving_share),
            requests: FairSemaphore::each(REQUESTS_EACH),
            handling: FairSemaphore::new(1, HANDLED_BYTES),
            computing: FairSemaphore::new(1, crate::budget::cores().max(2) as u32),
            sending: Quota::new(SENDING_BYTES, |_| USERS_BYTES),
        }
    }
}

impl Limits {
    /// Runs `work` off the async threads: one at a time for each sender, and one for each core in all.
    pub(super) async fn compute<T: Send + 'static>(
        &self,
        sender: Sender,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.computing.take(sender, 1).await;
        let working = move || {
            // Held here, because the work goes on even if the request is dropped.
            let _turn = turn;
            work()
        };
        Ok(tokio::task::spawn_blocking(working).await?)
    }

    /// Room to work on this much text. Each sender has one such turn, which a large body takes by itself.
    pub(super) async fn room_for(&self, sender: Sender, bytes: usize) -> Turn {
        self.handling.take(sender, COPIES_IN_HANDLING * bytes).await
    }

    /// For what a stream does between its events, when its request has no slot any more.
    pub(super) async fn slot(&self, sender: Sender) -> Turn {
        self.requests.take(sender, 0).await
    }

    pub(super) async fn take_slot(&self, request: &HttpRequest, sender: Sender) {
        let turn = self.slot(sender).await;
        request.extensions_mut().insert(RequestSlot { sender, _turn: turn });
    }

    /// Lends the request's slot to its sender's other requests during a long wait.
    pub(super) async fn lend_slot<T>(&self, request: &HttpRequest, wait: impl Future<Output = T>) -> T {
        let sender = request.extensions_mut().remove::<RequestSlot>().map(|slot| slot.sender);
        let outcome = wait.await;
        if let Some(sender) = sender {
            self.take_slot(request, sender).await;
        }
        outcome
    }
}

/// Gives back what a request took. How long its reply takes is up to the client.
pub fn release(request: &HttpRequest) {
    let mut extensions = request.extensions_mut();
    extensions.remove::<RequestSlot>();
    extensions.remove::<body::BodyTurns>();
}
