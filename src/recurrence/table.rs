//! A recurrence's tables on one input, with how each cell comes about.

use super::fault::Fault;
use super::input::{Argument, Place};
use super::machine::{Limits, Machine, OPEN};
use super::order;
use super::program::{Recurrence, Type};

#[derive(Clone, Debug)]
pub struct Tabulation {
    pub tables: Vec<Heading>,
    /// Of all tables, in an order in which a program might fill them. Each comes after those that it reads.
    pub cells: Vec<Cell>,
    /// None after a fault. The cells are then those that were finished.
    pub answer: Option<Derivation>,
    /// Beside an answer, it kept the rest of the whole table from being filled.
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    /// A table that the answer does not lead to has none.
    pub indices: Vec<(String, Type)>,
    pub holds: Type,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub table: usize,
    /// A node is its number from 1 in level order, and null is 0.
    pub index: Vec<i128>,
    pub shown_index: Vec<String>,
    /// Such as `d(2, 3)`.
    pub name: String,
    /// The table's `means` at this index, or nothing.
    pub meaning: String,
    /// Whether the answer reads it, at any remove.
    pub is_needed: bool,
    pub derivation: Derivation,
}

/// Cells are named by their place in [`Tabulation::cells`].
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    /// True is 1, and see [`super::INFINITY`].
    pub value: i128,
    pub shown: String,
    /// Such as `max(best(3), 9 + best(4)) = max(1, 9 + 0)`. Empty for a base case.
    pub working: String,
    /// Whether its case mentions no cell.
    pub is_base: bool,
    /// In order, and as often as it reads them.
    pub reads: Vec<usize>,
    /// Those that its value rests on: the first best choice, or all the terms of a sum.
    pub chosen: Vec<usize>,
    /// What it would come to by each item of its outermost min or max, and the cells that that item rests on.
    pub options: Vec<(i128, Vec<usize>)>,
    pub labels: Vec<Label>,
    /// The parts of the input that it reads, if the input is small enough to show.
    pub places: Vec<Place>,
}

/// What a winning choice does, from its `as`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub text: String,
    pub places: Vec<Place>,
}

impl Tabulation {
    /// The cells that the answer rests on, from the answer down, each once.
    pub fn traceback(&self) -> Vec<usize> {
        let mut waiting: Vec<_> = self.answer.iter().flat_map(|answer| answer.chosen.iter().rev().copied()).collect();
        let mut is_seen = vec![false; self.cells.len()];
        let mut all = Vec::new();
        while let Some(cell) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[cell], true) {
                all.push(cell);
                waiting.extend(self.cells[cell].derivation.chosen.iter().rev());
            }
        }
        all
    }
}

impl Recurrence {
    /// Whether any table says what its cells mean.
    pub fn has_meanings(&self) -> bool {
        self.tables.iter().any(|table| !table.meaning.is_empty())
    }

    pub fn tabulate(&self, arguments: &[Argument], limits: Limits) -> Tabulation {
        self.run(arguments, limits, |machine| machine.tabulate())
    }

    /// What each of these cells comes to if all of them hold the values given, and any other cell is worked out from
    /// those. None where that ends in a fault.
    pub fn follow(&self, arguments: &[Argument], given: &[(&Cell, i128)], limits: Limits) -> Vec<Option<i128>> {
        self.run(arguments, limits, |machine| {
            let _ = machine.answer();
            machine.memo = super::memo::Memo::new(self.tables.len(), limits.bytes);
            machine.values.clear();
            machine.steps = 0;
            for (cell, value) in given {
                if machine.memo.find_or_add(cell.table, &cell.index, machine.values.len()) == machine.values.len() {
                    machine.values.push(*value);
                }
            }
            let follow = |(cell, _): &(&Cell, i128)| {
                machine.enter(&cell.index);
                machine.case_of(cell.table).and_then(|value| machine.eval(value)).ok()
            };
            given.iter().map(follow).collect()
        })
    }
}

impl Machine<'_> {
    fn tabulate(&mut self) -> Tabulation {
        let recurrence = self.recurrence;
        self.keys = Some(Vec::new());
        let solved = self.answer();
        let needed = self.values.len();
        let has_answer = solved.is_ok();
        let mut wholes = recurrence.tables.iter().filter_map(|table| table.whole.as_ref());
        let fault = solved.and_then(|_| wholes.try_for_each(|whole| self.eval(whole).map(drop))).err();

        // Tracing and the working each go over it all again, and words cost steps too.
        self.limits.steps = self.steps + 4 * self.limits.steps;
        let keys = self.keys.take().unwrap_or_default();
        let cell = |(number, (table, index)): (usize, (usize, Vec<i128>))| {
            self.enter(&index);
            let derivation = (self.values[number] != OPEN).then(|| self.derive_cell(table))?.ok()?;
            let meaning = self.said(&recurrence.tables[table].meaning);
            Some(Cell {
                name: self.cell_name(table, &index),
                shown_index: self.shown_index(table, &index),
                table,
                index,
                meaning,
                is_needed: number < needed,
                derivation,
            })
        };
        let cells = keys.into_iter().enumerate().map(cell).collect();
        let mut answer = has_answer.then(|| self.derive_answer().ok()).flatten();
        let fault = fault.or_else(|| (has_answer && answer.is_none()).then(|| self.over_limit()));
        let tables = recurrence.tables.iter().map(|table| Heading {
            name: table.name.clone(),
            indices: table.indices.clone(),
            holds: table.holds.clone(),
        });
        let cells = order::in_filling_order(cells, answer.as_mut());
        Tabulation { tables: tables.collect(), cells, answer, fault: fault.map(|fault| *fault) }
    }

    pub(super) fn enter(&mut self, index: &[i128]) {
        self.open.clear();
        self.base = 0;
        self.locals = index.to_vec();
        self.locals.resize(self.recurrence.locals, 0);
    }
}
