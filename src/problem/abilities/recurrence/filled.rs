//! A recurrence's cells on one input, as a table to fill in. A cell whose meaning is not stated is left out.

use super::LIMITS;
use crate::problem::abilities::Holds;
use crate::problem::abilities::table::{Cell, CellLabel, Grid, Place, Table};
use crate::recurrence::{self, Argument, INFINITY, Recurrence, Tabulation, Type};

pub struct Filled {
    pub table: Table,
    arguments: Vec<Argument>,
    tabulation: Tabulation,
    /// Where the table's cells are in the tabulation.
    asked: Vec<usize>,
    given: Vec<usize>,
}

impl Filled {
    /// None if there is nothing to ask, or a value that could not be entered.
    pub fn of(recurrence: &Recurrence, arguments: Vec<Argument>) -> Option<Self> {
        let tabulation = recurrence.tabulate(&arguments, LIMITS);
        let mut grids = tabulation.grids().filter(|_| tabulation.fault.is_none())?;
        grids.retain(|grid| cells_in(grid).all(|cell| !tabulation.cells[cell].meaning.is_empty()));
        let mut listed: Vec<_> = grids.iter().filter(|grid| grid.rows.is_none()).flat_map(cells_in).collect();
        // Base cases come first, table by table, and the others in the order of filling.
        listed.sort_by_key(|&cell| (!tabulation.cells[cell].derivation.is_base).then_some(cell));

        let mut filled = Self { table: Table::default(), arguments, tabulation, asked: Vec::new(), given: Vec::new() };
        filled.table.list = listed.into_iter().map(|cell| filled.add(cell)).collect();
        filled.table.grids = grids.into_iter().filter_map(|grid| filled.add_grid(grid)).collect();
        let can_be_entered = |cell: &Cell| cell.value.abs() == INFINITY || i64::try_from(cell.value).is_ok();
        (!filled.asked.is_empty() && filled.table.asked.iter().all(can_be_entered)).then_some(filled)
    }

    fn label(&self, number: usize) -> CellLabel {
        let cell = &self.tabulation.cells[number];
        CellLabel::Named { name: cell.name.clone(), meaning: cell.meaning.clone() }
    }

    fn add(&mut self, number: usize) -> Place {
        let recurrence::Cell { table, derivation, .. } = &self.tabulation.cells[number];
        let is_truth = self.tabulation.tables[*table].holds == Type::Bool;
        let holds = if is_truth { Holds::Truth } else { Holds::NumberOrInfinity };
        let cell = Cell { label: self.label(number), holds, value: derivation.value };
        if derivation.is_base {
            self.given.push(number);
            self.table.given.push(cell);
            Place::Given(self.given.len() - 1)
        } else {
            self.asked.push(number);
            self.table.asked.push(cell);
            Place::Asked(self.asked.len() - 1)
        }
    }

    fn add_grid(&mut self, grid: recurrence::Grid) -> Option<Grid> {
        let cells = &self.tabulation.cells;
        // Where its indices differ, a meaning shows which is which.
        let is_plain = |cell: &recurrence::Cell| cell.index.windows(2).all(|pair| pair[0] != pair[1]);
        let key =
            cells_in(&grid).max_by_key(|&cell| (!cells[cell].derivation.is_base, is_plain(&cells[cell]), cell))?;
        let sweeps = [(false, false), (true, false), (false, true), (true, true)];
        let (is_upwards, is_leftwards) = sweeps.into_iter().min_by_key(|&sweep| self.reads_ahead(&grid, sweep))?;
        let down = grid.rows?;
        let row = |((_, index), cells): ((i128, String), Vec<Option<usize>>)| {
            let places = turned(cells, is_leftwards).into_iter();
            (index, places.map(|cell| cell.map_or(Place::Gap, |cell| self.add(cell))).collect())
        };
        let rows = turned(down.values.into_iter().zip(grid.cells).collect(), is_upwards).into_iter().map(row).collect();
        Some(Grid {
            title: grid.title,
            key: self.label(key),
            axes: [down.name, grid.columns.name],
            columns: turned(grid.columns.values, is_leftwards).into_iter().map(|(_, index)| index).collect(),
            rows,
            is_upwards,
            is_leftwards,
        })
    }

    /// How often a cell would need one that the sweep has yet to reach.
    fn reads_ahead(&self, grid: &recurrence::Grid, (is_upwards, is_leftwards): (bool, bool)) -> usize {
        let rows = turned(grid.cells.clone(), is_upwards).into_iter();
        let order: Vec<_> = rows.flat_map(|row| turned(row, is_leftwards)).flatten().collect();
        let ahead = |(at, cell): (usize, &usize)| {
            self.tabulation.cells[*cell].derivation.reads.iter().filter(|read| order[at..].contains(read)).count()
        };
        order.iter().enumerate().map(ahead).sum()
    }

    /// [`crate::problem::abilities::Tables::follow`].
    pub fn follow(&self, recurrence: &Recurrence, claimed: &[i128]) -> Vec<Option<i128>> {
        let cells = &self.tabulation.cells;
        let own = self.asked.iter().zip(claimed).map(|(&cell, &value)| (&cells[cell], value));
        let given = self.given.iter().map(|&cell| (&cells[cell], cells[cell].derivation.value));
        let mut following = recurrence.follow(&self.arguments, &Vec::from_iter(own.chain(given)), LIMITS);
        following.truncate(self.asked.len());
        following
    }

    /// What another recurrence has in the asked cells, if it has such cells.
    pub fn by(&self, other: &Recurrence) -> Option<Vec<i128>> {
        let Tabulation { tables, cells, .. } = &self.tabulation;
        let asked: Vec<_> = self.asked.iter().map(|&cell| (&tables[cells[cell].table], &cells[cell])).collect();
        other.values_at(&self.arguments, &asked, LIMITS)
    }
}

fn cells_in(grid: &recurrence::Grid) -> impl Iterator<Item = usize> {
    grid.cells.iter().flatten().flatten().copied()
}

fn turned<T>(mut items: Vec<T>, is_reversed: bool) -> Vec<T> {
    if is_reversed {
        items.reverse();
    }
    items
}
