//! How the values of one input are spread over their range.

use crate::game::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// This many values next to zero, so that there are ties.
    Near(i64),
    /// The bounds, their neighbours and zero.
    Edges,
    /// Close to the greatest size, so that sums overflow.
    Extreme,
    /// Every number of digits as often as any other.
    Scales,
    Uniform,
}

impl Spread {
    /// For an input with about this many values.
    pub fn pick(size: i64, rng: &mut Rng) -> Self {
        use Spread::{Edges, Extreme, Near, Scales, Uniform};
        let near = [2, 3, 5, 10, 30, 120, size / 2 + 2, size + 1, size + 1].map(Near);
        let all = [&near[..], &[Edges, Extreme, Scales, Scales, Uniform]].concat();
        all[rng.below(all.len())]
    }

    /// `slack` widens a narrow spread, after draws that were not wanted.
    pub fn draw(self, low: i64, high: i64, slack: i64, rng: &mut Rng) -> i64 {
        let zero = 0.clamp(low, high);
        let within = |value: i64| value.clamp(low, high);
        match self {
            Self::Near(width) => {
                let width = width.saturating_add(slack);
                let start = within(zero.saturating_sub(if high > 0 { width / 2 } else { width - 1 }));
                rng.between(start, within(start.saturating_add(width - 1)))
            }
            Self::Edges => {
                let step = rng.between(0, 2 + 2 * slack) / 2;
                within([low.saturating_add(step), high.saturating_sub(step), zero.saturating_add(step)][rng.below(3)])
            }
            Self::Extreme if high <= 0 || low < 0 && rng.below(4) == 0 => {
                within(low.saturating_add(rng.between(0, 3 + slack)))
            }
            Self::Extreme => within(high.saturating_sub(rng.between(0, 3 + slack))),
            Self::Scales => {
                let bits = (high.abs_diff(zero).max(low.abs_diff(zero)) | 1).ilog2().min(61) as usize;
                let reach = (2i64 << rng.below(bits + 1)).saturating_add(slack);
                rng.between(within(zero.saturating_sub(reach)), within(zero.saturating_add(reach)))
            }
            Self::Uniform => rng.between(low, high),
        }
    }
}
