//! What verifying found. The command and the page show the same one.

use serde::Serialize;

use crate::text::counted;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// True if all that ran holds. Warnings do not count against it.
    pub ok: bool,
    /// True if nothing that was found could fail a right program.
    pub publishable: bool,
    pub tests: usize,
    /// How many inputs every validator that ran accepts. None if none ran.
    pub valid_inputs: Option<usize>,
    pub time_limit_ms: u64,
    pub time_limit_derived: bool,
    pub solutions: Vec<SolutionReport>,
    pub not_run: Vec<NotRun>,
    /// Errors come first.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SolutionReport {
    /// Its folder and its name, such as `accepted/greedy.py`.
    pub name: String,
    pub verdict: crate::judge::Verdict,
    pub as_expected: bool,
    /// The test that decided a verdict other than accepted.
    pub test: Option<String>,
    /// Out of 100, in a problem with groups.
    pub score: Option<u8>,
    pub slowest_ms: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct NotRun {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub level: Level,
    pub check: Check,
    pub message: String,
    /// Whether it could fail a right program.
    pub stops_publishing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Check {
    Package,
    Programs,
    Inputs,
    LaxValidator,
    Solutions,
    TimeMargin,
    MissingPart,
    DuplicateInput,
    Answers,
    Recurrence,
}

impl Report {
    /// Adds how the package that the problem came from bends the format.
    pub fn with_package_warnings(mut self, warnings: &[String]) -> Self {
        for warning in warnings {
            self.warn(Check::Package, warning);
        }
        self
    }

    pub fn summary(&self) -> String {
        let count = |level, noun| counted(self.findings.iter().filter(|finding| finding.level == level).count(), noun);
        let outcome = if self.ok { "Verified" } else { "Not verified" };
        let not_run = if self.not_run.is_empty() { String::new() } else { format!(", {} not run", self.not_run.len()) };
        format!("{outcome}: {}, {}{not_run}.", count(Level::Error, "error"), count(Level::Warning, "warning"))
    }

    pub(super) fn add(&mut self, level: Level, check: Check, message: impl ToString) {
        self.findings.push(Finding { level, check, message: message.to_string(), stops_publishing: false });
    }

    /// An error through which a right program could be failed.
    pub(super) fn block(&mut self, check: Check, message: impl ToString) {
        let message = message.to_string();
        self.findings.push(Finding { level: Level::Error, check, message, stops_publishing: true });
    }

    pub(super) fn fail(&mut self, check: Check, message: impl ToString) {
        self.add(Level::Error, check, message);
    }

    pub(super) fn warn(&mut self, check: Check, message: impl ToString) {
        self.add(Level::Warning, check, message);
    }

    pub(super) fn skip(&mut self, name: String, reason: impl ToString) {
        self.not_run.push(NotRun { name, reason: reason.to_string() });
    }

    pub(super) fn finish(mut self) -> Self {
        self.findings.sort_by_key(|finding| (finding.level, !finding.stops_publishing));
        self.publishable = !self.findings.iter().any(|finding| finding.stops_publishing);
        self.ok = self.findings.iter().all(|finding| finding.level != Level::Error);
        self
    }
}
