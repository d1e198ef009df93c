//! Finds the loop that does not end: it still goes round, and has not been started afresh for a long time.
//!
//! A marked program cuts its time into periods of 5 ms. It writes `counterplay-loop enter PERIOD LOOP` the first time
//! that it reaches a loop in a period, and the same with `pass` the first time that the loop goes round.

use std::collections::HashMap;

use super::report::{Finding, value_on};
use crate::language::CrashKind;

/// A loop's number is its line times this, plus its position on the line.
pub const LOOPS_PER_LINE: u32 = 4;

#[derive(Default)]
struct History {
    entered: u64,
    passed: u64,
    /// Where its last pass was written.
    row: Option<usize>,
}

pub fn endless_loop(said: &str) -> Option<Finding> {
    let mut loops = HashMap::<u32, History>::new();
    let mut first = u64::MAX;
    let mut last = 0;
    for (row, (event, period, id)) in said.lines().enumerate().filter_map(|(row, line)| Some((row, event_on(line)?))) {
        first = first.min(period);
        last = last.max(period);
        let history = loops.entry(id).or_default();
        match event {
            "enter" => history.entered = period,
            _ => *history = History { passed: period, row: Some(row), ..*history },
        }
    }
    let span = last.checked_sub(first).filter(|&span| span >= 2)?;
    let goes_on = |history: &History| history.entered < last - span / 2 && history.passed >= last - span.div_ceil(6);
    let (id, history) = loops.into_iter().filter(|(_, it)| goes_on(it)).max_by_key(|(_, history)| history.row)?;
    let after = said.lines().skip(history.row? + 1).filter(|line| !line.is_empty());
    let values = after.map_while(value_on).take(8).collect();
    Some(Finding { line: id / LOOPS_PER_LINE, kind: CrashKind::EndlessLoop, values })
}

fn event_on(line: &str) -> Option<(&str, u64, u32)> {
    let mut words = line.strip_prefix("counterplay-loop ")?.split(' ');
    Some((words.next()?, words.next()?.parse().ok()?, words.next()?.parse().ok()?))
}
