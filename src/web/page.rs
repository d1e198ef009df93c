//! The replies that page handlers give.

use actix_web::http::header::{self, ContentType};
use actix_web::{HttpResponse, HttpResponseBuilder, ResponseError};
use askama::Template;

use crate::error::{Error, Result};

pub type Reply = Result<HttpResponse>;

pub fn page(template: impl Template) -> Reply {
    Ok(HttpResponse::Ok().content_type(ContentType::html()).body(template.render()?))
}

pub fn redirect(location: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, location)).finish()
}

/// Shows a form again, filled in, under the error's status, if it is an error that the user can mend.
/// Any other error is passed on. `form` gets the message in the shape of a page's `error` field.
pub fn refused<T: Template>(error: Error, form: impl FnOnce(Option<String>) -> T) -> Reply {
    if matches!(error, Error::SignInRequired | Error::Forbidden(_) | Error::NotFound(_) | Error::Internal(_)) {
        return Err(error);
    }
    let body = form(Some(error.to_string())).render()?;
    let mut response = error.error_response().set_body(body).map_into_boxed_body();
    response.headers_mut().insert(header::CONTENT_TYPE, header::HeaderValue::from_static("text/html; charset=utf-8"));
    Ok(response)
}

pub fn page_or_refusal<T: Template>(refusal: Option<Error>, form: impl FnOnce(Option<String>) -> T) -> Reply {
    match refusal {
        Some(error) => refused(error, form),
        None => page(form(None)),
    }
}

/// The start of a reply that is sent as it comes, which nginx would otherwise hold back.
pub fn unbuffered(content_type: &'static str) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(content_type).insert_header(("x-accel-buffering", "no"));
    response
}

/// `path?query`, with the query's values encoded.
pub fn link(path: &str, query: impl serde::Serialize) -> String {
    match serde_urlencoded::to_string(query) {
        Ok(query) if !query.is_empty() => format!("{path}?{query}"),
        _ => path.to_owned(),
    }
}
