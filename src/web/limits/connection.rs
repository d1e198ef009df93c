//! Open connections, whether idle, waiting for a verdict or streaming events.

use std::any::Any;
use std::cell::OnceCell;
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;

use actix_web::HttpRequest;
use actix_web::dev::Extensions;

use super::body::{SMALL_BYTES, declared_bytes};
use super::{Limits, Sender};
use crate::budget::Reservation;

const MOST_OPEN: usize = 8192;
/// For the database and for judging.
const RESERVED_DESCRIPTORS: usize = 256;
/// Two of its own, and some for those that are being closed and for the files that they carry.
const DESCRIPTORS_EACH: usize = 3;
const FEWEST_OPEN: usize = 16;

/// A second handle on a connection, since actix-web gives no way to end one.
#[derive(Clone)]
pub(super) struct Socket(Arc<TcpStream>);

impl Socket {
    /// What a quota runs to evict this connection.
    pub fn closer(&self) -> impl FnOnce() + Send + use<> {
        let stream = Arc::clone(&self.0);
        // It fails only if the client has closed it first.
        move || drop(stream.shutdown(Shutdown::Both))
    }
}

pub(super) struct Connection {
    pub socket: Socket,
    reservation: Reservation<Sender>,
    closing: OnceCell<Reservation<Sender>>,
}

impl Limits {
    /// Until it sends a request, a connection is its peer's.
    pub(in crate::web) fn count_connection(&self, stream: &dyn Any, data: &mut Extensions) {
        let Some(stream) = stream.downcast_ref().and_then(duplicate) else { return };
        let Ok(peer) = stream.peer_addr() else { return };
        let socket = Socket(Arc::new(stream));
        let reservation = self.connections.reserve(Sender::new(None, peer.ip()), 1, socket.closer());
        data.insert(Connection { socket, reservation, closing: OnceCell::new() });
    }

    pub(in crate::web) fn assign_connection(&self, request: &HttpRequest, sender: Sender) {
        if let Some(connection) = request.conn_data::<Connection>() {
            connection.reservation.renew(sender);
        }
    }

    /// A large body leaves its connection with large buffers, even if it was refused or never read. True for such a
    /// connection, which must close after its reply. Only a few may take their time over that.
    pub(in crate::web) fn retire_if_grown(&self, request: &HttpRequest, sender: Sender) -> bool {
        let has_grown = declared_bytes(request).is_none_or(|bytes| bytes > SMALL_BYTES);
        let Some(connection) = request.conn_data::<Connection>().filter(|_| has_grown) else { return false };
        connection.closing.get_or_init(|| self.closing.reserve(sender, 1, connection.socket.closer()));
        true
    }

    /// Where each of actix-web's threads stops accepting. It is above our own bound, so that there is always a
    /// newcomer to make room for.
    pub(in crate::web) fn connections_for_a_thread(&self) -> usize {
        (self.most_connections + self.most_connections / 4).div_ceil(crate::budget::cores()) + 1
    }
}

pub(super) fn most_open() -> usize {
    (descriptor_limit().saturating_sub(RESERVED_DESCRIPTORS) / DESCRIPTORS_EACH).clamp(FEWEST_OPEN, MOST_OPEN)
}

#[cfg(target_os = "linux")]
fn descriptor_limit() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(not(target_os = "linux"))]
fn descriptor_limit() -> usize {
    usize::MAX
}

#[cfg(unix)]
fn duplicate(stream: &tokio::net::TcpStream) -> Option<TcpStream> {
    std::os::fd::AsFd::as_fd(stream).try_clone_to_owned().ok().map(TcpStream::from)
}

#[cfg(windows)]
fn duplicate(stream: &tokio::net::TcpStream) -> Option<TcpStream> {
    std::os::windows::io::AsSocket::as_socket(stream).try_clone_to_owned().ok().map(TcpStream::from)
}
