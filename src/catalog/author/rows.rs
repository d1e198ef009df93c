//! Tests that are typed as one row, and answered by the problem's own solver.

use anyhow::Context;

use super::{Placing, names, placing};
use crate::catalog::Editor;
use crate::catalog::edit::{MAX_EXPLANATION_BYTES, check_size};
use crate::error::{Error, Result};
use crate::problem::oracle::Input;
use crate::problem::{Problem, Spec, Test, TestData, markdown};
use crate::text::grouped;

/// A sample is printed whole in the statement.
pub const MAX_SAMPLE_VALUES: usize = 50;
/// Every version holds its own copy of the tests.
const MAX_TESTS: usize = 200;
const MAX_VALUES_IN_ALL_TESTS: usize = 2_000_000;

impl Editor {
    /// Adds a test in a new version, and returns the reference solver's answer to it.
    pub async fn add_test(&self, row: String, placing: Placing) -> Result<String> {
        check_size("explanation", &markdown::tidy(&placing.explanation), MAX_EXPLANATION_BYTES)?;
        if self.problem().await?.spec.recurrence.is_some() {
            return self.add_calls(row, placing).await;
        }
        let sample = placing.sample;
        let solve = self.inspect(move |problem, _| {
            let row = read_row(&problem.spec, &row, sample)?;
            Ok((problem.spec.solve(&Input::Row(row.clone()))?, row))
        });
        let (_, (answer, row)) = solve.await?;
        let add = self.change(|Problem { spec, .. }| {
            check_room_for(&row, spec)?;
            let test = placing.test(spec, &names::typed(spec, sample), TestData::Rows(vec![row]))?;
            placing::append(spec, test);
            Ok(answer)
        });
        add.await
    }
}

pub(super) fn read_row(spec: &Spec, typed: &str, is_sample: bool) -> Result<Vec<i64>> {
    let solver = spec.solver()?;
    let input = solver.read_input(typed).map_err(Error::Invalid)?;
    let outside = |violation| Error::Invalid(format!("This is outside the problem's constraints: {violation}."));
    solver.validate(&input)?.map_err(outside)?;
    let row = input.row().context("a solver's input is a row")?.to_vec();
    if is_sample && row.len() > MAX_SAMPLE_VALUES {
        return Err(Error::TooLarge(format!(
            "A sample may have at most {MAX_SAMPLE_VALUES} values. Add this row as a hidden test instead."
        )));
    }
    Ok(row)
}

pub fn check_room_for(row: &[i64], spec: &Spec) -> Result<()> {
    let rows = || spec.tests.iter().flat_map(Test::rows);
    if rows().any(|present| present == row) {
        return Err(Error::Conflict("This row is already one of the problem's tests.".into()));
    }
    if spec.tests.len() >= MAX_TESTS || rows().map(Vec::len).sum::<usize>() + row.len() > MAX_VALUES_IN_ALL_TESTS {
        return Err(Error::TooLarge(format!(
            "A problem may have at most {MAX_TESTS} tests, with {} values in all. Remove one first.",
            grouped(MAX_VALUES_IN_ALL_TESTS as i128)
        )));
    }
    Ok(())
}
