//! What the explorer shows of one input: its tables as they fill, and the way back through them to a solution.
//!
//! Step 0 is the empty table. Then each step fills a cell, and the steps after those trace the solution. Cells are named
//! by their place in [`Panel::cells`], and parts of the input by their place in [`Walk::items`].

mod calls;

use std::ops::Range;

pub use self::calls::{Call, Calls};
use crate::error::Result;
use crate::problem::Spec;

pub trait Explorable: Sync {
    fn wording(&self) -> Wording;

    /// The input for a reader who has named none, as it would be typed.
    fn example(&self, spec: &Spec) -> String;

    /// Anyone may ask, so an input that would take more than moments is refused.
    fn explore(&self, typed: &str) -> Result<Exploration>;
}

pub struct Wording {
    /// The input's name in an address.
    pub field: &'static str,
    pub label: &'static str,
    pub introduction: &'static str,
    /// What the arrows and marks mean.
    pub key: &'static str,
}

pub struct Exploration {
    /// Whole sentences.
    pub result: String,
    /// The input as a row to play on, if it is a game's.
    pub row: Option<Vec<i64>>,
    /// Or why it is not drawn.
    pub walk: Result<Walk, String>,
}

pub struct Walk {
    /// As it would be typed.
    pub input: String,
    pub items: Vec<String>,
    pub exhibits: Vec<Exhibit>,
    /// One for each step.
    pub scenes: Vec<Scene>,
    /// The step at which the last cell is filled.
    pub filled: usize,
    /// Methods that fill side by side.
    pub panels: Vec<Panel>,
    /// What the solution does, in the order in which to read it, each with the step that finds it.
    pub choices: Vec<(usize, String)>,
    pub calls: Option<Calls>,
    pub game_tree: Option<GameTree>,
}

/// An argument. A tree is drawn with the table instead.
pub struct Exhibit {
    pub name: String,
    pub form: Form,
    pub rows: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    Coins,
    Single,
    List,
    Matrix,
}

pub struct Scene {
    pub title: String,
    pub text: String,
    pub marks: Vec<(usize, Mark)>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    /// No part of the cell.
    Outside,
    /// The cell reads it.
    Consulted,
    /// Part of the solution.
    Chosen,
    /// Taken by this player.
    First,
    Second,
}

pub struct Panel {
    pub title: &'static str,
    /// What all of its cells are, if one sentence can say.
    pub meaning: &'static str,
    pub cells: Vec<Cell>,
    pub blocks: Vec<Block>,
    pub trail: Vec<Footprint>,
}

#[derive(Default)]
pub struct Cell {
    /// None for one that is there from the start.
    pub step: Option<usize>,
    pub name: String,
    pub meaning: String,
    pub value: String,
    pub working: Vec<Line>,
    /// Each once, and whether the value comes from it.
    pub reads: Vec<(usize, bool)>,
}

/// One line of a cell's working.
pub struct Line {
    pub action: String,
    pub sum: String,
    pub value: Option<String>,
    pub is_best: bool,
}

/// A cell on the way back.
pub struct Footprint {
    pub step: usize,
    pub cell: usize,
    pub leads_to: Vec<usize>,
    pub mark: Mark,
}

/// Cells that are drawn together.
#[derive(Default)]
pub struct Block {
    /// In lines.
    pub title: Vec<String>,
    pub shape: Shape,
    pub spots: Vec<Spot>,
    pub columns: Vec<Heading>,
    pub rows: Vec<Heading>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    /// One row, with its arrows below it.
    Strip,
    /// Each level reads those above it.
    Triangle,
    #[default]
    Grid,
    /// Each node's cells are under it.
    Tree,
}

/// In columns from the left, which may be parts of one, and in levels from the top.
#[derive(Clone, Copy)]
pub struct Position {
    pub across: f64,
    pub down: usize,
}

pub struct Spot {
    pub cell: usize,
    pub position: Position,
    /// Written in the cell, where no heading names it.
    pub caption: String,
}

#[derive(Default)]
pub struct Heading {
    pub text: String,
    /// The parts of the input that it stands for.
    pub items: Vec<usize>,
}

pub struct Node {
    /// None for null.
    pub item: Option<usize>,
    pub name: String,
    pub position: Position,
    pub parent: Option<usize>,
}

/// A game's positions, with those that repeat merged. The shortest are first.
pub struct GameTree {
    pub states: Vec<State>,
    pub longest_move: usize,
}

pub struct State {
    pub row: Vec<i64>,
    pub margin: i128,
    /// How many sequences of moves lead here.
    pub ways: u64,
    /// Where each move leads, and whether it is part of best play.
    pub moves: Vec<(usize, bool)>,
}
