//! Text as a program read or printed it, with what cannot be seen made visible and one stretch marked.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::{counted, is_invisible};

const SPACE: &str = "·";
const LINE_END: &str = "↵";
const TEXT_END: &str = "<end>";

/// How much is shown: around the mark if there is one, and else from the start.
#[derive(Clone, Copy)]
struct Window {
    lines: usize,
    columns: usize,
}

const OF_INPUT: Window = Window { lines: 300, columns: 12_000 };
const OF_OUTPUT: Window = Window { lines: 30, columns: 200 };

pub struct Listing {
    lines: Vec<Vec<Piece>>,
    /// Says how many lines are left out before these.
    pub preface: Option<String>,
    /// Says how the text ends, unless it is with the last of these lines and a line feed.
    pub postscript: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    /// Whether it stands for something else.
    pub is_symbol: bool,
    pub is_marked: bool,
}

impl Listing {
    pub fn of_input(text: &str) -> Self {
        Self::new(text, None, OF_INPUT)
    }

    /// An empty mark says that the text ends there.
    pub fn of_output(text: &str, mark: Option<Range<usize>>) -> Self {
        Self::new(text, mark, OF_OUTPUT)
    }

    /// For text that no program reads or prints as it stands, so that its last line feed means nothing.
    pub fn in_notation(mut self) -> Self {
        self.postscript.take_if(|postscript| postscript == NO_LINE_FEED);
        self
    }

    fn new(text: &str, mark: Option<Range<usize>>, window: Window) -> Self {
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        let marked_line = mark.as_ref().map_or(0, |mark| line_index(text, mark.start));
        if marked_line == lines.len() && !text.is_empty() {
            lines.push("");
        }
        let first = start_of_window(marked_line, window.lines);
        let mut offset: usize = lines[..first].iter().map(|line| line.len()).sum();
        let mut shown = Vec::new();
        for (index, line) in lines.iter().enumerate().skip(first).take(window.lines) {
            let mark = mark.clone().filter(|mark| index == marked_line || !mark.is_empty());
            shown.push(pieces(line, offset, mark, window.columns));
            offset += line.len();
        }
        let postscript = match lines.len() - first - shown.len() {
            0 if text.is_empty() => Some("(nothing)".into()),
            0 => (!text.ends_with('\n')).then(|| NO_LINE_FEED.into()),
            below => Some(format!("({})", counted(below, "more line"))),
        };
        Self { lines: shown, preface: (first > 0).then(|| format!("({})", counted(first, "earlier line"))), postscript }
    }

    /// Says what the symbols in these mean, where they do not say it themselves.
    pub fn legend(listings: &[&Self]) -> Option<String> {
        let pieces = || listings.iter().flat_map(|listing| listing.lines.iter().flatten());
        let meanings = [(SPACE, "a space"), (LINE_END, "the end of a line")].into_iter();
        let used = meanings.filter(|(symbol, _)| pieces().any(|piece| piece.is_symbol && piece.text.contains(symbol)));
        let mut parts: Vec<_> = used.map(|(symbol, meaning)| format!("{symbol} is {meaning}")).collect();
        if pieces().any(|piece| piece.is_symbol && piece.text.replace(TEXT_END, "").contains('<')) {
            parts.push("a name in angle brackets is a character that cannot be seen".into());
        }
        (!parts.is_empty()).then(|| format!("Here {}.", parts.join(", and ")))
    }

    /// Each line, split where the mark starts and where it ends.
    pub fn stretches(&self) -> impl Iterator<Item = Vec<&[Piece]>> {
        self.lines.iter().map(|line| line.chunk_by(|one, other| one.is_marked == other.is_marked).collect())
    }

    /// For a terminal: each line indented, with carets under the mark.
    pub fn as_text(&self) -> String {
        let mut rows = Vec::from_iter(self.preface.clone());
        for line in &self.lines {
            rows.push(line.iter().map(|piece| piece.text.as_str()).collect());
            let under = |piece: &Piece| if piece.is_marked { "^" } else { " " }.repeat(piece.text.chars().count());
            let carets = line.iter().map(under).collect::<String>().trim_end().to_owned();
            rows.extend((!carets.is_empty()).then_some(carets));
        }
        rows.extend(self.postscript.clone());
        rows.iter().map(|row| format!("  {row}")).collect::<Vec<_>>().join("\n")
    }
}

const NO_LINE_FEED: &str = "(no newline at the end)";

/// Counted from 0.
pub(super) fn line_index(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count()
}

/// From the start while that shows the place with room to spare.
fn start_of_window(place: usize, size: usize) -> usize {
    if place < size * 3 / 4 { 0 } else { place - size / 4 }
}

/// `offset` is where the line starts in the text that `mark` counts in.
fn pieces(line: &str, offset: usize, mark: Option<Range<usize>>, columns: usize) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut push = |text: &str, is_symbol, is_marked| match pieces.last_mut() {
        Some(last) if (last.is_symbol, last.is_marked) == (is_symbol, is_marked) => last.text += text,
        _ => pieces.push(Piece { text: text.into(), is_symbol, is_marked }),
    };
    let marked_at = mark.as_ref().and_then(|mark| line.get(..mark.start.checked_sub(offset)?));
    let marked_at = marked_at.filter(|before| !before.ends_with('\n'));
    let first = start_of_window(marked_at.map_or(0, |before| before.chars().count()), columns);
    let ends_at = mark.as_ref().filter(|mark| mark.is_empty()).map(|mark| mark.start - offset);
    let trailing_from = line.trim_end().len();
    if first > 0 {
        push("…", true, false);
    }
    for (column, (at, character)) in line.char_indices().skip(first).enumerate() {
        if column == columns && character != '\n' {
            push("…", true, false);
            break;
        }
        if ends_at == Some(at) {
            push(TEXT_END, true, true);
        }
        let is_marked = mark.as_ref().is_some_and(|mark| mark.contains(&(offset + at)));
        match (character, name(character)) {
            ('\n', _) if is_marked || at == 0 => push(LINE_END, true, is_marked),
            ('\n', _) => {}
            (' ', _) if is_marked || at >= trailing_from => push(SPACE, true, is_marked),
            (_, Some(name)) => push(&name, true, is_marked),
            (_, None) => push(character.encode_utf8(&mut [0; 4]), false, is_marked),
        }
    }
    if ends_at == Some(line.len()) {
        push(TEXT_END, true, true);
    }
    pieces
}

/// None for a character that shows as itself.
fn name(character: char) -> Option<Cow<'static, str>> {
    Some(match character {
        ' ' => return None,
        '\t' => "<TAB>".into(),
        '\r' => "<CR>".into(),
        '\0' => "<NUL>".into(),
        '\u{1b}' => "<ESC>".into(),
        '\u{a0}' => "<NBSP>".into(),
        _ if character.is_control()
            || character.is_whitespace()
            || is_invisible(character)
            || character == '\u{ad}' =>
        {
            format!("<U+{:04X}>", u32::from(character)).into()
        }
        _ => return None,
    })
}

/// Short text on one line, with a symbol for each line feed and each space at its end.
pub fn visible(text: &str) -> String {
    let trailing_from = text.trim_end().len();
    let shown = text.char_indices().map(|(at, character)| match character {
        '\n' => LINE_END.into(),
        ' ' if at >= trailing_from => SPACE.into(),
        _ => name(character).unwrap_or_else(|| character.to_string().into()),
    });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn what_cannot_be_seen_is_named() {
        let shown = Listing::of_input("a b  \n\n\tc\0\u{a0}\u{202e}\r\nd").as_text();
        assert_eq!(shown, "  a b··\n  ↵\n  <TAB>c<NUL><NBSP><U+202E><CR>\n  d\n  (no newline at the end)");
        assert_eq!(Listing::of_input("").as_text(), "  (nothing)");
    }

    #[test]
    fn a_long_text_is_cut_around_its_mark() {
        let text = format!("{}{}X{}\n{}", "1\n".repeat(100), "a".repeat(500), "b".repeat(500), "2\n".repeat(100));
        let listing = Listing::of_output(&text, Some(700..701));
        assert_eq!(listing.preface.as_deref(), Some("(93 earlier lines)"));
        assert_eq!(listing.postscript.as_deref(), Some("(78 more lines)"));
        let marked = format!("\n  …{}X{}…\n  {}^\n", "a".repeat(50), "b".repeat(149), " ".repeat(51));
        assert!(listing.as_text().contains(&marked), "{}", listing.as_text());
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(17), ..Config::default() })]

        #[test]
        fn any_mark_is_in_sight_and_no_control_character_gets_through(
            text in "([ab é\t\r\u{1b}\u{a0}]{0,300}\n?){1,50}", place: prop::sample::Index, is_empty: bool,
        ) {
            prop_assume!(!text.is_empty());
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            let end = if is_empty { start } else { text.ceil_char_boundary((start + 1).min(text.len())) };
            let listing = Listing::of_output(&text, Some(start..end));
            prop_assert_eq!(listing.lines.iter().flatten().filter(|piece| piece.is_marked).count(), 1);
            prop_assert!(!listing.as_text().contains(|shown: char| shown.is_control() && shown != '\n'));
        }
    }
}
