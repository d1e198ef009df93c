//! Finds a cell's number from its index, through one level for each part of the index.
//!
//! A level is an array where the index is small, as it nearly always is, and otherwise an entry in a hash map.

use std::collections::HashMap;

/// Base cases often lie just below zero.
const BELOW_ZERO: i128 = 2;
const LONGEST_LEVEL: i128 = 1 << 20;
const LEVEL_BYTES: usize = 48;
const ENTRY_BYTES: usize = 32;
const WIDE_ENTRY_BYTES: usize = 80;

pub struct Memo {
    /// The first are the tables' own. A slot holds the next level or the cell, plus one, or else 0.
    levels: Vec<Vec<u32>>,
    /// With the standard hasher, since learners choose the keys.
    scattered: HashMap<(u32, i32), u32>,
    /// For an index past 32 bits, whose entry is four times as large.
    wide: HashMap<(u32, i128), u32>,
    pub bytes: usize,
    /// No level grows once it would take the memo past this.
    dense_bytes: usize,
}

impl Memo {
    pub fn new(tables: usize, max_bytes: usize) -> Self {
        Self {
            levels: vec![Vec::new(); tables],
            scattered: HashMap::new(),
            wide: HashMap::new(),
            bytes: 0,
            dense_bytes: max_bytes / 6,
        }
    }

    /// A cell that is not there yet gets the number `new`.
    pub fn find_or_add(&mut self, table: usize, index: &[i128], new: usize) -> usize {
        let mut found = table;
        let mut at = 0;
        while at < index.len() {
            let part = index[at];
            at += 1;
            found = match self.find(found, part) {
                0 if at == index.len() => self.add(found, part, new),
                0 => {
                    self.levels.push(Vec::new());
                    self.bytes += LEVEL_BYTES;
                    self.add(found, part, self.levels.len() - 1)
                }
                next => next as usize - 1,
            };
        }
        found
    }

    fn find(&self, level: usize, part: i128) -> u32 {
        let slots = &self.levels[level];
        let is_within = part >= -BELOW_ZERO && part < slots.len() as i128 - BELOW_ZERO;
        match if is_within { slots[(part + BELOW_ZERO) as usize] } else { 0 } {
            0 => match i32::try_from(part) {
                Ok(part) => self.scattered.get(&(level as u32, part)),
                Err(_) => self.wide.get(&(level as u32, part)),
            }
            .map_or(0, |next| *next),
            next => next,
        }
    }

    fn add(&mut self, level: usize, part: i128, next: usize) -> usize {
        let slots = &mut self.levels[level];
        if (-BELOW_ZERO..LONGEST_LEVEL).contains(&part) {
            let slot = (part + BELOW_ZERO) as usize;
            let growth = 4 * (slot + 1).saturating_sub(slots.len());
            if growth == 0 || self.bytes + growth <= self.dense_bytes {
                self.bytes += growth;
                slots.resize(slots.len().max(slot + 1), 0);
                slots[slot] = next as u32 + 1;
                return next;
            }
        }
        if let Ok(part) = i32::try_from(part) {
            self.bytes += ENTRY_BYTES;
            self.scattered.insert((level as u32, part), next as u32 + 1);
        } else {
            self.bytes += WIDE_ENTRY_BYTES;
            self.wide.insert((level as u32, part), next as u32 + 1);
        }
        next
    }
}
