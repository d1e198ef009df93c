//! A problem's samples, as the statement page and the API both give them.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Spec, TestData, markdown};
use crate::db::FileStore;
use crate::game::solver;

const MAX_SAMPLES: usize = 20;
const MAX_SAMPLE_BYTES: usize = 8 << 10;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SampleRow {
    /// As a test case's `input` is written.
    pub input: String,
    /// The reference solver's result.
    pub expected: String,
    /// Markdown with maths.
    pub explanation: String,
    #[serde(skip)]
    pub explanation_html: String,
    #[serde(skip)]
    pub row: Vec<i64>,
}

/// A sample test of a general problem, as far as a page shows it.
pub struct Sample {
    pub input: String,
    pub answer: String,
    /// Whether either file goes on past what is shown.
    pub is_cut: bool,
    pub explanation: String,
    pub explanation_html: String,
    /// The same in notation, where it is a few calls of the problem's function.
    pub calls: Vec<Call>,
}

pub struct Call {
    /// Each as `name = value`.
    pub arguments: Vec<String>,
    pub result: String,
}

impl Sample {
    /// Its first call as a person would type them, or else its input.
    pub fn typed(&self) -> String {
        self.calls.first().map_or_else(|| self.input.clone(), |call| call.arguments.join("\n"))
    }

    pub fn rows(&self) -> impl Iterator<Item = SampleRow> {
        self.calls.iter().map(|call| SampleRow {
            input: call.arguments.join(", "),
            expected: call.result.clone(),
            explanation: self.explanation.clone(),
            explanation_html: self.explanation_html.clone(),
            row: Vec::new(),
        })
    }
}

impl Spec {
    /// An interactive problem shows none: its test files are the interactor's secrets. One whose files are lost is
    /// left out, since the page also has the forms.
    pub fn shown_samples(&self, slug: &str, files: &FileStore) -> Vec<Sample> {
        let mut samples = Vec::new();
        for test in self.samples().filter(|_| !self.is_interactive()).take(MAX_SAMPLES) {
            let TestData::Files { input, answer } = &test.data else { continue };
            let excerpts = [input, answer].map(|content| {
                content
                    .excerpt(files, MAX_SAMPLE_BYTES)
                    .inspect_err(|error| tracing::error!(slug, %error, "a sample is left out"))
            });
            let [Ok((input, input_is_whole)), Ok((answer, answer_is_whole))] = excerpts else { continue };
            let explanation_html = match test.explanation.as_str() {
                "" => String::new(),
                explanation => markdown::render_for(slug, explanation),
            };
            let is_cut = !(input_is_whole && answer_is_whole);
            let calls = self.calls(&input, &answer).filter(|_| !is_cut).unwrap_or_default();
            samples.push(Sample {
                input,
                answer,
                is_cut,
                explanation: test.explanation.clone(),
                explanation_html,
                calls,
            });
        }
        samples
    }

    fn calls(&self, input: &str, answer: &str) -> Option<Vec<Call>> {
        let signature = self.signature.as_ref()?;
        let cases = signature.read(input).ok().filter(|cases| cases.len() <= MAX_SAMPLES)?;
        let results = signature.read_results(answer).filter(|results| results.len() == cases.len())?;
        let calls = cases.iter().zip(results);
        Some(
            calls.map(|(case, result)| Call { arguments: signature.named(case), result: result.to_string() }).collect(),
        )
    }

    pub fn sample_rows(&self, slug: &str) -> Vec<SampleRow> {
        let Some(task) = self.game() else { return Vec::new() };
        let rows = self.samples().flat_map(|test| test.rows().iter().map(move |row| (row, test)));
        rows.map(|(row, test)| SampleRow {
            input: format!("{row:?}"),
            expected: task.ask.outcome(solver::margin(&task.rules, row)).to_string(),
            explanation: test.explanation.clone(),
            explanation_html: markdown::render_for(slug, &test.explanation),
            row: row.clone(),
        })
        .collect()
    }
}
