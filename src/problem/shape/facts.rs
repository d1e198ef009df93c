//! What held in every test, for each place in a layout: ranges, bounds by earlier numbers, order and distinctness.

use std::collections::HashSet;

use super::graph::{self, Edges};
use super::layout::{Count, Id, Kind, Layout, Measures, Node, Part, Row, find};
use super::letters::Letters;
use crate::game::rng::Rng;

/// A number is compared with at most this many before it.
const MOST_COMPARED: usize = 10;

/// Each flag says what has been seen, so one that is false is a rule. They are about a node's measure.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The list that it is in.
    pub parent: Option<Id>,
    /// A list's own.
    pub count: Option<Count>,
    pub seen: usize,
    pub low: i64,
    pub high: i64,
    pub is_odd: bool,
    pub is_even: bool,
    pub gaps: Vec<Gap>,
    /// From one row of its list to the next.
    pub rises: bool,
    pub falls: bool,
    /// Twice in its list, as a whole.
    pub repeats: bool,
    pub letters: Letters,
    pub edges: Edges,
}

/// How far a measure lies above an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub to: Id,
    pub least: i64,
    pub most: i64,
    pub is_zero: bool,
}

impl Gap {
    pub fn unseen(to: Id) -> Self {
        Self { to, least: i64::MAX, most: i64::MIN, is_zero: false }
    }

    /// The rule that it suggests. A wide gap says only which of the two is larger.
    pub fn bounds(&self) -> (Option<i64>, Option<i64>) {
        let is_seen = self.least <= self.most;
        (
            (is_seen && self.least >= -1).then(|| self.least.min(1)),
            (is_seen && self.most <= 1).then(|| self.most.max(-1)),
        )
    }

    pub fn is_constant(&self) -> bool {
        self.least == self.most && self.least.unsigned_abs() <= 1
    }

    pub fn is_never_zero(&self) -> bool {
        self.least <= self.most && !self.is_zero
    }
}

/// Where an input comes from.
pub struct Source<'a> {
    /// See [`Letters::observe`].
    pub tests: &'a [usize],
    pub is_cut: bool,
}

/// Nothing seen yet, for each id.
pub fn blank(layout: &Layout) -> Vec<Facts> {
    fn place(layout: &Layout, parts: &[Part], parent: Option<Id>, mut visible: Vec<Id>, all: &mut [Facts]) {
        for part in parts {
            let (Part::Token(id) | Part::Text(id) | Part::List { id, .. } | Part::Choice { id, .. }) = *part else {
                continue;
            };
            all[id].parent = parent;
            let is_given =
                matches!(part, Part::List { count, .. } if !count.is_free()) || matches!(part, Part::Choice { .. });
            if !is_given {
                let alike =
                    visible.iter().rev().filter(|other| layout.kinds[**other].unit() == layout.kinds[id].unit());
                all[id].gaps = alike.take(MOST_COMPARED).map(|other| Gap::unseen(*other)).collect();
                visible.push(id);
            }
            match part {
                Part::List { count, body, .. } => {
                    all[id].count = Some(count.clone());
                    place(layout, body, Some(id), [&visible[..], &[id + 1]].concat(), all);
                }
                Part::Choice { arms, .. } => {
                    arms.iter().for_each(|(_, arm)| place(layout, arm, parent, visible.clone(), all))
                }
                _ => {}
            }
        }
    }
    let mut all = vec![Facts::default(); layout.kinds.len()];
    place(layout, &layout.parts, None, Vec::new(), &mut all);
    all
}

pub fn observe(all: &mut [Facts], row: &[Node], measures: &mut Measures, source: &Source) {
    for node in row {
        let facts = &mut all[node.id()];
        let measure = Some(node.measure()).filter(|_| !(source.is_cut && matches!(node, Node::List(..))));
        measure.into_iter().for_each(|measure| facts.observe(measure, measures));
        measures[node.id()] = measure;
        match node {
            Node::Word(_, word) => {
                facts.letters.observe(word, source.tests);
                if facts.parent.is_none() && !source.is_cut {
                    facts.letters.observe_totals([&word[..]].into_iter());
                }
            }
            Node::List(id, rows) => {
                for (index, row) in rows.iter().enumerate() {
                    measures[id + 1] = Some(index as i64 + 1);
                    observe(all, row, measures, source);
                }
                let whole = &rows[..rows.len().saturating_sub(source.is_cut.into())];
                for column in (0..all.len()).filter(|column| all[*column].parent == Some(*id)).collect::<Vec<_>>() {
                    all[column].observe_column(column, whole, source.is_cut);
                }
                graph::observe(&mut all[*id].edges, whole, &measures[..*id], source.is_cut);
            }
            Node::Number(..) | Node::Arm(..) => {}
        }
    }
}

impl Facts {
    fn observe(&mut self, measure: i64, measures: &Measures) {
        self.low = if self.seen == 0 { measure } else { self.low.min(measure) };
        self.high = if self.seen == 0 { measure } else { self.high.max(measure) };
        self.seen += 1;
        self.is_odd |= measure % 2 != 0;
        self.is_even |= measure % 2 == 0;
        for gap in &mut self.gaps {
            let Some(above) = measures[gap.to].map(|other| measure.saturating_sub(other)) else { continue };
            *gap = Gap {
                least: gap.least.min(above),
                most: gap.most.max(above),
                is_zero: gap.is_zero || above == 0,
                ..*gap
            };
        }
    }

    fn observe_column(&mut self, id: Id, rows: &[Row], is_cut: bool) {
        let column: Vec<_> = rows.iter().filter_map(|row| find(row, id)).collect();
        self.rises |= column.windows(2).any(|pair| pair[0].measure() < pair[1].measure());
        self.falls |= column.windows(2).any(|pair| pair[0].measure() > pair[1].measure());
        self.repeats = self.repeats || column.iter().collect::<HashSet<_>>().len() < column.len();
        let words =
            column.iter().filter_map(|node| if let Node::Word(_, word) = node { Some(&word[..]) } else { None });
        if !is_cut && words.clone().next().is_some() {
            self.letters.observe_totals(words);
        }
    }

    /// Whether what was seen of another input keeps to these rules.
    pub fn covers(&self, other: &Self, kind: Kind) -> bool {
        let is_number = kind != Kind::Word && self.count.is_none();
        let keeps = |(rule, seen): (&Gap, &Gap)| {
            let (least, most) = rule.bounds();
            least.is_none_or(|least| seen.least >= least)
                && most.is_none_or(|most| seen.most <= most)
                && !(rule.is_never_zero() && seen.is_zero)
        };
        // Rows and words may come in any order of length, unless all are as long as one another.
        let is_free_order = !is_number && (self.rises || self.falls);
        let flags =
            |it: &Self| [it.is_odd, it.is_even, it.rises && !is_free_order, it.falls && !is_free_order, it.repeats];
        other.seen == 0
            || self.seen > 0
                && (self.low..=self.high).contains(&other.low)
                && other.high <= self.high
                && flags(self).into_iter().zip(flags(other)).all(|(allowed, seen)| allowed || !seen)
                && self.gaps.iter().zip(&other.gaps).all(keeps)
                && self.letters.covers(&other.letters)
                && self.edges.covers(&other.edges)
    }

    /// Drops each rule by this chance in a hundred, since tests may keep to one that the problem does not have.
    pub fn doubt(&mut self, percent: usize, unit: i64, rng: &mut Rng) {
        let percent = if self.seen < 12 { percent * 2 } else { percent };
        let mut drops = |times: usize| rng.below(100) < percent * times;
        // A bound that is met exactly is seldom there by chance.
        self.gaps.retain(|gap| {
            !drops(if gap.least.unsigned_abs().min(gap.most.unsigned_abs()) <= 1 { 1 } else { 4 }) || gap.is_constant()
        });
        for flag in [&mut self.is_odd, &mut self.is_even, &mut self.rises, &mut self.falls, &mut self.repeats] {
            *flag |= drops(1);
        }
        self.edges.doubt(&mut || drops(1));
        if drops(1) {
            self.letters.forget_pattern();
        }
        if drops(4) {
            self.low = self.low.min(unit);
        }
        if drops(1) && drops(1) {
            self.low = self.low.min(0);
        }
        if drops(2) && self.low < self.high {
            let round = |value: u64| 10u64.checked_pow(value.saturating_sub(1).checked_ilog10().unwrap_or(0) + 1);
            let round = |value: i64| round(value.unsigned_abs()).and_then(|it| i64::try_from(it).ok());
            self.high = round(self.high).filter(|_| self.high > 2).unwrap_or(self.high);
            self.low = round(self.low).filter(|_| self.low < -2).map_or(self.low, |it| -it);
        }
    }

    /// The range, without the exact digits of a bound that only a hidden test shows.
    pub fn blurred(&self) -> (i64, i64) {
        let is_natural =
            |size: u64| (size - 1..=size + 1).any(|near| near.is_power_of_two() || near == 10u64.pow(near.ilog10()));
        let step = |bound: i64| match bound.unsigned_abs() {
            size if size < 10_000 || is_natural(size) => 1,
            size => 10i64.pow((size / 10).min(self.high.abs_diff(self.low) / 20).max(1).ilog10()),
        };
        let low = self.low.saturating_add(self.low.saturating_neg().rem_euclid(step(self.low)));
        let high = self.high.saturating_sub(self.high.rem_euclid(step(self.high)));
        (low, high)
    }
}
