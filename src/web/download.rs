//! Sends a file of any size without holding it in memory.

use std::fs::File;
use std::io::{self, Seek};

use actix_web::HttpResponse;
use actix_web::body::{BoxBody, SizedStream};
use actix_web::http::header::ContentDisposition;
use actix_web::web::Bytes;
use futures_util::stream;
use tokio::io::AsyncReadExt;

use crate::web::page::Reply;

/// Small, since a whole class may open a large statement at once.
const CHUNK_BYTES: usize = 16 << 10;

/// `guard` is dropped once the file is sent, so it may be the folder that holds it.
pub fn streamed(mut file: File, guard: impl Send + 'static) -> io::Result<BoxBody> {
    let length = file.metadata()?.len();
    file.rewind()?;
    let chunks = stream::try_unfold((tokio::fs::File::from_std(file), guard), async |(mut file, guard)| {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let read = file.read_buf(&mut chunk).await?;
        io::Result::Ok((read > 0).then(|| (Bytes::from(chunk), (file, guard))))
    });
    Ok(BoxBody::new(SizedStream::new(length, chunks)))
}

pub fn download(file: File, name: String, content_type: &'static str, guard: impl Send + 'static) -> Reply {
    let attachment = ContentDisposition::attachment(name);
    Ok(HttpResponse::Ok().content_type(content_type).insert_header(attachment).body(streamed(file, guard)?))
}
