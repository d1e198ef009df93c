//! Reads what a runtime or a sanitizer says of a fault. All of it is the program's to forge.

use std::collections::BTreeMap;

use regex::bytes::{Regex, RegexBuilder};

use crate::language::{CrashKind, Variable};
use crate::text;

/// Starts a line on which our own code gives `name = value`.
const VALUE: &str = "counterplay-value ";
const MOST_VALUES: usize = 8;
const NAME_CHARS: usize = 40;
const VALUE_CHARS: usize = 160;
/// How much of a report the rules see.
const RULED_BYTES: usize = 16 << 10;
/// A line that is on the stack this often is in a recursion.
const REPEATS: usize = 5;

pub struct Reader {
    /// The exit statuses that go with a report.
    pub statuses: &'static [i32],
    /// Matches up to where the report starts.
    pub start: &'static str,
    /// How much of what comes before that the rules also see.
    pub lead_bytes: usize,
    /// Matches each line of a stack trace, innermost first, and may capture its `file` and `line`.
    pub frame: &'static str,
    /// Whether the report's first line is worth showing, where no rule takes values from it.
    pub quotes_error: bool,
    /// The first that matches gives the kind, and its named groups are values. Each sees the report as one line.
    pub rules: &'static [(&'static str, CrashKind)],
    pub otherwise: CrashKind,
}

pub struct Finding {
    pub line: u32,
    pub kind: CrashKind,
    pub values: Vec<Variable>,
}

impl Reader {
    /// `is_own` says whether a file and a line are in the learner's source.
    pub fn read(&self, said: &str, is_own: impl Fn(&str, u32) -> bool) -> Option<Finding> {
        let start = said.floor_char_boundary(pattern(self.start).find(said.as_bytes())?.end());
        let report = &said[start..];
        let lines = self.own_lines(report, is_own);
        let innermost = *lines.first()?;
        let from = said.floor_char_boundary(start.saturating_sub(self.lead_bytes));
        let (kind, mut values) = self.classify(&said[from..said.floor_char_boundary(start + RULED_BYTES)]);
        let error = report.lines().next().filter(|_| self.quotes_error && values.is_empty());
        values.extend(report.lines().filter_map(value_on).take(MOST_VALUES));
        if kind == CrashKind::EndlessRecursion {
            let (line, kind) = recursive_call(&lines).map_or((innermost, CrashKind::OutOfMemory), |line| (line, kind));
            return Some(Finding { line, kind, values });
        }
        values.extend(error.map(|error| variable("error", error)));
        Some(Finding { line: innermost, kind, values })
    }

    /// From the first trace only. Later ones say where something was allocated, or what followed.
    fn own_lines(&self, report: &str, is_own: impl Fn(&str, u32) -> bool) -> Vec<u32> {
        let frame = pattern(self.frame);
        let matches = report.lines().map(|line| frame.captures(line.as_bytes()));
        let trace = matches.skip_while(Option::is_none).map_while(|found| found);
        let own = trace.filter_map(|found| {
            let part = |name| str::from_utf8(found.name(name)?.as_bytes()).ok();
            let line = part("line")?.parse().ok()?;
            is_own(part("file")?, line).then_some(line)
        });
        own.collect()
    }

    fn classify(&self, report: &str) -> (CrashKind, Vec<Variable>) {
        let report = report.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let apply = |&(rule, kind): &(&str, CrashKind)| {
            let rule = pattern(rule);
            let found = rule.captures(report.as_bytes())?;
            let values = rule.capture_names().flatten().filter_map(|name| {
                Some(variable(&name.replace('_', " "), &String::from_utf8_lossy(found.name(name)?.as_bytes())))
            });
            Some((kind, values.collect()))
        };
        self.rules.iter().find_map(apply).unwrap_or((self.otherwise, Vec::new()))
    }
}

/// The first of the lines that fill the stack. Where the stack happened to run out says little.
fn recursive_call(lines: &[u32]) -> Option<u32> {
    let mut counts = BTreeMap::new();
    for &line in lines {
        *counts.entry(line).or_insert(0) += 1;
    }
    let most = *counts.values().max().filter(|&&most| most >= REPEATS)?;
    counts.into_iter().find(|(_, count)| count * 2 > most).map(|(line, _)| line)
}

pub fn value_on(line: &str) -> Option<Variable> {
    let (name, value) = line.strip_prefix(VALUE)?.split_once(" = ")?;
    Some(variable(name, value))
}

fn variable(name: &str, value: &str) -> Variable {
    let fit = |words: &str, most| text::clipped(words, most).replace(char::is_control, "\u{fffd}");
    Variable { name: fit(name, NAME_CHARS), value: fit(value, VALUE_CHARS) }
}

/// Without Unicode's classes, which take far longer to compile than a report takes to read.
pub fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("a built-in pattern is valid")
}
