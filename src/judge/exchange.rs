//! What a program and an interactor said to each other.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Verdict;
use super::evidence::visible;

const FIRST_LINES: usize = 30;
const LAST_LINES: usize = 30;
const MAX_LINE_BYTES: usize = 400;

/// A run of an interactive program on a sample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Exchange {
    /// The sample's name.
    pub test: String,
    /// How this run ended, which need not be the submission's verdict.
    pub verdict: Verdict,
    /// In the order in which they were sent. A long exchange keeps its start and its end.
    pub lines: Vec<ExchangeLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ExchangeLine {
    pub from: Speaker,
    /// With its line feed, if it had one. A long line is cut, and has `…` in place of the rest.
    pub text: String,
    /// How many lines are left out just before this one.
    pub skipped: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    Program,
    Judge,
}

impl Speaker {
    pub fn label(self) -> &'static str {
        match self {
            Self::Program => "Program",
            Self::Judge => "Judge",
        }
    }
}

impl ExchangeLine {
    /// A missing line feed is pointed out, since the other side may be waiting for it.
    pub fn shown(&self) -> String {
        match self.text.strip_suffix('\n') {
            Some("") => visible(&self.text),
            Some(line) => visible(line),
            None => format!("{} (no newline)", visible(&self.text)),
        }
    }
}

/// Takes any amount of text, in bounded memory.
#[derive(Default)]
pub struct Transcript {
    lines: Vec<(Speaker, Vec<u8>)>,
    skipped: usize,
}

impl Transcript {
    pub fn add(&mut self, from: Speaker, bytes: &[u8]) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.lines.last_mut() {
                Some((speaker, line)) if *speaker == from && !line.ends_with(b"\n") => extend(line, part),
                _ => {
                    let mut line = Vec::new();
                    extend(&mut line, part);
                    self.lines.push((from, line));
                }
            }
            if self.lines.len() > FIRST_LINES + LAST_LINES {
                self.lines.remove(FIRST_LINES);
                self.skipped += 1;
            }
        }
    }

    pub fn lines(self) -> Vec<ExchangeLine> {
        let lines = self.lines.into_iter().enumerate().map(|(index, (from, bytes))| {
            let whole = String::from_utf8_lossy(&bytes);
            let body = whole.trim_end_matches('\n');
            let text = super::code::shortened(body, MAX_LINE_BYTES) + &whole[body.len()..];
            ExchangeLine { from, text, skipped: if index == FIRST_LINES { self.skipped } else { 0 } }
        });
        lines.collect()
    }
}

/// Keeps one byte too many, by which a cut is known, and the line feed.
fn extend(line: &mut Vec<u8>, part: &[u8]) {
    let body = part.strip_suffix(b"\n").unwrap_or(part);
    line.extend(body.iter().take((MAX_LINE_BYTES + 1).saturating_sub(line.len())));
    line.extend(&part[body.len()..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_into_lines_and_a_flood_keeps_its_start_and_its_end() {
        let mut transcript = Transcript::default();
        transcript.add(Speaker::Program, b"gue");
        transcript.add(Speaker::Program, b"ss 1\n? ");
        transcript.add(Speaker::Judge, &[b'x'; 9000]);
        transcript.add(Speaker::Judge, b"x\n");
        (0..1000).for_each(|number| transcript.add(Speaker::Program, format!("{number}\n").as_bytes()));
        let lines = transcript.lines();
        let texts: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
        assert_eq!(texts[..4], ["guess 1\n", "? ", &format!("{}…\n", "x".repeat(MAX_LINE_BYTES)), "0\n"]);
        assert_eq!((lines[2].from, texts.last()), (Speaker::Judge, Some(&"999\n")));
        assert_eq!(lines.len() + lines[FIRST_LINES].skipped, 1003);
    }
}
