//! The recurrence, each time with one thing wrong. O(n) for games played from the left, O(n²) for both ends.

use super::strategy::Ties;
use crate::game::{Ends, MAX_TAKE, Move, Rules, sum};

/// Past this a quadratic table is not filled: a program that tried would run out of time before it could be wrong.
const MAX_QUADRATIC_LEN: usize = 5_000;

/// A legal move, what it collects, and the table's cell for the row that it leaves.
struct Choice<Cell> {
    step: Move,
    gain: i128,
    next: Cell,
}

/// The first player's margin from a position, for each player who might be to move there.
#[derive(Clone, Copy, Default)]
struct ByMover {
    first: i128,
    second: i128,
}

pub fn helpful_opponent(rules: &Rules, row: &[i64]) -> Option<i128> {
    let whole = fill(rules, row, |_, choices: &[Choice<ByMover>]| ByMover {
        first: best(choices, |choice| choice.gain + choice.next.second),
        second: best(choices, |choice| choice.next.first - choice.gain),
    });
    whole.map(|cell| cell.first)
}

pub fn greedy_opponent(rules: &Rules, row: &[i64], ties: Ties) -> Option<i128> {
    let whole = fill(rules, row, |span, choices: &[Choice<ByMover>]| {
        let grab = ties.greedy(rules, span);
        let reply = choices.iter().find(|choice| Some(choice.step) == grab);
        ByMover {
            first: best(choices, |choice| choice.gain + choice.next.second),
            second: reply.map_or(0, |choice| choice.next.first - choice.gain),
        }
    });
    whole.map(|cell| cell.first)
}

pub fn taking_the_rest(rules: &Rules, row: &[i64]) -> Option<i128> {
    fill(rules, row, |span, choices: &[Choice<i128>]| {
        if rules.counts().contains(&span.len()) { sum(span) } else { best(choices, |choice| choice.gain - choice.next) }
    })
}

pub fn never_negative(rules: &Rules, row: &[i64]) -> Option<i128> {
    fill(rules, row, |_, choices: &[Choice<i128>]| best(choices, |choice| choice.gain - choice.next).max(0))
}

/// The same where a single value is a base case, and so keeps its sign.
pub fn never_negative_past_one(rules: &Rules, row: &[i64]) -> Option<i128> {
    fill(rules, row, |span, choices: &[Choice<i128>]| match span {
        [only] => (*only).into(),
        _ => best(choices, |choice| choice.gain - choice.next).max(0),
    })
}

/// Whether the mover can force making the last move on a row of `len` values. O(n).
pub fn mover_can_move_last(rules: &Rules, len: usize) -> bool {
    let mut wins = vec![false; len + 1];
    for left in 1..=len {
        wins[left] = rules.counts().iter().any(|&count| count <= left && !wins[left - count]);
    }
    wins[len]
}

fn best<Cell>(choices: &[Choice<Cell>], worth: impl Fn(&Choice<Cell>) -> i128) -> i128 {
    choices.iter().map(worth).max().unwrap_or(0)
}

/// Works out a cell for every sub-row that play can reach, by rising length, and returns the whole row's.
/// The empty row's cell is the default. Only the lengths that one move can reach back to are kept.
fn fill<Cell: Copy + Default>(
    rules: &Rules,
    row: &[i64],
    cell: impl Fn(&[i64], &[Choice<Cell>]) -> Cell,
) -> Option<Cell> {
    const KEPT: usize = MAX_TAKE + 1;
    let both_ends = rules.ends() == Ends::Both;
    if both_ends && row.len() > MAX_QUADRATIC_LEN {
        return None;
    }
    // From the left only suffixes are reached, so each length has one cell.
    let width = if both_ends { row.len() + 1 } else { 1 };
    let slot = |start: usize, len: usize| len % KEPT * width + if both_ends { start } else { 0 };
    let mut table = vec![Cell::default(); KEPT * width];
    let mut choices = Vec::new();
    for len in 1..=row.len() {
        let last_start = row.len() - len;
        for start in if both_ends { 0 } else { last_start }..=last_start {
            choices.clear();
            choices.extend(rules.moves(len).map(|step| {
                let (taken, rest) = step.split(start..start + len);
                Choice { step, gain: sum(&row[taken]), next: table[slot(rest.start, rest.len())] }
            }));
            table[slot(start, len)] = cell(&row[start..start + len], &choices);
        }
    }
    Some(table[slot(0, row.len())])
}
