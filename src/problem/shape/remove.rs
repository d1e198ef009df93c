//! Takes rows, letters, columns and vertices out of an input, and keeps its counts true.

use std::ops::Range;
use std::rc::Rc;

use super::layout::{Count, Id, Node, Row, each, each_mut};
use super::read::plain_integer;
use super::{Reduction, Shape, graph};

/// In a longer input, tokens are not taken out one by one without regard to its layout.
const MAX_TEXT_TOKENS: usize = 200;

/// Changes the tokens of each line, by a number of steps.
type TextEdit = Box<dyn Fn(&mut Vec<Vec<String>>, u64)>;

/// Where a node is: the list and the row at each depth, and then its index in that row.
#[derive(Clone, Default)]
pub struct Place {
    rows: Vec<(usize, usize)>,
    index: usize,
}

impl Place {
    /// Every node, with where it is.
    pub fn all(row: &[Node]) -> Vec<(Self, &Node)> {
        fn add<'a>(row: &'a [Node], rows: &[(usize, usize)], all: &mut Vec<(Place, &'a Node)>) {
            for (index, node) in row.iter().enumerate() {
                all.push((Place { rows: rows.to_vec(), index }, node));
                if let Node::List(_, inner) = node {
                    inner.iter().enumerate().for_each(|(at, row)| add(row, &[rows, &[(index, at)]].concat(), all));
                }
            }
        }
        let mut all = Vec::new();
        add(row, &[], &mut all);
        all
    }

    /// A copy, in which `edit` has had the node here and those after it in its row.
    pub fn edited(&self, input: &Row, edit: impl FnOnce(&mut Node, &mut [Node])) -> Option<Row> {
        let mut copy = input.clone();
        let mut row = &mut copy;
        for &(index, at) in &self.rows {
            let Node::List(_, rows) = &mut row[index] else { return None };
            row = &mut rows[at];
        }
        let (node, after) = row[self.index..].split_first_mut()?;
        edit(node, after);
        Some(copy)
    }
}

/// What becomes of the numbers that name something that is removed.
#[derive(Clone, Copy, PartialEq)]
enum Names {
    /// Their rows go too.
    Drop,
    /// They name its neighbour.
    Merge,
    /// They stay, as far as they can.
    Keep,
}

pub fn removals<'a>(shape: &'a Shape, input: &Rc<Row>) -> Vec<Reduction<'a, Row>> {
    let ids = 0..shape.facts.len();
    let is_count: Vec<_> = ids.clone().map(|id| shape.is_count(id)).collect();
    let has_indices: Vec<_> = ids.map(|id| shape.has_indices(id)).collect();
    let mut all = Vec::new();
    let mut places = Place::all(input);
    // Whole cases go before the values inside them.
    places.sort_by_key(|(place, _)| place.rows.len());
    for (place, node) in &places {
        let id = node.id();
        let is_own_length = shape.length_of(id).is_none() && shape.facts[id].count.as_ref().is_none_or(Count::is_free);
        let len = match node {
            Node::Number(..) if is_count[id] || has_indices[id] => node.measure().clamp(0, 2_000) as usize,
            Node::Word(..) if shape.facts[id].letters.keywords().is_some() => 0,
            Node::Word(..) | Node::List(..) if is_own_length => node.measure() as usize,
            _ => 0,
        };
        let len = if matches!(node, Node::Number(..)) && !is_count[id] && len > 40 { 0 } else { len };
        let ways: &[_] = if has_indices[id] { &[Names::Drop, Names::Merge, Names::Keep] } else { &[Names::Keep] };
        for (&names, start) in ways.iter().flat_map(|names| (0..len).map(move |start| (names, start))) {
            let (input, place) = (Rc::clone(input), place.clone());
            all.push(Reduction::new((len - start) as u64, move |steps| {
                place.edited(&input, |node, after| remove(shape, node, after, start..start + steps as usize, names))
            }));
        }
        // The same from every word or row that is as long as this one must be, or that is the same name.
        let facts = &shape.facts[id];
        let is_first = |alike: &dyn Fn(&Node) -> bool| {
            places.iter().filter(|(_, it)| alike(it)).take(2).map(|(_, it)| *it).collect::<Vec<_>>()
        };
        let is_column = facts.parent.is_some() && !facts.rises && !facts.falls;
        let model = (*node).clone();
        let alike = move |other: &Node| match (&model, other) {
            _ if is_column => other.id() == id,
            (Node::Word(_, word), Node::Word(_, other)) => word == other,
            _ => false,
        };
        if len > 0
            && !matches!(node, Node::Number(..))
            && matches!(is_first(&alike)[..], [first, _] if std::ptr::eq(first, *node))
        {
            for start in 0..len {
                let (input, alike) = (Rc::clone(input), alike.clone());
                all.push(Reduction::new((len - start) as u64, move |steps| {
                    let mut copy = (*input).clone();
                    each_mut(&mut copy, &mut |node| {
                        if alike(node) {
                            cut(node, start..start + steps as usize);
                        }
                    });
                    Some(copy)
                }));
            }
        }
    }
    all
}

fn cut(node: &mut Node, range: Range<usize>) {
    let len = node.measure() as usize;
    // What is one shorter than its count, such as the gaps between posts, loses its last.
    let start = range.start.min(len.saturating_sub(range.len()));
    let range = start..len.min(start + range.len());
    match node {
        Node::Word(_, letters) => drop(letters.drain(range)),
        Node::List(_, rows) => drop(rows.drain(range)),
        Node::Number(_, count) => *count -= range.len() as i64,
        Node::Arm(..) => {}
    }
}

/// Takes some of the things that a node measures out of it, and out of all that follows it in length or names them.
fn remove(shape: &Shape, measure: &mut Node, after: &mut [Node], range: Range<usize>, names: Names) {
    let id = measure.id();
    let indices: Vec<_> = (0..shape.facts.len()).filter(|other| shape.index_into(*other) == Some(id)).collect();
    let first = indices.iter().map(|index| shape.facts[*index].low).min().unwrap_or(0).min(1);
    let gone = range.start as i64 + first..range.end as i64 + first;
    let is_edge = |row: &Row| graph::pair(row).is_some() && row[..2].iter().all(|end| indices.contains(&end.id()));
    if names == Names::Merge {
        gone.clone().for_each(|vertex| merge(after, vertex, &gone, &indices, &is_edge));
    }
    cut(measure, range.clone());
    let last = measure.measure() - 1 + first;
    each_mut(after, &mut |node| {
        let times = match shape.facts[node.id()].count {
            Some(Count::Linear { of, times, .. }) if of == id => Some(times as usize),
            _ => shape.length_of(node.id()).filter(|(of, _)| *of == id).map(|_| 1),
        };
        let is_gone = |node: &Node| indices.contains(&node.id()) && gone.contains(&node.measure());
        match (node, times) {
            (Node::List(_, rows), _)
                if names != Names::Keep && (times.is_none() || rows.first().is_some_and(is_edge)) =>
            {
                rows.retain(|row| !row.iter().any(is_gone));
            }
            (Node::Number(other, value), _) if indices.contains(other) => {
                let renamed =
                    if *value >= gone.end { *value - range.len() as i64 } else { (*value).min(gone.start - 1) };
                *value = if names == Names::Keep { (*value).min(last) } else { renamed }.max(first);
            }
            (node, Some(times)) => cut(node, range.start * times..range.end * times),
            _ => {}
        }
    });
}

/// Contracts an edge of a vertex, so that a connected graph stays so. That edge still names the vertex.
fn merge(nodes: &mut [Node], vertex: i64, gone: &Range<i64>, indices: &[Id], is_edge: &dyn Fn(&Row) -> bool) {
    let mut neighbours = Vec::new();
    each(nodes, &mut |node| {
        let Node::List(_, rows) = node else { return };
        let ends = rows.iter().filter(|row| is_edge(row)).filter_map(|row| graph::pair(row));
        neighbours
            .extend(ends.filter(|ends| (ends.0 == vertex) != (ends.1 == vertex)).map(|ends| ends.0 ^ ends.1 ^ vertex));
    });
    let Some(neighbour) = neighbours.into_iter().min_by_key(|it| gone.contains(it)) else { return };
    each_mut(nodes, &mut |node| {
        let Node::List(_, rows) = node else { return };
        for row in rows {
            let is_contracted = is_edge(row)
                && graph::pair(row).is_some_and(|ends| [(vertex, neighbour), (neighbour, vertex)].contains(&ends));
            for node in row.iter_mut().filter(|node| indices.contains(&node.id())) {
                let Node::Number(_, value) = node else { continue };
                if is_contracted && *value == neighbour {
                    *value = vertex;
                } else if !is_contracted && *value == vertex {
                    *value = neighbour;
                }
            }
        }
    });
}

/// Lowers each count whose list has lost rows, and then shortens each list that is longer than its count.
pub fn mend_counts(shape: &Shape, row: &mut Row) -> Option<()> {
    fn mend(shape: &Shape, row: &mut Row, measures: &mut [Option<i64>]) -> Option<()> {
        for index in 0..row.len() {
            let (node, after) = row[index..].split_first_mut()?;
            if let Node::Number(id, value) = node {
                for list in after.iter() {
                    if let Some(Count::Linear { of, times, plus }) = shape.facts[list.id()].count
                        && of == *id
                    {
                        *value = (*value).min((list.measure() - plus) / times);
                    }
                }
            }
            measures[node.id()] = Some(node.measure());
            let Node::List(id, rows) = node else { continue };
            if let Some(count) = shape.facts[*id].count.as_ref().filter(|count| !count.is_free()) {
                rows.truncate(count.value(measures)?);
            }
            for (position, row) in rows.iter_mut().enumerate() {
                measures[*id + 1] = Some(position as i64 + 1);
                mend(shape, row, measures)?;
            }
        }
        Some(())
    }
    mend(shape, row, &mut vec![None; shape.facts.len()])
}

/// Without regard to any layout: lines out, tokens out, and integers lowered by one, or else as far as they go.
pub fn from_text<'a>(input: &str, lowers_far: bool) -> Vec<Reduction<'a, String>> {
    let lines: Rc<Vec<Vec<String>>> =
        Rc::new(input.split('\n').map(|line| line.split(' ').map(String::from).collect()).collect());
    let mut all = Vec::new();
    let mut add = |most: u64, edit: TextEdit| {
        let lines = Rc::clone(&lines);
        all.push(Reduction::new(most, move |steps| {
            let mut copy = (*lines).clone();
            edit(&mut copy, steps);
            Some(copy.iter().map(|line| line.join(" ")).collect::<Vec<_>>().join("\n"))
        }));
    };
    let whole_lines = lines.len() - usize::from(input.ends_with('\n'));
    for line in 0..whole_lines.min(MAX_TEXT_TOKENS) {
        add(1, Box::new(move |lines, _| drop(lines.remove(line))));
    }
    let tokens = lines
        .iter()
        .enumerate()
        .flat_map(|(line, tokens)| tokens.iter().enumerate().map(move |(at, token)| (line, at, token)));
    for (line, at, token) in tokens.filter(|(_, _, token)| !token.is_empty()).take(MAX_TEXT_TOKENS) {
        add(1, Box::new(move |lines, _| drop(lines[line].remove(at))));
        if let Some(value) = plain_integer(token).filter(|value| *value != 0) {
            let lowered =
                move |steps: u64| (i128::from(value) - i128::from(value.signum()) * i128::from(steps)).to_string();
            add(
                if lowers_far { value.unsigned_abs() } else { 1 },
                Box::new(move |lines, steps| lines[line][at] = lowered(steps)),
            );
        }
    }
    all
}
