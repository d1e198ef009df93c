//! Named mistakes, each a real wrong solver. They score test suites, choose instructive rows and explain wrong answers.
//!
//! To add one, add an entry to `entries.rs`. Nothing else lists them.

mod entries;
mod recurrence;
mod search;
mod strategy;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod variants;

pub use search::{catchable, made_by_hand, rows_over, sample_of_probes, values_near_zero, witnesses};

use super::{Ask, Move, Outcome, Rules, Winner};

/// The longest row that catches a misconception. One long random row catches nearly all of them and teaches nothing.
pub const MAX_CATCHING_LEN: usize = 12;

#[derive(Debug)]
pub struct Misconception {
    /// Stored with results, so it never changes.
    pub id: &'static str,
    pub name: &'static str,
    /// Why it is wrong, in plain text that holds for every rule set it applies to.
    pub explanation: &'static str,
    /// Points towards a row that catches it, without giving one.
    pub hint: &'static str,
    pub proof: Proof,
    applies: fn(&Rules) -> bool,
    solver: Solver,
    /// Other ways to work out the margin by the same idea. They name programs, and count for nothing else.
    variants: fn(&Rules) -> Vec<variants::Margin>,
}

/// What shows that a program holds an idea, once it gives that idea's results. A slip in a sound method can give the
/// results of a much simpler one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Nothing more: the mistake is itself a slip, or too intricate to be met by chance.
    Results,
    /// It gives them outside the constraints too, where an accident of the legal values comes apart.
    HoldsBeyond,
    /// That, and its source weighs no move against another.
    WeighsNothing,
    /// Its source does not look at the input.
    IgnoresInput,
}

#[derive(Debug)]
enum Solver {
    /// Both players choose each move this way. `None` on the empty row.
    Strategy(fn(&Rules, &[i64]) -> Option<Move>),
    /// A wrong line of reasoning, which a person or a program may follow.
    Reasoning(fn(&Rules, &[i64]) -> Option<Prediction>),
    /// A slip that only a program makes.
    Bug(fn(&Rules, &[i64]) -> Option<Prediction>),
}

/// What someone who holds a misconception says about a row. The two parts need not agree with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prediction {
    pub winner: Winner,
    /// `None` where the misconception only names a winner.
    pub margin: Option<i128>,
}

impl Prediction {
    pub fn of_margin(margin: i128) -> Self {
        Self { winner: Winner::of(margin), margin: Some(margin) }
    }

    fn of_winner(winner: Winner) -> Self {
        Self { winner, margin: None }
    }

    fn outcome(self, ask: Ask) -> Option<Outcome> {
        match ask {
            Ask::FirstWins => Some(Outcome::FirstWins(self.first_wins())),
            Ask::Winner => Some(Outcome::Winner(self.winner)),
            Ask::Margin => self.margin.map(Outcome::Margin),
        }
    }

    pub fn first_wins(self) -> bool {
        self.winner == Winner::First
    }

    /// Whether this, given as winner and margin, is wrong for a row whose true margin is `margin`.
    pub fn is_wrong(self, margin: i128) -> bool {
        self.first_wins() != (margin > 0) || self.margin.is_some_and(|predicted| predicted != margin)
    }
}

impl Misconception {
    /// `None` only on a row too long for it: over 5,000 values, for one that needs a quadratic table.
    pub fn predict(&self, rules: &Rules, row: &[i64]) -> Option<Prediction> {
        match self.solver {
            Solver::Strategy(_) => {
                Some(Prediction::of_margin(strategy::play_out(row, |_, rest| self.choose(rules, rest))))
            }
            Solver::Reasoning(predict) | Solver::Bug(predict) => predict(rules, row),
        }
    }

    /// Its reply to a problem's question, or `None` where it has no opinion.
    pub fn outcome(&self, rules: &Rules, ask: Ask, row: &[i64]) -> Option<Outcome> {
        self.predict(rules, row)?.outcome(ask)
    }

    /// The move it would make. `None` if it is not a strategy or the row is empty.
    pub fn choose(&self, rules: &Rules, row: &[i64]) -> Option<Move> {
        match self.solver {
            Solver::Strategy(choose) => choose(rules, row),
            Solver::Reasoning(_) | Solver::Bug(_) => None,
        }
    }
}

impl PartialEq for Misconception {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Misconception {}

/// The misconceptions that make sense under these rules.
pub fn catalogue(rules: &Rules) -> Vec<&'static Misconception> {
    entries::ALL.iter().filter(|misconception| (misconception.applies)(rules)).collect()
}

pub fn find(id: &str) -> Option<&'static Misconception> {
    entries::ALL.iter().find(|misconception| misconception.id == id)
}
