//! The files that go with a statement. They come from packages, so none may act as a page of this site.

use std::io;

use actix_web::HttpResponse;
use actix_web::body::{BoxBody, SizedStream};
use actix_web::http::header::{self, ContentDisposition};
use actix_web::web::{Bytes, Data, Path, get};
use futures_util::stream;
use tokio::fs::File;
use tokio::io::AsyncReadExt;

use crate::db::{FileId, FileStore};
use crate::error::{Error, Result};
use crate::problem::Content;
use crate::web::App;
use crate::web::page::Reply;
use crate::web::router::Routes;
use crate::web::visitor::Visitor;

/// An SVG opened by itself keeps its styles, but runs no script and has an origin of its own.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";
/// Browsers show no PDF in a sandbox.
const FRAMED_HERE_ONLY: &str = "default-src 'none'; object-src 'self'; frame-ancestors 'self'";
const CHUNK_BYTES: usize = 16 << 10;

pub fn routes(router: &mut Routes) {
    router.route("/problems/{slug}/files/{name}", get().to(show));
}

async fn show(app: Data<App>, visitor: Visitor, path: Path<(String, String)>) -> Reply {
    let (slug, name) = path.into_inner();
    let problem = app.policy.problem(visitor.user(), &slug).await?;
    let body = match problem.assets.get(&name).ok_or(Error::NotFound("file"))? {
        Content::Stored(id) => streamed(app.db.files().clone(), id.clone()).await?,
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

/// A whole class may open a large statement at once.
async fn streamed(files: FileStore, id: FileId) -> Result<BoxBody> {
    let file = File::from_std(tokio::task::spawn_blocking(move || files.open(&id)).await??);
    let length = file.metadata().await?.len();
    let chunks = stream::try_unfold(file, async |mut file| {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let read = file.read_buf(&mut chunk).await?;
        io::Result::Ok((read > 0).then(|| (Bytes::from(chunk), file)))
    });
    Ok(BoxBody::new(SizedStream::new(length, chunks)))
}
