//! Large replies on their way out. One stays in memory for as long as its client does not read it.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use actix_web::body::{BodySize, BoxBody, MessageBody};
use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};

use super::Sender;
use super::connection::{Connection, Socket};
use crate::budget::Reservation;
use crate::web::App;

/// actix-web asks for the next piece only when it has sent the last, which tells us how much is left.
const PIECE_BYTES: usize = 64 << 10;

/// Makes the reply count towards its sender's share until it has left.
pub fn metered(app: &Data<App>, request: &HttpRequest, sender: Sender, response: HttpResponse) -> HttpResponse {
    let may_be_large = match response.body().size() {
        BodySize::None => false,
        BodySize::Sized(bytes) => bytes > PIECE_BYTES as u64,
        BodySize::Stream => true,
    };
    let Some(connection) = request.conn_data::<Connection>().filter(|_| may_be_large) else { return response };
    let socket = connection.socket.clone();
    let (head, body) = response.into_parts();
    let body = MeteredBody { app: app.clone(), sender, socket, body, unsent: Bytes::new(), reserved: None };
    head.set_body(body.boxed())
}

struct MeteredBody {
    app: Data<App>,
    sender: Sender,
    socket: Socket,
    body: BoxBody,
    /// The rest of the body's latest chunk.
    unsent: Bytes,
    reserved: Option<Reservation<Sender>>,
}

impl MessageBody for MeteredBody {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Self::Error>>> {
        let this = self.get_mut();
        if this.unsent.is_empty() {
            // Even an empty slice would keep its whole chunk alive.
            this.unsent = Bytes::new();
            this.reserved = None;
            match ready!(Pin::new(&mut this.body).poll_next(context)) {
                Some(Ok(chunk)) if chunk.len() > PIECE_BYTES => this.unsent = chunk,
                other => return Poll::Ready(other),
            }
            this.reserved = Some(this.app.limits.sending.reserve(this.sender, this.unsent.len(), this.socket.closer()));
        }
        let piece = this.unsent.split_to(this.unsent.len().min(PIECE_BYTES));
        Poll::Ready(Some(Ok(piece)))
    }
}
