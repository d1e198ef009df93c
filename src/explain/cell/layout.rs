//! The ways in which an array could hold one of the right tables, and how well each fits the runs on the probes.

use std::collections::BTreeMap;

use super::view::View;
use super::writes::{Array, Run, Write};
use crate::problem::abilities::formulation::{Cell, Choice, Table};

const SHIFTS: [i64; 3] = [0, 1, -1];
const MAX_ARRAYS: usize = 12;
const MAX_VARIABLES: usize = 10;
/// Fewer cells than this could fit by chance.
const FEWEST_CELLS: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Layout {
    pub array: Array,
    /// Those that start a key of its [`View`].
    pub variables: Vec<String>,
    /// Which of the problem's tables, and which of each cell's indices.
    pub table: usize,
    indexing: usize,
    shift: Vec<i64>,
}

impl Layout {
    pub fn key(&self, cell: &Cell) -> Vec<i64> {
        cell.indices[self.indexing].iter().zip(&self.shift).map(|(index, shift)| index + shift).collect()
    }

    pub fn view<'a>(&self, run: &'a Run) -> Option<View<'a>> {
        View::of(run, &self.array, &self.variables)
    }

    /// What the choice came to for `write`, on the program's own cells. A base case is often not stored.
    fn worth(&self, view: &View, table: &Table, choice: &Choice, write: &Write) -> i128 {
        choice.worth(|source| {
            let source = &table.0[source];
            let own = view.held(&self.key(source), write.seen).filter(|own| !own.is_filler());
            own.and_then(|own| own.value).unwrap_or(source.value)
        })
    }
}

/// Base cases are much the same in every table, so only the filled cells that read others are counted.
pub struct Fit {
    pub layout: Layout,
    filled: usize,
    pub right: usize,
    /// Those that are right, or are one of their choices.
    pub explained: usize,
    /// By the place of a choice in its cell, how many cells it explains.
    by_choice: BTreeMap<usize, usize>,
    has_wrong_cell: bool,
    /// Whether it explains a cell two steps from the base cases. Those one step away fit tables that others do not.
    is_deep: bool,
}

impl Fit {
    /// An array that holds one choice for each cell, such as taking two coins, is right wherever that choice is best.
    pub fn is_telling(&self) -> bool {
        self.is_deep && self.explained >= FEWEST_CELLS && self.by_choice.values().all(|cells| *cells < self.explained)
    }

    pub fn share(&self) -> f64 {
        self.explained as f64 / self.filled as f64
    }

    pub fn is_mostly_right(&self) -> bool {
        3 * self.right >= 2 * self.filled
    }

    pub fn is_exact(&self) -> bool {
        self.is_deep && self.right >= FEWEST_CELLS && !self.has_wrong_cell
    }

    fn of(layout: Layout, views: &[View], tables: &[Vec<Table>]) -> Self {
        let by_choice = BTreeMap::new();
        let mut fit =
            Self { layout, filled: 0, right: 0, explained: 0, by_choice, has_wrong_cell: false, is_deep: false };
        for (view, tables) in views.iter().zip(tables) {
            let table = &tables[fit.layout.table];
            table.0.iter().filter(|cell| !cell.is_infinite()).for_each(|cell| fit.count(view, table, cell));
        }
        fit
    }

    fn count(&mut self, view: &View, table: &Table, cell: &Cell) {
        let Some(write) = view.cell(&self.layout.key(cell)).filter(|write| !write.is_filler()) else { return };
        let is_right = write.value == Some(cell.value);
        self.has_wrong_cell |= !is_right;
        if !has_depth(table, cell, 1) {
            return;
        }
        let mut is_explained = false;
        for (place, choice) in cell.choices.iter().enumerate() {
            let is_best = choice.worth(|source| table.0[source].value) == cell.value;
            if is_right && is_best || write.value == Some(self.layout.worth(view, table, choice, write)) {
                // A sum has one choice, which is all of it.
                *self.by_choice.entry(place).or_default() +=
                    usize::from(choice.sources.len() < 2 || cell.choices.len() > 1);
                is_explained = true;
            }
        }
        self.explained += usize::from(is_explained);
        self.is_deep |= is_explained && has_depth(table, cell, 2);
        self.filled += 1;
        self.right += usize::from(is_right);
    }
}

/// Whether a chain of this many reads from it ends at a cell with a choice to make.
fn has_depth(table: &Table, cell: &Cell, reads: usize) -> bool {
    let mut sources = cell.choices.iter().flat_map(|choice| &choice.sources);
    if reads == 0 { !cell.choices.is_empty() } else { sources.any(|it| has_depth(table, &table.0[*it], reads - 1)) }
}

/// Every layout that explains a cell. There is a list of tables for each run.
pub fn fits(runs: &[Run], tables: &[Vec<Table>]) -> Vec<Fit> {
    (0..tables[0].len()).flat_map(|table| fits_of(table, runs, tables)).collect()
}

fn fits_of(table: usize, runs: &[Run], tables: &[Vec<Table>]) -> Vec<Fit> {
    let Some(Cell { indices, .. }) = tables[0][table].0.first() else { return Vec::new() };
    let dimensions = indices[0].len();
    let shifts = (0..dimensions).fold(vec![Vec::new()], |shifts, _| {
        shifts.iter().flat_map(|shift: &Vec<i64>| SHIFTS.map(|more| [shift.as_slice(), &[more]].concat())).collect()
    });
    let Some(fullest) = runs.iter().max_by_key(|run| run.growing_arrays().count()) else { return Vec::new() };
    let mut fits = Vec::new();
    for (array, writes) in fullest.growing_arrays().take(MAX_ARRAYS) {
        for variables in key_variables(array, writes, dimensions) {
            let views: Option<Vec<_>> = runs.iter().map(|run| View::of(run, array, &variables)).collect();
            let Some(views) = views else { continue };
            for indexing in 0..indices.len() {
                let layouts = shifts.iter().cloned().map(|shift| Layout {
                    array: array.clone(),
                    variables: variables.clone(),
                    table,
                    indexing,
                    shift,
                });
                fits.extend(layouts.map(|layout| Fit::of(layout, &views, tables)).filter(|fit| fit.explained > 0));
            }
        }
    }
    fits
}

/// Each choice of variables that, with the array's own index, makes a key of the right length.
fn key_variables(array: &Array, writes: &[Write], dimensions: usize) -> Vec<Vec<String>> {
    let Some(last) = writes.last() else { return Vec::new() };
    let varies = |name: &&String| writes.iter().any(|it| it.numbers.get(*name) != last.numbers.get(*name));
    let names: Vec<_> = last.numbers.keys().filter(varies).take(MAX_VARIABLES).collect();
    let pairs = names.iter().flat_map(|one| names.iter().filter(move |it| one < *it).map(move |it| [*one, *it]));
    // A row is written over by a loop. In a recursion, a memo that lacks an index is the bug itself.
    let is_by_loop = writes.iter().all(|it| it.seen == writes[0].seen || it.call == last.call);
    match dimensions.checked_sub(last.index.len()) {
        Some(0) => vec![Vec::new()],
        Some(1) if array.is_function || is_by_loop => names.iter().map(|name| vec![name.to_string()]).collect(),
        Some(2) if array.is_function => pairs.map(|pair| pair.map(String::clone).into()).collect(),
        _ => Vec::new(),
    }
}
