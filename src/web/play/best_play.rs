//! Best play on a row, or a game that a program lost, move by move.

use askama::Template;

use super::words;
use crate::game::Winner;
use crate::game::solver::{self, Turn};
use crate::judge::Replay;
use crate::problem::Spec;

/// A replay is all that an interactive program gets, so it may be longer.
const LONGEST_REPLAYED: usize = 64;

#[derive(Template)]
#[template(path = "play/best_play.html")]
pub struct BestPlay {
    row: Vec<i64>,
    turns: Vec<Turn>,
}

impl askama::filters::HtmlSafe for BestPlay {}

impl BestPlay {
    /// None for a row too long to show.
    pub fn of(spec: &Spec, row: &[i64]) -> Option<Self> {
        let rules = &spec.row_game().ok()?.rules;
        (row.len() <= solver::LONGEST_TOLD).then(|| Self { row: row.to_vec(), turns: solver::best_play(rules, row) })
    }

    /// With what each mistake cost. None for a row too long to show.
    pub fn replaying(Replay { rules, row, moves }: &Replay) -> Option<Self> {
        (row.len() <= LONGEST_REPLAYED).then(|| Self { row: row.clone(), turns: solver::review(rules, row, moves) })
    }

    fn totals(&self) -> [i128; 2] {
        self.turns.last().map_or([0, 0], |turn| turn.totals)
    }

    pub fn margin(&self) -> i128 {
        let [first, second] = self.totals();
        first - second
    }
}
