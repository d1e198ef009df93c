//! What each move of a finished game cost.

use super::margin_plot::{MarginPlot, Moment};
use super::words;
use crate::play::Game;

pub struct Review {
    pub lines: Vec<Line>,
    pub learner_cost: i128,
    pub engine_cost: i128,
    /// Counted from 1, as the lines are.
    pub first_mistake: Option<usize>,
    pub plot: MarginPlot,
}

pub struct Line {
    pub is_learners: bool,
    /// The values on the table before the move, and whether it took each.
    pub coins: Vec<(i64, bool)>,
    /// The same values, for a link to the explorer.
    pub remaining: Vec<i64>,
    pub taking: String,
    pub cost: i128,
    pub better: String,
}

impl Review {
    pub fn of(game: &Game) -> Option<Self> {
        if !game.has_review() {
            return None;
        }
        let mut span = 0..game.row.len();
        let mut lead = 0;
        let mut moments = vec![Moment { final_margin: game.best_margin(), lead, is_mistake: false }];
        let mut lines = Vec::new();
        for reviewed in game.turns() {
            let turn = &reviewed.turn;
            let is_learners = game.is_learners(&reviewed);
            let remaining = &game.row[span.clone()];
            lines.push(Line {
                is_learners,
                coins: span.clone().map(|i| (game.row[i], turn.taken.contains(&i))).collect(),
                remaining: remaining.to_vec(),
                taking: words::taking(turn.step, remaining),
                cost: reviewed.cost,
                better: words::any_of(&reviewed.best_moves, remaining),
            });
            lead += if is_learners { turn.gain } else { -turn.gain };
            let final_margin = if game.learner_first { reviewed.final_margin } else { -reviewed.final_margin };
            moments.push(Moment { final_margin, lead, is_mistake: reviewed.cost > 0 });
            span = turn.step.split(span).1;
        }
        let cost = |learner| lines.iter().filter(|line| line.is_learners == learner).map(|line| line.cost).sum();
        Some(Self {
            learner_cost: cost(true),
            engine_cost: cost(false),
            first_mistake: game.first_mistake().map(|i| i + 1),
            plot: MarginPlot::of(&moments),
            lines,
        })
    }
}
