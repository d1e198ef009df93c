//! One person's test case against another's accepted program, judged as a problem that has only that test.

use serde::{Deserialize, Serialize};

use super::Judge;
use crate::db::FileStore;
use crate::error::Error;
use crate::judge::{Counterexample, Note, Report, Verdict};
use crate::problem::oracle::{Mistake, Ruling};
use crate::problem::{Spec, Test};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "finding", rename_all = "snake_case")]
pub enum Finding {
    Broken(Failure),
    Survived,
    Invalid { reason: String },
    JudgeError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub smallest: Option<Counterexample>,
    pub diagnosis: Option<Mistake>,
    pub notes: Vec<Note>,
}

impl Finding {
    /// From the program's report on [`Judge::hack_spec`].
    pub fn of(report: Report) -> anyhow::Result<Self> {
        Ok(match report.verdict {
            Verdict::Accepted => Self::Survived,
            // The program compiled when it was accepted, and no case can change that.
            Verdict::CompileError => anyhow::bail!("the accepted program that a hack aims at no longer compiles"),
            verdict => Self::Broken(Failure {
                verdict,
                smallest: report.counterexample,
                diagnosis: report.diagnosis,
                notes: report.code.map(|code| code.notes).unwrap_or_default(),
            }),
        })
    }
}

impl Judge {
    /// The problem with this case as its only test, unless the case is invalid. Blocks.
    pub fn hack_spec(&self, spec: &Spec, files: &FileStore, case: &str) -> Ruling<Spec> {
        if !spec.takes_test_cases() {
            return Ok(Err("This problem no longer takes test cases.".into()));
        }
        let data = match self.oracle(spec, files).make_test(case) {
            Err(Error::Invalid(reason)) => return Ok(Err(reason)),
            data => data?,
        };
        // It is no secret from the one who sent it, so it may be shrunk.
        let test = Test { sample: true, checker_args: spec.usual_args().1.to_vec(), ..Test::hidden("hack", data) };
        Ok(Ok(Spec { tests: vec![test], scoring: None, ..spec.clone() }))
    }
}
