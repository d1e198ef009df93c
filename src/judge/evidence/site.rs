//! A crash with its line quoted from the learner's source.

use crate::judge::{Report, Verdict};
use crate::language::{Crash, CrashKind};
use crate::text::{clipped, normalize};

/// On each side of the line.
const CONTEXT_LINES: usize = 2;
const MAX_LINE_CHARS: usize = 200;

pub struct CrashSite<'a> {
    pub crash: &'a Crash,
    pub heading: String,
    /// Which run it comes from, where that is not plain.
    pub setting: Option<&'static str>,
    pub lines: Vec<SourceLine>,
}

pub struct SourceLine {
    pub number: usize,
    pub text: String,
    pub is_at_fault: bool,
}

impl<'a> CrashSite<'a> {
    pub fn of(report: &'a Report, source: &str) -> Option<Self> {
        let crash = report.crash.as_ref()?;
        let line = crash.line as usize;
        let verdict =
            report.failing_input.as_ref().filter(|_| !crash.on_test).map_or(report.verdict, |failing| failing.verdict);
        let was_found_by_checks = verdict == Verdict::WrongAnswer;
        let heading = match crash.kind {
            CrashKind::EndlessLoop => format!("It was stuck at line {line}"),
            _ if verdict == Verdict::RuntimeError => format!("It crashed at line {line}"),
            _ => format!("A fault at line {line}"),
        };
        let mut tests = report.code.iter().flat_map(|details| &details.tests);
        let failed = tests.find(|test| test.verdict.is_some_and(|verdict| verdict != Verdict::Accepted));
        let is_hidden = crash.on_test && failed.is_some_and(|test| !test.sample);
        let setting = match (is_hidden, was_found_by_checks) {
            (true, true) => Some(
                "A run with extra checks found this on a hidden test, so no input or values are shown. It may be why the output is wrong.",
            ),
            (true, false) => Some("This was seen on a hidden test, so no input or values are shown."),
            (false, true) => Some("A second run, with extra checks, found this. It may be why the output is wrong."),
            (false, false) if crash.on_test => Some("This was seen on a sample."),
            (false, false) => None,
        };
        Some(Self { crash, heading, setting, lines: around(source, line) })
    }
}

/// Without the indentation that they share, which a phone has no room for. None if the source has no such line.
fn around(source: &str, line: usize) -> Vec<SourceLine> {
    let source = normalize(source);
    let numbered = (1..).zip(source.lines()).filter(|(number, _): &(usize, _)| number.abs_diff(line) <= CONTEXT_LINES);
    let near: Vec<_> = numbered.map(|(number, text)| (number, text.trim_end().replace('\t', "    "))).collect();
    if !near.iter().any(|(number, _)| *number == line) {
        return Vec::new();
    }
    let written = near.iter().filter(|(_, text)| !text.is_empty());
    let indent = written.map(|(_, text)| text.len() - text.trim_start_matches(' ').len()).min().unwrap_or(0);
    let quoted = near.iter().map(|(number, text)| SourceLine {
        number: *number,
        text: super::visible(&clipped(text.get(indent..).unwrap_or_default(), MAX_LINE_CHARS)),
        is_at_fault: *number == line,
    });
    quoted.collect()
}
