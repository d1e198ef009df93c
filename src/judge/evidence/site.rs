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

#[derive(Clone)]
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
        Some(Self { crash, heading, setting, lines: around(source, &[line]) })
    }
}

/// Without the indentation that they share, which a phone has no room for. None if the source has no such lines.
pub(super) fn around(source: &str, lines: &[usize]) -> Vec<SourceLine> {
    let source = normalize(source);
    let is_near = |number: usize| lines.iter().any(|&line| number.abs_diff(line) <= CONTEXT_LINES);
    let numbered = (1..).zip(source.lines()).filter(|&(number, _)| is_near(number));
    let near: Vec<_> = numbered.map(|(number, text)| (number, spaced(text))).collect();
    if !near.iter().any(|(number, _)| lines.contains(number)) {
        return Vec::new();
    }
    let indent = shared_indent(near.iter().map(|(_, text)| text));
    let quoted = near.iter().map(|(number, text)| SourceLine {
        number: *number,
        text: super::visible(&clipped(text.get(indent..).unwrap_or_default(), MAX_LINE_CHARS)),
        is_at_fault: lines.contains(number),
    });
    quoted.collect()
}

/// With spaces for tabs, and none at its end.
pub(super) fn spaced(line: &str) -> String {
    line.trim_end().replace('\t', "    ")
}

/// Of lines that are [`spaced`].
pub(super) fn shared_indent<'a>(lines: impl Iterator<Item = &'a String>) -> usize {
    let written = lines.filter(|line| !line.is_empty());
    written.map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0)
}
