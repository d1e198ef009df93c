//! Where a table's cells and arrows go: a triangle under the row for a game played from both ends, or else a strip.

use std::ops::Range;

use crate::game::solver::Turn;
use crate::game::table::{Cell, Choice};
use crate::game::{Ends, Rules};

pub const CELL_HEIGHT: usize = 46;
const MIN_CELL_WIDTH: usize = 54;
const DIGIT_WIDTH: usize = 11;
const GAP: usize = 12;
const LEVEL_HEIGHT: usize = 70;
/// Room for the row above the cells.
const TOP: usize = 42;
/// A picture no wider than this is still legible when shrunk to fit a phone.
const WIDEST_FOR_A_PHONE: usize = 520;

pub struct Board {
    pub width: usize,
    pub height: usize,
    pub cell_width: usize,
    /// Each value of the row, with its middle.
    pub row: Vec<(usize, i64)>,
    /// In the order of filling.
    pub slots: Vec<Slot>,
    /// The empty row at the end of a strip.
    pub end: Option<Place>,
    /// The moves of best play.
    pub trail: Vec<TrailStep>,
}

/// The middle of a cell's top edge.
#[derive(Clone, Copy)]
pub struct Place {
    pub x: usize,
    pub y: usize,
}

pub struct Slot {
    pub place: Place,
    pub arrows: Vec<Arrow>,
}

pub struct Arrow {
    pub to: Place,
    pub shaft: String,
    pub head: String,
    pub is_best: bool,
}

pub struct TrailStep {
    pub place: Place,
    pub player: &'static str,
    pub arrow: Option<Arrow>,
}

struct Grid {
    is_strip: bool,
    row_len: usize,
    pitch: usize,
}

impl Board {
    pub fn of(rules: &Rules, row: &[i64], cells: &[Cell], best_play: &[Turn]) -> Self {
        let numbers = cells.iter().map(|cell| cell.value).chain(row.iter().map(|&value| value.into()));
        let digits = numbers.map(|value| value.to_string().len()).max().unwrap_or(1);
        let cell_width = MIN_CELL_WIDTH.max(digits * DIGIT_WIDTH + GAP);
        let grid = Grid { is_strip: rules.ends() == Ends::Left, row_len: row.len(), pitch: cell_width + GAP };

        let slot = |cell: &Cell| {
            let arrow = |choice: &Choice| grid.arrow(&cell.span, &choice.source, choice.value == cell.value);
            let mut arrows: Vec<_> = cell.choices.iter().filter_map(arrow).collect();
            arrows.sort_by_key(|arrow| arrow.is_best);
            Slot { place: grid.place(&cell.span), arrows }
        };
        let trail_step = |turn: &Turn| {
            let arrow = grid.arrow(&turn.span, &turn.step.split(turn.span.clone()).1, true);
            TrailStep { place: grid.place(&turn.span), player: turn.player(), arrow }
        };
        // By totals an arrow passes over a move and its reply. Both strips leave room for that, so that they line up.
        let longest_jump = row.len().min(2 * rules.counts().last().copied().unwrap_or(1));
        let below = if grid.is_strip { dip(longest_jump) } else { (row.len() - 1) * LEVEL_HEIGHT + GAP / 2 };
        Self {
            width: (row.len() + usize::from(grid.is_strip)) * grid.pitch,
            height: TOP + CELL_HEIGHT + below,
            cell_width,
            row: row.iter().enumerate().map(|(i, &value)| (grid.place(&(i..i + 1)).x, value)).collect(),
            slots: cells.iter().map(slot).collect(),
            end: grid.is_strip.then(|| grid.place(&(row.len()..row.len()))),
            trail: best_play.iter().map(trail_step).collect(),
        }
    }

    pub fn fits_a_phone(&self) -> bool {
        self.width <= WIDEST_FOR_A_PHONE
    }
}

impl Grid {
    fn place(&self, span: &Range<usize>) -> Place {
        if self.is_strip {
            let column = if span.is_empty() { self.row_len } else { span.start };
            return Place { x: column * self.pitch + self.pitch / 2, y: TOP };
        }
        Place { x: (span.start + span.end) * self.pitch / 2, y: TOP + (span.len() - 1) * LEVEL_HEIGHT }
    }

    /// Every arrow comes up into its cell from below. A triangle has no cell for the empty row.
    fn arrow(&self, span: &Range<usize>, source: &Range<usize>, is_best: bool) -> Option<Arrow> {
        if source.is_empty() && !self.is_strip {
            return None;
        }
        let from = self.place(span);
        let to = self.place(source);
        let tip = to.y + CELL_HEIGHT + 2;
        let neck = tip + 8;
        let shaft = if self.is_strip {
            let low = tip + dip(span.len() - source.len());
            format!("M{0} {1} C{0} {low} {2} {low} {2} {neck}", from.x + GAP, tip - 2, to.x)
        } else {
            let start = if to.x < from.x { from.x - GAP } else { from.x + GAP };
            format!("M{start} {} Q{1} {2} {1} {neck}", from.y, to.x, from.y - 4)
        };
        Some(Arrow { to, shaft, head: format!("M{} {tip} l6 10 h-12 z", to.x), is_best })
    }
}

/// How far below a strip the curve over this many cells is pulled.
fn dip(cells: usize) -> usize {
    22 + 9 * cells
}
