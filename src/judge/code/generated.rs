//! The inputs that a search on a package tries, from its shape and its checktestdata script in turn.

use std::collections::HashSet;

use super::study::Study;
use crate::problem::checktestdata::{Rng, Script};
use crate::problem::shape::{Hints, Shape};

/// No search gets this far within its budget, unless there are few different inputs.
const MAX_NUMBER: usize = 6_000;
/// These come first, as their answers are mostly known already.
const UNHINTED: usize = 20;
const MAX_BYTES: usize = 8 << 10;
/// With this many more illegal inputs than legal ones, the shape lacks some rule.
const HOPELESS_LEAD: usize = 4;

pub struct Generated<'a> {
    study: &'a Study,
    script: Option<&'a Script>,
    hints: &'a Hints,
    number: usize,
    made: HashSet<String>,
    /// By the time that the next is wanted, it may have been ruled on.
    latest: Option<String>,
    legal: Vec<String>,
    illegal: usize,
}

impl<'a> Generated<'a> {
    pub fn new(study: &'a Study, script: Option<&'a Script>, hints: &'a Hints) -> Self {
        Self { study, script, hints, number: 0, made: HashSet::new(), latest: None, legal: Vec::new(), illegal: 0 }
    }

    fn make(&self, number: usize) -> Option<String> {
        let rng = &mut Rng::new(!(number as u64));
        let shape = &self.study.shape;
        let lacks_a_rule = self.illegal > self.legal.len() + HOPELESS_LEAD;
        match (self.script, rng.below(6)) {
            (Some(script), turn) if turn < if lacks_a_rule { 3 } else { 2 } => {
                script.generate(rng, Shape::size_of(number))
            }
            // A small change to a legal input often keeps to a rule that is not known.
            (_, 3..) if lacks_a_rule && !self.legal.is_empty() => {
                shape.vary(number, &self.legal[rng.below(self.legal.len())])
            }
            _ => shape.generate(number),
        }
    }
}

impl Iterator for Generated<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        if let Some(latest) = self.latest.take() {
            let ruled = self.study.rulings().of(&latest);
            match ruled.is_legal.filter(|_| ruled.is_generated) {
                Some(true) => self.legal.push(latest),
                Some(false) => self.illegal += 1,
                None => {}
            }
        }
        while self.latest.is_none() && self.number < MAX_NUMBER {
            let is_hinted = self.number > UNHINTED && self.number.is_multiple_of(3) && !self.hints.is_empty();
            let made =
                if is_hinted { self.study.shape.hinted(self.number, self.hints) } else { self.make(self.number) };
            self.latest = made.filter(|text| text.len() <= MAX_BYTES && self.made.insert(text.clone()));
            if let Some(text) = self.latest.as_ref().filter(|_| !is_hinted) {
                self.study.rulings().note(text, |ruled| ruled.is_generated = true);
            }
            self.number += 1;
        }
        self.latest.clone()
    }
}
