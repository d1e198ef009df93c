//! Reads an input by a layout.

use super::layout::{Count, Id, Kind, Layout, Node, Part, Row, spans_lines};

/// An input, split into lines and tokens.
pub struct Lines<'a> {
    pub lines: Vec<Line<'a>>,
    /// Only its start was read.
    pub is_cut: bool,
}

pub struct Line<'a> {
    pub text: &'a str,
    pub tokens: Vec<&'a str>,
}

/// Why reading stopped before the end of the layout.
pub enum Stop {
    Misfit,
    /// The layout goes on at this line, with these measures.
    Hole(usize, Vec<Option<i64>>),
    Cut,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, is_cut: bool) -> Self {
        let text = if is_cut { text.rsplit_once(char::is_whitespace).map_or(text, |(whole, _)| whole) } else { text };
        let line = |text: &'a str| Line { text, tokens: text.split_ascii_whitespace().collect() };
        Self { lines: text.lines().map(line).collect(), is_cut }
    }

    /// Past the end, every line is blank.
    pub fn line(&self, index: usize) -> &Line<'a> {
        const BLANK: &Line = &Line { text: "", tokens: Vec::new() };
        self.lines.get(index).unwrap_or(BLANK)
    }

    pub fn is_blank_from(&self, index: usize) -> bool {
        self.lines.iter().skip(index).all(|line| line.tokens.is_empty())
    }
}

/// A number that is written as a program would print it.
pub fn plain_integer(token: &str) -> Option<i64> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    (token == "0" || digits.starts_with(|first| matches!(first, '1'..='9'))).then(|| token.parse().ok())?
}

impl Layout {
    pub fn read(&self, input: &Lines) -> Result<Row, Stop> {
        let mut reader = Reader { layout: self, input, line: 0, token: 0, measures: vec![None; self.kinds.len()] };
        let mut row = Vec::new();
        match reader.row(&self.parts, &mut row) {
            Ok(()) if !input.is_blank_from(reader.line) => Err(Stop::Misfit),
            Ok(()) | Err(Stop::Cut) => Ok(row),
            Err(stop) => Err(stop),
        }
    }
}

struct Reader<'a> {
    layout: &'a Layout,
    input: &'a Lines<'a>,
    line: usize,
    token: usize,
    measures: Vec<Option<i64>>,
}

impl<'a> Reader<'a> {
    fn row(&mut self, parts: &[Part], row: &mut Row) -> Result<(), Stop> {
        for part in parts {
            match part {
                Part::Token(id) => row.push(self.value(*id)?),
                Part::Text(id) => {
                    let line = self.input.line(self.line);
                    self.token = line.tokens.len();
                    row.push(Node::Word(*id, line.text.chars().collect()));
                }
                Part::Newline if self.peek().is_some() => return Err(Stop::Misfit),
                // One blank line at the end may be left out.
                Part::Newline if self.line > self.input.lines.len() => return Err(self.ran_out()),
                Part::Newline => (self.line, self.token) = (self.line + 1, 0),
                Part::Choice { id, arms } => {
                    let keyword = self.take()?;
                    let arm = arms.iter().position(|(word, _)| word == keyword).ok_or(Stop::Misfit)?;
                    row.push(Node::Arm(*id, arm));
                    self.row(&arms[arm].1, row)?;
                }
                Part::List { id, count, body } => {
                    let mut rows = Vec::new();
                    let read = self.list(*id, count, body, &mut rows);
                    row.push(Node::List(*id, rows));
                    read?;
                }
                Part::Hole => return Err(Stop::Hole(self.line, self.measures.clone())),
            }
        }
        Ok(())
    }

    fn list(&mut self, id: Id, count: &Count, body: &[Part], rows: &mut Vec<Row>) -> Result<(), Stop> {
        let wanted = if count.is_free() { 0 } else { count.value(&self.measures).ok_or(Stop::Misfit)? };
        loop {
            let is_done = match count {
                Count::Free if spans_lines(body) => self.line >= self.input.lines.len(),
                Count::Free => self.peek().is_none(),
                Count::Until(last) => self.input.line(self.line).text.trim() == last,
                _ => rows.len() == wanted,
            };
            if is_done {
                self.line += usize::from(matches!(count, Count::Until(_)));
                return Ok(());
            }
            self.measures[id + 1] = Some(rows.len() as i64 + 1);
            let start = (self.line, self.token);
            let mut row = Vec::with_capacity(body.len());
            let read = self.row(body, &mut row);
            if !row.is_empty() || read.is_ok() {
                rows.push(row);
            }
            read?;
            // A huge count of rows that hold nothing would never end.
            if start == (self.line, self.token) && (count.is_free() || rows.len() > 1_000) {
                return Err(Stop::Misfit);
            }
        }
    }

    fn value(&mut self, id: Id) -> Result<Node, Stop> {
        let token = self.take()?;
        let kind = self.layout.kinds[id];
        let number = match kind {
            Kind::Word => None,
            Kind::Unknown => plain_integer(token),
            Kind::Number { places: 0, .. } => Some(plain_integer(token).ok_or(Stop::Misfit)?),
            Kind::Number { .. } => {
                let value: f64 = token.parse().map_err(|_| Stop::Misfit)?;
                Some((value * kind.unit() as f64).round() as i64)
            }
        };
        self.measures[id] = number;
        Ok(number.map_or_else(|| Node::Word(id, token.chars().collect()), |value| Node::Number(id, value)))
    }

    fn peek(&self) -> Option<&'a str> {
        self.input.line(self.line).tokens.get(self.token).copied()
    }

    fn take(&mut self) -> Result<&'a str, Stop> {
        let token = self.peek().ok_or_else(|| self.ran_out())?;
        self.token += 1;
        Ok(token)
    }

    fn ran_out(&self) -> Stop {
        if self.input.is_cut && self.line + 1 >= self.input.lines.len() { Stop::Cut } else { Stop::Misfit }
    }
}
