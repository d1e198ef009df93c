//! Tests that are typed as a function's arguments, and answered by the problem's recurrence.

use super::recurrence::one_at_a_time;
use super::{Placing, names, placing};
use crate::catalog::Editor;
use crate::error::{Error, Result};
use crate::problem::oracle::Oracle;
use crate::problem::solver::{MAX_WRITTEN_BYTES, MAX_WRITTEN_TEST_BYTES};
use crate::problem::{Content, Problem, Spec, Test, TestData};
use crate::text::clipped;

/// A sample is printed whole in the statement.
const MAX_SAMPLE_BYTES: usize = 2 << 10;
const MAX_TESTS: usize = 200;

impl Editor {
    /// Adds a test in a new version, and returns its answer.
    pub(super) async fn add_calls(&self, typed: String, placing: Placing) -> Result<String> {
        let before = self.problem().await?;
        let answering = before.clone();
        let (data, answer) = one_at_a_time(move || answered(&answering.spec, &typed)).await?;
        let add = self.change(|Problem { spec, .. }| {
            if spec.signature != before.spec.signature || spec.recurrence != before.spec.recurrence {
                return Err(Error::Conflict("Someone changed the recurrence meanwhile. Send the test again.".into()));
            }
            check_room_for(&data, spec.tests.iter())?;
            check_sample(&data, placing.sample)?;
            let test = placing.test(spec, &names::typed(spec, placing.sample), data)?;
            placing::append(spec, test);
            Ok(clipped(&answer.trim_end().replace('\n', ", "), 100))
        });
        add.await
    }
}

/// Blocks.
pub(super) fn replace(spec: &mut Spec, position: usize, typed: Option<&str>, is_sample: bool) -> Result<()> {
    let test = &spec.tests[position];
    let was_shown = test.sample;
    if let (Some(typed), Some(input)) = (typed, written_input(&test.data))
        && spec.typed_input(typed).ok().as_deref() != Some(input)
    {
        let (data, _) = answered(spec, typed)?;
        check_room_for(&data, spec.tests.iter().filter(|other| other.name != test.name))?;
        check_sample(&data, is_sample)?;
        spec.tests[position].data = data;
    }
    check_sample(&spec.tests[position].data, is_sample && !was_shown)
}

/// The test and its answer. Blocks.
fn answered(spec: &Spec, typed: &str) -> Result<(TestData, String)> {
    if typed.trim().is_empty() {
        return Err(Error::invalid("The input is empty. Type the function's arguments."));
    } else if typed.len() > MAX_WRITTEN_TEST_BYTES {
        let limit = MAX_WRITTEN_TEST_BYTES >> 10;
        return Err(Error::TooLarge(format!("The input is too long: the limit is {limit} KiB.")));
    }
    let solver = spec.require_recurrence()?;
    let text = spec.typed_input(typed).map_err(Error::Invalid)?;
    let answer = solver.examiner().answer_to(&text).map_err(Error::Invalid)?;
    let input = Content::Text(solver.join(&solver.calls_in(&text).map_err(Error::Invalid)?));
    Ok((TestData::Files { input, answer: Content::Text(answer.clone()) }, answer))
}

fn written_input(data: &TestData) -> Option<&str> {
    if let TestData::Files { input: Content::Text(text), .. } = data { Some(text) } else { None }
}

fn check_room_for<'a>(data: &TestData, others: impl Iterator<Item = &'a Test> + Clone) -> Result<()> {
    if let Some(twin) = others.clone().find(|other| written_input(&other.data) == written_input(data)) {
        return Err(Error::Conflict(format!("This is already the test {}.", twin.name)));
    }
    let bytes: usize =
        others.clone().map(|other| &other.data).chain([data]).filter_map(written_input).map(str::len).sum();
    if others.count() >= MAX_TESTS || bytes > MAX_WRITTEN_BYTES {
        return Err(Error::TooLarge(format!(
            "A problem may have at most {MAX_TESTS} tests, with {} MiB typed in all. Remove one first.",
            MAX_WRITTEN_BYTES >> 20
        )));
    }
    Ok(())
}

fn check_sample(data: &TestData, is_sample: bool) -> Result<()> {
    if is_sample && written_input(data).is_none_or(|input| input.len() > MAX_SAMPLE_BYTES) {
        let limit = MAX_SAMPLE_BYTES >> 10;
        return Err(Error::TooLarge(format!(
            "A sample must be a typed input of at most {limit} KiB. Keep this hidden."
        )));
    }
    Ok(())
}
