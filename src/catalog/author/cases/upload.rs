//! Tests that come as files, and which of the problem's tests each one replaces.

use std::collections::BTreeMap;

use super::{Batch, Texts};
use crate::catalog::author::placing::Placing;
use crate::catalog::author::{SentFile, file_name, names};
use crate::error::{Error, Result};
use crate::problem::oracle::program_input;
use crate::problem::{Content, Test, TestData};
use crate::text;

const MAX_FILE_KIB: u64 = 64 << 10;

/// `NAME.in`, `NAME.ans` or both.
#[derive(Default)]
pub struct UploadedCase {
    stem: String,
    input: Option<SentFile>,
    answer: Option<SentFile>,
}

/// A test file as a program on this system would write it. Blocks.
pub(super) fn read(file: &SentFile) -> Result<String> {
    let bytes = file.read(MAX_FILE_KIB)?;
    let not_text = |cause| Error::Invalid(format!("{}: {cause} If it is an archive, unpack it first.", file.name));
    // Some editors end a file with Ctrl-Z.
    Ok(program_input(text::decode(&bytes).map_err(not_text)?.trim_end_matches('\u{1a}')))
}

impl UploadedCase {
    /// Pairs each `NAME.in` with its `NAME.ans` or `NAME.out`, in natural order.
    pub fn pair(sent: Vec<SentFile>) -> Result<Vec<Self>> {
        let mut by_stem = BTreeMap::<_, Self>::new();
        for file in sent {
            let name = file_name(&file.name)?;
            let plain = name.strip_suffix(".txt").or(name.strip_suffix(".TXT")).unwrap_or(&name);
            let (stem, ending) = plain.rsplit_once('.').unwrap_or_default();
            let case = by_stem.entry(stem.to_owned()).or_insert_with(|| Self { stem: stem.into(), ..Self::default() });
            let side = match ending.to_lowercase().as_str() {
                "in" => &mut case.input,
                "ans" | "out" => &mut case.answer,
                "zip" | "kpp" | "7z" | "rar" | "tar" | "gz" | "tgz" => {
                    return Err(Error::Invalid(format!(
                        "{name} is an archive. Unpack it, and upload the .in and .ans files that it holds."
                    )));
                }
                _ => {
                    return Err(Error::Invalid(format!(
                        "{name} is neither an input (.in) nor an answer (.ans, .out)."
                    )));
                }
            };
            if side.replace(file).is_some() {
                return Err(Error::Invalid(format!("{name} is the second file of its kind for the test {stem}.")));
            }
        }
        let mut cases: Vec<_> = by_stem.into_values().collect();
        cases.sort_by(|one, other| alphanumeric_sort::compare_str(&one.stem, &other.stem));
        Ok(cases)
    }

    fn texts(&self) -> Result<Texts> {
        Ok(Texts {
            subject: self.input.iter().chain(&self.answer).map(|file| file.name.clone()).next().unwrap_or_default(),
            input: self.input.as_ref().map(read).transpose()?,
            answer: self.answer.as_ref().map(read).transpose()?,
        })
    }
}

fn input_of(test: &Test) -> Option<&Content> {
    if let TestData::Files { input, .. } = &test.data { Some(input) } else { None }
}

impl Batch<'_> {
    /// Those that replace their namesakes go first, since they may free an input for one of the others.
    pub(super) fn add_uploaded(&mut self, cases: &[UploadedCase], placing: &Placing) -> Result<()> {
        let mut others = Vec::new();
        for case in cases {
            let texts = case.texts()?.converted(self.spec)?;
            match self.namesake(&case.stem, &texts, placing)? {
                Some(position) => self.correct(position, &texts, placing)?,
                None if texts.input.is_some() => others.push(case),
                None => {
                    let stem = &case.stem;
                    return Err(Error::Invalid(format!(
                        "The answer of {stem} came without {stem}.in, and the problem has no test of that name."
                    )));
                }
            }
        }
        others
            .into_iter()
            .try_for_each(|case| self.add(&case.texts()?.converted(self.spec)?, Some(&case.stem), placing))
    }

    /// Samples and groups often each have a `1.in`. So a new input replaces only the one where it is being placed.
    fn namesake(&self, stem: &str, texts: &Texts, placing: &Placing) -> Result<Option<usize>> {
        let tests = self.spec.tests.iter().enumerate();
        let mut namesakes: Vec<(usize, &Test)> = tests.filter(|(_, test)| names::stem(&test.name) == stem).collect();
        if let Some(text) = &texts.input {
            let sent = self.store(text.as_bytes())?;
            if let Some((position, _)) = namesakes.iter().find(|(_, test)| input_of(test) == Some(&sent)) {
                return Ok(Some(*position));
            }
        }
        let all: Vec<_> = namesakes.iter().map(|(_, test)| test.name.as_str()).collect();
        if texts.input.is_some() || all.len() > 1 {
            namesakes.retain(|(_, test)| placing.holds(test));
        }
        // Those with one input share a corrected answer, so any of them will do.
        if texts.input.is_none() {
            namesakes.dedup_by(|(_, one), (_, other)| input_of(one) == input_of(other));
        }
        match namesakes[..] {
            [(position, _)] => Ok(Some(position)),
            [] if texts.input.is_some() || all.is_empty() => Ok(None),
            _ => Err(Error::Invalid(format!(
                "{} could be for any of {}. Choose its group, or open that test and send the file there.",
                texts.subject,
                all.join(", ")
            ))),
        }
    }
}
