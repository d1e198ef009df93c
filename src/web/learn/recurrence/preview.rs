//! A recurrence as it is being typed: its maths, its answers on the samples, and its table on one input.
//!
//! The problem's solver is never asked, so no right result shows but a sample's.

use std::sync::Arc;

use askama::Template;

use super::own_table::OwnTable;
use crate::account::User;
use crate::catalog::StoredProblem;
use crate::catalog::author::example_of;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::policy::ReadableProblem;
use crate::problem::abilities::Recurrences;
use crate::problem::oracle::Input;
use crate::problem::signature::Signature;
use crate::problem::solver::{RecurrenceText, Solver};
use crate::problem::{Sample, markdown};
use crate::recurrence::{Cause, Limits, Recurrence};
use crate::text::clipped;
use crate::web::App;
use crate::web::learn::form_values::FormValues;
use crate::web::visitor::Visitor;

const MAX_SAMPLES: usize = 6;
const MAX_INPUT_KIB: usize = 16;
const MAX_INPUT_CHARS_SHOWN: usize = 200;

#[derive(Default, Template)]
#[template(path = "learn/recurrence/preview.html")]
pub struct Preview {
    maths_html: String,
    /// Why it cannot be read, or why it is not run on the learner's input.
    trouble: Option<String>,
    samples: Vec<OnSample>,
    /// With the input as it is written.
    table: Option<(String, OwnTable)>,
}

struct OnSample {
    input: Input,
    written: String,
    expected: String,
    actual: Result<String, Cause>,
}

impl OnSample {
    fn is_right(&self) -> bool {
        self.actual.as_ref() == Ok(&self.expected)
    }

    fn is_too_large(&self) -> bool {
        self.actual == Err(Cause::Limit)
    }
}

impl Preview {
    pub async fn load(
        app: &App,
        visitor: &Visitor,
        user: &User,
        problem: &ReadableProblem,
        typed: &FormValues,
    ) -> Result<Self> {
        let Some(source) = typed.source.clone().filter(|source| !source.trim().is_empty()) else {
            return Ok(Self::default());
        };
        let own = match app.policy.require_preview(user, problem, &typed.input).await {
            Ok(()) if typed.input.len() > MAX_INPUT_KIB << 10 => {
                Err(format!("Your own input may be at most {MAX_INPUT_KIB} KiB."))
            }
            Ok(()) => Ok(typed.input.clone()),
            Err(Error::Conflict(why)) => Err(why),
            Err(other) => return Err(other),
        };
        let problem = Arc::clone(problem);
        let files = app.db.files().clone();
        app.limits.compute(visitor.sender, move || Self::of(&problem, &files, &source, own)).await?
    }

    /// `own` is the learner's input as it was typed, or why it is refused.
    fn of(stored: &StoredProblem, files: &FileStore, source: &str, own: Result<String, String>) -> Result<Self> {
        let problem = stored.spec.recurrences()?;
        let maths_html = problem.maths(source).map(|maths| markdown::render_alone(&maths)).unwrap_or_default();
        let recurrence = match problem.read(source) {
            Ok(recurrence) => recurrence,
            Err(error) => return Ok(Self { maths_html, trouble: Some(error.to_string()), ..Self::default() }),
        };
        let samples = on_samples(stored, files, problem, &recurrence)?;
        let chosen = own.and_then(|typed| match typed.trim() {
            "" => Ok(most_telling(&samples).map(|sample| sample.input.clone())),
            typed => problem.oracle.read_input(typed).map(Some),
        });
        let mut preview = Self { maths_html, trouble: chosen.clone().err(), samples, table: None };
        if let Ok(Some(input)) = chosen {
            let table = OwnTable::of(&recurrence, &problem.arguments(&input)?);
            preview.table = Some((written(problem, &input), table));
        }
        Ok(preview)
    }

    /// An author's own, on the example that they typed or on one that is drawn from the constraints. Blocks.
    pub fn of_draft(function: Result<Signature>, source: &str, example: &str) -> Result<Self> {
        let mut preview = Self::default();
        let table = function.and_then(|signature| {
            let inputs: Vec<_> = signature.parameters.iter().map(|it| it.name.as_str()).collect();
            let maths = crate::recurrence::maths(source, &inputs);
            preview.maths_html = maths.map(|maths| markdown::render_alone(&maths)).unwrap_or_default();
            let solver = Solver::new(&signature, &RecurrenceText::new(source.into(), Vec::new()))?;
            let input = example_of(&solver, example)?;
            let arguments = solver.arguments_of(&input).map_err(Error::Invalid)?;
            let written = clipped(&solver.notation_of(&input), MAX_INPUT_CHARS_SHOWN);
            Ok((written, OwnTable::of(&solver.recurrence, &arguments)))
        });
        match table {
            Ok(table) => preview.table = Some(table),
            Err(Error::Invalid(trouble) | Error::TooLarge(trouble)) => preview.trouble = Some(trouble),
            Err(other) => return Err(other),
        }
        Ok(preview)
    }

    fn right_samples(&self) -> usize {
        self.samples.iter().filter(|sample| sample.is_right()).count()
    }
}

fn on_samples(
    stored: &StoredProblem,
    files: &FileStore,
    problem: Recurrences,
    recurrence: &Recurrence,
) -> Result<Vec<OnSample>> {
    let mut rows = stored.sample_rows().to_vec();
    if rows.is_empty() {
        rows.extend(stored.spec.shown_samples(&stored.slug, files).iter().flat_map(Sample::rows));
    }
    let mut samples = Vec::new();
    for row in rows.into_iter().take(MAX_SAMPLES) {
        let Ok(input) = problem.oracle.read_input(&row.input) else { continue };
        let solved = recurrence.solve(&problem.arguments(&input)?, Limits::SHOWN);
        let actual = solved.map(|solved| problem.written(solved.answer)).map_err(|fault| fault.cause);
        samples.push(OnSample { written: written(problem, &input), input, expected: row.expected, actual });
    }
    Ok(samples)
}

/// The first that is wrong, or else the first that can be drawn.
fn most_telling(samples: &[OnSample]) -> Option<&OnSample> {
    samples.iter().min_by_key(|sample| (sample.is_too_large(), sample.is_right()))
}

fn written(problem: Recurrences, input: &Input) -> String {
    let arguments = problem.signature.arguments_shown(&input.text()).unwrap_or_default();
    clipped(&arguments.replace('\n', ", "), MAX_INPUT_CHARS_SHOWN)
}
