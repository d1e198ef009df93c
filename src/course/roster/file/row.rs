//! One row of a file, before its cells have a meaning.

use crate::text;

const EXCERPT_CHARACTERS: usize = 80;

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

/// Exports write `="007"` to keep a spreadsheet from dropping the zeros. A quote after a space is left over too.
pub fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    let inner = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell)
}
