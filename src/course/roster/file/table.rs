//! The rows of a file, before any has a meaning.

use super::columns::{HEADER_WITHIN, Header};
use super::row::{Row, unwrapped};
use crate::error::{Error, Result};
use crate::text;

pub const MAX_ROWS: usize = 20_000;
/// The earlier wins a tie, so that a lone column of `Last, First` is not split.
const SEPARATORS: [u8; 4] = *b"\t;|,";

#[derive(Default)]
pub struct Table {
    /// Without the empty ones.
    pub rows: Vec<Row>,
    pub note: Option<String>,
}

impl Table {
    /// The separator is the one that yields the best header.
    pub fn from_text(file: &[u8]) -> Result<Self> {
        let (decoded, encoding) = text::decode_with_encoding(file)?;
        let is_guess = encoding.output_encoding() != encoding_rs::UTF_8;
        let note = is_guess.then(|| {
            format!("The file is read as {}. If names look wrong, save it as UTF-8 or xlsx.", encoding.name())
        });
        let text = text::lines(&decoded).collect::<Vec<_>>().join("\n");
        if text.trim().is_empty() {
            return Err(Error::invalid("The file is empty."));
        }
        let rank = |separator: &u8| {
            let top: Vec<_> = rows(&text, *separator).take(HEADER_WITHIN).flatten().collect();
            Header::find(&top).map(|header| header.rank())
        };
        let separator = SEPARATORS.into_iter().rev().max_by_key(rank).ok_or_else(no_header)?;
        let mut table = Self { rows: Vec::new(), note };
        for row in rows(&text, separator) {
            table.push(row?)?;
        }
        Ok(table)
    }

    pub fn push(&mut self, row: Row) -> Result<()> {
        if self.rows.len() == MAX_ROWS + HEADER_WITHIN {
            return Err(too_many_rows());
        }
        self.rows.push(row);
        Ok(())
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let bytes = text.as_bytes();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(bytes);
    let mut record = csv::StringRecord::new();
    let mut offset = 0;
    let mut line = 1;
    std::iter::from_fn(move || {
        // Text that is in memory and valid UTF-8 gives the reader nothing to fail on.
        while reader.read_record(&mut record).unwrap_or(false) {
            // The reader's own line numbers point at the empty lines before a record.
            let end = reader.position().byte() as usize;
            let source = &bytes[std::mem::replace(&mut offset, end)..end];
            let count = |wanted: u8| source.iter().filter(|&&byte| byte == wanted).count();
            let first_line = line + source.iter().take_while(|&&byte| byte == b'\n').count();
            line += count(b'\n');
            if count(b'"') % 2 == 1 && record.as_slice().contains('\n') {
                return Some(Err(Error::Invalid(format!(
                    "Line {first_line} opens a quotation mark and does not close it."
                ))));
            }
            let mut row = Row { line: first_line, cells: Vec::new(), width: Some(record.len()) };
            for (column, cell) in record.iter().enumerate() {
                row.put(column, unwrapped(cell));
            }
            if !row.cells.is_empty() {
                return Some(Ok(row));
            }
        }
        None
    })
}

pub fn no_header() -> Error {
    Error::Invalid(format!(
        "No header is in the first {HEADER_WITHIN} rows. Put a row such as “Name, Email, Student ID, Section” \
         above the learners, and save the file as CSV or xlsx."
    ))
}

pub fn too_many_rows() -> Error {
    Error::TooLarge(format!("A roster may have at most {} rows.", text::grouped(MAX_ROWS as i128)))
}
