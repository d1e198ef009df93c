//! Time against n on logarithmic axes, where a power of n is a straight line.

use askama::Template;

use crate::judge::Growth;
use crate::text::grouped;

const LEFT: f64 = 70.0;
const RIGHT: f64 = 520.0;
const TOP: f64 = 20.0;
const BOTTOM: f64 = 250.0;
/// Shorter times are noise, and zero has no logarithm.
const SHORTEST_MS: f64 = 1.0;

#[derive(Template)]
#[template(path = "learn/growth_plot.html")]
pub struct GrowthPlot {
    dots: Vec<Dot>,
    n_ticks: Vec<(f64, String)>,
    time_ticks: Vec<(f64, String)>,
    limit_y: f64,
}

struct Dot {
    x: f64,
    y: f64,
    finished: bool,
    label: String,
}

impl askama::filters::HtmlSafe for GrowthPlot {}

/// Whole powers of ten that enclose some values, laid along a stretch of the picture.
struct Axis {
    powers: (i32, i32),
    ends: (f64, f64),
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>, ends: (f64, f64)) -> Self {
        let (least, most) =
            values.fold((f64::MAX, 1.0_f64), |(least, most), value| (least.min(value), most.max(value)));
        let low = least.log10().floor() as i32;
        Self { powers: (low, (most.log10().ceil() as i32).max(low + 1)), ends }
    }

    fn place(&self, value: f64) -> f64 {
        let share = (value.log10() - f64::from(self.powers.0)) / f64::from(self.powers.1 - self.powers.0);
        (self.ends.0 + share * (self.ends.1 - self.ends.0)).round()
    }

    fn ticks(&self, label: impl Fn(i128) -> String) -> Vec<(f64, String)> {
        let values = (self.powers.0..=self.powers.1).map(|power| 10_f64.powi(power));
        values.map(|value| (self.place(value), label(value.round() as i128))).collect()
    }
}

impl GrowthPlot {
    /// None if nothing was measured.
    pub fn of(growth: &Growth, time_limit_ms: u64) -> Option<Self> {
        growth.points.first()?;
        let measured = || growth.points.iter().map(|point| (point.n.max(1) as f64, point.time_ms.max(SHORTEST_MS)));
        let limit = (time_limit_ms as f64).max(SHORTEST_MS);
        let across = Axis::around(measured().map(|(n, _)| n), (LEFT, RIGHT));
        let up = Axis::around(measured().map(|(_, time)| time).chain([limit]), (BOTTOM, TOP));
        let over = |finished| if finished { "" } else { "over " };
        let dots = measured().zip(&growth.points).map(|((n, time), point)| Dot {
            x: across.place(n),
            y: up.place(time),
            finished: point.finished,
            label: format!("n = {}: {}{time:.0} ms", grouped(point.n as i128), over(point.finished)),
        });
        Some(Self {
            dots: dots.collect(),
            n_ticks: across.ticks(grouped),
            time_ticks: up.ticks(|ms| if ms < 1000 { format!("{ms} ms") } else { format!("{} s", ms / 1000) }),
            limit_y: up.place(limit),
        })
    }
}
