//! A learner's own table on one input, worked out from their text whenever it is shown.

use askama::Template;

use crate::judge::Report;
use crate::problem::{Spec, markdown};
use crate::recurrence::{Argument, Cause, Fault, Grid, Limits, Recurrence, Tabulation};
use crate::text::{clipped, counted};

/// The learner chooses the names and the number of layers, so all that repeats them is bounded.
const MAX_GRIDS: usize = 24;
const MAX_WORKED_CELLS: usize = 150;
const MAX_NAME_CHARS: usize = 60;
const MAX_WORKING_CHARS: usize = 240;

#[derive(Template)]
#[template(path = "learn/recurrence/table.html")]
pub struct OwnTable {
    tabulation: Tabulation,
    /// None if they are too large to read.
    grids: Option<Vec<Grid>>,
    /// For each cell, whether the answer rests on it.
    is_chosen: Vec<bool>,
}

impl OwnTable {
    pub fn of(recurrence: &Recurrence, arguments: &[Argument]) -> Self {
        let tabulation = recurrence.tabulate(arguments, Limits::SHOWN);
        let mut is_chosen = vec![false; tabulation.cells.len()];
        for cell in tabulation.traceback() {
            is_chosen[cell] = true;
        }
        let is_cut_short = tabulation.answer.is_none() && tabulation.fault.as_ref().is_some_and(is_of_limit);
        let grids = tabulation.grids().filter(|grids| grids.len() <= MAX_GRIDS && !is_cut_short);
        Self { tabulation, grids, is_chosen }
    }

    fn short(name: &str) -> String {
        clipped(name, MAX_NAME_CHARS)
    }

    fn value(&self, place: &usize) -> &str {
        &self.tabulation.cells[*place].derivation.shown
    }

    fn rests_on(&self, place: &usize) -> bool {
        self.is_chosen[*place]
    }

    fn states(&self) -> String {
        counted(self.tabulation.cells.iter().filter(|cell| cell.is_needed).count(), "state")
    }

    /// The first cells, as in `f(2) = f(1) + f(0) = 1 + 1 = 2`.
    fn workings(&self) -> Vec<String> {
        let cells = self.tabulation.cells.iter().take(MAX_WORKED_CELLS);
        let lines = cells.map(|cell| {
            let working = clipped(&cell.derivation.working, MAX_WORKING_CHARS);
            let parts = [&Self::short(&cell.name), &working, &cell.derivation.shown];
            Vec::from_iter(parts.into_iter().map(String::as_str).filter(|part| !part.is_empty())).join(" = ")
        });
        lines.collect()
    }
}

fn is_of_limit(fault: &Fault) -> bool {
    fault.cause == Cause::Limit
}

/// A recurrence that was submitted, for its result page.
#[derive(Default)]
pub struct Sent {
    pub maths_html: String,
    /// On the failing input, if the reader may see that.
    pub table: Option<OwnTable>,
}

impl Sent {
    /// Blocks. `spec` is the version that judged it.
    pub fn of(spec: &Spec, source: &str, report: Option<&Report>) -> Self {
        let Ok(problem) = spec.recurrences() else { return Self::default() };
        let table = report.and_then(|report| {
            let input = problem.oracle.read_text(&report.failing_input.as_ref()?.input);
            let mut table = OwnTable::of(&problem.read(source).ok()?, &problem.arguments(&input).ok()?);
            // The page tells of the report's own fault, which was found under the judge's limits.
            table.tabulation.fault.take_if(|fault| !is_of_limit(fault));
            Some(table)
        });
        Self {
            maths_html: problem.maths(source).map(|maths| markdown::render_alone(&maths)).unwrap_or_default(),
            table,
        }
    }
}
