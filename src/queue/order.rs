//! One piece of judging with all that it needs but the stored files, so that any machine can do it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::db::{FileId, FileStore};
use crate::error::Error;
use crate::explain::locate::{self, Located};
use crate::explain::{self, Explanation, Leads};
use crate::judge::code::hack::Finding;
use crate::judge::code::{self, Code, Judge};
use crate::judge::suite::{self, Case};
use crate::judge::{Note, Report, Stage, TrialReport, Verdict, recurrence};
use crate::language::Language;
use crate::language::trace::Trace;
use crate::problem::{Content, Sources, Spec, TestData};

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub spec: Spec,
    pub action: Action,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Judge(Code),
    /// `report` is what [`Self::Judge`] gave.
    Explain {
        code: Code,
        report: Box<Report>,
        leads: Leads,
    },
    /// `report` has had its explanation, if it needed one.
    Repair {
        code: Code,
        report: Box<Report>,
        /// Other learners' programs to borrow from.
        accepted: Vec<Code>,
    },
    MarkSuite(Vec<Case>),
    /// A learner's, as it was typed.
    Recurrence(String),
    Trial {
        code: Code,
        input: String,
        /// Whether it is an input that a report showed, and not one that was typed.
        is_shown: bool,
    },
    /// `input` is the whole of standard input.
    Trace {
        code: Code,
        input: String,
    },
    Hack {
        code: Code,
        case: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderResult {
    Report(Box<Report>),
    Explanation(Box<Explanation>),
    Located(Box<Located>),
    Trial(TrialReport),
    /// None if the source cannot be traced.
    Trace(Option<Trace>),
    Hack(Box<Finding>),
}

impl From<Report> for OrderResult {
    fn from(report: Report) -> Self {
        Self::Report(Box::new(report))
    }
}

impl Order {
    /// Blocks until it is done, on a thread of its own. `files` must hold [`Self::files`]. An error is a fault of ours.
    pub fn perform(&self, judge: &Judge, files: &FileStore, progress: &dyn Fn(Stage)) -> anyhow::Result<OrderResult> {
        let spec = &self.spec;
        Ok(match &self.action {
            Action::Judge(code) => judge.judge(spec, files, code, progress)?.into(),
            Action::Explain { code, report, leads } => {
                OrderResult::Explanation(Box::new(explain::explain(judge, spec, files, code, report, leads, progress)?))
            }
            Action::Repair { code, report, accepted } => {
                progress(Stage::Repairing);
                OrderResult::Located(Box::new(locate::locate(judge, spec, files, code, report, accepted)?))
            }
            Action::MarkSuite(_) if !spec.takes_test_cases() => self.judge_error(),
            Action::MarkSuite(cases) => match suite::mark(&*judge.oracle(spec, files), cases) {
                // The problem has changed since it took the cases, so no retry would help.
                Err(Error::Invalid(_) | Error::TooLarge(_)) => self.judge_error(),
                marked => marked?.into(),
            },
            Action::Recurrence(source) => {
                crate::sandbox::give_way_to_pages();
                recurrence::judge(spec, files, Some(judge.test_files()), source, progress)?.into()
            }
            Action::Trial { code, input, is_shown } => {
                OrderResult::Trial(judge.trial(spec, files, code, input, *is_shown)?)
            }
            Action::Trace { code, input } => OrderResult::Trace(judge.trace(spec, code, input.as_bytes())?),
            Action::Hack { code, case } => OrderResult::Hack(Box::new(match judge.hack_spec(spec, files, case)? {
                // A hack's verdict waits for its explanation, and a search among a package's inputs takes seconds.
                Ok(spec) if spec.local_oracle().is_none() => Finding::of(judge.judge(&spec, files, code, &|_| ())?)?,
                Ok(spec) => Finding::of(explain::judge_and_explain(judge, &spec, files, code, &|_| ())?)?,
                Err(reason) => Finding::Invalid { reason },
            })),
        })
    }

    /// What stands in for its result when it cannot be done.
    pub fn judge_error(&self) -> OrderResult {
        match &self.action {
            Action::Judge(code) => code::judge_error(&self.spec, code.language).into(),
            Action::Explain { .. } => OrderResult::Explanation(Box::default()),
            Action::Repair { .. } => OrderResult::Located(Box::default()),
            Action::MarkSuite(_) | Action::Recurrence(_) => Report::new(Verdict::JudgeError, 0).into(),
            Action::Trial { .. } => OrderResult::Trial(TrialReport::judge_error(Note::JudgeFailed)),
            Action::Trace { .. } => OrderResult::Trace(None),
            Action::Hack { .. } => OrderResult::Hack(Box::new(Finding::JudgeError)),
        }
    }

    /// The stored files that it may read.
    pub fn files(&self) -> HashSet<FileId> {
        let programs = self.spec.checker.programs().iter().chain(self.validators_and_solutions());
        let mut contents: Vec<_> = programs.flat_map(|program| program.files.values()).collect();
        if matches!(
            self.action,
            Action::Judge(_)
                | Action::Recurrence(_)
                | Action::Explain { .. }
                | Action::Repair { .. }
                | Action::Trial { is_shown: true, .. }
        ) {
            for test in &self.spec.tests {
                if let TestData::Files { input, answer } = &test.data {
                    contents.extend([input, answer]);
                }
            }
        }
        let stored = |content: &Content| match content {
            Content::Stored(id) => Some(id.clone()),
            Content::Text(_) => None,
        };
        contents.into_iter().filter_map(stored).collect()
    }

    /// It cannot be done without these: the program's language and the checker's.
    pub fn languages_needed(&self) -> Vec<Language> {
        let own = match &self.action {
            Action::Judge(code)
            | Action::Explain { code, .. }
            | Action::Repair { code, .. }
            | Action::Trial { code, .. }
            | Action::Trace { code, .. }
            | Action::Hack { code, .. } => Some(code.language),
            Action::MarkSuite(_) | Action::Recurrence(_) => None,
        };
        own.into_iter().chain(self.spec.checker.programs().iter().flat_map(languages_of)).collect()
    }

    /// The validators' languages and then the solutions'. A solution that cannot be built is passed over.
    pub fn languages_wanted(&self) -> Vec<Language> {
        self.validators_and_solutions().flat_map(languages_of).collect()
    }

    /// They run only on inputs that someone typed, and a problem with its own oracle needs none of them. A repair may
    /// borrow from a solution on any problem.
    fn validators_and_solutions(&self) -> impl Iterator<Item = &Sources> {
        let are_read = match self.action {
            Action::Judge(_) | Action::Trace { .. } => false,
            Action::Repair { .. } => true,
            _ => self.spec.local_oracle().is_none(),
        };
        let solutions = self.spec.solutions.iter().map(|solution| &solution.sources);
        self.spec.validators.iter().chain(solutions).filter(move |_| are_read)
    }
}

fn languages_of(program: &Sources) -> impl Iterator<Item = Language> {
    program.files.keys().filter_map(|name| Language::of_file(name))
}
