//! Makes the values of an input simpler: nearer to zero, or earlier in the alphabet.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::layout::{Id, Node, Row, each, each_mut};
use super::letters::rank;
use super::remove::Place;
use super::{Reduction, Shape};

/// With more different values than this, they are not lowered together.
const MOST_VALUES: usize = 40;

impl Shape {
    /// The value nearest to zero that the tests show to be legal here.
    fn simplest(&self, id: Id) -> i64 {
        let (low, high) = self.facts[id].blurred();
        0.clamp(low, high)
    }

    /// The letters that may stand for this one, simplest first.
    fn letters_below(&self, id: Id, letter: char) -> Vec<char> {
        let mut letters: Vec<_> =
            self.facts[id].letters.alphabet.iter().copied().filter(|it| rank(*it) < rank(letter)).collect();
        letters.sort_by_key(|it| rank(*it));
        // Two are enough to tell equal letters from different ones. One of its own sort may be all that is legal.
        let own_sort = letters.iter().find(|it| rank(**it).0 == rank(letter).0).copied();
        letters.truncate(2);
        letters.extend(own_sort.filter(|it| !letters.contains(it)));
        letters
    }
}

fn everywhere<'a>(input: &Rc<Row>, most: u64, edit: impl Fn(&mut Node, u64) + 'a) -> Reduction<'a, Row> {
    let input = Rc::clone(input);
    Reduction::new(most, move |steps| {
        let mut copy = (*input).clone();
        each_mut(&mut copy, &mut |node| edit(node, steps));
        Some(copy).filter(|copy| *copy != *input)
    })
}

fn towards(value: i64, target: i64, steps: u64) -> i64 {
    let steps = steps.min(value.abs_diff(target));
    if value > target { value.wrapping_sub_unsigned(steps) } else { value.wrapping_add_unsigned(steps) }
}

fn size(value: i64) -> (u64, bool) {
    (value.unsigned_abs(), value < 0)
}

/// All the values of a list at once. If that still fails, its rows are alike and few removals need trying.
pub fn flattenings<'a>(shape: &'a Shape, input: &Rc<Row>) -> Vec<Reduction<'a, Row>> {
    let mut totals = vec![0; shape.facts.len()];
    each(input, &mut |node| totals[node.id()] += if let Node::Word(_, word) = node { word.len() } else { 1 });
    let flattened = |id: Id| {
        let simplest = shape.simplest(id);
        let letter = shape.facts[id].letters.alphabet.iter().copied().min_by_key(|it| rank(*it));
        everywhere(input, 1, move |node, _| match node {
            Node::Number(of, value) if *of == id && size(simplest) < size(*value) => *value = simplest,
            Node::Word(of, word) if *of == id => word.fill(letter.unwrap_or('a')),
            _ => {}
        })
    };
    (0..totals.len()).filter(|id| totals[*id] > 12 && !shape.is_count(*id)).map(flattened).collect()
}

pub fn lowerings<'a>(shape: &'a Shape, input: &Rc<Row>) -> Vec<Reduction<'a, Row>> {
    let is_count: Vec<_> = (0..shape.facts.len()).map(|id| shape.is_count(id)).collect();
    let mut all = together(shape, input, &is_count);
    for (place, node) in Place::all(input) {
        let mut add = |most: u64, lowered: Box<dyn Fn(u64) -> Node + 'a>| {
            let (input, place) = (Rc::clone(input), place.clone());
            all.push(Reduction::new(most, move |steps| place.edited(&input, |node, _| *node = lowered(steps))));
        };
        match *node {
            Node::Number(id, value) if !is_count[id] => {
                let unit = shape.layout.kinds[id].unit();
                let simplest = Some(shape.simplest(id)).filter(|it| size(*it) < size(value)).unwrap_or(0);
                let rounded = (0..unit.ilog10()).map(|places| value - value % (unit / 10i64.pow(places)));
                let mut tried = BTreeSet::new();
                let small = [0, 1, 2, 3].map(|small| small * unit * if simplest < 0 { -1 } else { 1 });
                let signs = [if value < 0 { -unit } else { value }, value.saturating_abs()];
                let others = [simplest, value / unit / 2 * unit, unit / 10 + value - value % unit];
                for simpler in small.into_iter().chain(signs).chain(rounded).chain(others) {
                    if (size(simplest)..size(value)).contains(&size(simpler)) && tried.insert(simpler) {
                        add(1, Box::new(move |_| Node::Number(id, simpler)));
                    }
                }
                let whole_steps = value.abs_diff(simplest) / unit as u64;
                add(
                    whole_steps,
                    Box::new(move |steps| Node::Number(id, towards(value, simplest, steps * unit as u64))),
                );
            }
            Node::Word(id, ref word) => {
                let key = |word: &[char]| (word.len(), word.iter().map(|it| rank(*it)).collect::<Vec<_>>());
                if let Some(keywords) = shape.facts[id].letters.keywords() {
                    for keyword in keywords.into_iter().filter(|keyword| key(keyword) < key(word)) {
                        add(1, Box::new(move |_| Node::Word(id, keyword.to_vec())));
                    }
                    continue;
                }
                let word = Rc::new(word.clone());
                for (at, letter) in word.iter().enumerate() {
                    for simpler in shape.letters_below(id, *letter) {
                        let word = Rc::clone(&word);
                        add(1, Box::new(move |_| Node::Word(id, [&word[..at], &[simpler], &word[at + 1..]].concat())));
                    }
                }
            }
            _ => {}
        }
    }
    all.retain(|reduction| reduction.most > 0);
    all
}

/// Changes that keep ties and order, on which many faults depend.
fn together<'a>(shape: &'a Shape, input: &Rc<Row>, is_count: &[bool]) -> Vec<Reduction<'a, Row>> {
    let is_value = |id: Id| !is_count[id] && shape.index_into(id).is_none();
    let is_value: Rc<Vec<_>> = Rc::new((0..is_count.len()).map(is_value).collect());
    let mut values = Vec::new();
    let mut letters = Vec::new();
    each(input, &mut |node| match node {
        Node::Number(id, value) if is_value[*id] && *value != 0 => values.push((*value, *id)),
        Node::Word(id, word) if shape.facts[*id].letters.keywords().is_none() => {
            letters.extend(word.iter().map(|it| (*it, *id)))
        }
        _ => {}
    });
    let mut all = Vec::new();
    let mut add = |most: u64, edit: Box<dyn Fn(Id, i64, u64) -> i64 + 'a>| {
        let is_value = Rc::clone(&is_value);
        all.push(everywhere(input, most, move |node, steps| {
            if let Node::Number(id, value) = node
                && is_value[*id]
            {
                *value = edit(*id, *value, steps);
            }
        }));
    };
    values.sort_by_key(|(value, _)| size(*value));
    if let [_, .., (largest, _)] = values[..]
        && largest.unsigned_abs() > 20
    {
        add(
            largest.unsigned_abs().ilog2().into(),
            Box::new(move |id, value, halvings| {
                let unit = shape.layout.kinds[id].unit();
                let simplest = Some(shape.simplest(id)).filter(|it| *it != 0 && size(*it) <= size(unit)).unwrap_or(0);
                let halved = value / unit / (1 << halvings.min(62)) * unit;
                if halved == 0 && value != 0 && size(simplest) <= size(value) { simplest } else { halved }
            }),
        );
    }
    let mut distinct = values.clone();
    distinct.dedup_by_key(|(value, _)| *value);
    for &(from, id) in distinct.iter().filter(|_| distinct.len() <= MOST_VALUES) {
        let unit = shape.layout.kinds[id].unit().unsigned_abs();
        let is_beyond = move |value: i64| value.signum() == from.signum() && size(value) >= size(from);
        if values.iter().filter(|(value, _)| is_beyond(*value)).count() > 1 {
            let lowered = move |_, value, steps| if is_beyond(value) { towards(value, 0, steps * unit) } else { value };
            add(from.unsigned_abs() / unit, Box::new(lowered));
        }
    }
    letters.sort();
    for same in letters.chunk_by(|one, other| one.0 == other.0).filter(|same| same.len() > 1) {
        let (letter, id) = same[0];
        for simpler in shape.letters_below(id, letter) {
            all.push(everywhere(input, 1, move |node, _| {
                if let Node::Word(id, word) = node
                    && shape.facts[*id].letters.keywords().is_none()
                {
                    word.iter_mut().filter(|it| **it == letter).for_each(|it| *it = simpler);
                }
            }));
        }
    }
    all
}
