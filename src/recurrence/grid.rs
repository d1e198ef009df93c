//! Where cells stand when their tables are laid out in rows and columns.

use std::collections::{BTreeMap, BTreeSet};

use super::table::{Cell, Tabulation};

/// With the gaps.
const MAX_PLACES: usize = 5_000;

/// A table, or one layer of a table with more than two indices.
#[derive(Clone, Debug)]
pub struct Grid {
    pub table: usize,
    /// Such as `d(i, j)`, or `d(i, j, 1)` for a layer.
    pub title: String,
    /// A table with one index has one row, and no axis for it.
    pub rows: Option<Axis>,
    pub columns: Axis,
    /// By row and column, a place in [`Tabulation::cells`].
    pub cells: Vec<Vec<Option<usize>>>,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    /// Rising, each as it is shown too.
    pub values: Vec<(i128, String)>,
}

impl Tabulation {
    /// None if they would be too large to read.
    pub fn grids(&self) -> Option<Vec<Grid>> {
        let mut grids = Vec::new();
        let mut places = 0;
        for (table, heading) in self.tables.iter().enumerate() {
            let own: Vec<_> = self.cells.iter().enumerate().filter(|(_, cell)| cell.table == table).collect();
            // The two indices that vary most are the axes.
            let mut axes = Vec::from_iter(0..heading.indices.len());
            axes.sort_by_key(|at| {
                std::cmp::Reverse(BTreeSet::from_iter(own.iter().map(|(_, it)| it.index[*at])).len())
            });
            axes.truncate(2);
            axes.sort_unstable();
            let mut layers: BTreeMap<Vec<i128>, Vec<(usize, &Cell)>> = BTreeMap::new();
            for (place, cell) in own {
                let others = cell.index.iter().enumerate().filter(|(at, _)| !axes.contains(at));
                layers.entry(others.map(|(_, part)| *part).collect()).or_default().push((place, cell));
            }
            for layer in layers.into_values() {
                let mut made = Vec::from_iter(axes.iter().map(|at| Axis::of(&heading.indices[*at].0, *at, &layer)));
                let columns = made.pop()?;
                let rows = made.pop();
                let height = rows.as_ref().map_or(1, |rows| rows.values.len());
                places = Some(places + height * columns.values.len()).filter(|places| *places <= MAX_PLACES)?;
                let mut cells = vec![vec![None; columns.values.len()]; height];
                for (place, cell) in &layer {
                    let row = rows.as_ref().map_or(0, |rows| rows.place_of(cell.index[axes[0]]));
                    cells[row][columns.place_of(cell.index[axes[axes.len() - 1]])] = Some(*place);
                }
                let part = |at| if axes.contains(&at) { &*heading.indices[at].0 } else { &*layer[0].1.shown_index[at] };
                let title =
                    format!("{}({})", heading.name, Vec::from_iter((0..heading.indices.len()).map(part)).join(", "));
                grids.push(Grid { table, title, rows, columns, cells });
            }
        }
        Some(grids)
    }
}

impl Axis {
    fn of(name: &str, at: usize, cells: &[(usize, &Cell)]) -> Self {
        let values = BTreeMap::from_iter(cells.iter().map(|(_, cell)| (cell.index[at], cell.shown_index[at].clone())));
        Self { name: name.into(), values: values.into_iter().collect() }
    }

    fn place_of(&self, value: i128) -> usize {
        self.values.partition_point(|(known, _)| *known < value)
    }
}
