//! The order in which loops would fill the cells. The order in which the answer needs them jumps about.

use super::table::{Cell, Derivation};

/// Each way up and down the first two indices, with either outermost, and then by the length of a stretch.
const SWEEPS: usize = 9;

fn key(cell: &Cell, sweep: usize) -> Vec<i128> {
    let mut key = cell.index.clone();
    if sweep == SWEEPS - 1 {
        key.insert(0, key.get(1).map_or(0, |end| end.saturating_sub(key[0])));
        return key;
    }
    for (at, part) in key.iter_mut().enumerate().take(2) {
        *part *= if sweep >> at & 1 == 1 { -1 } else { 1 };
    }
    if sweep >= 4 && key.len() > 1 {
        key.swap(0, 1);
    }
    key
}

/// Drops the unfinished cells, and renumbers what the others and the answer read.
pub fn in_filling_order(mut cells: Vec<Option<Cell>>, answer: Option<&mut Derivation>) -> Vec<Cell> {
    let finished = || cells.iter().enumerate().filter_map(|(number, cell)| Some((number, cell.as_ref()?)));
    let keys_of = |sweep| cells.iter().map(|cell| cell.as_ref().map(|cell| key(cell, sweep))).collect::<Vec<_>>();
    let reads_ahead = |keys: &Vec<_>| {
        let of_cell = |(number, cell): (usize, &Cell)| {
            cell.derivation.reads.iter().filter(|read| keys.get(**read) > keys.get(number)).count()
        };
        finished().map(of_cell).sum::<usize>()
    };
    // By length is how a table of stretches is taught, though rows from the bottom would do.
    let is_triangle = finished().all(|(_, cell)| matches!(cell.index[..], [from, to] if from <= to.saturating_add(1)));
    let sweeps = is_triangle.then_some(SWEEPS - 1).into_iter().chain(0..SWEEPS);
    let keys = sweeps.map(keys_of).min_by_key(reads_ahead).unwrap_or_default();
    let mut waiting: Vec<_> = finished().map(|(number, _)| (number, false)).collect();
    waiting
        .sort_by_key(|(number, _)| std::cmp::Reverse((&keys[*number], cells[*number].as_ref().map(|cell| cell.table))));

    let mut places = vec![None; cells.len()];
    let mut ordered = Vec::new();
    while let Some((number, is_ready)) = waiting.pop() {
        let Some(Some(cell)) = cells.get(number) else { continue };
        if is_ready {
            places[number] = Some(ordered.len());
            ordered.extend(cells[number].take());
        } else {
            waiting.push((number, true));
            waiting.extend(cell.derivation.reads.iter().rev().map(|read| (*read, false)));
        }
    }
    for derivation in ordered.iter_mut().map(|cell| &mut cell.derivation).chain(answer) {
        let of_options = derivation.options.iter_mut().map(|(_, cells)| cells);
        for numbers in [&mut derivation.reads, &mut derivation.chosen].into_iter().chain(of_options) {
            *numbers = numbers.iter().filter_map(|number| *places.get(*number)?).collect();
        }
    }
    ordered
}
