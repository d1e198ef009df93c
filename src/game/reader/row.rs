//! The forgiving path: a row in any spelling, in one pass.

use std::ops::Range;

use super::MAX_MAGNITUDE;
use super::error::{Cause, ReadError};
use super::grouping::{Gap, Grouping};
use super::token::{Kind, Number, tokens};
use crate::text::{is_line_break, plain_char};

/// Headings that may stand above a row. Any other word might be a mistyped value, so it is refused.
const HEADINGS: [&str; 7] = ["value", "coin", "pile", "stone", "number", "num", "row"];

/// Each label costs a scan of its line, so their number is bounded.
const MAX_LABELS: usize = 4;

type Fault = (Cause, Range<usize>);

pub fn read(text: &str, max_values: usize) -> Result<Vec<i64>, ReadError> {
    let blame = |(cause, span): Fault| cause.at(text, span);
    let groupings = [Kind::Comma, Kind::FixedSpace, Kind::Space].map(Grouping::new);
    let mut reader = Reader { max_values, groupings, ..Reader::default() };
    for (kind, span) in tokens(text, after_labels(text)) {
        reader.push(kind, &text[span.clone()], span).map_err(blame)?;
    }
    if reader.values.is_empty() && reader.open.is_none() {
        return Err(Cause::NoRow.nowhere());
    }
    reader.finish().map_err(blame)
}

/// Where the row starts, after any `Input:`, `int[] piles =` or heading.
pub fn after_labels(text: &str) -> usize {
    let is_label_end = |symbol| matches!(plain_char(symbol), '=' | ':');
    let mut start = 0;
    for _ in 0..MAX_LABELS {
        let first = tokens(text, start).find(|(kind, _)| matches!(kind, Kind::Word | Kind::Open(_)));
        let Some((_, word)) = first.filter(|(_, word)| text[word.clone()].starts_with(char::is_alphabetic)) else {
            break;
        };
        let rest = &text[word.start..];
        let line = &rest[..rest.find(|symbol| is_line_break(symbol) || symbol == '#').unwrap_or(rest.len())];
        let name = text[word.clone()].to_lowercase();
        start = match line.find(is_label_end) {
            Some(end) => word.start + line.len() - line[end..].trim_start_matches(is_label_end).len(),
            None if HEADINGS.contains(&name.strip_suffix('s').unwrap_or(&name)) && is_alone(line) => word.end,
            None => break,
        };
    }
    start
}

fn is_alone(line: &str) -> bool {
    tokens(line, 0).filter(|(kind, _)| *kind == Kind::Word).nth(1).is_none()
}

#[derive(Default)]
struct Reader {
    values: Vec<i64>,
    max_values: usize,
    /// The bracket that would close the row, and where the row was opened.
    open: Option<(char, Range<usize>)>,
    closed: bool,
    gap: Gap,
    /// Commas and the like.
    commas: Separators,
    /// Tabs part a spreadsheet's cells where no comma does.
    tabs: Separators,
    groupings: [Grouping; 3],
    counts: CountLines,
}

impl Reader {
    fn push(&mut self, kind: Kind, token: &str, span: Range<usize>) -> Result<(), Fault> {
        match kind {
            Kind::Word | Kind::Open(_) if self.closed => return Err((Cause::AfterRow, span)),
            Kind::Word => return self.push_value(token, span),
            Kind::Open(close) if self.open.is_none() && self.values.is_empty() => self.open = Some((close, span)),
            // `(3)` below a value is more likely an accountant's negative number than a counted row.
            Kind::Open(')') => return Err((Cause::StrayBracket, span)),
            Kind::Open(_) => return Err(self.counts.lone_first().unwrap_or((Cause::StrayBracket, span))),
            Kind::Close(close) if !self.closed && matches!(self.open, Some((wanted, _)) if wanted == close) => {
                self.closed = true;
            }
            Kind::Close(_) => return Err((Cause::StrayBracket, span)),
            Kind::Comma | Kind::Divider => self.commas.push(span),
            Kind::Tab => self.tabs.push(span),
            Kind::LineBreak => self.counts.end_line(),
            Kind::Space | Kind::FixedSpace | Kind::Quote => {}
        }
        self.gap.push(kind);
        Ok(())
    }

    fn push_value(&mut self, word: &str, span: Range<usize>) -> Result<(), Fault> {
        let commas = std::mem::take(&mut self.commas);
        let tabs = std::mem::take(&mut self.tabs);
        let doubled = if commas.count == 0 { tabs.second } else { commas.second };
        // Spreadsheets pad the ends of a line with empty cells. Only one between two values hides something.
        if let Some(doubled) = doubled.filter(|_| self.counts.on_line > 0) {
            return Err((Cause::MissingValue, doubled));
        }
        let number = Number::read(word).map_err(|cause| (cause, span.clone()))?;
        let value = i64::try_from(number.value).ok().filter(|value| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(value));
        let value = value.ok_or((Cause::OutOfRange, span.clone()))?;
        if self.values.len() == self.max_values {
            return Err((Cause::TooManyValues(self.max_values), span));
        }
        self.values.push(value);
        for grouping in &mut self.groupings {
            grouping.push(self.gap, number, span.clone());
        }
        self.counts.push(value, span);
        self.gap = Gap::default();
        Ok(())
    }

    fn finish(self) -> Result<Vec<i64>, Fault> {
        let count_line = match self.open {
            Some((_, span)) if !self.closed => return Err((Cause::Unclosed, span)),
            Some(_) => None,
            None => self.counts.doubt(),
        };
        let doubt = count_line.or_else(|| self.groupings.into_iter().find_map(|grouping| grouping.doubt(self.closed)));
        doubt.map_or(Ok(self.values), Err)
    }
}

/// Those of one kind since the last value.
#[derive(Default)]
struct Separators {
    count: usize,
    second: Option<Range<usize>>,
}

impl Separators {
    fn push(&mut self, span: Range<usize>) {
        self.count += 1;
        if self.count == 2 {
            self.second = Some(span);
        }
    }
}

/// Looks for a value alone on its line that counts the values below it, as in a judge's input.
#[derive(Default)]
struct CountLines {
    total: usize,
    on_line: usize,
    has_long_line: bool,
    latest: (i64, Range<usize>),
    /// The values that stood alone on the first line and on the line before this one.
    first: Option<(i64, Range<usize>)>,
    above: Option<(i64, Range<usize>)>,
    found: Option<Range<usize>>,
}

impl CountLines {
    fn push(&mut self, value: i64, span: Range<usize>) {
        self.total += 1;
        self.on_line += 1;
        self.latest = (value, span);
    }

    fn end_line(&mut self) {
        match std::mem::take(&mut self.on_line) {
            0 => {}
            1 => {
                self.above = Some(self.latest.clone());
                if self.total == 1 {
                    self.first = self.above.clone();
                }
            }
            len => {
                self.has_long_line = true;
                if let Some((_, span)) = self.above.take().filter(|(count, _)| *count == len as i64) {
                    self.found.get_or_insert(span);
                }
            }
        }
    }

    /// The only value so far, if it had a line to itself.
    fn lone_first(&self) -> Option<Fault> {
        self.first.clone().filter(|_| self.total == 1).map(|(_, span)| (Cause::CountLine, span))
    }

    fn doubt(mut self) -> Option<Fault> {
        self.end_line();
        let counts_the_rest = self.first.filter(|(count, _)| self.has_long_line && *count == self.total as i64 - 1);
        self.found.or(counts_the_rest.map(|(_, span)| span)).map(|span| (Cause::CountLine, span))
    }
}
