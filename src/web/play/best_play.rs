//! Best play on a row, or a game that a program lost, move by move.

use askama::Template;

use super::words::taking;
use crate::game::solver::{self, Turn};
use crate::game::{Winner, engine};
use crate::judge::Replay;
use crate::problem::Spec;

/// A replay is all that an interactive program gets, so it may be longer.
const LONGEST_REPLAYED: usize = 64;

#[derive(Template)]
#[template(path = "play/best_play.html")]
pub struct BestPlay {
    row: Vec<i64>,
    steps: Vec<Step>,
    first_total: i128,
    second_total: i128,
}

struct Step {
    turn: Turn,
    description: String,
    cost: i128,
    /// How each value of the row is drawn after this move.
    looks: Vec<&'static str>,
    totals: (i128, i128),
}

impl askama::filters::HtmlSafe for BestPlay {}

impl BestPlay {
    /// None for a row too long to show.
    pub fn of(spec: &Spec, row: &[i64]) -> Option<Self> {
        let rules = &spec.row_game().ok()?.rules;
        let flawless = || solver::best_play(rules, row).into_iter().map(|turn| (turn, 0));
        (row.len() <= solver::LONGEST_TOLD).then(|| Self::showing(row, flawless()))
    }

    /// With what each mistake cost. None for a row too long to show.
    pub fn replaying(Replay { rules, row, moves }: &Replay) -> Option<Self> {
        let turns = || engine::review(rules, row, moves).into_iter().map(|reviewed| (reviewed.turn, reviewed.cost));
        (row.len() <= LONGEST_REPLAYED).then(|| Self::showing(row, turns()))
    }

    fn showing(row: &[i64], turns_and_costs: impl Iterator<Item = (Turn, i128)>) -> Self {
        let mut first_total = 0;
        let mut second_total = 0;
        let mut looks = vec![""; row.len()];
        let mut steps = Vec::new();
        let mut span = 0..row.len();
        for (turn, cost) in turns_and_costs {
            *(if turn.first_player { &mut first_total } else { &mut second_total }) += turn.gain;
            looks[turn.taken.clone()].fill(if turn.first_player { "first" } else { "second" });
            let description = taking(turn.step, &row[span.clone()]);
            span = turn.step.split(span).1;
            let totals = (first_total, second_total);
            steps.push(Step { description, cost, looks: looks.clone(), totals, turn: turn.clone() });
            looks[turn.taken].fill("gone");
        }
        Self { row: row.to_vec(), steps, first_total, second_total }
    }

    pub fn margin(&self) -> i128 {
        self.first_total - self.second_total
    }
}
