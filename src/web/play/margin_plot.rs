//! The learner's margin, move by move.

use askama::Template;

use crate::game::solver::Turn;
use crate::play::Game;

const WIDTH: f64 = 480.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 190.0;
const DIGIT_WIDTH: f64 = 9.0;
const MOST_GAPS: i128 = 5;
const MOST_MOVE_LABELS: usize = 14;

/// The game after some number of moves, from the learner's side.
struct Moment {
    /// The final margin if both play their best from here.
    final_margin: i128,
    /// The difference between the piles so far.
    lead: i128,
    is_mistake: bool,
}

#[derive(Template)]
#[template(path = "play/margin_plot.html")]
pub struct MarginPlot {
    left: f64,
    /// Rising, and at least two.
    ticks: Vec<i128>,
    moments: Vec<Moment>,
}

impl MarginPlot {
    pub fn of(game: &Game, turns: &[Turn]) -> Self {
        let sign = if game.learner_first { 1 } else { -1 };
        let mut moments = vec![Moment { final_margin: game.best_margin(), lead: 0, is_mistake: false }];
        moments.extend(turns.iter().map(|turn| Moment {
            final_margin: sign * turn.final_margin,
            lead: sign * (turn.totals[0] - turn.totals[1]),
            is_mistake: turn.cost > 0,
        }));
        let values = moments.iter().flat_map(|moment| [moment.final_margin, moment.lead]);
        let (least, most) = values.fold((0, 1), |(least, most), value| (value.min(least), value.max(most)));
        let gap = round_gap(most - least);
        let ticks: Vec<_> = (least.div_euclid(gap)..=(most + gap - 1).div_euclid(gap)).map(|i| i * gap).collect();
        let digits = ticks.iter().map(|value| value.to_string().len()).max().unwrap_or(1);
        Self { left: 14.0 + DIGIT_WIDTH * digits as f64, ticks, moments }
    }

    fn moves(&self) -> usize {
        self.moments.len().max(2) - 1
    }

    fn x(&self, moves_made: &usize) -> f64 {
        (self.left + (RIGHT - self.left) * *moves_made as f64 / self.moves() as f64).round()
    }

    fn y(&self, value: &i128) -> f64 {
        let low = self.ticks[0];
        let high = self.ticks[self.ticks.len() - 1];
        (BOTTOM - (BOTTOM - TOP) * (value - low) as f64 / (high - low) as f64).round()
    }
}

/// The least of 1, 2, 5, 10, 20, ... that covers the range in a few steps.
fn round_gap(range: i128) -> i128 {
    let mut gaps = (0..30).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    gaps.find(|gap| gap * MOST_GAPS >= range).unwrap_or(range)
}
