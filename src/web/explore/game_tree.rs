//! A game tree as a picture, with a level for each length of row.

use askama::Template;

use crate::problem::abilities::exploration::{GameTree, State};

const LEVEL_HEIGHT: usize = 84;
const NODE_HEIGHT: usize = 44;
const CHARACTER_WIDTH: usize = 9;
const GAP: usize = 18;
/// Leaves room at the side of a game played from the left, for moves that skip a level.
const BOW: usize = 46;

#[derive(Template)]
#[template(path = "explore/game_tree.html")]
pub struct GameTreePicture {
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

impl askama::filters::HtmlSafe for GameTreePicture {}

impl GameTreePicture {
    pub fn of(tree: &GameTree) -> Self {
        let states = &tree.states;
        let longest = states.last().map_or(1, |state| state.row.len());
        let (nodes, width) = place(states, longest, tree.longest_move);
        let mut edges = Vec::new();
        for (from, state) in nodes.iter().zip(states) {
            for &(to, on_best_line) in &state.moves {
                edges.push(Edge { path: path(from, &nodes[to], state.row.len() - states[to].row.len()), on_best_line });
            }
        }
        edges.sort_by_key(|edge| edge.on_best_line);
        let height = (longest - 1) * LEVEL_HEIGHT + NODE_HEIGHT + 2 * GAP;
        Self { width, height, unmerged: nodes.iter().map(|node| node.ways).sum(), nodes, edges }
    }
}

/// Each level is centred. Returns the nodes, in the states' order, and the picture's width.
fn place(states: &[State], longest: usize, longest_move: usize) -> (Vec<Node>, usize) {
    let label = |state: &State| state.row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ");
    let needed =
        |state: &State| label(state).len().max(format!("margin {}", state.margin).len() - 1) * CHARACTER_WIDTH + 12;
    let levels: Vec<&[State]> = states.chunk_by(|one, other| one.row.len() == other.row.len()).collect();
    let node_width = |level: &[State]| level.iter().map(needed).max().unwrap_or(0);
    let level_width = |level: &[State]| level.len() * (node_width(level) + GAP);
    let width = levels.iter().map(|level| level_width(level)).max().unwrap_or(0) + 2 * (GAP + BOW * (longest_move - 1));

    let nodes = levels.iter().flat_map(|level| {
        let left = (width - level_width(level)) / 2;
        let node_width = node_width(level);
        level.iter().enumerate().map(move |(column, state)| Node {
            x: left + column * (node_width + GAP) + (node_width + GAP) / 2,
            y: GAP + (longest - state.row.len()) * LEVEL_HEIGHT,
            width: node_width,
            values: label(state),
            margin: state.margin,
            ways: state.ways,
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
