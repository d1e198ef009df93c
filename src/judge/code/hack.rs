//! One person's test case against another's accepted program, judged as a problem that has only that test.

use serde::{Deserialize, Serialize};

use super::{Code, Judge, valid_row};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::{Counterexample, Diagnosis, Verdict};
use crate::problem::oracle::program_input;
use crate::problem::{Content, Spec, Test, TestData};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "finding", rename_all = "snake_case")]
pub enum Finding {
    Broken(Breakage),
    Survived,
    Invalid { reason: String },
    JudgeError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breakage {
    pub verdict: Verdict,
    /// Only a game's case can be made smaller.
    pub smallest: Option<Counterexample>,
    pub diagnosis: Option<Diagnosis>,
    pub notes: Vec<String>,
}

/// The case as it is kept, however it was typed. A game's row is held to the constraints here; any other input needs
/// the sandbox for that.
pub fn tidy_case(spec: &Spec, typed: &str) -> Result<String> {
    match &spec.game {
        Some(task) => Ok(format!("{:?}", valid_row(task, typed)?)),
        None if typed.trim_start_matches('\u{feff}').trim().is_empty() => {
            Err(Error::invalid("The case is empty. Type what the program should read."))
        }
        None => Ok(program_input(typed)),
    }
}

impl Judge {
    /// Blocks. `case` comes from [`tidy_case`].
    pub fn hack(&self, spec: &Spec, files: &FileStore, code: &Code, case: &str) -> anyhow::Result<Finding> {
        let data = match self.answered(spec, files, case) {
            Err(Error::Invalid(reason)) => return Ok(Finding::Invalid { reason }),
            data => data?,
        };
        let test = Test { checker_args: spec.usual_args().1.to_vec(), ..Test::hidden("hack", data) };
        let report = self.judge(&Spec { tests: vec![test], scoring: None, ..spec.clone() }, files, code, &|_| ())?;
        Ok(match report.verdict {
            Verdict::Accepted => Finding::Survived,
            // The program compiled when it was accepted, and no case can change that.
            Verdict::CompileError => anyhow::bail!("the accepted program that a hack aims at no longer compiles"),
            verdict => Finding::Broken(Breakage {
                verdict,
                smallest: report.counterexample,
                diagnosis: report.diagnosis,
                notes: report.code.map(|code| code.notes).unwrap_or_default(),
            }),
        })
    }

    fn answered(&self, spec: &Spec, files: &FileStore, case: &str) -> Result<TestData> {
        if let Some(task) = &spec.game {
            return Ok(TestData::Rows(vec![valid_row(task, case)?]));
        }
        if !spec.takes_test_cases() {
            return Err(Error::invalid("This problem no longer takes test cases."));
        }
        let mut grader = self.grader(spec, files);
        let outside = |refusal| Error::Invalid(format!("This is outside the problem's constraints: {refusal}"));
        grader.validate(case.as_bytes(), spec.usual_args().0)?.map_err(outside)?;
        let answer = grader.answer(case.as_bytes())?.map_err(anyhow::Error::msg)?;
        let answer = String::from_utf8(answer).map_err(anyhow::Error::from)?;
        Ok(TestData::Files { input: Content::Text(case.to_owned()), answer: Content::Text(answer) })
    }
}
