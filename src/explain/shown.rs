//! What a report says of the input that a search found.

use super::search::{Found, in_a_line};
use super::{Explanation, slip};
use crate::db::FileStore;
use crate::judge::code::runner::shortened;
use crate::judge::{Counterexample, FailingInput, Note, Origin};
use crate::problem::oracle::Oracle;
use crate::problem::{Spec, TestData};

/// A larger input is described and not shown.
const LARGEST_SHOWN: usize = 1_000;
const MAX_OUTPUT_BYTES: usize = 16 << 10;

pub fn failing_input(
    oracle: &dyn Oracle,
    spec: &Spec,
    files: &FileStore,
    found: &Found,
) -> anyhow::Result<FailingInput> {
    let Found { confirmed, is_minimal } = found;
    let input = confirmed.input.text().into_owned();
    let mut origin = Origin::Search;
    for sample in spec.samples() {
        let is_it = match &sample.data {
            TestData::Files { input: file, .. } => {
                matches!(file.excerpt(files, input.len())?, (text, true) if text == input)
            }
            _ => oracle.cases(sample)?.contains(&confirmed.input),
        };
        origin = if is_it { Origin::Sample } else { origin };
    }
    Ok(FailingInput {
        input,
        expected: String::from_utf8_lossy(&confirmed.answer).into_owned(),
        actual: confirmed.run.fault().is_none().then(|| shortened(&confirmed.run.output(), MAX_OUTPUT_BYTES)),
        origin,
        verdict: confirmed.verdict,
        validated: origin == Origin::Sample || oracle.is_validated(),
        minimal: *is_minimal,
    })
}

impl Explanation {
    pub(super) fn show(
        &mut self,
        oracle: &dyn Oracle,
        spec: &Spec,
        files: &FileStore,
        found: &Found,
    ) -> anyhow::Result<()> {
        let run = &found.confirmed.run;
        let answer = &found.confirmed.answer;
        let row = found.confirmed.input.row();
        let size = found.confirmed.input.size();
        if size > LARGEST_SHOWN {
            self.notes.push(if row.is_some() {
                Note::TooLongToShow { size }
            } else {
                Note::TooLargeToShow { tokens: size }
            });
            return Ok(());
        }
        let failing = failing_input(oracle, spec, files, found)?;
        let wrong_format =
            || oracle.format_error(answer, &run.execution.output).map(|error| Note::WrongFormat { error });
        let slip = || slip::of(&failing.expected, &run.output()).map(|slip| Note::OnlyLooks { slip });
        self.notes.extend(run.note().or_else(wrong_format).or_else(slip));
        let actual = match (run.fault(), in_a_line(&run.execution.output)) {
            (Some(crate::judge::Verdict::RuntimeError), _) => "(crashed)".to_owned(),
            (Some(_), _) => "(stopped)".to_owned(),
            (None, output) if output.is_empty() => "(nothing)".to_owned(),
            (None, output) => output,
        };
        self.counterexample = row.map(|row| Counterexample { row: row.to_vec(), expected: in_a_line(answer), actual });
        self.failing_input = Some(failing);
        self.error_output.clone_from(&run.execution.error_output);
        Ok(())
    }
}
