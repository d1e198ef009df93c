//! The files that go with a statement. They come from packages, so none may act as a page of this site.

use actix_web::HttpResponse;
use actix_web::body::BoxBody;
use actix_web::http::header::{self, ContentDisposition};
use actix_web::web::{Data, Path};

use crate::error::Error;
use crate::problem::Content;
use crate::web::App;
use crate::web::download::streamed;
use crate::web::page::Reply;
use crate::web::visitor::Visitor;

/// An SVG opened by itself keeps its styles, but runs no script and has an origin of its own.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";
/// Browsers show no PDF in a sandbox.
const FRAMED_HERE_ONLY: &str = "default-src 'none'; object-src 'self'; frame-ancestors 'self'";

pub async fn show(app: Data<App>, visitor: Visitor, path: Path<(String, String)>) -> Reply {
    let (slug, name) = path.into_inner();
    let problem = app.policy.problem(visitor.user(), &slug).await?;
    let body = match problem.assets.get(&name).ok_or(Error::NotFound("file"))? {
        Content::Stored(id) => {
            let files = app.db.files().clone();
            let id = id.clone();
            streamed(tokio::task::spawn_blocking(move || files.open(&id)).await??, ())?
        }
        Content::Text(text) => BoxBody::new(text.clone()),
    };
    let mut response = HttpResponse::Ok();
    let kind = mime_guess::from_path(&name).first_raw().unwrap_or_default();
    match kind {
        "image/png" | "image/jpeg" | "image/gif" | "image/webp" | "image/svg+xml" | "application/pdf" => {
            response.content_type(kind)
        }
        _ => response.content_type("application/octet-stream").insert_header(ContentDisposition::attachment(name)),
    };
    let policy = if kind == "application/pdf" { FRAMED_HERE_ONLY } else { INERT };
    Ok(response.insert_header((header::CONTENT_SECURITY_POLICY, policy)).body(body))
}
