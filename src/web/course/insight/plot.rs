//! Numbers of learners as horizontal bars. Lengths are percentages, so the text keeps its size on a phone.

use askama::Template;

use crate::course::insight::Holders;

const ROW_HEIGHT: usize = 42;

#[derive(Template)]
#[template(path = "course/insight_plot.html")]
pub struct BarPlot {
    bars: Vec<Bar>,
    longest: usize,
}

impl askama::filters::HtmlSafe for BarPlot {}

pub struct Bar {
    label: String,
    count: usize,
    /// How many of them are drawn hollow.
    mended: usize,
}

impl Bar {
    pub fn new(label: impl Into<String>, count: usize) -> Self {
        Self { label: label.into(), count, mended: 0 }
    }

    pub fn of_mistake(label: impl Into<String>, holders: &Holders) -> Self {
        Self { mended: holders.0.len() - holders.unmended(), ..Self::new(label, holders.0.len()) }
    }
}

impl BarPlot {
    pub fn new(bars: impl IntoIterator<Item = Bar>) -> Self {
        let bars: Vec<_> = bars.into_iter().collect();
        Self { longest: bars.iter().map(|bar| bar.count).max().unwrap_or_default().max(1), bars }
    }

    /// The widths of the whole bar and of its solid part.
    fn percentages(&self, bar: &Bar) -> (f64, f64) {
        let percentage = |count: usize| (1000.0 * count as f64 / self.longest as f64).round() / 10.0;
        (percentage(bar.count), percentage(bar.count - bar.mended))
    }
}
