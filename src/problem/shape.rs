//! The shape of a problem's input, learnt from its tests or taken from its signature. It makes small inputs, and
//! smaller forms of one.
//!
//! Of a hidden test it keeps only facts such as ranges and alphabets, so nothing that it makes is copied from one.

mod facts;
mod function;
mod generate;
mod graph;
mod hints;
mod layout;
mod learn;
mod letters;
mod line_forms;
mod lower;
mod read;
mod remove;
mod spread;
#[cfg(test)]
mod tests;
mod tree;

use std::rc::Rc;

use self::facts::{Facts, Source};
use self::function::Function;
use self::generate::Generator;
pub use self::hints::Hints;
use self::layout::{Count, Id, Kind, Layout, Part, Row};
use self::read::Lines;
pub use self::tree::level_order;
use crate::game::rng::Rng;

/// The sizes of inputs, in turn. Most faults show on a handful of values.
const SIZES: [usize; 16] = [3, 2, 5, 1, 4, 8, 3, 6, 10, 14, 5, 4, 20, 7, 6, 40];
const LARGE_SIZES: [usize; 3] = [70, 130, 300];
const MAX_TOKENS: usize = 1_000;
const MAX_SCALED_TOKENS: usize = 1_000_000;

/// A test's input, or its start.
pub struct Example {
    pub text: String,
    pub is_cut: bool,
    pub is_sample: bool,
}

pub struct Shape {
    layout: Layout,
    /// Reads and writes in the layout's place.
    function: Option<Function>,
    facts: Vec<Facts>,
    samples: Vec<Row>,
    /// For each way that some test has, whether it ends in a line feed.
    endings: Vec<bool>,
    /// With no validator to ask, inputs keep to every rule that the tests keep to.
    is_validated: bool,
}

/// One way to make an input smaller, by any number of steps up to `most`. Some steps give nothing.
pub struct Reduction<'a, T> {
    pub most: u64,
    pub apply: Box<dyn Fn(u64) -> Option<T> + 'a>,
}

impl<'a, T: 'a> Reduction<'a, T> {
    pub fn new(most: u64, apply: impl Fn(u64) -> Option<T> + 'a) -> Self {
        Self { most, apply: Box::new(apply) }
    }

    pub fn and_then<U>(self, then: impl Fn(T) -> Option<U> + 'a) -> Reduction<'a, U> {
        Reduction { most: self.most, apply: Box::new(move |steps| then((self.apply)(steps)?)) }
    }
}

impl Shape {
    pub fn learn(mut examples: Vec<Example>, is_validated: bool) -> Self {
        examples.sort_by_key(|example| example.text.len());
        let tests: Vec<_> = examples.iter().map(|example| Lines::new(&example.text, example.is_cut)).collect();
        let mut shape = Self::blank(learn::layout(&tests), is_validated);
        for (index, (example, test)) in examples.iter().zip(&tests).enumerate() {
            if let Ok(row) = shape.layout.read(test) {
                shape.observe(index, example, row);
            }
        }
        shape
    }

    fn blank(layout: Layout, is_validated: bool) -> Self {
        Self {
            facts: facts::blank(&layout),
            layout,
            function: None,
            samples: Vec::new(),
            endings: Vec::new(),
            is_validated,
        }
    }

    fn observe(&mut self, index: usize, example: &Example, row: Row) {
        let tests = [index, if example.is_sample { usize::MAX } else { index }];
        let measures = &mut vec![None; self.facts.len()];
        facts::observe(&mut self.facts, &row, measures, &Source { tests: &tests, is_cut: example.is_cut });
        let ending = example.is_cut || example.text.ends_with('\n');
        if !self.endings.contains(&ending) {
            self.endings.push(ending);
        }
        if example.is_sample && !example.is_cut {
            self.samples.push(row);
        }
    }

    /// The same input for the same number. Only a validator can say whether it is legal, if there is one.
    pub fn generate(&self, number: usize) -> Option<String> {
        let sample = self.samples.get(number / 7 % self.samples.len().max(1));
        self.made(number, sample.filter(|_| number % 7 == 6), &Hints::default())
    }

    /// An input much like this one.
    pub fn vary(&self, number: usize, input: &str) -> Option<String> {
        self.made(number, Some(&self.read(input)?), &Hints::default())
    }

    /// An input with some of a program's own numbers and texts in it.
    pub fn hinted(&self, number: usize, hints: &Hints) -> Option<String> {
        self.made(number, None, hints)
    }

    pub fn size_of(number: usize) -> usize {
        if number % 41 == 40 { LARGE_SIZES[number / 41 % 3] } else { SIZES[number % SIZES.len()] }
    }

    fn made(&self, number: usize, sample: Option<&Row>, hints: &Hints) -> Option<String> {
        let rng = &mut Rng::new(number as u64);
        let size = Self::size_of(number);
        let doubt = if self.is_validated { [0, 10, 0, 25, 10][number % 5] } else { 0 };
        let ends_line = self.endings.get(rng.below(self.endings.len().max(1))).copied().unwrap_or(true);
        (0..8).find_map(|_| {
            self.checked(Generator::new(self, size, doubt, MAX_TOKENS, rng).input(sample, hints)?, ends_line)
        })
    }

    /// How large an input's size may be, if it has one.
    pub fn max_size(&self) -> Option<usize> {
        self.size_ids().iter().map(|id| self.facts[*id].blurred().1).max().and_then(|most| most.try_into().ok())
    }

    /// An input of about this size, to time a program on.
    pub fn of_size(&self, size: usize, attempt: u64) -> Option<String> {
        let rng = &mut Rng::new(size as u64 ^ attempt << 48);
        let row = Generator::new(self, size, 0, MAX_SCALED_TOKENS, rng).scaled()?;
        self.written(row, self.endings.contains(&true))
    }

    /// The ways to make an input smaller: the boldest first.
    pub fn reductions(&self, input: &str) -> Vec<Reduction<'_, String>> {
        let ends_line = input.ends_with('\n');
        let mut all = Vec::new();
        let row = self.read(input).map(Rc::new);
        if let Some(row) = &row {
            let edits = [lower::flattenings(self, row), remove::removals(self, row), lower::lowerings(self, row)];
            all.extend(edits.into_iter().flatten().map(|it| it.and_then(move |row| self.checked(row, ends_line))));
        }
        if self.is_validated && self.function.is_none() {
            // The layout may have missed something. Where it explains every length, it rules most of these out unasked.
            let is_loose = row.is_none() || self.facts.iter().any(|facts| facts.count == Some(Count::Free));
            let fits = move |text: String| {
                (is_loose || self.read(&text).is_some_and(|row| self.keeps_lengths(&row))).then_some(text)
            };
            all.extend(remove::from_text(input, row.is_none()).into_iter().map(|it| it.and_then(fits)));
        }
        all
    }

    /// Whether an input from elsewhere may be tried.
    pub fn allows(&self, input: &str) -> bool {
        self.is_validated
            || self.endings.contains(&input.ends_with('\n')) && self.read(input).is_some_and(|row| self.covers(&row))
    }

    pub fn may_lack_line_feed(&self) -> bool {
        self.endings.contains(&false)
    }

    fn read(&self, input: &str) -> Option<Row> {
        match &self.function {
            Some(function) => function.read(input),
            None => self.layout.read(&Lines::new(input, false)).ok(),
        }
    }

    fn written(&self, mut row: Row, ends_line: bool) -> Option<String> {
        if let Some(function) = &self.function {
            return function.write(&row);
        }
        remove::mend_counts(self, &mut row)?;
        let mut text = self.layout.write(&row);
        if !ends_line && text.ends_with('\n') {
            text.pop();
        }
        Some(text)
    }

    fn checked(&self, row: Row, ends_line: bool) -> Option<String> {
        let text = self.written(row, ends_line)?;
        let row = self.read(&text)?;
        (self.is_validated || self.covers(&row)).then_some(text)
    }

    /// Whether each word is as long as the number that gives its length, which reading does not check.
    fn keeps_lengths(&self, row: &Row) -> bool {
        let mut measures: Vec<Option<i64>> = vec![None; self.facts.len()];
        let mut keeps = true;
        layout::each(row, &mut |node| {
            let wanted = self.length_of(node.id()).and_then(|(of, plus)| measures[of]?.checked_add(plus));
            keeps &= wanted.is_none_or(|wanted| wanted == node.measure());
            measures[node.id()] = Some(node.measure());
        });
        keeps
    }

    fn covers(&self, row: &Row) -> bool {
        let mut seen = facts::blank(&self.layout);
        facts::observe(&mut seen, row, &mut vec![None; self.facts.len()], &Source { tests: &[], is_cut: false });
        (0..seen.len()).all(|id| self.facts[id].covers(&seen[id], self.layout.kinds[id]))
    }

    fn is_number(&self, id: Id) -> bool {
        self.layout.kinds[id] != Kind::Word && self.facts[id].count.is_none()
    }

    /// The earlier measure that a word or a free list is always as long as, and what is added to it.
    fn length_of(&self, id: Id) -> Option<(Id, i64)> {
        let facts = &self.facts[id];
        let gap = facts.gaps.iter().rev().find(|gap| gap.is_constant());
        gap.filter(|_| !self.is_number(id) && facts.low < facts.high).map(|gap| (gap.to, gap.least))
    }

    /// Whether this number says how long something is.
    fn is_count(&self, id: Id) -> bool {
        (0..self.facts.len()).any(|other| {
            self.facts[other].count.as_ref().is_some_and(|count| count.ids().contains(&id))
                || self.length_of(other).is_some_and(|(of, _)| of == id)
        })
    }

    /// The number of things, such as vertices, of which this number names one.
    fn index_into(&self, id: Id) -> Option<Id> {
        let facts = &self.facts[id];
        let is_index =
            self.layout.kinds[id] == Kind::INTEGER && self.is_number(id) && facts.high > 2 && !self.is_count(id);
        let names = |gap: &&facts::Gap| matches!((facts.low, gap.most), (0, -1 | 0) | (1 | 2, 0) | (1, -1));
        let is_outer = |gap: &&facts::Gap| self.facts[gap.to].seen > 0 && self.facts[gap.to].parent != facts.parent;
        facts.gaps.iter().rev().filter(is_outer).find(names).filter(|_| is_index).map(|gap| gap.to)
    }

    /// Whether this is a list of cases, each with sizes of its own, or the number of them.
    fn counts_cases(&self, id: Id) -> bool {
        if self.function.is_some() {
            return id == 0;
        }
        self.layout.parts.iter().any(|part| {
            let Part::List { id: list, count, body } = part else { return false };
            let has_size = |part: &Part| matches!(part, Part::Token(inner) if self.is_count(*inner));
            let is_whole_input =
                self.facts.iter().filter(|facts| facts.parent.is_none() && facts.seen > 0).count() <= 2;
            (*list == id || count.ids().contains(&id)) && is_whole_input && body.iter().any(has_size)
        })
    }

    /// The lengths that grow with the input. If none can be large, its largest numbers stand in.
    fn size_ids(&self) -> Vec<Id> {
        let varies = |id: &Id| self.facts[*id].low < self.facts[*id].high && !self.counts_cases(*id);
        let is_length = |id: &Id| !self.is_number(*id) || self.is_count(*id) || self.has_indices(*id);
        let (lengths, numbers): (Vec<_>, Vec<_>) = (0..self.facts.len()).filter(varies).partition(is_length);
        let is_large = |id: &Id| self.facts[*id].high >= 12;
        if lengths.iter().any(is_large) {
            return lengths;
        }
        numbers.into_iter().filter(|id| is_large(id) && self.layout.kinds[*id] == Kind::INTEGER).collect()
    }

    fn has_indices(&self, id: Id) -> bool {
        (0..self.facts.len()).any(|other| self.index_into(other) == Some(id))
    }
}
