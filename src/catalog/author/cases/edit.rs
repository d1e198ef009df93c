//! Reading and editing one test.

use std::io::{self, Read};
use std::sync::Arc;

use serde::Deserialize;

use super::{Batch, Tally, Texts, upload};
use crate::catalog::author::rows::{check_room_for, read_row};
use crate::catalog::author::{Choice, Dispute, SentFile, answers, calls, fingerprint, overtaken, placing, plain_name};
use crate::catalog::edit::{MAX_EXPLANATION_BYTES, check_size};
use crate::catalog::{Editor, MAX_SAMPLE_VALUES};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::oracle::program_input;
use crate::problem::{Content, Spec, Test, TestData, markdown};

/// A longer file is downloaded, and replaced by an upload.
pub const MAX_EDITED_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestPart {
    #[default]
    Input,
    Answer,
}

/// One of a test's files, as far as a page shows it.
pub enum TestText {
    /// A form would give it back as it is.
    Whole(String),
    Start(String),
    /// The stored copy is missing or damaged.
    Unreadable,
}

/// A test as it stands in its form.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TestEdit {
    /// Its saved name, and the fingerprint of it that the editor was shown.
    pub test: String,
    pub seen: String,
    pub name: String,
    pub sample: bool,
    pub explanation: String,
    /// For a typed row or typed arguments, those. None where the form has no such field.
    pub input: Option<String>,
    pub answer: Option<String>,
    #[serde(skip)]
    pub input_file: Option<SentFile>,
    #[serde(skip)]
    pub answer_file: Option<SentFile>,
    pub choice: Choice,
}

impl TestPart {
    /// The file as a program is given it. Blocks.
    pub fn of(self, spec: &Spec, test: &Test) -> Result<Content> {
        if let TestData::Files { input, answer } = &test.data {
            return Ok(if self == Self::Input { input } else { answer }.clone());
        }
        let solver = spec.solver()?;
        let cases = solver.cases(test)?;
        Ok(Content::Text(match self {
            Self::Input => solver.join(&cases),
            Self::Answer => cases.iter().map(|case| Ok(spec.solve(case)? + "\n")).collect::<Result<_>>()?,
        }))
    }
}

impl TestText {
    /// Blocks.
    pub fn of(content: &Content, files: &FileStore) -> Self {
        let mut bytes = Vec::new();
        let mut read =
            || -> io::Result<_> { content.open(files)?.take(MAX_EDITED_BYTES as u64 + 1).read_to_end(&mut bytes) };
        let Ok(length) = read() else { return Self::Unreadable };
        match String::from_utf8(bytes) {
            Ok(text) if length <= MAX_EDITED_BYTES && !text.contains(['\0', '\r']) => Self::Whole(text),
            Ok(text) => Self::Start(text),
            Err(error) => Self::Start(String::from_utf8_lossy(error.as_bytes()).into_owned()),
        }
    }
}

impl TestEdit {
    fn apply(&self, judge: Option<&Judge>, spec: &mut Spec, files: &FileStore) -> Result<Result<Tally, Dispute>> {
        let position = spec.tests.iter().position(|test| test.name == self.test).ok_or_else(|| {
            Error::Conflict("Someone removed or renamed this test after you opened it, so nothing was saved.".into())
        })?;
        let before = spec.tests[position].clone();
        let mut outcome = Ok(Tally::default());
        if spec.recurrence.is_some() {
            calls::replace(spec, position, self.input.as_deref(), self.sample)?;
        } else if let TestData::Files { input, answer } = &before.data {
            let judge =
                judge.ok_or_else(|| Error::Unavailable("Code judging is off, so no test can be checked.".into()))?;
            let mut doubt = None;
            outcome = Batch::run(judge, spec, files, self.choice, |batch| {
                self.replace_files(batch, position, input, answer).map(|found| doubt = found)
            })?;
            outcome = doubt.map_or(outcome, Err);
        } else {
            self.replace_row(spec, position)?;
        }
        let name = self.name.trim();
        if name != before.name {
            let name = name.split('/').map(plain_name).collect::<Result<Vec<_>>>()?.join("/");
            if name != before.name && spec.test(&name).is_some() {
                return Err(Error::Invalid(format!("There is another test named {name}.")));
            }
            spec.tests[position].name = name;
        }
        spec.tests[position].explanation = markdown::tidy(&self.explanation);
        let is_repeat = spec.tests[position] == before && self.sample == before.sample;
        if self.seen != fingerprint(&before) && !is_repeat {
            return Err(overtaken("this test"));
        }
        placing::set_sample(spec, position, self.sample)?;
        if let Ok(tally) = &mut outcome {
            tally.replaced.retain(|name| *name != before.name);
        }
        Ok(outcome)
    }

    fn replace_files(
        &self,
        batch: &mut Batch,
        position: usize,
        input: &Content,
        answer: &Content,
    ) -> Result<Option<Dispute>> {
        let sent = |file: &Option<SentFile>, typed: &Option<String>, saved: &Content| match (file, typed) {
            (Some(file), _) => upload::read(file).map(Some),
            (None, None) => Ok(None),
            (None, Some(typed)) => {
                let typed = program_input(typed);
                let is_saved =
                    matches!(TestText::of(saved, batch.files), TestText::Whole(text) if program_input(&text) == typed);
                Ok((!is_saved).then_some(typed))
            }
        };
        let mut texts = Texts {
            subject: "The input".into(),
            input: sent(&self.input_file, &self.input, input)?,
            answer: sent(&self.answer_file, &self.answer, answer)?,
        };
        let is_cleared = texts.answer.take_if(|text| self.answer_file.is_none() && text.trim().is_empty()).is_some();
        let is_left = !is_cleared && texts.input.is_some() && texts.answer.is_none() && !batch.spec.is_interactive();
        // An answer that is left beside a new input is made again. Where nothing can make it, it may still be right.
        let stays = is_left && (self.choice == Choice::SaveAnyway || answers::references(batch.spec).is_empty());
        if stays {
            texts.answer = self.answer.as_deref().map(program_input);
        }
        batch.replace(position, &texts.converted(batch.spec)?, is_cleared)?;
        let is_in_doubt = stays && self.choice != Choice::SaveAnyway && batch.tally.replaced.contains(&self.test);
        Ok(is_in_doubt.then(|| Dispute {
            finding: "The input changed and its answer did not, and there is no reference solution to make it again."
                .into(),
            is_wrong_answer: false,
            can_take_answers: false,
        }))
    }

    fn replace_row(&self, spec: &mut Spec, position: usize) -> Result<()> {
        if let Some(typed) = self.input.as_ref().filter(|_| spec.tests[position].rows().len() == 1) {
            let row = read_row(spec, typed, false)?;
            if row != spec.tests[position].rows()[0] {
                let old = spec.tests.remove(position);
                check_room_for(&row, spec)?;
                spec.tests.insert(position, Test { data: TestData::Rows(vec![row]), ..old });
            }
        }
        let rows = spec.tests[position].rows();
        if self.sample && (rows.is_empty() || rows.iter().any(|row| row.len() > MAX_SAMPLE_VALUES)) {
            return Err(Error::TooLarge(format!(
                "A sample must be a typed row of at most {MAX_SAMPLE_VALUES} values."
            )));
        }
        Ok(())
    }
}

impl Editor {
    /// Those that the tally has as replaced are the other tests that had its input, and so got its answer.
    pub async fn edit_test(&self, judge: Option<Arc<Judge>>, edit: TestEdit) -> Result<Result<Tally, Dispute>> {
        check_size("explanation", &edit.explanation, MAX_EXPLANATION_BYTES)?;
        self.revise(move |spec, files| edit.apply(judge.as_deref(), spec, files)).await
    }
}
