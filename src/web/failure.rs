//! How an error reaches its sender: as a page, as RFC 9457 problem details, or as the Contest API has it.

use actix_web::http::StatusCode;
use actix_web::http::header::{self, ContentType};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, ResponseError};
use askama::Template;
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use super::ccs;
use super::page::redirect;
use super::unsent::{ResendPage, Unsent};
use super::visitor::Visitor;
use crate::error::Error;

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::SignInRequired => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Throttled { .. } => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable(_) | Self::DiskFull => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// The status and headers only: [`explain`] adds the body, since it knows who is asking.
    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        if let Self::Throttled { wait, .. } = self {
            response.insert_header((header::RETRY_AFTER, wait.as_secs() + 1));
        }
        response.finish()
    }
}

/// An error, as RFC 9457 describes.
#[derive(Serialize, ToSchema)]
pub struct ProblemDetails {
    /// Always `about:blank`: the status says what kind of error it is.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// The cause, as a sentence for a person.
    detail: String,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    visitor: &'a Visitor,
    status: u16,
    title: &'a str,
    detail: &'a str,
    unsaved: Vec<(&'a str, String)>,
}

pub fn explain(request: &HttpRequest, error: &actix_web::Error) -> HttpResponse {
    let status = error.as_response_error().status_code();
    let title = status.canonical_reason().unwrap_or("Error");
    let mut detail = describe(error, status);
    let mut response = HttpResponse::build(status);
    if let Some(wait) = error.error_response().headers().get(header::RETRY_AFTER) {
        response.insert_header((header::RETRY_AFTER, wait));
    }

    if ccs::serves(request.path()) {
        if status == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, r#"Basic realm="Counterplay""#));
            detail =
                "Send a valid API token as the password, or as a bearer token. Make one on your account page.".into();
        }
        return response.json(json!({"code": status.as_u16(), "message": detail}));
    }

    let extensions = request.extensions();
    let Some(visitor) = extensions.get::<Visitor>() else {
        if status == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
            detail = "Send a valid API token as `Authorization: Bearer TOKEN`. Make one on your account page.".into();
        }
        let details = ProblemDetails { r#type: "about:blank", title, status: status.as_u16(), detail };
        return response.content_type("application/problem+json").json(details);
    };

    let title = match status {
        StatusCode::UNPROCESSABLE_ENTITY => "That could not be read",
        StatusCode::CONFLICT => "That cannot be done now",
        _ => title,
    };
    let unsent = Unsent::of(request, visitor);
    let unsaved = unsent.as_ref().filter(|unsent| unsent.may_show).map(Unsent::writing).unwrap_or_default();
    let page = match &unsent {
        Some(unsent) if unsent.may_resend && (status == StatusCode::UNAUTHORIZED || unsent.is_stale) => {
            ResendPage { visitor, unsent, unsaved, name: "", error: None }.render()
        }
        _ if status == StatusCode::UNAUTHORIZED && unsaved.is_empty() => {
            return redirect(&visitor.back_by("/login"));
        }
        _ => ErrorPage { visitor, status: status.as_u16(), title, detail: &detail, unsaved }.render(),
    };
    response.content_type(ContentType::html()).body(page.unwrap_or_default())
}

/// `routed` lists the methods that the address has routes for.
pub fn wrong_method(request: &HttpRequest, routed: &str) -> HttpResponse {
    let error = actix_web::error::ErrorMethodNotAllowed(format!("This address takes only {routed}."));
    let mut response = explain(request, &error);
    if let Ok(allowed) = routed.replace("GET", "GET, HEAD").try_into() {
        response.headers_mut().insert(header::ALLOW, allowed);
    }
    response
}

fn describe(error: &actix_web::Error, status: StatusCode) -> String {
    let ours = error.as_error::<Error>();
    if status == StatusCode::INTERNAL_SERVER_ERROR {
        match ours {
            Some(Error::Internal(cause)) => tracing::error!(error = format!("{cause:#}"), "request failed"),
            _ => tracing::error!(%error, "request failed"),
        }
        return "Something went wrong on the server. It is in the log; please try again.".into();
    }
    match ours {
        // A path that does not parse, such as a malformed id.
        None if status == StatusCode::NOT_FOUND => Error::NotFound("page").to_string(),
        _ => error.to_string(),
    }
}
