//! Draws the arguments of one call. They may break a constraint that no `Domain` holds, and must be checked.

use std::collections::{BTreeMap, HashSet};

use super::draw::{Draw, MAX_ELEMENTS, Values};
use crate::game::rng::Rng;
use crate::problem::shape::level_order;
use crate::problem::signature::constraints::{Bound, Bounds, Domain, Measure, Order};
use crate::problem::signature::{Parameter, Scalar, Signature, Structure, Value};

pub struct Drawer<'a> {
    draw: &'a Draw,
    rng: &'a mut Rng,
    /// The share of each length's range to use, in percent. It falls until a rule such as `m * n <= 1000` holds.
    share: i64,
    /// How many values, or letters, there are to choose from.
    width: i64,
    /// Of a short list of choices, whether the first or the last is by far the most common.
    favourite: Option<bool>,
    measures: BTreeMap<Measure, i64>,
}

impl<'a> Drawer<'a> {
    pub fn new(draw: &'a Draw, attempt: usize, rng: &'a mut Rng) -> Self {
        let (width, favourite) = match (draw.values, draw.size) {
            (Values::Mixed, Some(_)) => {
                ([2, 3, 5, 10, 10, 30, i64::MAX][rng.below(7)], [None, Some(false), Some(true)][rng.below(3)])
            }
            (Values::Small, Some(_)) => (rng.between(2, 10), [None, Some(false), Some(true)][rng.below(3)]),
            (Values::Small, None) => (50, Some(false)),
            (Values::Extreme, _) => (i64::MAX, Some(true)),
            (Values::Mixed | Values::Rising, _) => (i64::MAX, None),
        };
        Self { draw, rng, share: 100 - (attempt / 5 * 5) as i64, width, favourite, measures: BTreeMap::new() }
    }

    fn range(&self, all: &[&Bounds]) -> (i64, i64) {
        let number = |bound: &Bound| match *bound {
            Bound::Int(number) => Some(number),
            Bound::Of { measure, offset } => Some(self.measures.get(&measure)?.saturating_add(offset)),
            Bound::Double(_) => None,
        };
        let low = all.iter().flat_map(|bounds| &bounds.least).filter_map(number).max().unwrap_or(0);
        (low, all.iter().flat_map(|bounds| &bounds.most).filter_map(number).min().unwrap_or(low).max(low))
    }

    pub fn call(&mut self, signature: &Signature, domains: &[Domain]) -> Vec<Value> {
        for (parameter, domain) in domains.iter().enumerate() {
            for (depth, bounds) in domain.lengths.iter().enumerate() {
                let length = self.length(bounds, self.draw.size);
                self.measures.insert(Measure::Length { parameter, depth }, length as i64);
            }
        }
        let each = signature.parameters.iter().zip(domains).enumerate();
        let is_lone = |it: &Parameter| it.kind.depth() == 0 && matches!(it.kind.scalar(), Scalar::Int | Scalar::Long);
        for (parameter, (_, domain)) in each.clone().filter(|(_, (it, _))| is_lone(it)) {
            let number = self.lone_number(domain, if domains.len() == 1 { 2 } else { 3 });
            self.measures.insert(Measure::Value { parameter }, number);
        }
        let value = |(parameter, (it, domain))| match self.measures.get(&Measure::Value { parameter }) {
            Some(number) => Value::Int(*number),
            None => self.nested(parameter, it, domain, 0),
        };
        each.map(value).collect()
    }

    fn length(&mut self, bounds: &Bounds, size: Option<usize>) -> usize {
        let (low, high) = self.range(&[bounds]);
        let low = low.clamp(0, MAX_ELEMENTS);
        let high = low.max(high.min(MAX_ELEMENTS) * self.share / 100);
        let Some(size) = size else { return high as usize };
        // Where the largest length is small the cost is steep, and many cases near it would be too slow together.
        let high =
            low.max((size as i64).min(if self.draw.cases > 10 && high > 6 { (high * 2 / 3).max(6) } else { high }));
        self.rng.between(low, high).max(self.rng.between(low, high)) as usize
    }

    /// Such a number is usually a size too, as an amount or a capacity is.
    fn lone_number(&mut self, domain: &Domain, per_size: i64) -> i64 {
        let (low, high) = self.range(&[&domain.values]);
        match (self.draw.size, self.draw.values, &domain.choices) {
            (_, _, Some(choices)) => choices[self.rng.below(choices.len())],
            (Some(size), ..) => self.near_zero(low, high, (size as i64).saturating_mul(per_size).saturating_add(1)),
            (None, Values::Extreme, _) if self.share == 100 => high,
            (None, ..) => {
                let top = i128::from(low) + i128::from(high.abs_diff(low)) * i128::from(self.share) / 100;
                self.rng.between((top - (top - i128::from(low)) / 8) as i64, top as i64)
            }
        }
    }

    fn near_zero(&mut self, low: i64, high: i64, width: i64) -> i64 {
        if width == i64::MAX {
            return self.rng.between(low, high);
        }
        let start = (-width / 2).min(high.saturating_sub(width - 1)).max(low);
        self.rng.between(start, start.saturating_add(width - 1).min(high))
    }

    fn nested(&mut self, parameter: usize, it: &Parameter, domain: &Domain, depth: usize) -> Value {
        let Some(bounds) = domain.lengths.get(depth) else { return self.scalar(it.kind.scalar(), domain, None, 0) };
        let is_text = depth == it.kind.depth();
        let length = match self.measures.get(&Measure::Length { parameter, depth }) {
            Some(length) if depth == 0 || domain.rectangular => *length as usize,
            // Short words have a chance to occur in a longer text.
            _ if is_text => self.length(bounds, Some(self.draw.size.map_or(20, |size| (size / 2).clamp(2, 4)))),
            _ => self.length(bounds, self.draw.size),
        };
        let is_innermost = depth + 1 == domain.lengths.len();
        let is_distinct = domain.distinct && depth + 1 == it.kind.depth().max(1) || domain.distinct_rows && depth == 0;
        let mut seen = HashSet::new();
        let mut elements = Vec::new();
        for _ in 0..length.saturating_mul(20) {
            if elements.len() == length {
                break;
            }
            let column = Some(elements.len()).filter(|_| depth == 1);
            let element = match is_innermost {
                true => self.scalar(it.kind.scalar(), domain, column, if is_distinct { 2 * length as i64 } else { 0 }),
                false => self.nested(parameter, it, domain, depth + 1),
            };
            elements.extend((!is_distinct || seen.insert(element.to_string())).then_some(element));
        }
        let rising = Some(Order { descending: false, strict: false });
        let rising = rising.filter(|_| self.draw.values == Values::Rising && is_innermost && domain.columns.is_empty());
        if let Some(order) = if depth == 0 { domain.sorted } else { domain.sorted_rows }.or(rising) {
            elements.sort_by(|one, other| one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal));
            elements.dedup_by(|one, other| order.strict && one == other);
            if order.descending {
                elements.reverse();
            }
        }
        match it.kind.structure() {
            Structure::Tree => self.tree(&elements, domain.search_tree),
            _ if is_text => Value::String(
                elements.iter().filter_map(|it| if let Value::Char(it) = it { Some(*it) } else { None }).collect(),
            ),
            _ => Value::Array(elements),
        }
    }

    fn scalar(&mut self, kind: Scalar, domain: &Domain, column: Option<usize>, least_width: i64) -> Value {
        if let Some(alphabet) = &domain.alphabet {
            return Value::Char(self.letter(alphabet, least_width));
        } else if kind == Scalar::Bool {
            return Value::Bool(self.one_of(&[false, true]));
        } else if let Some(choices) = &domain.choices {
            return Value::Int(self.one_of(choices));
        }
        let own = column.and_then(|column| domain.columns.get(&column));
        let (low, high) = self.range(&Vec::from_iter(own.into_iter().chain([&domain.values])));
        let margin = ((high.abs_diff(low) / 100) as i64).max(least_width).min(high.saturating_sub(low));
        Value::Int(match self.draw.values {
            _ if high.abs_diff(low) == 1 => self.one_of(&[low, high]),
            Values::Extreme if high <= 0 => self.rng.between(low, low + margin),
            Values::Extreme => self.rng.between(high - margin, high),
            _ => self.near_zero(low, high, self.width.max(least_width)),
        })
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        let odds = if self.draw.size.is_some() { 2 } else { 20 };
        match self.favourite.filter(|_| self.rng.below(odds) > 0) {
            Some(is_last) => choices[if is_last { choices.len() - 1 } else { 0 }],
            None => choices[self.rng.below(choices.len())],
        }
    }

    /// Few letters make strings match. Signs among letters, such as wildcards, are always kept.
    fn letter(&mut self, alphabet: &[char], least_width: i64) -> char {
        let width =
            if self.favourite.is_some() && self.draw.size.is_none() { 2 } else { self.width.saturating_add(1) / 2 };
        let width = usize::try_from(width.max(2).max(least_width)).unwrap_or(usize::MAX);
        let start = alphabet.iter().position(char::is_ascii_lowercase);
        let Some(start) = start.filter(|_| alphabet.len() > 4 && width < 26) else {
            let among = if self.rng.below(4) == 0 { usize::MAX } else { width + 1 }.min(alphabet.len());
            return if alphabet.len() <= 4 { self.one_of(alphabet) } else { alphabet[self.rng.below(among)] };
        };
        let signs: Vec<_> = alphabet.iter().filter(|symbol| !symbol.is_alphanumeric()).take(3).collect();
        match self.rng.below(if signs.is_empty() { 1 } else { 3 }) {
            2 => *signs[self.rng.below(signs.len())],
            _ => alphabet[start + self.rng.below(width.min(alphabet.len() - start))],
        }
    }

    fn tree(&mut self, values: &[Value], is_search_tree: bool) -> Value {
        let is_thin = matches!(self.draw.values, Values::Extreme | Values::Rising)
            || self.rng.below(5) == 0 && self.draw.size.is_some();
        let mut nodes = Vec::new();
        for (earlier, value) in values.iter().enumerate() {
            let Value::Int(value) = value else { continue };
            // The last two free places are the latest node's.
            let place = if is_thin { earlier.saturating_sub(self.rng.below(2)) } else { self.rng.below(earlier + 1) };
            nodes.push((*value, place as i64));
        }
        Value::Array(level_order(&nodes, is_search_tree))
    }
}
