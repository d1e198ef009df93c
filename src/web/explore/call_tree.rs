//! The recursion tree without and with memoising. Calls run from left to right, so that long names fit.

use askama::Template;

use crate::problem::abilities::exploration::{Call, Calls};
use crate::text::{counted, grouped};

const ROW_HEIGHT: usize = 30;
const NODE_HEIGHT: usize = 24;
const CHARACTER_WIDTH: usize = 7;
const GAP: usize = 24;

#[derive(Template)]
#[template(path = "explore/call_trees.html")]
pub struct CallTrees {
    plain_count: String,
    memoised_count: String,
    cells: String,
    repeats: bool,
    uncounted: String,
    pictures: [Picture; 2],
}

struct Picture {
    title: &'static str,
    count: String,
    caption: &'static str,
    is_cut: bool,
    width: usize,
    height: usize,
    node_width: usize,
    /// A path through all of them.
    edges: String,
    nodes: Vec<Node>,
}

struct Node {
    /// Its top left corner.
    x: usize,
    y: usize,
    name: String,
    is_repeat: bool,
    /// What is cut off after it.
    note: String,
}

impl askama::filters::HtmlSafe for CallTrees {}

fn calls(count: u128) -> String {
    i128::try_from(count).map_or_else(|_| "more than 10³⁸ calls".into(), |count| counted(grouped(count), "call"))
}

impl CallTrees {
    pub fn of(all: &Calls) -> Self {
        let again = "A shaded call has been made before, and is worked out all over again.";
        let stored = "A shaded call finds its value stored, and returns at once.";
        Self {
            plain_count: calls(all.plain_count),
            memoised_count: calls(all.memoised_count),
            cells: counted(all.cells, "cell"),
            repeats: all.plain_count > all.cells as u128,
            uncounted: all.uncounted.join(" and "),
            pictures: [
                Picture::of("Without memoising", all.plain_count, again, &all.plain),
                Picture::of("With memoising", all.memoised_count, stored, &all.memoised),
            ],
        }
    }
}

impl Picture {
    fn of(title: &'static str, count: u128, caption: &'static str, tree: &[Call]) -> Self {
        let node_width = tree.iter().map(|call| call.name.chars().count()).max().unwrap_or(0) * CHARACTER_WIDTH + 10;
        let mut tops = vec![0; tree.len()];
        let mut leaves = 0;
        place(tree, 0, &mut tops, &mut leaves);
        let node = |(call, &y): (&Call, &usize)| Node {
            x: 1 + call.depth * (node_width + GAP),
            y,
            name: if call.name.is_empty() { "…".into() } else { call.name.clone() },
            is_repeat: call.is_repeat,
            note: if call.hidden == 0 { String::new() } else { format!("+ {}", calls(call.hidden)) },
        };
        let nodes: Vec<_> = tree.iter().zip(&tops).map(node).collect();
        let edge = |(call, to): (&Call, &Node)| {
            let start = nodes[call.parent?].y + NODE_HEIGHT / 2;
            let end = to.y + NODE_HEIGHT / 2;
            Some(format!("M{} {start}C{1} {start} {1} {end} {2} {end}", to.x - GAP, to.x - GAP / 2, to.x))
        };
        let right = |node: &Node| node.x + node_width + 8 + CHARACTER_WIDTH * node.note.chars().count();
        Self {
            title,
            count: calls(count),
            caption: if tree.iter().any(|call| call.is_repeat) { caption } else { "" },
            is_cut: tree.iter().any(|call| call.hidden > 0),
            width: nodes.iter().map(right).max().unwrap_or(0),
            height: leaves * ROW_HEIGHT,
            node_width,
            edges: tree.iter().zip(&nodes).filter_map(edge).collect(),
            nodes,
        }
    }
}

/// Each leaf has a row, and a call stands half way between the first and the last that it makes.
fn place(tree: &[Call], call: usize, tops: &mut [usize], leaves: &mut usize) {
    let children: Vec<_> = (call + 1..tree.len()).filter(|child| tree[*child].parent == Some(call)).collect();
    for &child in &children {
        place(tree, child, tops, leaves);
    }
    tops[call] = match children.first().zip(children.last()) {
        Some((first, last)) => tops[*first].midpoint(tops[*last]),
        None => {
            *leaves += 1;
            (*leaves - 1) * ROW_HEIGHT + (ROW_HEIGHT - NODE_HEIGHT) / 2
        }
    };
}
