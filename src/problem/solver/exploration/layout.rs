//! Where a recurrence's cells stand: under a tree's nodes, by the size of their sets, or else in rows and columns.

use super::arguments::{Arguments, Tree};
use crate::problem::abilities::exploration::{Block, Heading, Node, Position, Shape, Spot};
use crate::recurrence::{Axis, Grid, Recurrence, Tabulation, Type};

/// More would crowd a heading.
const MAX_ALONG: usize = 2;
/// A longer line does not fit on a phone.
const MAX_TITLE_CHARS: usize = 38;

struct Layout<'a> {
    recurrence: &'a Recurrence,
    table: &'a Tabulation,
    arguments: &'a Arguments,
}

/// None if they would be too large to read.
pub fn blocks(recurrence: &Recurrence, table: &Tabulation, arguments: &Arguments) -> Option<Vec<Block>> {
    let layout = Layout { recurrence, table, arguments };
    let (on_nodes, grids): (Vec<_>, Vec<_>) =
        table.grids()?.into_iter().partition(|grid| !arguments.trees.is_empty() && layout.is_over(grid, Type::Node));
    let mut blocks = Vec::new();
    let mut first_node = 1;
    for tree in &arguments.trees {
        blocks.push(layout.tree(tree, first_node, &on_nodes));
        first_node += tree.nodes.len();
    }
    // Tables over the same index, such as the states of one day, are the rows of one block.
    let is_row = |grid: &Grid| grid.rows.is_none() && !layout.is_over(grid, Type::Set);
    for run in grids.chunk_by(|one, next| is_row(one) && is_row(next) && one.columns.values == next.columns.values) {
        blocks.push(if layout.is_over(&run[0], Type::Set) { layout.subsets(&run[0]) } else { layout.grid(run) });
    }
    Some(blocks)
}

impl Layout<'_> {
    fn is_over(&self, grid: &Grid, kind: Type) -> bool {
        matches!(&self.table.tables[grid.table].indices[..], [(_, only)] if *only == kind)
    }

    fn grid(&self, run: &[Grid]) -> Block {
        let first = &run[0];
        let title = Vec::from_iter(run.iter().map(|grid| grid.title.as_str())).join(", ");
        let mut notes = Vec::new();
        let mut headings = |axis: &Axis, direction: &str| {
            let (headings, names) = self.headings(run, axis);
            match (names.is_empty(), &first.rows) {
                (true, None) => {}
                (true, Some(_)) => notes.push(format!("{} {direction}", axis.name)),
                (false, _) => notes.push(format!("{} {direction} ({})", axis.name, names.join(" · "))),
            }
            headings
        };
        let name = |grid: &Grid| Heading { text: self.table.tables[grid.table].name.clone(), items: Vec::new() };
        let rows = match &first.rows {
            Some(axis) => headings(axis, "down"),
            None => run.iter().filter(|_| run.len() > 1).map(name).collect(),
        };
        let columns = headings(&first.columns, "across");
        let mut spots = Vec::new();
        for (down, row) in run.iter().flat_map(|grid| &grid.cells).enumerate() {
            for (across, cell) in row.iter().enumerate() {
                let position = Position { across: across as f64, down };
                spots.extend(cell.map(|cell| Spot { cell, position, caption: String::new() }));
            }
        }
        let shape = if rows.is_empty() { Shape::Strip } else { Shape::Grid };
        let title = match format!("{title}: {}", notes.join(", ")) {
            _ if notes.is_empty() => vec![title],
            line if line.chars().count() <= MAX_TITLE_CHARS => vec![line],
            _ => [vec![title], notes].concat(),
        };
        Block { title, shape, spots, columns, rows, nodes: Vec::new() }
    }

    /// With the names of the arguments that run along them.
    fn headings(&self, run: &[Grid], axis: &Axis) -> (Vec<Heading>, Vec<&str>) {
        let place = |grid: &Grid| self.table.tables[grid.table].indices.iter().position(|(it, _)| *it == axis.name);
        let reads = run.iter().filter_map(|grid| Some(self.recurrence.along(grid.table, place(grid)?))).flatten();
        let mut along: Vec<_> =
            reads.map(|(parameter, lag)| (parameter, lag, self.arguments.listed(parameter))).collect();
        along.retain(|(_, _, items)| !items.is_empty());
        // Where both `a[i]` and `a[i-1]` are read, an axis that runs past the last element is one of prefixes.
        let greatest = axis.values.last().map_or(0, |(value, _)| *value);
        along.sort_by_key(|(parameter, lag, items)| (*parameter, (*lag == 1) != (greatest >= items.len() as i128)));
        along.dedup_by_key(|(parameter, ..)| *parameter);
        along.truncate(MAX_ALONG);
        let heading = |(value, text): &(i128, String)| {
            let item = |(_, lag, items): &(usize, i128, Vec<usize>)| {
                items.get(usize::try_from(value.checked_sub(*lag)?).ok()?).copied()
            };
            Heading { text: text.clone(), items: along.iter().filter_map(item).collect() }
        };
        let names = along.iter().map(|(parameter, ..)| self.arguments.names[*parameter].as_str());
        (axis.values.iter().map(heading).collect(), names.collect())
    }

    /// A level for each size.
    fn subsets(&self, grid: &Grid) -> Block {
        let size = |cell: &usize| self.table.cells[*cell].index[0].count_ones();
        let mut cells: Vec<_> = grid.cells[0].iter().flatten().copied().collect();
        cells.sort_by_key(size);
        let levels: Vec<_> = cells.chunk_by(|one, next| size(one) == size(next)).collect();
        let widest = levels.iter().map(|level| level.len()).max().unwrap_or(0);
        let mut spots = Vec::new();
        for (down, level) in levels.iter().enumerate() {
            for (at, &cell) in level.iter().enumerate() {
                let position = Position { across: at as f64 + (widest - level.len()) as f64 / 2.0, down };
                spots.push(Spot { cell, position, caption: self.table.cells[cell].shown_index[0].clone() });
            }
        }
        Block { title: vec![format!("{}, by the size of the set", grid.title)], spots, ..Block::default() }
    }

    /// `first_node` is the number of its root. The first tree also has the cells of null, beside its root.
    fn tree(&self, tree: &Tree, first_node: usize, grids: &[Grid]) -> Block {
        let mut placer = Placer { tree, positions: Vec::new(), next: 0.0, leaf_width: grids.len().max(1) as f64 + 0.2 };
        placer.positions.resize(tree.nodes.len(), Position { across: 0.0, down: 0 });
        placer.place(0, 0);
        let positions = placer.positions;
        let half = grids.len().saturating_sub(1) as f64 / 2.0;
        let null = Position { across: positions[0].across + grids.len() as f64 + 0.6, down: 0 };
        let mut spots = Vec::new();
        for (column, grid) in grids.iter().enumerate() {
            for &cell in grid.cells[0].iter().flatten() {
                let node = self.table.cells[cell].index[0] as usize;
                let middle = match node.checked_sub(first_node) {
                    Some(node) => positions.get(node),
                    None => Some(&null).filter(|_| node == 0 && first_node == 1),
                };
                let Some(middle) = middle else { continue };
                let position = Position { across: middle.across - half + column as f64, ..*middle };
                spots.push(Spot { cell, position, caption: self.table.tables[grid.table].name.clone() });
            }
        }
        let node = |(at, (item, _)): (usize, &(usize, _))| Node {
            item: Some(*item),
            name: format!("#{}", first_node + at),
            position: positions[at],
            parent: tree.nodes.iter().position(|(_, children)| children.contains(&Some(at))),
        };
        let mut nodes: Vec<_> = tree.nodes.iter().enumerate().map(node).collect();
        if spots.iter().any(|spot| self.table.cells[spot.cell].index[0] == 0) {
            nodes.push(Node { item: None, name: "null".into(), position: null, parent: None });
        }
        let title =
            if spots.is_empty() { tree.name.clone() } else { format!("{}, with each node’s cells", tree.name) };
        Block { title: vec![title], shape: Shape::Tree, spots, nodes, ..Block::default() }
    }
}

/// Leaves stand side by side, and a parent between its children. A missing child leaves a gap, so that sides show.
struct Placer<'a> {
    tree: &'a Tree,
    positions: Vec<Position>,
    /// The left edge of the room that is still free.
    next: f64,
    leaf_width: f64,
}

impl Placer<'_> {
    fn place(&mut self, node: usize, down: usize) -> f64 {
        let start = self.next;
        let children = self.tree.nodes[node].1;
        let gap = self.leaf_width / 2.0;
        let middles = children.map(|child| match child {
            Some(child) => Some(self.place(child, down + 1)),
            None => {
                self.next += gap;
                None
            }
        });
        let across = match middles {
            [Some(left), Some(right)] => f64::midpoint(left, right),
            [Some(left), None] => left + gap,
            [None, Some(right)] => right - gap,
            [None, None] => start + gap - 0.5,
        };
        self.positions[node] = Position { across, down };
        across
    }
}
