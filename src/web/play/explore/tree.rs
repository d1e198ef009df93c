//! The game tree with repeated positions merged, which shows why the table is small.

use askama::Template;

use crate::game::Rules;
use crate::game::table::{self, Cell, Method};

const LONGEST_ROW: usize = 7;
const LEVEL_HEIGHT: usize = 84;
const NODE_HEIGHT: usize = 44;
const CHARACTER_WIDTH: usize = 9;
const GAP: usize = 18;
/// Leaves room at the side of a game played from the left, for moves that skip a level.
const BOW: usize = 46;

#[derive(Template)]
#[template(path = "play/explore/tree.html")]
pub struct GameTree {
    width: usize,
    height: usize,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// How many positions the tree has before any are merged.
    unmerged: u64,
}

struct Node {
    /// The middle of its top edge.
    x: usize,
    y: usize,
    width: usize,
    values: String,
    margin: i128,
    /// How many sequences of moves lead here.
    ways: u64,
}

struct Edge {
    path: String,
    on_best_line: bool,
}

impl askama::filters::HtmlSafe for GameTree {}

impl GameTree {
    /// None for a row too short to branch or too long to draw.
    pub fn of(rules: &Rules, row: &[i64]) -> Option<Self> {
        if !(2..=LONGEST_ROW).contains(&row.len()) {
            return None;
        }
        let cells = table::fill(rules, row, Method::Gap);
        let (mut nodes, width) = place(row, &cells, rules.counts().last().copied().unwrap_or(1));

        // Longest first, so that every way into a position is counted before it is passed on.
        let mut best_line = cells.len() - 1;
        nodes[best_line].ways = 1;
        let mut edges = Vec::new();
        for (index, cell) in cells.iter().enumerate().rev() {
            let is_on_line = index == best_line;
            for (number, choice) in cell.choices.iter().enumerate() {
                let Some(next) = cells.iter().position(|other| other.span == choice.rest) else { continue };
                nodes[next].ways += nodes[index].ways;
                let on_best_line = is_on_line && number == cell.best;
                if on_best_line {
                    best_line = next;
                }
                edges.push(Edge { path: path(&nodes[index], &nodes[next], choice.step.count), on_best_line });
            }
        }
        edges.sort_by_key(|edge| edge.on_best_line);
        let height = (row.len() - 1) * LEVEL_HEIGHT + NODE_HEIGHT + 2 * GAP;
        Some(Self { width, height, unmerged: nodes.iter().map(|node| node.ways).sum(), nodes, edges })
    }
}

/// One level for each length, centred. Returns the nodes, in the cells' order, and the picture's width.
fn place(row: &[i64], cells: &[Cell], longest_move: usize) -> (Vec<Node>, usize) {
    let label = |cell: &Cell| row[cell.span.clone()].iter().map(i64::to_string).collect::<Vec<_>>().join(" ");
    let needed = |cell: &Cell| label(cell).len().max(format!("margin {}", cell.value).len() - 1) * CHARACTER_WIDTH + 12;
    let levels: Vec<&[Cell]> = cells.chunk_by(|one, other| one.span.len() == other.span.len()).collect();
    let node_width = |level: &[Cell]| level.iter().map(needed).max().unwrap_or(0);
    let level_width = |level: &[Cell]| level.len() * (node_width(level) + GAP);
    let width = levels.iter().map(|level| level_width(level)).max().unwrap_or(0) + 2 * (GAP + BOW * (longest_move - 1));

    let nodes = levels.iter().flat_map(|level| {
        let left = (width - level_width(level)) / 2;
        let node_width = node_width(level);
        level.iter().enumerate().map(move |(column, cell)| Node {
            x: left + column * (node_width + GAP) + (node_width + GAP) / 2,
            y: GAP + (row.len() - cell.span.len()) * LEVEL_HEIGHT,
            width: node_width,
            values: label(cell),
            margin: cell.value,
            ways: 0,
        })
    });
    (nodes.collect(), width)
}

fn path(from: &Node, to: &Node, count: usize) -> String {
    // Centring may leave the levels of a single column a pixel apart.
    if from.x.abs_diff(to.x) > 1 || count == 1 {
        return format!("M{} {} L{} {}", from.x, from.y + NODE_HEIGHT, to.x, to.y);
    }
    // A straight line would run behind the positions in between, so go round them, left and right by turns.
    let side = if (from.y / LEVEL_HEIGHT).is_multiple_of(2) { 1 } else { -1 };
    let beside = |node: &Node, extra: usize| node.x as isize + side * (node.width / 2 + extra) as isize;
    let start = from.y + NODE_HEIGHT / 2;
    let end = to.y + NODE_HEIGHT / 2;
    let bow = beside(from, BOW * (count - 1));
    format!("M{} {start} C{bow} {start} {bow} {end} {} {end}", beside(from, 0), beside(to, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_leaves_one_node_for_each_cell_of_the_table() {
        let stones = GameTree::of(&Rules::stones(), &[5, 3, 4, 5]).unwrap();
        assert_eq!((stones.unmerged, stones.nodes.len()), (15, 10));
        assert_eq!(stones.edges.iter().filter(|edge| edge.on_best_line).count(), 3);
        let coins = GameTree::of(&Rules::coins(), &[1; 6]).unwrap();
        assert_eq!(coins.nodes.iter().map(|node| node.ways).collect::<Vec<_>>(), [8, 5, 3, 2, 1, 1]);
    }
}
