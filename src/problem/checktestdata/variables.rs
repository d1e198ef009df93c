//! What a running script has stored.

use std::collections::{BTreeMap, HashMap};

use super::Stop;
use super::budget::Budget;
use super::syntax::{Name, Usage};
use super::value::Value;

const MAX_BYTES: usize = 128 << 20;
const TOO_LARGE: Stop = Stop::OverLimit("needs more than 128 MiB of memory");
/// With its share of the table's spare room.
const ENTRY_BYTES: usize = 100;

/// The first index stands apart, so that the usual array needs no allocation for it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Index {
    pub first: Option<i64>,
    pub rest: Box<[i64]>,
}

#[derive(Default)]
struct Array {
    values: HashMap<Index, Value>,
    /// How often it holds each value, if the script asks.
    tally: Option<BTreeMap<Value, usize>>,
}

pub struct Variables<'a> {
    usages: &'a [Usage],
    arrays: Vec<Array>,
    bytes: usize,
    /// What each change replaced, if changes may have to be undone.
    journal: Option<Vec<(Name, Index, Option<Value>)>>,
}

impl<'a> Variables<'a> {
    pub fn new(usages: &'a [Usage], can_undo: bool) -> Self {
        let array = |usage: &Usage| {
            let is_tallied = usage.is_searched || can_undo && usage.is_in_unique;
            Array { tally: is_tallied.then(BTreeMap::new), ..Array::default() }
        };
        Self { usages, arrays: usages.iter().map(array).collect(), bytes: 0, journal: can_undo.then(Vec::new) }
    }

    pub fn get(&self, name: Name, index: &Index) -> Result<Value, Stop> {
        self.arrays[name].values.get(index).cloned().ok_or_else(|| self.no_value(name))
    }

    pub fn require(&self, name: Name) -> Result<(), Stop> {
        if self.arrays[name].values.is_empty() { Err(self.no_value(name)) } else { Ok(()) }
    }

    fn no_value(&self, name: Name) -> Stop {
        Stop::Refused(format!("the script reads `{}` where it has no value", self.usages[name].name))
    }

    pub fn set(&mut self, name: Name, index: Index, value: Option<Value>) -> Result<(), Stop> {
        let old = self.replace(name, index.clone(), value);
        if let Some(journal) = &mut self.journal {
            self.bytes += entry_bytes(&index, old.as_ref());
            journal.push((name, index, old));
        }
        if self.bytes > MAX_BYTES { Err(TOO_LARGE) } else { Ok(()) }
    }

    pub fn unset(&mut self, name: Name) -> Result<(), Stop> {
        let indices: Vec<_> = self.arrays[name].values.keys().cloned().collect();
        indices.into_iter().try_for_each(|index| self.set(name, index, None))?;
        self.arrays[name].values.shrink_to_fit();
        Ok(())
    }

    fn replace(&mut self, name: Name, index: Index, value: Option<Value>) -> Option<Value> {
        let Array { values, tally } = &mut self.arrays[name];
        let copies = 1 + usize::from(tally.is_some());
        let bytes = |value: &Value| copies * entry_bytes(&index, Some(value));
        let old = match &value {
            Some(value) => values.insert(index.clone(), value.clone()),
            None => values.remove(&index),
        };
        self.bytes = self.bytes + value.as_ref().map_or(0, bytes) - old.as_ref().map_or(0, bytes);
        if let Some(tally) = tally {
            if let Some(value) = value {
                *tally.entry(value).or_default() += 1;
            }
            if let Some((old, count @ 2..)) = old.as_ref().and_then(|old| tally.remove_entry(old)) {
                tally.insert(old, count - 1);
            }
        }
        old
    }

    /// A point to go back to.
    pub fn mark(&self) -> usize {
        self.journal.as_ref().map_or(0, Vec::len)
    }

    pub fn undo_to(&mut self, mark: usize) {
        let changes = self.journal.as_mut().map(|journal| journal.split_off(mark)).unwrap_or_default();
        for (name, index, old) in changes.into_iter().rev() {
            self.bytes -= entry_bytes(&index, old.as_ref());
            self.replace(name, index, old);
        }
    }

    pub fn holds(&self, name: Name, value: &Value) -> bool {
        self.arrays[name].tally.as_ref().is_some_and(|tally| tally.contains_key(value))
    }

    /// Whether the arrays have the same indices, and no two of those give the same tuple.
    pub fn are_unique(&self, names: &[Name], budget: &mut Budget) -> Result<bool, Stop> {
        budget.spend(names.len())?;
        names.iter().try_for_each(|name| self.require(*name))?;
        let arrays: Vec<_> = names.iter().map(|name| &self.arrays[*name].values).collect();
        let count = arrays[0].len();
        if arrays.iter().any(|array| array.len() != count) {
            return Ok(false);
        }
        if count * names.len() * size_of::<&Value>() > MAX_BYTES {
            return Err(TOO_LARGE);
        }
        let comparisons = count.max(2).ilog2() as usize;
        let mut cells = Vec::new();
        for index in arrays[0].keys() {
            for array in &arrays {
                let Some(value) = array.get(index) else { return Ok(false) };
                budget.spend(value.cost() * comparisons + index.rest.len())?;
                cells.push(value);
            }
        }
        let mut tuples: Vec<_> = cells.chunks(names.len()).collect();
        tuples.sort_unstable();
        Ok(tuples.windows(2).all(|pair| pair[0] != pair[1]))
    }
}

fn entry_bytes(index: &Index, value: Option<&Value>) -> usize {
    let outside = match value {
        None | Some(Value::Int(_)) => 0,
        Some(value) => 64 + value.size(),
    };
    ENTRY_BYTES + size_of_val(&*index.rest) + outside
}
