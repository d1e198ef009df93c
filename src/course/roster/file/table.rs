//! The rows of a file, before any has a meaning.

use super::columns::{HEADER_WITHIN, Header};
use super::{MAX_ROWS, no_header, too_many_rows};
use crate::error::{Error, Result};
use crate::text;

/// The earlier wins a tie, so that a lone column of `Last, First` is not split.
const SEPARATORS: [u8; 4] = *b"\t;|,";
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
        excerpt(&cells.join(" · "))
    }
}

pub fn excerpt(text: &str) -> String {
    text.chars().filter(|symbol| !symbol.is_control()).take(EXCERPT_CHARACTERS).collect()
}

/// Persian and Indic names need the two joiners.
fn is_noise(symbol: char) -> bool {
    symbol == '\u{ad}' || text::is_invisible(symbol) && !matches!(symbol, '\u{200c}' | '\u{200d}')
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

/// Exports write `="007"` to keep a spreadsheet from dropping the zeros. A quote after a space is left over too.
pub fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    let inner = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell)
}
