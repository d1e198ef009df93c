//! A test suite: one `ROW => EXPECTED` a line.

use super::error::{Cause, ReadError};
use super::token::is_fence;
use crate::text::{is_invisible, lines};

/// `=>`, and what editors and input methods make of it.
const ARROWS: [&str; 7] = ["=>", "->", "⇒", "→", "⟹", "＝＞", "\u{f0e8}"];

/// Each case's line number, row and expected result, still as text. Blank lines and `#` comments are skipped.
pub fn split_suite(text: &str) -> Result<Vec<(usize, String, String)>, ReadError> {
    let mut cases = Vec::new();
    for (index, line) in lines(text).enumerate() {
        let case = trim(line.split_once('#').map_or(line, |(case, _)| case));
        // A spreadsheet saves a blank line as a row of empty cells.
        let is_blank = case.chars().all(|symbol| matches!(symbol, ',' | ';' | '"') || symbol.is_whitespace());
        if is_blank || is_fence(case) || case.starts_with("//") {
            continue;
        }
        match ARROWS.iter().find_map(|arrow| case.split_once(arrow)) {
            Some((row, expected)) => cases.push((index + 1, trim(row).to_owned(), trim(expected).to_owned())),
            None => {
                let start = case.as_ptr().addr() - text.as_ptr().addr();
                return Err(Cause::NotACase.at(text, start..start + case.len()));
            }
        }
    }
    Ok(cases)
}

fn trim(text: &str) -> &str {
    text.trim_matches(|symbol: char| symbol.is_whitespace() || is_invisible(symbol))
}
