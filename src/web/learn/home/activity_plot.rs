//! Lays out a bar for each day. The drawing stretches to the page, so its labels are HTML.

use jiff::civil::Date;

use crate::submission::insight::Day;

pub const HEIGHT: u32 = 100;
const DAY_WIDTH: usize = 10;

pub struct ActivityPlot {
    pub width: usize,
    pub first_date: Date,
    /// Only for the days on which something was sent.
    pub bars: Vec<Bar>,
    pub most: u32,
    pub sent: u32,
    pub accepted: u32,
}

pub struct Bar {
    pub day: Day,
    pub left: usize,
    pub sent_height: u32,
    pub accepted_height: u32,
}

impl ActivityPlot {
    /// `None` if nothing was sent.
    pub fn of(days: &[Day]) -> Option<Self> {
        let most = days.iter().map(|day| day.sent).max().filter(|&most| most > 0)?;
        // Rounded up, so that one submission shows beside a day of hundreds.
        let scaled = |count: u32| (count * HEIGHT).div_ceil(most);
        let bars = days.iter().enumerate().filter(|(_, day)| day.sent > 0).map(|(i, &day)| Bar {
            day,
            left: i * DAY_WIDTH + 1,
            sent_height: scaled(day.sent),
            accepted_height: scaled(day.accepted),
        });
        Some(Self {
            width: days.len() * DAY_WIDTH,
            first_date: days.first()?.date,
            bars: bars.collect(),
            most,
            sent: days.iter().map(|day| day.sent).sum(),
            accepted: days.iter().map(|day| day.accepted).sum(),
        })
    }
}
