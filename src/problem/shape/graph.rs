//! Lists whose rows start with two numbers, taken as the edges of a graph, and square tables of numbers.

use std::collections::{HashMap, HashSet};

use super::layout::{Measures, Node, Row};

/// What has been seen of a list's rows. As in `Facts`, a flag that is false is a rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edges {
    /// Whether the rows start with two numbers.
    pub are_pairs: bool,
    pub repeats: bool,
    /// A pair and its reverse.
    pub reverses: bool,
    pub has_cycle: bool,
    /// Not connected, or with a vertex that is on no edge.
    pub is_split: bool,
    /// Whether the rows are lists that make a square.
    pub is_table: bool,
    pub is_asymmetric: bool,
    /// Has other than 0 on its diagonal.
    pub has_diagonal: bool,
}

impl Edges {
    fn flags(&mut self) -> [&mut bool; 6] {
        let Self { repeats, reverses, has_cycle, is_split, is_asymmetric, has_diagonal, .. } = self;
        [repeats, reverses, has_cycle, is_split, is_asymmetric, has_diagonal]
    }

    pub fn covers(mut self, other: &Self) -> bool {
        self.flags().into_iter().zip(other.clone().flags()).all(|(allowed, seen)| *allowed || !*seen)
    }

    pub fn doubt(&mut self, drops: &mut dyn FnMut() -> bool) {
        self.flags().into_iter().for_each(|flag| *flag |= drops());
    }
}

pub fn pair(row: &[Node]) -> Option<(i64, i64)> {
    if let [Node::Number(_, one), Node::Number(_, other), ..] = row { Some((*one, *other)) } else { None }
}

/// `earlier` are the measures before the list, among which would be the number of vertices.
pub fn observe(edges: &mut Edges, rows: &[Row], earlier: &Measures, is_cut: bool) {
    if let Some(table) = table(rows).filter(|_| !is_cut) {
        let cells = || (0..table.len()).flat_map(|row| (0..row).map(move |column| (row, column)));
        edges.is_table = true;
        edges.is_asymmetric |= cells().any(|(row, column)| table[row][column] != table[column][row]);
        edges.has_diagonal |= (0..table.len()).any(|row| table[row][row] != 0);
    }
    let pairs: Vec<_> = rows.iter().filter_map(|row| pair(row)).collect();
    if pairs.is_empty() {
        return;
    }
    let distinct: HashSet<_> = pairs.iter().copied().collect();
    edges.are_pairs = true;
    edges.repeats |= distinct.len() < pairs.len();
    edges.reverses |= pairs.iter().any(|&(one, other)| one != other && distinct.contains(&(other, one)));
    edges.has_cycle = edges.has_cycle || has_cycle(&pairs);
    if !is_cut && !edges.is_split {
        let vertices = connected_vertices(&pairs);
        edges.is_split = vertices.is_none() || !earlier.contains(&vertices);
    }
}

/// The numbers of a square table.
fn table(rows: &[Row]) -> Option<Vec<Vec<i64>>> {
    let cell = |cell: &Row| if let [Node::Number(_, value)] = cell[..] { Some(value) } else { None };
    let line = |row: &Row| match &row[..] {
        [Node::List(_, cells)] if cells.len() == rows.len() => cells.iter().map(cell).collect(),
        _ => None,
    };
    rows.iter().map(line).collect()
}

/// Makes a square table symmetric, or its diagonal zero, where the tests' tables are.
pub fn tidy_table(edges: &Edges, rows: &mut [Row]) {
    let Some(table) = table(rows).filter(|_| edges.is_table) else { return };
    for (row, line) in rows.iter_mut().enumerate() {
        let Node::List(_, cells) = &mut line[0] else { continue };
        for (column, cell) in cells.iter_mut().enumerate() {
            match &mut cell[0] {
                Node::Number(_, value) if column < row && !edges.is_asymmetric => *value = table[column][row],
                Node::Number(_, value) if column == row && !edges.has_diagonal => *value = 0,
                _ => {}
            }
        }
    }
}

fn neighbours(pairs: impl Iterator<Item = (i64, i64)>) -> HashMap<i64, Vec<i64>> {
    let mut neighbours: HashMap<_, Vec<_>> = HashMap::new();
    pairs.for_each(|(from, to)| neighbours.entry(from).or_default().push(to));
    neighbours
}

/// How many vertices the edges touch, if they join them all.
fn connected_vertices(pairs: &[(i64, i64)]) -> Option<i64> {
    let mut unvisited = neighbours(pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]));
    let vertices = unvisited.len() as i64;
    let mut stack = vec![pairs[0].0];
    while let Some(vertex) = stack.pop() {
        stack.extend(unvisited.remove(&vertex).unwrap_or_default());
    }
    unvisited.is_empty().then_some(vertices)
}

fn has_cycle(pairs: &[(i64, i64)]) -> bool {
    let mut outgoing = neighbours(pairs.iter().copied());
    let mut incoming: HashMap<i64, usize> = HashMap::new();
    pairs.iter().for_each(|(_, to)| *incoming.entry(*to).or_default() += 1);
    let mut free: Vec<_> = outgoing.keys().copied().filter(|vertex| !incoming.contains_key(vertex)).collect();
    while let Some(vertex) = free.pop() {
        for to in outgoing.remove(&vertex).unwrap_or_default() {
            let left = incoming.entry(to).or_default();
            *left -= 1;
            free.extend((*left == 0).then_some(to));
        }
    }
    !outgoing.is_empty()
}
