//! Deals a learner a row to work by hand, chosen so that one misconception gets it wrong.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::misconception::{self, MAX_CATCHING_LEN, Misconception, Prediction, rows_over, values_near_zero};
use super::rng::Rng;
use super::solver::margin;
use super::{Task, table};

/// Dealt values are -9 to 9, or the 19 legal values nearest to those.
const VALUE_REACH: i64 = 9;
/// Random rows tried for one target before moving on to the next.
const DRAWS: usize = 600;
/// Of the rows that defeat the target, the best of this many is dealt.
const SHORTLIST: usize = 24;
/// An open misconception comes round again after this many other targets.
const OPEN_TARGET_REST: usize = 2;
/// A row dealt out of turn has a margin that this many rows before it did not. Some misconceptions fail only on one
/// margin, such as a tie, and leaning toward them freely would make that margin worth guessing.
const FRESH_MARGIN_ROWS: usize = 7;

/// What this learner has had before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences<'a> {
    /// Newest first.
    pub seen_rows: &'a [Vec<i64>],
    /// Misconception ids, newest first.
    pub recent_targets: &'a [String],
    /// Those that the learner holds and has not overcome. Up to half of the deals go to them out of turn.
    pub open: &'a [&'static Misconception],
    /// The most cells that the row's table should have.
    pub max_cells: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    pub row: Vec<i64>,
    /// Gives a wrong winner or margin on the row. `None` only where the bounds leave too few rows to choose from.
    pub target: Option<&'static Misconception>,
}

/// A row within the task's bounds. It repeats a seen row only when every legal row has been seen.
pub fn deal(task: &Task, preferences: &Preferences, rng: &mut Rng) -> Deal {
    let dealer = Dealer {
        task,
        seen: preferences.seen_rows.iter().map(Vec::as_slice).collect(),
        misconceptions: misconception::made_by_hand(task),
        lengths: lengths(task, preferences.max_cells),
    };
    let targets = rotation(dealer.misconceptions.clone(), preferences.recent_targets, rng);
    let latest_rows = preferences.seen_rows.iter().take(FRESH_MARGIN_ROWS);
    let latest_margins: Vec<_> = latest_rows.map(|row| margin(&task.rules, row)).collect();
    let out_of_turn =
        targets.iter().filter(|target| preferences.is_due(target)).map(|&target| (target, &latest_margins[..]));
    let in_turn = targets.iter().map(|&target| (target, &[][..]));
    for (target, barred_margins) in out_of_turn.chain(in_turn) {
        if let Some(row) = dealer.row_against(target, barred_margins, rng) {
            return Deal { row, target: Some(target) };
        }
    }
    Deal { row: dealer.any_row(rng), target: None }
}

impl Preferences<'_> {
    /// Whether it is open, has had its rest, and would not follow straight on another open one.
    fn is_due(&self, target: &Misconception) -> bool {
        let is_open = |id: &str| self.open.iter().any(|mistake| mistake.id == id);
        is_open(target.id)
            && !self.recent_targets.first().is_some_and(|id| is_open(id))
            && !self.recent_targets.iter().take(OPEN_TARGET_REST).any(|id| id == target.id)
    }
}

/// Long enough that the longest opening leaves a choice, and short enough to work by hand.
fn lengths(task: &Task, max_cells: Option<usize>) -> RangeInclusive<usize> {
    let longest_move = task.rules.counts().last().copied().unwrap_or(1);
    let shortest = (longest_move + 2).max(4);
    let fits = |len: &usize| max_cells.is_none_or(|most| table::spans(&task.rules, *len).len() <= most);
    let limit = (1..=task.bounds.max_len.min(MAX_CATCHING_LEN)).rfind(fits).unwrap_or(1);
    shortest.min(limit)..=(shortest + 2).min(limit)
}

/// The targets to try, longest unused first, without the last one.
fn rotation(mut targets: Vec<&'static Misconception>, recent: &[String], rng: &mut Rng) -> Vec<&'static Misconception> {
    let age = |target: &Misconception| recent.iter().position(|id| id == target.id).unwrap_or(usize::MAX);
    targets.retain(|target| age(target) > 0);
    rng.shuffle(&mut targets);
    targets.sort_by_key(|target| Reverse(age(target)));
    targets
}

/// What makes a row less worth dealing, worst first. The least is best.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    /// A tie is the easiest answer to guess, so it is dealt only when the target needs one.
    tie: bool,
    /// Another misconception gives the target's answer, so that answer could not be diagnosed.
    target_ambiguous: bool,
    /// The winner is drawn beforehand, since most random rows favour the first player.
    other_winner: bool,
    /// How many wrong answers could not be diagnosed, the target's or not.
    ambiguous_answers: usize,
}

struct Dealer<'a> {
    task: &'a Task,
    seen: HashSet<&'a [i64]>,
    misconceptions: Vec<&'static Misconception>,
    lengths: RangeInclusive<usize>,
}

impl Dealer<'_> {
    fn row_against(&self, target: &Misconception, barred_margins: &[i128], rng: &mut Rng) -> Option<Vec<i64>> {
        let first_should_win = rng.flip();
        let mut shortlist = Vec::new();
        for _ in 0..DRAWS {
            let row = self.random_row(rng);
            let margin = margin(&self.task.rules, &row);
            let answer = target.predict(&self.task.rules, &row)?;
            if !answer.is_wrong(margin) || barred_margins.contains(&margin) || self.seen.contains(row.as_slice()) {
                continue;
            }
            let flaws = self.flaws(&row, margin, answer, first_should_win);
            if flaws == Flaws::default() {
                return Some(row);
            }
            shortlist.push((flaws, row));
            if shortlist.len() == SHORTLIST {
                break;
            }
        }
        shortlist.into_iter().min_by(|(one, _), (other, _)| one.cmp(other)).map(|(_, row)| row)
    }

    fn flaws(&self, row: &[i64], margin: i128, target_answer: Prediction, first_should_win: bool) -> Flaws {
        let answers = self.misconceptions.iter().filter_map(|mistake| mistake.predict(&self.task.rules, row));
        let wrong: Vec<_> = answers.filter(|answer| answer.margin.is_some() && answer.is_wrong(margin)).collect();
        let is_ambiguous = |answer: &Prediction| wrong.iter().filter(|&other| other == answer).count() > 1;
        Flaws {
            tie: margin == 0,
            target_ambiguous: is_ambiguous(&target_answer),
            other_winner: (margin > 0) != first_should_win,
            ambiguous_answers: wrong.iter().filter(|answer| is_ambiguous(answer)).count(),
        }
    }

    /// For bounds so tight that no target can be defeated on a new row.
    fn any_row(&self, rng: &mut Rng) -> Vec<i64> {
        let bounds = &self.task.bounds;
        let is_new = |row: &Vec<i64>| !self.seen.contains(row.as_slice());
        let random = (0..DRAWS).map(|_| self.random_row(rng)).find(is_new);
        // More values than seen rows, so the listing reaches a new row if there is one.
        let values = values_near_zero(bounds, VALUE_REACH + self.seen.len() as i64);
        random.or_else(|| rows_over(values, bounds.max_len).find(is_new)).unwrap_or_else(|| self.random_row(rng))
    }

    fn random_row(&self, rng: &mut Rng) -> Vec<i64> {
        let (shortest, longest) = self.lengths.clone().into_inner();
        let (low, high) = values_near_zero(&self.task.bounds, VALUE_REACH).into_inner();
        let len = shortest + rng.below(longest - shortest + 1);
        rng.row(len, low, high)
    }
}

#[cfg(test)]
mod tests;
