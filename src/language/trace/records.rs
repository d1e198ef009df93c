//! What the runtimes write. Records lie among the program's own output, which keeps the two in order.
//!
//! A record is `MARK`, fields with tabs between them, and a line break:
//!
//! ```text
//! call    CALL PARENT FUNCTION PARAMETER...    calls are numbered from 1, and a PARENT of 0 is none
//! line    CALL LINE (NAME VALUE)...
//! return  CALL LINE VALUE (NAME VALUE)...      the first VALUE is `-` if there is none
//! crash                                        an exception that nothing caught
//! cut                                          the runtime ends the run
//! ```
//!
//! A VALUE is `=TEXT`, or `[LENGTH VALUE... ]`, or `{LENGTH (=KEY VALUE)... }`. A variable's may be `~`, for the last
//! that was written under its name.

use std::iter::Peekable;
use std::str::Split;

use super::{Event, Value};

pub const MARK: &str = "\0\x1e";
pub const MAX_DEPTH: usize = 6;
const MAX_VARIABLES: usize = 64;
const MAX_VALUE_CELLS: usize = 4096;
const MAX_TEXT_CHARS: usize = 200;

pub enum Record<'a> {
    Output(&'a str),
    Call(Entered<'a>),
    Step(Snapshot<'a>),
    Crash,
    Cut,
}

pub struct Entered<'a> {
    pub call: u32,
    pub parent: u32,
    pub function: &'a str,
    pub parameters: Vec<&'a str>,
}

pub struct Snapshot<'a> {
    pub call: u32,
    pub line: u32,
    pub event: Event,
    pub returned: Option<Value>,
    /// With no value where it is the last one written.
    pub variables: Vec<(&'a str, Option<Value>)>,
    /// How many values it holds, at every depth.
    pub cells: usize,
}

/// Leaves out a record that is garbled or unfinished.
pub fn records(reply: &str) -> impl Iterator<Item = Record<'_>> {
    let mut pieces = reply.split(MARK);
    let first = pieces.next().map(Record::Output);
    let later = pieces.filter_map(|piece| piece.split_once('\n'));
    first.into_iter().chain(later.flat_map(|(line, output)| record(line).into_iter().chain([Record::Output(output)])))
}

fn record(line: &str) -> Option<Record<'_>> {
    let mut fields = Fields { rest: line.split('\t').peekable(), cells: 0 };
    match fields.rest.next()? {
        "call" => Some(Record::Call(Entered {
            call: fields.number()?,
            parent: fields.number()?,
            function: bounded(fields.rest.next()?),
            parameters: fields.rest.take(MAX_VARIABLES).map(bounded).collect(),
        })),
        "line" => fields.snapshot(Event::Line).map(Record::Step),
        "return" => fields.snapshot(Event::Return).map(Record::Step),
        "crash" => Some(Record::Crash),
        "cut" => Some(Record::Cut),
        _ => None,
    }
}

fn bounded(text: &str) -> &str {
    text.char_indices().nth(MAX_TEXT_CHARS).map_or(text, |(end, _)| &text[..end])
}

struct Fields<'a> {
    rest: Peekable<Split<'a, char>>,
    cells: usize,
}

impl<'a> Fields<'a> {
    fn number(&mut self) -> Option<u32> {
        self.rest.next()?.parse().ok()
    }

    fn takes(&mut self, field: &str) -> bool {
        self.rest.next_if_eq(&field).is_some()
    }

    fn snapshot(mut self, event: Event) -> Option<Snapshot<'a>> {
        let call = self.number()?;
        let line = self.number()?;
        let returned = if event == Event::Line || self.takes("-") { None } else { Some(self.whole_value()?) };
        let mut variables = Vec::new();
        while let Some(name) = self.rest.next().filter(|_| variables.len() < MAX_VARIABLES) {
            variables.push((bounded(name), if self.takes("~") { None } else { Some(self.whole_value()?) }));
        }
        Some(Snapshot { call, line, event, returned, variables, cells: self.cells })
    }

    fn whole_value(&mut self) -> Option<Value> {
        self.value(0, self.cells + MAX_VALUE_CELLS)
    }

    fn value(&mut self, depth: usize, last_cell: usize) -> Option<Value> {
        self.cells += 1;
        let (kind, text) = self.rest.next().filter(|_| self.cells <= last_cell)?.split_at_checked(1)?;
        if kind == "=" {
            return Some(Value::Plain(bounded(text).to_owned()));
        }
        // A length must be exact in a browser too.
        let length = text.parse::<u64>().ok().filter(|_| depth < MAX_DEPTH)?.min(1 << 53) as usize;
        match kind {
            "[" => {
                let mut items = Vec::new();
                while !self.takes("]") {
                    items.push(self.value(depth + 1, last_cell)?);
                }
                Some(Value::List { length: length.max(items.len()), items })
            }
            "{" => {
                let mut entries = Vec::new();
                while !self.takes("}") {
                    let key = bounded(self.rest.next()?.strip_prefix('=')?);
                    entries.push((key.to_owned(), self.value(depth + 1, last_cell)?));
                }
                Some(Value::Map { length: length.max(entries.len()), entries })
            }
            _ => None,
        }
    }
}
