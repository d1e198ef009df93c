//! CSV downloads that spreadsheets open as text.

use std::borrow::Cow;

use actix_web::http::header::ContentDisposition;
use actix_web::web::Bytes;
use actix_web::{HttpResponse, HttpResponseBuilder};

use crate::error::Result;

/// Excel reads a file without this mark in a legacy encoding.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn download(file_name: &str) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type("text/csv; charset=utf-8").insert_header(ContentDisposition::attachment(file_name));
    response
}

pub fn header(columns: &[&str]) -> Result<Bytes> {
    Ok(for_excel(&rows([columns])?))
}

pub fn for_excel(rows: &[u8]) -> Bytes {
    [BYTE_ORDER_MARK, rows].concat().into()
}

pub fn rows(rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) -> Result<Bytes> {
    // Every cell is quoted, so that a spreadsheet that splits on semicolons cannot start a formula inside one.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    for row in rows {
        let cells = row.into_iter().map(|cell| as_text(cell.as_ref()).into_owned());
        writer.write_record(cells).map_err(anyhow::Error::from)?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?.into())
}

/// A leading apostrophe stops a cell from being run as a formula. A lone dash is none, and tells Moodle "no grade".
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula = cell != "-" && cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || cell.starts_with(['\t', '\r', '\n']) { format!("'{cell}").into() } else { cell.into() }
}
