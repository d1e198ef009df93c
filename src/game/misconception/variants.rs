//! The forms that one idea takes in programs: any choice among equal moves, and any winner for equal totals.

use std::rc::Rc;

use super::strategy::{Ties, play_out};
use super::{Misconception, Prediction, recurrence};
use crate::game::{Ask, Move, Outcome, Rules, Task, Winner};

pub type Margin = Box<dyn Fn(&Rules, &[i64]) -> Option<i128>>;
pub type Variant<'a> = Box<dyn Fn(&[i64]) -> Option<Outcome> + 'a>;
type Predict<'a> = Rc<dyn Fn(&[i64]) -> Option<Prediction> + 'a>;

impl Misconception {
    /// Some may reply just as [`Self::outcome`] does.
    pub fn variants<'a>(&'a self, Task { rules, ask, .. }: &'a Task) -> Vec<Variant<'a>> {
        let mut methods: Vec<Predict> = vec![Rc::new(move |row| self.predict(rules, row))];
        for margin in (self.variants)(rules) {
            methods.push(Rc::new(move |row| margin(rules, row).map(Prediction::of_margin)));
        }
        let tie_goes_to: &[Winner] = match ask {
            Ask::FirstWins => &[Winner::Tie, Winner::First],
            Ask::Winner => &[Winner::Tie, Winner::First, Winner::Second],
            Ask::Margin => &[Winner::Tie],
        };
        let mut variants: Vec<Variant> = Vec::new();
        for method in methods {
            for &on_a_tie in tie_goes_to {
                let method = Rc::clone(&method);
                variants.push(Box::new(move |row| {
                    let prediction = method(row)?;
                    let winner = if prediction.winner == Winner::Tie { on_a_tie } else { prediction.winner };
                    Prediction { winner, ..prediction }.outcome(*ask)
                }));
            }
        }
        variants
    }
}

pub fn none(_: &Rules) -> Vec<Margin> {
    Vec::new()
}

pub fn greedy(rules: &Rules) -> Vec<Margin> {
    played_with_any_ties(rules, Ties::greedy)
}

pub fn one_reply_ahead(rules: &Rules) -> Vec<Margin> {
    played_with_any_ties(rules, Ties::one_reply_ahead)
}

pub fn greedy_opponent(rules: &Rules) -> Vec<Margin> {
    let against = |ties| -> Margin { Box::new(move |rules, row| recurrence::greedy_opponent(rules, row, ties)) };
    Ties::all(rules).into_iter().map(against).collect()
}

pub fn never_negative(_: &Rules) -> Vec<Margin> {
    vec![Box::new(recurrence::never_negative_past_one)]
}

/// A program may spell out each player's turn, and not in the same way.
fn played_with_any_ties(rules: &Rules, choose: fn(Ties, &Rules, &[i64]) -> Option<Move>) -> Vec<Margin> {
    let mut margins: Vec<Margin> = Vec::new();
    for first in Ties::all(rules) {
        for second in Ties::all(rules) {
            margins.push(Box::new(move |rules, row| {
                Some(play_out(row, |is_first, rest| choose(if is_first { first } else { second }, rules, rest)))
            }));
        }
    }
    margins
}
