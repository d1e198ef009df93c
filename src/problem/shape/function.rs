//! The shape of a function's input. Its signature gives the layout, and its constraints give the rules.

use super::facts::{Facts, Gap};
use super::layout::{Count, Id, Kind, Layout, Node, Part, Row};
use super::letters::Letters;
use super::tree::{are_search_trees, level_order, placed};
use super::{Example, Shape};
use crate::problem::signature::constraints::{Bound, Bounds, Domain, Measure, Order};
use crate::problem::signature::{Scalar, Signature, Structure, Value};

const DOUBLE: Kind = Kind::Number { places: 3, least_places: 1 };
/// A grid whose rows all have up to this many cells is a list of tuples, such as edges or intervals.
const MOST_COLUMNS: usize = 4;
const MOST_CASES: i64 = 12;

pub struct Function {
    signature: Signature,
    /// In the order of the layout, in which whatever bounds an array's values comes before it.
    slots: Vec<Slot>,
}

/// Where a parameter is in the layout.
struct Slot {
    parameter: usize,
    scalar: Scalar,
    /// Outermost first.
    lists: Vec<Id>,
    /// Several for the columns of a tuple. A tree's node is its value, and then which free place it takes.
    cells: Vec<Id>,
    is_tuple: bool,
    is_tree: bool,
    is_search_tree: bool,
}

impl Shape {
    pub fn of_function(signature: &Signature, examples: Vec<Example>, is_validated: bool) -> Self {
        let tests: Vec<_> = examples
            .iter()
            .filter(|it| !it.is_cut)
            .filter_map(|it| Some((it, signature.read(&it.text).ok()?)))
            .collect();
        let constraints = signature.parsed_constraints().ok().filter(|_| !signature.constraints.is_empty());
        let domains = constraints.as_ref().map(|constraints| constraints.domains(signature));
        let cases: Vec<_> = tests.iter().flat_map(|(_, cases)| cases).collect();
        let (function, layout) = Function::new(signature, &cases, domains.as_deref());
        let mut shape = Self::blank(layout, is_validated);
        for (index, (example, cases)) in tests.iter().enumerate() {
            if let Some(row) = function.row(cases) {
                shape.observe(index, example, row);
            }
        }
        shape.endings = vec![true];
        let is_free = constraints.as_ref().map_or(!is_validated, |constraints| !constraints.limits_cases());
        let most_cases = shape.facts[0].high.max(if is_free { MOST_CASES } else { 1 });
        shape.facts[0].allow(1, most_cases);
        for slot in &function.slots {
            if let Some(domains) = &domains {
                function.constrain(slot, &domains[slot.parameter], &mut shape);
            }
            // Cases owe one another nothing.
            let outermost = &mut shape.facts[*slot.lists.first().unwrap_or(&slot.cells[0])];
            (outermost.rises, outermost.falls, outermost.repeats) = (true, true, true);
            if slot.is_tree {
                shape.facts[slot.cells[1]].allow(0, if slot.is_search_tree { 0 } else { 100_000 });
                shape.facts[slot.lists[0]].edges.doubt(&mut || true);
                let values = &mut shape.facts[slot.cells[0]];
                (values.rises, values.falls) = (true, true);
            }
        }
        shape.facts[0].edges.doubt(&mut || true);
        shape.function = Some(function);
        shape
    }
}

impl Facts {
    /// Any measures in this range, in any order.
    fn allow(&mut self, low: i64, high: i64) {
        *self = Self { low, high, seen: usize::MAX, parent: self.parent, count: self.count.take(), ..Self::default() };
        (self.is_odd, self.is_even, self.rises, self.falls, self.repeats) = (true, true, true, true, true);
        self.edges.doubt(&mut || true);
    }

    fn sort(&mut self, order: Option<Order>) {
        if let Some(Order { descending, strict }) = order {
            (self.rises, self.falls) = (!descending, descending);
            self.repeats &= !strict;
        }
    }
}

impl Function {
    fn new(signature: &Signature, cases: &[&Vec<Value>], domains: Option<&[Domain]>) -> (Self, Layout) {
        let bounds_values = |parameter| {
            let all = domains.into_iter().flatten().zip(&signature.parameters).filter(|(_, it)| it.kind.depth() > 0);
            let mut bounds = all
                .flat_map(|(it, _)| it.columns.values().chain([&it.values]))
                .flat_map(|it| it.least.iter().chain(&it.most));
            bounds.any(|bound| matches!(bound, Bound::Of { measure, .. } if *measure == Measure::Value { parameter }))
        };
        let mut order: Vec<_> = (0..signature.parameters.len()).collect();
        order.sort_by_key(|parameter| !bounds_values(*parameter));
        let mut kinds = vec![Kind::INTEGER; 2];
        let mut body = Vec::new();
        let mut slots = Vec::new();
        for parameter in order {
            let kind = signature.parameters[parameter].kind;
            let domain = domains.map(|domains| &domains[parameter]);
            let values = cases.iter().map(|case| &case[parameter]);
            let columns = (kind.structure() == Structure::Grid).then(|| columns(values.clone(), domain)).flatten();
            let is_tree = kind.structure() == Structure::Tree;
            let is_search_tree =
                is_tree && domain.map_or_else(|| are_search_trees(values), |domain| domain.search_tree);
            let lists: Vec<_> =
                (0..kind.depth() - usize::from(columns.is_some())).map(|depth| kinds.len() + 2 * depth).collect();
            kinds.extend(vec![Kind::INTEGER; 2 * lists.len()]);
            let cells: Vec<_> =
                (0..columns.unwrap_or(1 + usize::from(is_tree))).map(|column| kinds.len() + column).collect();
            let cell = match kind.scalar() {
                Scalar::Char | Scalar::String => Kind::Word,
                Scalar::Double => DOUBLE,
                Scalar::Bool | Scalar::Int | Scalar::Long => Kind::INTEGER,
            };
            kinds.extend(vec![cell; cells.len()]);
            let tokens = cells.iter().copied().map(Part::Token).collect();
            body.extend(lists.iter().rev().fold(tokens, |body, &id| vec![Part::List { id, count: Count::Free, body }]));
            slots.push(Slot {
                parameter,
                scalar: kind.scalar(),
                lists,
                cells,
                is_tuple: columns.is_some(),
                is_tree,
                is_search_tree,
            });
        }
        let layout = Layout { parts: vec![Part::List { id: 0, count: Count::Free, body }], kinds };
        (Self { signature: signature.clone(), slots }, layout)
    }

    /// Puts the constraints in place of what the tests suggest. A range that they leave open stays the tests'.
    fn constrain(&self, slot: &Slot, domain: &Domain, shape: &mut Shape) {
        let is_text = matches!(slot.scalar, Scalar::Char | Scalar::String);
        for (&list, bounds) in slot.lists.iter().zip(&domain.lengths) {
            self.bound(list, &[bounds], (1, 10), shape);
        }
        for (column, &id) in slot.cells.iter().enumerate().take(if slot.is_tree { 1 } else { usize::MAX }) {
            let letters = std::mem::take(&mut shape.facts[id].letters);
            match slot.scalar {
                Scalar::Bool => shape.facts[id].allow(0, 1),
                Scalar::Char => shape.facts[id].allow(1, 1),
                Scalar::String => self.bound(id, &Vec::from_iter(domain.lengths.last()), (1, 10), shape),
                _ => {
                    let own = domain.columns.get(&column).filter(|_| slot.is_tuple);
                    self.bound(id, &Vec::from_iter(own.into_iter().chain([&domain.values])), (0, 100), shape);
                }
            }
            let facts = &mut shape.facts[id];
            facts.letters = match &domain.alphabet {
                Some(alphabet) => Letters::from_alphabet(alphabet.iter().copied()),
                None if letters.alphabet.is_empty() && is_text => Letters::from_alphabet('a'..='z'),
                None => letters,
            };
            facts.repeats = !domain.distinct || slot.lists.is_empty();
            facts.sort(if slot.lists.len() == 2 {
                domain.sorted_rows
            } else {
                domain.sorted.filter(|_| !is_text && column == 0)
            });
        }
        let row = slot.lists.get(1).or(slot.cells.first().filter(|_| is_text && slot.lists.len() == 1));
        if let Some(&row) = row.filter(|_| domain.rectangular) {
            (shape.facts[row].rises, shape.facts[row].falls) = (false, false);
        }
        if slot.is_tuple {
            shape.facts[slot.lists[0]].edges.repeats = !domain.distinct_rows;
        }
    }

    fn bound(&self, id: Id, all: &[&Bounds], usual: (i64, i64), shape: &mut Shape) {
        let unit = shape.layout.kinds[id].unit();
        let number = |bound: &Bound| match *bound {
            Bound::Int(value) => Some(value.saturating_mul(unit)),
            Bound::Double(value) => Some((value * unit as f64) as i64),
            Bound::Of { .. } => None,
        };
        let least = all.iter().flat_map(|bounds| &bounds.least);
        let most = all.iter().flat_map(|bounds| &bounds.most);
        let facts = &mut shape.facts[id];
        let seen = if facts.seen > 0 { (facts.low, facts.high) } else { (usual.0 * unit, usual.1 * unit) };
        let high = most.clone().filter_map(number).min();
        let low = least.clone().filter_map(number).max().unwrap_or(seen.0.min(high.unwrap_or(i64::MAX)));
        facts.allow(low, high.unwrap_or(seen.1).max(low));
        for (bound, is_most) in least.map(|bound| (bound, false)).chain(most.map(|bound| (bound, true))) {
            let Bound::Of { measure, offset } = *bound else { continue };
            let Some(other) = self.id_of(measure).filter(|other| *other != id) else { continue };
            // The later of the two is drawn to fit the earlier.
            let (later, to, offset, is_most) =
                if other < id { (id, other, offset, is_most) } else { (other, id, -offset, !is_most) };
            let gaps = &mut shape.facts[later].gaps;
            let mut gap = Gap { to, least: i64::MIN, most: i64::MAX, is_zero: true };
            gaps.extract_if(.., |known| known.to == to).for_each(|known| gap = known);
            *(if is_most { &mut gap.most } else { &mut gap.least }) = offset;
            gaps.push(gap);
        }
    }

    fn id_of(&self, measure: Measure) -> Option<Id> {
        let (Measure::Length { parameter, .. } | Measure::Value { parameter }) = measure;
        let slot = self.slots.iter().find(|slot| slot.parameter == parameter)?;
        match measure {
            Measure::Length { depth, .. } if depth < slot.lists.len() => Some(slot.lists[depth]),
            _ => Some(slot.cells[0]).filter(|_| !slot.is_tuple),
        }
    }

    pub fn read(&self, input: &str) -> Option<Row> {
        self.row(&self.signature.read(input).ok()?)
    }

    fn row(&self, cases: &[Vec<Value>]) -> Option<Row> {
        let case =
            |arguments: &Vec<Value>| self.slots.iter().map(|slot| slot.node(&arguments[slot.parameter], 0)).collect();
        Some(vec![Node::List(0, cases.iter().map(case).collect::<Option<_>>()?)])
    }

    pub fn write(&self, row: &Row) -> Option<String> {
        let [Node::List(_, cases)] = &row[..] else { return None };
        let case = |nodes: &Row| {
            let mut arguments = vec![Value::Null; self.slots.len()];
            for (slot, node) in self.slots.iter().zip(nodes) {
                arguments[slot.parameter] = slot.value(node)?;
            }
            Some(arguments)
        };
        Some(self.signature.write(&cases.iter().map(case).collect::<Option<Vec<_>>>()?)).filter(|_| !cases.is_empty())
    }
}

impl Slot {
    fn node(&self, value: &Value, depth: usize) -> Option<Node> {
        let Some(&list) = self.lists.get(depth) else { return cell(self.cells[0], value) };
        let row = |element: &Value| match element.elements() {
            _ if !self.is_tuple => Some(vec![self.node(element, depth + 1)?]),
            tuple if tuple.len() == self.cells.len() => {
                self.cells.iter().zip(tuple).map(|(id, value)| cell(*id, value)).collect()
            }
            _ => None,
        };
        if self.is_tree {
            let row = |(value, place)| {
                vec![
                    Node::Number(self.cells[0], value),
                    Node::Number(self.cells[1], if self.is_search_tree { 0 } else { place }),
                ]
            };
            return Some(Node::List(list, placed(value.elements()).into_iter().map(row).collect()));
        }
        Some(Node::List(list, value.elements().iter().map(row).collect::<Option<_>>()?))
    }

    fn value(&self, node: &Node) -> Option<Value> {
        let all = |row: &Row| row.iter().map(|node| self.value(node)).collect::<Option<Vec<_>>>();
        Some(match (node, self.scalar) {
            (Node::List(_, rows), _) if self.is_tree => Value::Array(level_order(
                &rows.iter().map(|row| (row[0].measure(), row[1].measure())).collect::<Vec<_>>(),
                self.is_search_tree,
            )),
            (Node::List(_, rows), _) if self.is_tuple => {
                Value::Array(rows.iter().map(|row| all(row).map(Value::Array)).collect::<Option<_>>()?)
            }
            (Node::List(_, rows), _) => {
                Value::Array(rows.iter().map(|row| self.value(&row[0])).collect::<Option<_>>()?)
            }
            (Node::Word(_, word), Scalar::Char) => Value::Char(*word.first().filter(|_| word.len() == 1)?),
            (Node::Word(_, word), _) => Value::String(word.iter().collect()),
            (_, Scalar::Bool) => Value::Bool(node.measure() != 0),
            (_, Scalar::Double) => Value::Double(node.measure() as f64 / DOUBLE.unit() as f64),
            _ => Value::Int(node.measure()),
        })
    }
}

fn cell(id: Id, value: &Value) -> Option<Node> {
    Some(match value {
        Value::Bool(value) => Node::Number(id, (*value).into()),
        Value::Int(value) => Node::Number(id, *value),
        Value::Double(value) => Node::Number(id, (value * DOUBLE.unit() as f64).round() as i64),
        Value::Char(letter) => Node::Word(id, vec![*letter]),
        Value::String(text) => Node::Word(id, text.chars().collect()),
        Value::Null | Value::Array(_) => return None,
    })
}

/// How many cells every row of a grid has, if they are few.
fn columns<'a>(grids: impl Iterator<Item = &'a Value>, domain: Option<&Domain>) -> Option<usize> {
    let number = |bounds: &[Bound]| {
        bounds.iter().find_map(|it| if let Bound::Int(it) = it { usize::try_from(*it).ok() } else { None })
    };
    let stated = domain.and_then(|domain| number(&domain.lengths[1].least).zip(number(&domain.lengths[1].most)));
    let widths: Vec<_> = grids.flat_map(Value::elements).map(|row| row.elements().len()).collect();
    let (least, most) = stated.or(widths.iter().copied().min().zip(widths.iter().copied().max()))?;
    Some(least).filter(|_| least == most && (2..=MOST_COLUMNS).contains(&least))
}
