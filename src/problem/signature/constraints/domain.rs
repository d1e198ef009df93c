//! The rules as plain data, for making cases. A rule that has no place here, such as `m * n <= 100` or `x != 0`, is
//! left out, so what is made must still be checked.

use std::collections::BTreeMap;

use super::expression::{Expression, Index, Number, Operator, Path, Relation};
use super::{Constraints, Order, Rule};
use crate::problem::signature::{Scalar, Signature};

/// What one parameter may be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Domain {
    /// One for each depth, outermost first, and then one for a string's own length. A tree's is its number of nodes.
    pub lengths: Vec<Bounds>,
    /// Of each number in it.
    pub values: Bounds,
    /// Further bounds on a grid's columns, as from `0 <= edges[i][1] < n`.
    pub columns: BTreeMap<usize, Bounds>,
    /// The only numbers that it may hold.
    pub choices: Option<Vec<i64>>,
    /// In order.
    pub alphabet: Option<Vec<char>>,
    /// Of its elements: a grid's rows, or a lone string's characters.
    pub sorted: Option<Order>,
    /// Within each of its elements.
    pub sorted_rows: Option<Order>,
    /// Whether all of its scalars differ, or a lone string's characters.
    pub distinct: bool,
    pub distinct_rows: bool,
    /// Whether its rows, or its strings, have one length.
    pub rectangular: bool,
    /// Smaller values lie to the left, and larger to the right.
    pub search_tree: bool,
}

/// All of them hold, and each includes its end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bounds {
    pub least: Vec<Bound>,
    pub most: Vec<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Int(i64),
    /// Only on doubles.
    Double(f64),
    /// Always of an earlier measure, in their order. The values in arrays come after them all.
    Of {
        measure: Measure,
        offset: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// Past depth 0, that of the first element.
    Length { parameter: usize, depth: usize },
    /// A parameter that is one number.
    Value { parameter: usize },
}

/// What bounds can be put on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Measure(Measure),
    Elements { parameter: usize, column: Option<usize> },
}

impl Constraints {
    /// One for each parameter.
    pub fn domains(&self, signature: &Signature) -> Vec<Domain> {
        let unbounded = signature.parameters.iter().map(|parameter| {
            let lengths = parameter.kind.depth() + usize::from(parameter.kind.scalar() == Scalar::String);
            Domain { lengths: vec![Bounds::default(); lengths], ..Domain::default() }
        });
        let mut domains = Domains { signature, all: unbounded.collect() };
        let mut pairs = Vec::new();
        for (_, rule) in &self.rules {
            domains.add(rule);
            let Rule::Compare(left, relation, right) = rule else { continue };
            match relation {
                Relation::Unequal => {}
                Relation::Equal => pairs.extend([(left, right, false), (right, left, false)]),
                _ => pairs.push((left, right, *relation == Relation::Below)),
            }
        }
        for &(lower, upper, is_strict) in &pairs {
            domains.bound(lower, upper, is_strict);
        }
        // Numbers pass along chains such as `1 <= k <= n <= 100`.
        for &(lower, upper, is_strict) in pairs.iter().cycle().take(pairs.len() * signature.parameters.len()) {
            domains.pass_on(lower, upper, is_strict);
        }
        domains.all
    }
}

struct Domains<'a> {
    signature: &'a Signature,
    all: Vec<Domain>,
}

impl Domains<'_> {
    fn add(&mut self, rule: &Rule) {
        match rule {
            Rule::Compare(left, Relation::Equal, right) => {
                for (rows, other) in [(left, right), (right, left)] {
                    if let Expression::Length(Path { parameter, indices }) = rows
                        && matches!(indices[..], [Index::Each(_)])
                        && other.terms().into_iter().all(is_single)
                    {
                        self.all[*parameter].rectangular = true;
                    }
                }
            }
            Rule::OneOf(path, choices) => {
                if let Some(slot) = slot(&Expression::Value(path.clone())) {
                    self.bounds(slot).least.extend(choices.iter().min().copied().map(Bound::Int));
                    self.bounds(slot).most.extend(choices.iter().max().copied().map(Bound::Int));
                }
                if is_everywhere(path) {
                    self.all[path.parameter].choices = Some(choices.clone());
                }
            }
            Rule::Alphabet(path, alphabet) if is_everywhere(path) => {
                let known = self.all[path.parameter].alphabet.get_or_insert_with(|| alphabet.clone());
                known.retain(|symbol| alphabet.contains(symbol));
            }
            Rule::Sorted(path, order) => match path.indices[..] {
                [] => self.all[path.parameter].sorted = Some(*order),
                [Index::Each(_)] => self.all[path.parameter].sorted_rows = Some(*order),
                _ => {}
            },
            Rule::Distinct(path) if is_everywhere(path) => {
                let domain = &mut self.all[path.parameter];
                let is_of_rows = path.indices.len() < self.signature.parameters[path.parameter].kind.depth();
                *if is_of_rows { &mut domain.distinct_rows } else { &mut domain.distinct } = true;
            }
            Rule::SearchTree(parameter) => {
                self.all[*parameter].search_tree = true;
                self.all[*parameter].distinct = true;
            }
            _ => {}
        }
    }

    fn bounds(&mut self, slot: Slot) -> &mut Bounds {
        match slot {
            Slot::Measure(Measure::Length { parameter, depth }) => &mut self.all[parameter].lengths[depth],
            Slot::Measure(Measure::Value { parameter }) | Slot::Elements { parameter, column: None } => {
                &mut self.all[parameter].values
            }
            Slot::Elements { parameter, column: Some(column) } => {
                self.all[parameter].columns.entry(column).or_default()
            }
        }
    }

    fn is_real(&self, slot: Slot) -> bool {
        let (Slot::Measure(Measure::Value { parameter }) | Slot::Elements { parameter, .. }) = slot else {
            return false;
        };
        self.signature.parameters[parameter].kind.scalar() == Scalar::Double
    }

    fn bound(&mut self, lower: &Expression, upper: &Expression, is_strict: bool) {
        let gap = i64::from(is_strict);
        match (lower, shifted(lower), upper, shifted(upper)) {
            (Expression::Number(least), _, _, Some((slot, shift))) => self.limit(slot, *least, shift, -1, is_strict),
            (_, Some((slot, shift)), Expression::Number(most), _) => self.limit(slot, *most, shift, 1, is_strict),
            (_, Some((low, low_shift)), _, Some((high, high_shift))) if !self.is_real(low) && !self.is_real(high) => {
                let offset = high_shift - low_shift - gap;
                match (low, high) {
                    (_, Slot::Measure(measure)) if high < low => {
                        self.bounds(low).most.push(Bound::Of { measure, offset })
                    }
                    (Slot::Measure(measure), _) if low < high => {
                        self.bounds(high).least.push(Bound::Of { measure, offset: -offset });
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// `side` is 1 for an upper limit, and -1 for a lower.
    fn limit(&mut self, slot: Slot, limit: Number, shift: i64, side: i128, is_strict: bool) {
        let limit = limit.apply(Operator::Subtract, Number::Whole(shift.into()));
        // Mirrored, so that it is always an upper limit.
        let mirrored = limit.apply(Operator::Multiply, Number::Whole(side));
        let bound = if self.is_real(slot) {
            Bound::Double(if is_strict { mirrored.real().next_down() } else { mirrored.real() } * side as f64)
        } else {
            let (whole, is_exact) = match mirrored {
                Number::Whole(whole) => (whole, true),
                Number::Real(real) => (real.floor() as i128, real.fract() == 0.0),
            };
            let whole = whole.saturating_sub((is_strict && is_exact).into()).saturating_mul(side);
            Bound::Int(whole.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
        };
        let Bounds { least, most } = self.bounds(slot);
        let known = if side > 0 { most } else { least };
        if !known.contains(&bound) {
            known.push(bound);
        }
    }

    fn pass_on(&mut self, lower: &Expression, upper: &Expression, is_strict: bool) {
        let Some(((low, low_shift), (high, high_shift))) = shifted(lower).zip(shifted(upper)) else { return };
        let numbers = |bounds: &[Bound], shift: i64| -> Vec<i128> {
            let numbers = bounds.iter().filter_map(|bound| if let Bound::Int(it) = bound { Some(*it) } else { None });
            numbers.map(|number| i128::from(number) + i128::from(shift)).collect()
        };
        if let Some(least) = numbers(&self.bounds(low).least, low_shift).into_iter().max() {
            self.limit(high, Number::Whole(least), high_shift, -1, is_strict);
        }
        if let Some(most) = numbers(&self.bounds(high).most, high_shift).into_iter().min() {
            self.limit(low, Number::Whole(most), low_shift, 1, is_strict);
        }
    }
}

fn is_everywhere(path: &Path) -> bool {
    path.indices.iter().all(|index| matches!(index, Index::Each(_)))
}

fn is_single(term: &Expression) -> bool {
    term.path().is_some_and(|path| path.indices.iter().all(|index| matches!(index, Index::At(_))))
}

/// A slot with a whole number added to it.
fn shifted(expression: &Expression) -> Option<(Slot, i64)> {
    let Expression::Apply(term, operator, number) = expression else { return Some((slot(expression)?, 0)) };
    let Expression::Number(Number::Whole(shift)) = **number else { return None };
    let shift = i64::from(i32::try_from(shift).ok()?);
    match operator {
        Operator::Add => Some((slot(term)?, shift)),
        Operator::Subtract => Some((slot(term)?, -shift)),
        _ => None,
    }
}

fn slot(term: &Expression) -> Option<Slot> {
    let path @ &Path { parameter, ref indices } = term.path()?;
    match (term, &indices[..]) {
        (Expression::Length(_), _) if indices.iter().any(|index| matches!(index, Index::At(1..))) => None,
        (Expression::Length(_), _) => Some(Slot::Measure(Measure::Length { parameter, depth: indices.len() })),
        (_, []) => Some(Slot::Measure(Measure::Value { parameter })),
        (_, [Index::Each(_), Index::At(column)]) => Some(Slot::Elements { parameter, column: Some(*column) }),
        _ => is_everywhere(path).then_some(Slot::Elements { parameter, column: None }),
    }
}
