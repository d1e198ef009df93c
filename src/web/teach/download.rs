//! Sends a file of any size without holding it in memory.

use std::fs::File;
use std::io::{self, Read, Seek};

use actix_web::HttpResponse;
use actix_web::body::SizedStream;
use actix_web::http::header::ContentDisposition;
use actix_web::web::Bytes;
use futures_util::stream;
use tokio::task::spawn_blocking;

use crate::web::page::Reply;

const CHUNK_BYTES: u64 = 1 << 18;

/// `kept` is dropped once the file is sent, so it may be the folder that holds it.
pub fn download(mut file: File, name: String, content_type: &'static str, kept: impl Send + 'static) -> Reply {
    let length = file.metadata()?.len();
    file.rewind()?;
    let chunks = stream::try_unfold((file, kept), async |(file, kept)| {
        spawn_blocking(move || {
            let mut chunk = Vec::new();
            (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
            io::Result::Ok((!chunk.is_empty()).then(|| (Bytes::from(chunk), (file, kept))))
        })
        .await?
    });
    Ok(HttpResponse::Ok()
        .content_type(content_type)
        .insert_header(ContentDisposition::attachment(name))
        .body(SizedStream::new(length, chunks)))
}
