//! The rows of a file, before any has a meaning.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;

use super::columns::{Columns, HEADER_WITHIN};
use super::{MAX_ROWS, no_header, too_many_rows};
use crate::error::{Error, Result};
use crate::text;

/// The earlier wins a tie, so that a lone column of `Last, First` is not split.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const WESTERN_NOTE: &str = "The file is read as Windows-1252. If accents look wrong, save it as UTF-8 or xlsx.";
const EXCERPT_CHARACTERS: usize = 80;

#[derive(Default)]
pub struct Table {
    /// Without the empty ones.
    pub rows: Vec<Row>,
    pub note: Option<String>,
}

pub struct Row {
    /// Counted from 1, as an editor or a spreadsheet shows it.
    pub line: usize,
    /// Only those that hold something, each with its column, so that a far-away cell costs nothing.
    pub cells: Vec<(usize, String)>,
    /// How many cells a line of text has, empty ones too.
    pub width: Option<usize>,
}

impl Row {
    pub fn put(&mut self, column: usize, typed: &str) {
        let visible: String = typed.chars().filter(|&symbol| !is_noise(symbol)).collect();
        let cell = visible.split_whitespace().collect::<Vec<_>>().join(" ");
        if !cell.is_empty() {
            self.cells.push((column, cell));
        }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.iter().find(|(at, _)| *at == column).map_or("", |(_, cell)| cell)
    }

    pub fn excerpt(&self) -> String {
        let cells: Vec<_> = self.cells.iter().take(5).map(|(_, cell)| cell.as_str()).collect();
        cells.join(" · ").chars().filter(|symbol| !symbol.is_control()).take(EXCERPT_CHARACTERS).collect()
    }
}

/// Persian and Indic names need the two joiners.
fn is_noise(symbol: char) -> bool {
    symbol == '\u{ad}' || text::is_invisible(symbol) && !matches!(symbol, '\u{200c}' | '\u{200d}')
}

impl Table {
    /// The separator is the one that yields the best header.
    pub fn from_text(file: &[u8]) -> Result<Self> {
        let western = as_western(file);
        let note = western.is_some().then(|| WESTERN_NOTE.to_owned());
        let text = text::lines(&western.unwrap_or_else(|| text::decode(file))).collect::<Vec<_>>().join("\n");
        if text.trim().is_empty() {
            return Err(Error::invalid("The file is empty."));
        }
        let fields_found = |separator: &u8| {
            let top: Vec<_> = rows(&text, *separator).take(HEADER_WITHIN).flatten().collect();
            Columns::find(&top).map(|columns| columns.count())
        };
        let separator = SEPARATORS.into_iter().rev().max_by_key(fields_found).ok_or_else(no_header)?;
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

/// Names are too short for an encoding detector, which takes “Anaïs” for Latvian. So Windows-1252 wins wherever it
/// gives a few accents among plain letters; other scripts give long runs or stray symbols.
fn as_western(file: &[u8]) -> Option<Cow<'_, str>> {
    if str::from_utf8(file).is_ok() || file.contains(&0) || file.starts_with("\u{feff}".as_bytes()) {
        return None;
    }
    let text = WINDOWS_1252.decode_without_bom_handling(file).0;
    let is_usual = |symbol: char| symbol.is_alphabetic() || "’‘“”–—°´·\u{a0}".contains(symbol);
    let is_accents = |run: &str| run.chars().count() <= 3 && run.chars().all(is_usual);
    text.split(|symbol: char| symbol.is_ascii()).all(is_accents).then_some(text)
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let bytes = text.as_bytes();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(bytes);
    let (mut record, mut offset, mut line) = (csv::StringRecord::new(), 0, 1);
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

/// Exports write `="007"` to keep a spreadsheet from dropping the zeros. A quote after a space is left over too.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    let inner = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell)
}
