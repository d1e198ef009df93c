//! A request's JSON body. A forgotten Content-Type is no reason to refuse: without cookies there is no request to forge.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::judge::suite;
use crate::web::limits::{BodyReader, Limits, Sender};

/// The largest test suite, with room for JSON's escapes.
const LIMIT: usize = 2 * suite::MAX_BYTES;

#[derive(Default)]
pub struct Body(Vec<u8>);

impl Body {
    /// Reads it before any handler runs, and keeps it with the request.
    pub async fn receive(limits: &Limits, request: &HttpRequest, payload: Payload, sender: Sender) -> Result<()> {
        let mut reader = BodyReader::start(limits, request, sender, LIMIT, too_large).await?;
        let body = reader.read_whole(payload).await?;
        reader.admit(true).await?;
        request.extensions_mut().insert(Self(body));
        Ok(())
    }

    /// No body at all reads as `{}`.
    pub fn parse<T: DeserializeOwned>(self) -> Result<T> {
        let json = crate::text::without_mark(&self.0);
        serde_json::from_slice(if json.trim_ascii().is_empty() { b"{}".as_slice() } else { json }).map_err(|cause| {
            let fault = if cause.is_data() { "is not as expected" } else { "is not valid JSON" };
            Error::Invalid(format!("The body {fault}: {cause}."))
        })
    }
}

impl FromRequest for Body {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(request.extensions_mut().remove().unwrap_or_default()))
    }
}

fn too_large(limit: usize) -> Error {
    Error::TooLarge(format!(
        "A request's body may be at most {} MiB, and a test suite at most {} MiB.",
        limit >> 20,
        suite::MAX_BYTES >> 20
    ))
}
