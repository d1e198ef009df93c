//! What all requests together may take of the server, and each sender's share of that.
//!
//! A request takes what it needs in this order, so that no two wait for each other: a turn to upload, a lane, a turn
//! for its body, and last whatever its handler asks for.

mod arrival;
mod connection;
mod sending;

use std::net::IpAddr;

use actix_web::{HttpMessage, HttpRequest};

pub use self::arrival::Arrival;
pub use self::sending::metered;
use crate::account::{self, User};
use crate::budget::{Holdings, Turn, Turns};
use crate::error::Result;

const MIB: usize = 1 << 20;
/// How many of one sender's requests are handled at once.
const LANES: usize = 4;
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
    connections: Holdings<Sender>,
    closing: Holdings<Sender>,
    uploads: Turns<Sender>,
    arriving: Holdings<Sender>,
    lanes: Turns<Sender>,
    handling: Turns<Sender>,
    computing: Turns<Sender>,
    sending: Holdings<Sender>,
}

/// Kept with the request, which may outlive its connection.
struct Lane {
    sender: Sender,
    _turn: Turn,
}

impl Default for Limits {
    fn default() -> Self {
        let most_connections = connection::most_open();
        Self {
            most_connections,
            connections: Holdings::new(most_connections, |_| usize::MAX),
            closing: Holdings::new(CLOSING_CONNECTIONS, |_| CLOSING_EACH),
            uploads: Turns::new(UPLOADS_EACH, UPLOADED_MIB),
            arriving: Holdings::new(ARRIVING_BYTES, Sender::arriving_share),
            lanes: Turns::each(LANES),
            handling: Turns::new(1, HANDLED_BYTES),
            computing: Turns::new(1, crate::budget::cores().max(2) as u32),
            sending: Holdings::new(SENDING_BYTES, |_| USERS_BYTES),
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

    /// For what a stream does between its events, when its request has no lane any more.
    pub(super) async fn lane(&self, sender: Sender) -> Turn {
        self.lanes.take(sender, 0).await
    }

    pub(super) async fn enter_lane(&self, request: &HttpRequest, sender: Sender) {
        let turn = self.lane(sender).await;
        request.extensions_mut().insert(Lane { sender, _turn: turn });
    }

    /// Lends the request's lane to its sender's other requests during a long wait.
    pub(super) async fn step_aside<T>(&self, request: &HttpRequest, wait: impl Future<Output = T>) -> T {
        let sender = request.extensions_mut().remove::<Lane>().map(|lane| lane.sender);
        let outcome = wait.await;
        if let Some(sender) = sender {
            self.enter_lane(request, sender).await;
        }
        outcome
    }
}

/// Gives back what a request took. How long its reply takes is up to the client.
pub fn release(request: &HttpRequest) {
    let mut extensions = request.extensions_mut();
    extensions.remove::<Lane>();
    extensions.remove::<arrival::Admitted>();
}
