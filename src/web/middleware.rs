//! What happens around every request: HEAD, the session, limits, bodies, error pages, headers and the log.

use std::rc::Rc;
use std::time::Instant;

use actix_web::body::{self, BodySize, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::error::ErrorInternalServerError;
use actix_web::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use actix_web::http::{ConnectionType, Method};
use actix_web::middleware::Next;
use actix_web::web::Data;
use actix_web::{HttpMessage, HttpResponse};

use super::client::header_text;
use super::form::Posted;
use super::limits::{self, Sender};
use super::visitor::Visitor;
use super::{App, api, ccs, failure, once};
use crate::error::Result;

/// These take no cookie into account, so they need no CSRF check.
const API: &str = "/api/";
/// Nor do these, which cost too little to count towards anyone's share.
const SERVICES: [&str; 3] = ["/static/", "/healthz", "/metrics"];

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

type Handled = actix_web::Result<ServiceResponse>;

pub async fn around_request(app: Data<App>, mut request: ServiceRequest, next: Next<BoxBody>) -> Handled {
    let started = Instant::now();
    let method = request.method().clone();
    // Routes know only GET. The connection remembers what was asked, and sends no body.
    if method == Method::HEAD {
        request.head_mut().method = Method::GET;
    }
    let is_contest_api = ccs::serves(request.path());
    let handled = if method.is_safe() {
        handle(app.clone(), request, next).await?
    } else {
        // A task of its own, since closing the connection, as a second click does, drops its request.
        actix_web::rt::spawn(handle(app.clone(), request, next)).await.map_err(ErrorInternalServerError)??
    };
    let (request, mut response) = handled.into_parts();
    limits::release(&request);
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
    let sender = request.extensions().get::<Sender>().copied();
    if let Some(sender) = sender {
        response = limits::metered(&app, &request, sender, response);
    }
    let sender = sender.unwrap_or_else(|| Sender::new(None, app.deployment.client_address(&request)));
    if app.limits.retire_if_grown(&request, sender) {
        response.head_mut().set_connection_type(ConnectionType::Close);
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

async fn handle(app: Data<App>, mut request: ServiceRequest, next: Next<BoxBody>) -> Handled {
    match prepare(&app, &mut request).await {
        Ok(_) if ccs::serves(request.path()) && request.method() == Method::OPTIONS => {
            Ok(request.into_response(HttpResponse::NoContent().finish()))
        }
        Ok(None) => next.call(request).await,
        Ok(Some((visitor, posted))) => once::handle(app, visitor, &posted, request, next).await,
        Err(error) => Ok(request.error_response(error)),
    }
}

/// Returns a posted form with its sender. Its CSRF token is still to be checked.
async fn prepare(app: &App, request: &mut ServiceRequest) -> Result<Option<(Visitor, Rc<Posted>)>> {
    if SERVICES.iter().any(|prefix| request.path().starts_with(prefix)) {
        return Ok(None);
    }
    if request.path().starts_with(API) {
        return prepare_call(app, request).await.map(|()| None);
    }
    let visitor = Visitor::recognise(app, request.request()).await?;
    request.extensions_mut().insert(visitor.clone());
    assign(app, request, visitor.sender).await;
    if request.method().is_safe() {
        return Ok(None);
    }
    let payload = request.take_payload();
    let posted = Rc::new(Posted::read(&app.limits, request.request(), payload, &visitor).await?);
    // Another site's words must not be shown back as the user's own. An empty form has no token, and is refused.
    if header_text(request.request(), "sec-fetch-site") == Some("cross-site") {
        return Ok(Some((visitor, Rc::default())));
    }
    request.extensions_mut().insert(posted.clone());
    Ok(Some((visitor, posted)))
}

/// A body is read only for a valid token, without which no route takes one.
async fn prepare_call(app: &App, request: &mut ServiceRequest) -> Result<()> {
    // The route gives the refusal, if it needs a token.
    let user = api::identify(request.request().clone()).await.ok().flatten();
    let sender = Sender::new(user.as_ref(), app.deployment.client_address(request.request()));
    assign(app, request, sender).await;
    if request.method().is_safe() || user.is_none() {
        return Ok(());
    }
    let payload = request.take_payload();
    api::Body::receive(&app.limits, request.request(), payload, sender).await
}

/// A request with a body waits for its slot only once that has arrived.
async fn assign(app: &App, request: &ServiceRequest, sender: Sender) {
    request.extensions_mut().insert(sender);
    app.limits.assign_connection(request.request(), sender);
    // Nothing reads such a request's body, and its reply may be long in coming.
    if request.method().is_safe() {
        app.limits.retire_if_grown(request.request(), sender);
        app.limits.take_slot(request.request(), sender).await;
    }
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
