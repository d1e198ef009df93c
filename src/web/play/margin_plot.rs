//! The learner's margin, move by move.

use askama::Template;

const WIDTH: f64 = 480.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 190.0;
const DIGIT_WIDTH: f64 = 9.0;
const MOST_GAPS: i128 = 5;
const MOST_MOVE_LABELS: usize = 14;

/// The game after some number of moves, from the learner's side.
pub struct Moment {
    /// The final margin if both play their best from here.
    pub final_margin: i128,
    /// The difference between the piles so far.
    pub lead: i128,
    pub is_mistake: bool,
}

struct Dot {
    x: f64,
    final_y: f64,
    lead_y: f64,
    final_margin: i128,
    is_mistake: bool,
    is_numbered: bool,
}

#[derive(Template)]
#[template(path = "play/margin_plot.html")]
pub struct MarginPlot {
    left: f64,
    ticks: Vec<(f64, i128)>,
    dots: Vec<Dot>,
}

impl MarginPlot {
    pub fn of(moments: &[Moment]) -> Self {
        let values = moments.iter().flat_map(|moment| [moment.final_margin, moment.lead]);
        let (least, most) = values.fold((0, 1), |(least, most), value| (value.min(least), value.max(most)));
        let gap = round_gap(most - least);
        let low = least.div_euclid(gap);
        let high = (most + gap - 1).div_euclid(gap);
        let y =
            |value: i128| (BOTTOM - (BOTTOM - TOP) * (value - low * gap) as f64 / ((high - low) * gap) as f64).round();
        let ticks: Vec<_> = (low..=high).map(|i| (y(i * gap), i * gap)).collect();
        let digits = ticks.iter().map(|(_, value)| value.to_string().len()).max().unwrap_or(1);
        let left = 14.0 + DIGIT_WIDTH * digits as f64;
        let moves = moments.len().max(2) - 1;
        let dot = |(i, moment): (usize, &Moment)| Dot {
            x: (left + (RIGHT - left) * i as f64 / moves as f64).round(),
            final_y: y(moment.final_margin),
            lead_y: y(moment.lead),
            final_margin: moment.final_margin,
            is_mistake: moment.is_mistake,
            is_numbered: i.is_multiple_of(moves.div_ceil(MOST_MOVE_LABELS)),
        };
        Self { left, ticks, dots: moments.iter().enumerate().map(dot).collect() }
    }
}

/// The least of 1, 2, 5, 10, 20, ... that covers the range in a few steps.
fn round_gap(range: i128) -> i128 {
    let mut gaps = (0..30).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    gaps.find(|gap| gap * MOST_GAPS >= range).unwrap_or(range)
}
