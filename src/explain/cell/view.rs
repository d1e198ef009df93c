//! One array of a run, read as a table.

use std::collections::HashMap;

use super::writes::{Array, Run, Write};

/// A cell's key is the values of some variables, and then its index. The variables are a function's arguments, or the
/// counter of the pass where one row is written over and over. A slot is the place in the array that a key uses.
pub struct View<'a> {
    /// How many numbers at the start of a key are no part of its slot.
    passes: usize,
    /// The last write under each key.
    cells: HashMap<Vec<i64>, &'a Write>,
    slots: HashMap<Vec<i64>, Vec<&'a Write>>,
}

impl<'a> View<'a> {
    /// None if a function's result depends on more than these variables.
    pub fn of(run: &'a Run, array: &Array, variables: &[String]) -> Option<Self> {
        let passes = if array.is_function { 0 } else { variables.len() };
        let mut view = Self { passes, cells: HashMap::new(), slots: HashMap::new() };
        for write in run.writes.get(array).into_iter().flatten() {
            let values: Option<Vec<_>> = variables.iter().map(|name| write.numbers.get(name).copied()).collect();
            let key = values.map(|values| [values, write.index.clone()].concat());
            let slot = if array.is_function { key.clone()? } else { write.index.clone() };
            view.slots.entry(slot).or_default().push(write);
            let earlier = key.and_then(|key| view.cells.insert(key, write));
            if array.is_function && earlier.is_some_and(|earlier| earlier.value != write.value) {
                return None;
            }
        }
        // A function gives a cell at its first return, and only repeats it later.
        if array.is_function {
            view.cells = view.slots.iter().map(|(key, writes)| (key.clone(), writes[0])).collect();
        }
        Some(view)
    }

    pub fn cell(&self, key: &[i64]) -> Option<&'a Write> {
        self.cells.get(key).copied()
    }

    pub fn slot<'k>(&self, key: &'k [i64]) -> &'k [i64] {
        &key[self.passes..]
    }

    /// All that was written to the key's slot.
    pub fn history(&self, key: &[i64]) -> &[&'a Write] {
        self.slots.get(self.slot(key)).map_or(&[], Vec::as_slice)
    }

    /// What the key's slot held before this step.
    pub fn held(&self, key: &[i64], before: usize) -> Option<&'a Write> {
        self.history(key).iter().rfind(|write| write.seen < before).copied()
    }
}
