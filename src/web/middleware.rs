//! What happens around every request: HEAD, the session, posted forms, error pages, headers and the log.

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use actix_web::body::{self, BodySize, BoxBody, MessageBody};
use actix_web::dev::{Payload, ServiceRequest, ServiceResponse};
use actix_web::error::PayloadError;
use actix_web::http::Method;
use actix_web::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::Data;
use actix_web::{HttpMessage, HttpResponse};
use futures_util::{StreamExt, stream};

use super::client::header_text;
use super::form::Posted;
use super::visitor::Visitor;
use super::{App, ccs, failure, once};
use crate::error::Result;

/// Between two pieces of a request's body, so that a large upload may still take its time.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// These take no cookie into account, so they need no CSRF check.
const NOT_PAGES: [&str; 4] = ["/api/", "/static/", "/healthz", "/metrics"];

/// Each is set unless the handler chose its own.
const DEFAULT_HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         object-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CROSS_ORIGIN_OPENER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn around_request(
    app: Data<App>,
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let started = Instant::now();
    let method = request.method().clone();
    // Routes know only GET. The connection remembers what was asked, and sends no body.
    if method == Method::HEAD {
        request.head_mut().method = Method::GET;
    }
    if !method.is_safe() {
        let payload = request.take_payload();
        request.set_payload(failing_after_silence(payload, LONGEST_SILENCE));
    }
    let is_contest_api = ccs::serves(request.path());
    let handled = match prepare(&app, &mut request).await {
        Ok(_) if is_contest_api && method == Method::OPTIONS => {
            request.into_response(HttpResponse::NoContent().finish())
        }
        Ok(None) => next.call(request).await?,
        Ok(Some((visitor, posted))) => once::handle(app.clone(), visitor, &posted, request, next).await?,
        Err(error) => request.error_response(error),
    };
    let (request, mut response) = handled.into_parts();
    if let Some(error) = response.error() {
        response = failure::explain(&request, error);
    } else if let Some(allowed) = response.headers().get(header::ALLOW) {
        response = failure::wrong_method(&request, allowed.to_str().unwrap_or_default());
    }
    // actix-web would read a stream to its end though it sends none of it, and a live one has no end.
    if method == Method::HEAD && response.body().size() == BodySize::Stream {
        response = response.set_body(body::None::new().boxed());
    }
    if let Some(visitor) = request.extensions().get::<Visitor>().filter(|_| is_html(&response)) {
        visitor.after_page(&mut response);
    }
    add_default_headers(response.headers_mut());
    if is_contest_api {
        ccs::allow_other_origins(response.headers_mut());
    }

    // The pattern and not the path, since a path may hold a one-time link's secret.
    let route = request.match_pattern();
    let route = route.as_deref().unwrap_or("unknown");
    app.metrics.record(&method, route, response.status(), started.elapsed());
    tracing::info!(
        %method,
        route,
        status = response.status().as_u16(),
        micros = started.elapsed().as_micros() as u64,
        "request"
    );
    Ok(ServiceResponse::new(request, response))
}

/// actix-web times only a request's head, and would wait for its body for ever.
fn failing_after_silence(payload: Payload, silence: Duration) -> Payload {
    let chunks = stream::unfold(payload, move |mut payload| async move {
        let next = tokio::time::timeout(silence, payload.next()).await;
        let chunk = next.unwrap_or_else(|_| {
            let cause = format!("nothing arrived for {} seconds", silence.as_secs());
            Some(Err(PayloadError::Io(io::Error::new(io::ErrorKind::TimedOut, cause))))
        });
        chunk.map(|chunk| (chunk, payload))
    });
    Payload::Stream { payload: chunks.fuse().boxed_local() }
}

/// Returns a posted form with its sender. Its CSRF token is still to be checked.
async fn prepare(app: &App, request: &mut ServiceRequest) -> Result<Option<(Visitor, Rc<Posted>)>> {
    if NOT_PAGES.iter().any(|prefix| request.path().starts_with(prefix)) {
        return Ok(None);
    }
    let visitor = Visitor::recognise(app, request.request()).await?;
    request.extensions_mut().insert(visitor.clone());
    if request.method().is_safe() {
        return Ok(None);
    }
    let payload = request.take_payload();
    let posted = Rc::new(Posted::read(request.request(), payload, &visitor).await?);
    // Another site's words must not be shown back as the user's own. An empty form has no token, and is refused.
    if header_text(request.request(), "sec-fetch-site") == Some("cross-site") {
        return Ok(Some((visitor, Rc::default())));
    }
    request.extensions_mut().insert(posted.clone());
    Ok(Some((visitor, posted)))
}

fn is_html(response: &HttpResponse) -> bool {
    response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
}

fn add_default_headers(headers: &mut HeaderMap) {
    for (name, value) in DEFAULT_HEADERS {
        if !headers.contains_key(&name) {
            headers.insert(name, HeaderValue::from_static(value));
        }
    }
}

#[cfg(test)]
mod tests {
    use actix_web::web::Bytes;

    use super::*;

    #[tokio::test]
    async fn a_body_that_stalls_fails_after_what_did_arrive() {
        let arrived: [Result<Bytes, PayloadError>; 1] = [Ok(Bytes::from_static(b"start"))];
        let stalled = stream::iter(arrived).chain(stream::pending()).boxed_local();
        let mut body = failing_after_silence(Payload::Stream { payload: stalled }, Duration::from_millis(1));
        assert_eq!(body.next().await.unwrap().unwrap(), "start");
        assert!(body.next().await.unwrap().unwrap_err().to_string().contains("nothing arrived"));
    }
}
