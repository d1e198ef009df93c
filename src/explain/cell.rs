//! Finds the learner's own table in a trace, and the first cell in which it leaves the right one.
//!
//! A failing input is too small to tell what an array holds: its few cells fit many tables. So the program is also
//! traced on probes, whose cells are not equal by chance. Where those leave any doubt and the program has been
//! repaired, the repaired program must fill the same array exactly.

mod compare;
mod layout;
mod view;
mod writes;

use std::cell::LazyCell;
use std::collections::HashSet;

use self::layout::{Fit, Layout};
use self::writes::Run;
use crate::judge::code::{Code, Judge};
use crate::judge::{Report, Verdict, WrongCell};
use crate::problem::Spec;
use crate::problem::abilities::formulation::Table;
use crate::problem::oracle::Input;

/// With no repaired program to go by, this share of an array's cells must fit.
const LEAST_SHARE: f64 = 0.75;
const FEWEST_VALUES: usize = 4;

/// A program's runs on the failing input, and then on the probes.
pub struct Observed {
    inputs: Vec<Input>,
    tables: Vec<Vec<Table>>,
    runs: Vec<Run>,
}

/// None unless the problem has tables, and the program gives a wrong answer and fills in something.
pub fn observe(judge: &Judge, spec: &Spec, code: &Code, report: &Report) -> anyhow::Result<Option<Observed>> {
    let failing = report.failing_input.as_ref().filter(|failing| failing.verdict == Verdict::WrongAnswer);
    let (Some(failing), Some(formulations), Some(oracle)) = (failing, spec.formulations(), spec.local_oracle()) else {
        return Ok(None);
    };
    let input = oracle.read_text(&failing.input);
    let probes = formulations.probes(&input);
    let inputs: Vec<_> = [input].into_iter().chain(probes).collect();
    let tables: Option<Vec<_>> = inputs.iter().map(|input| formulations.tables(input)).collect();
    let Some(tables) = tables.filter(|tables| tables.len() > 1) else { return Ok(None) };
    let runs = runs(judge, spec, code, &inputs)?;
    let fills_something = runs.iter().any(|run| run.growing_arrays().next().is_some());
    // Memory that is never set holds something else in a traced run.
    let is_faithful = failing.actual.as_ref().is_some_and(|actual| actual.trim() == runs[0].output.trim());
    Ok((fills_something && is_faithful).then_some(Observed { inputs, tables, runs }))
}

fn runs(judge: &Judge, spec: &Spec, code: &Code, inputs: &[Input]) -> anyhow::Result<Vec<Run>> {
    let mut runs: Vec<_> = inputs.iter().map(|_| Run::default()).collect();
    let Some(mut tracer) = judge.tracer(spec, code)? else { return Ok(runs) };
    for (input, run) in inputs.iter().zip(&mut runs) {
        *run = tracer.run(input.text().as_bytes())?.as_ref().map(Run::of).unwrap_or_default();
    }
    if let [failing, twin, ..] = &mut runs[..] {
        failing.add_unseen_writes(twin);
    }
    Ok(runs)
}

impl Observed {
    pub fn first_wrong_cell(&self, judge: &Judge, spec: &Spec, repaired: Option<&Code>) -> Option<WrongCell> {
        // It costs a build, so it is made only where it is needed.
        let witness = LazyCell::new(|| {
            let traced = runs(judge, spec, repaired?, &self.inputs);
            traced.inspect_err(|error| tracing::error!("cannot trace a repaired program: {error:#}")).ok()
        });
        let fits = layout::fits(&self.runs[1..], &self.tables[1..]);
        let is_distinctive =
            |fit: &&Fit| self.tables[1..].iter().all(|tables| stands_out(&tables[fit.layout.table], fit));
        let distinctive: Vec<_> = fits.iter().filter(is_distinctive).collect();
        let layouts = match likeliest(&distinctive, 1.0) {
            sure if !sure.is_empty() => sure,
            _ if repaired.is_none() => likeliest(&distinctive, LEAST_SHARE),
            _ => self.exact_in(witness.as_ref()?, &fits),
        };
        let compare = |layout: &Layout| {
            let table = &self.tables[0][layout.table];
            compare::first_wrong(layout, table, &self.runs, || witness.as_ref()?.first())
        };
        // A memo and the function that fills it are one table, and either may go wrong first.
        layouts.iter().filter_map(compare).min_by_key(|cell| (cell.is_unchanged, cell.step, cell.is_function))
    }

    /// Among equals, the recurrence that the learner's own cells follow best.
    fn exact_in(&self, repaired: &[Run], own: &[Fit]) -> Vec<Layout> {
        let mut exact = layout::fits(&repaired[1..], &self.tables[1..]);
        exact.retain(Fit::is_exact);
        for fit in &mut exact {
            fit.explained += own.iter().find(|it| it.layout == fit.layout).map_or(0, |it| it.explained);
        }
        best_of_each_array(exact.iter().collect())
    }
}

/// In a table of a few small values, such as lengths of subsequences, any cell is likely to equal one of its choices.
fn stands_out(Table(cells): &Table, fit: &Fit) -> bool {
    let values: Vec<_> = cells.iter().filter(|cell| !cell.choices.is_empty()).map(|cell| cell.value).collect();
    let different = HashSet::<_>::from_iter(&values).len();
    2 * different >= values.len() || different >= FEWEST_VALUES && fit.is_mostly_right()
}

/// Only the arrays that fit best.
fn likeliest(fits: &[&Fit], least_share: f64) -> Vec<Layout> {
    let telling = || fits.iter().copied().filter(|fit| fit.is_telling());
    let best = telling().map(Fit::share).fold(least_share, f64::max);
    best_of_each_array(telling().filter(|fit| fit.share() >= best).collect())
}

fn best_of_each_array(mut fits: Vec<&Fit>) -> Vec<Layout> {
    fits.sort_by_key(|fit| (&fit.layout.array, std::cmp::Reverse((fit.explained, fit.right))));
    fits.dedup_by_key(|fit| &fit.layout.array);
    fits.into_iter().map(|fit| fit.layout.clone()).collect()
}
