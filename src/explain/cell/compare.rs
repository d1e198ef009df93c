//! Sets an array whose layout is known beside the right table, on the failing input.

use std::collections::{BTreeMap, HashMap};

use super::layout::Layout;
use super::view::View;
use super::writes::{Run, Write};
use crate::judge::{ComparedCell, WrongCell};
use crate::problem::abilities::formulation::{Cell, Table};

struct Comparison<'a> {
    layout: &'a Layout,
    table: &'a Table,
    view: View<'a>,
    /// For each line, how many more real values than fillers it writes.
    balances: HashMap<u32, i64>,
}

/// The first of `runs` is on the failing input, as is the run of the repaired program.
pub fn first_wrong<'r>(
    layout: &Layout,
    table: &Table,
    runs: &[Run],
    repaired: impl Fn() -> Option<&'r Run>,
) -> Option<WrongCell> {
    let mut balances = HashMap::new();
    for write in runs[1..].iter().filter_map(|run| run.writes.get(&layout.array)).flatten() {
        *balances.entry(write.line).or_default() += if write.is_filler() { -1 } else { 1 };
    }
    let comparison = Comparison { layout, table, view: layout.view(&runs[0])?, balances };
    let filled =
        table.0.iter().filter(|cell| !cell.is_infinite()).filter_map(|cell| Some((cell, comparison.filled(cell)?)));
    let wrong = filled.filter(|(cell, write)| write.value != Some(cell.value)).min_by_key(|(_, write)| write.seen);

    // Many right programs leave cells alone. One is at fault only if it is needed, and the repaired program fills it.
    let (needed, until) = match wrong {
        Some((cell, write)) => (comparison.unfilled_source(cell, write), write.seen),
        None => (table.0.last().filter(|cell| !cell.is_infinite() && comparison.filled(cell).is_none()), usize::MAX),
    };
    let unchanged = needed.and_then(|cell| {
        let key = layout.key(cell);
        let stale = comparison.view.held(&key, until).filter(|it| it.value.is_some_and(|it| it != cell.value))?;
        let is_filled_when_repaired =
            layout.view(repaired()?)?.history(&key).iter().any(|it| it.value == Some(cell.value));
        is_filled_when_repaired.then(|| comparison.report(cell, stale, until, true))?
    });
    unchanged.or_else(|| wrong.and_then(|(cell, write)| comparison.report(cell, write, write.seen, false)))
}

impl<'a> Comparison<'a> {
    /// A zero is a real value if its line writes real values on the probes.
    fn is_real(&self, write: &Write) -> bool {
        let is_by_filling_line = self.balances.get(&write.line).is_some_and(|balance| *balance > 0);
        write.value.is_some() && (self.layout.array.is_function || is_by_filling_line || !write.is_filler())
    }

    fn filled(&self, cell: &Cell) -> Option<&'a Write> {
        self.view.cell(&self.layout.key(cell)).filter(|write| self.is_real(write))
    }

    /// One that is never filled in, and whose old value would give what was written.
    fn unfilled_source(&self, cell: &Cell, write: &Write) -> Option<&'a Cell> {
        let mut reads = cell.choices.iter().flat_map(|choice| choice.sources.iter().map(move |place| (choice, *place)));
        reads.find_map(|(choice, place)| {
            let source = &self.table.0[place];
            let held = self.view.held(&self.layout.key(source), write.seen)?;
            let old = held.value?;
            let worth = choice.worth(|other| if other == place { old } else { self.table.0[other].value });
            let is_cause = old != source.value && !source.is_infinite() && write.value == Some(worth);
            // Where cells share a slot, a later one may have written over it too soon. That is no starting value.
            let mut later = self.table.0[place + 1..].iter().filter_map(|later| self.filled(later));
            let is_written_over = later.any(|it| it.seen == held.seen && it.index == held.index);
            (is_cause && !is_written_over && self.filled(source).is_none()).then_some(source)
        })
    }

    /// As it stood before a step. None if the array has no place for it.
    fn compared(&self, cell: &Cell, before: usize) -> Option<ComparedCell> {
        let key = self.layout.key(cell);
        let held = self.view.held(&key, before);
        let index = self.view.slot(&key).to_vec();
        let is_absent = cell.choices.is_empty() && held.is_none() || index.iter().any(|it| *it < 0);
        let actual = held.and_then(|write| write.value).map(|value| cell.shown(value));
        let is_filled = held.is_some_and(|write| self.is_real(write));
        (!is_absent).then(|| ComparedCell { index, expected: cell.shown(cell.value), actual, is_filled })
    }

    /// With the table as it stands at the step `until`.
    fn report(&self, cell: &Cell, write: &Write, until: usize, is_unchanged: bool) -> Option<WrongCell> {
        let actual = cell.shown(write.value?);
        let index = self.view.slot(&self.layout.key(cell)).to_vec();
        let expected = cell.shown(cell.value);
        let mut cells = BTreeMap::new();
        for other in &self.table.0 {
            let Some(compared) = self.compared(other, until.saturating_add(1)) else { continue };
            // Where cells share a slot, it stands for the last that has been written.
            if !cells.contains_key(&compared.index) || self.filled(other).is_some_and(|it| it.seen <= until) {
                cells.insert(compared.index.clone(), compared);
            }
        }
        let sources = cell.sources().into_iter().filter_map(|source| self.compared(&self.table.0[source], until));
        let mut sources: Vec<_> = sources.collect();
        sources.sort_by(|one, other| one.index.cmp(&other.index));
        let is_filled = !is_unchanged;
        let own =
            ComparedCell { index: index.clone(), expected: expected.clone(), actual: Some(actual.clone()), is_filled };
        // A shared slot should hold what this cell reads from it, whichever pass last wrote there.
        cells.extend(sources.iter().cloned().chain([own]).map(|it| (it.index.clone(), it)));
        Some(WrongCell {
            variable: self.layout.array.name.clone(),
            index,
            expected,
            actual,
            line: write.line,
            step: write.seen + 1,
            meaning: cell.meaning.clone(),
            is_function: self.layout.array.is_function,
            is_unchanged,
            sources,
            cells: cells.into_values().collect(),
        })
    }
}
