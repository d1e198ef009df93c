//! What a problem can do beside judging programs. Code above `problem/` asks for the ability that it needs, never for
//! the kind of problem. A new kind implements what it can, and is named here and in `format.rs`.

mod entry;
mod example;
pub mod exploration;
pub mod formulation;
mod recurrence;
mod recurrence_tables;
mod row_game;
pub mod table;
mod written;

pub use self::entry::{Answer, Entry, Holds};
pub use self::example::Example;
use self::exploration::Explorable;
use self::formulation::Formulations;
pub(super) use self::recurrence::Survey;
pub use self::table::Table;
pub use self::written::Recurrences;
use super::Spec;
use super::oracle::{Input, Mistake, Oracle};
use crate::error::{Error, Result};

/// A longer row is no example to learn from.
pub const MAX_EXAMPLE_LEN: usize = crate::game::misconception::MAX_CATCHING_LEN;
/// One wrong cell may be a slip that happens to match a mistake.
pub const WRONG_CELLS_TO_DIAGNOSE: usize = 2;

/// Inputs to work by hand. An answer has [parts](Answer::parts).
pub trait Questions: Sync {
    /// A legal input. Nobody should be able to foresee the seed.
    fn deal(&self, history: &History, seed: u64) -> Result<Deal>;

    fn is_dealt_against(&self, mistake: &Mistake) -> bool;

    /// What the one result of a function is. None where an answer is a winner and a margin.
    fn result(&self) -> Option<Holds>;

    /// Refuses an example that was dealt under another version, and does not suit this one.
    fn right_answer(&self, example: &Example) -> Result<Vec<String>>;

    /// What a person says who makes each mistake. It may happen to be right.
    fn mistaken_answers(&self, example: &Example) -> Vec<(Mistake, Vec<String>)>;

    /// The simplest input that shows the mistake to be one, among these and the problem's own.
    fn refute(&self, mistake: &Mistake, examples: Vec<Example>) -> Option<Refutation>;
}

/// What a learner has been dealt before, newest first, and what the next input must suit.
#[derive(Default)]
pub struct History {
    pub examples: Vec<Example>,
    pub targets: Vec<String>,
    /// Those that the learner has made and not overcome.
    pub open_mistakes: Vec<Mistake>,
    /// The calls whose results the statement gives.
    pub samples: Vec<Example>,
    /// Whether its table is to be filled in.
    pub is_table: bool,
}

pub struct Deal {
    pub example: Example,
    /// The id of a mistake that goes wrong on it.
    pub target: Option<String>,
}

pub struct Refutation {
    pub example: Example,
    /// What the mistake makes of it, and what is true, as sentences.
    pub explanation: String,
}

/// A table for each dealt input. Every list has a value for each of the table's asked cells.
pub trait Tables: Sync {
    /// Refuses what [`Questions::right_answer`] does.
    fn table(&self, example: &Example) -> Result<Table>;

    /// What each cell comes to, if anything, when the cells that it reads hold `claimed`.
    fn follow(&self, example: &Example, claimed: &[i128]) -> Vec<Option<i128>>;

    /// The table that each mistake fills in.
    fn mistaken_tables(&self, example: &Example) -> Vec<(Mistake, Vec<i128>)>;
}

impl Spec {
    pub fn questions(&self) -> Result<&dyn Questions> {
        match self.recurrence_solver() {
            Some(solver) if solver.survey.can_deal(solver, false) => Ok(solver),
            Some(_) => Err(Error::invalid("This problem has no input that is small enough to work by hand.")),
            None => Ok(self.row_game()?),
        }
    }

    pub fn tables(&self) -> Result<&dyn Tables> {
        match self.recurrence_solver() {
            Some(solver) if solver.survey.can_deal(solver, true) => Ok(solver),
            Some(_) => Err(Error::invalid("This problem has no table to fill in.")),
            None => Ok(self.row_game()?),
        }
    }

    /// What the one field of an answer holds. None where it has two, or no answer is taken.
    pub fn asked_result(&self) -> Option<Holds> {
        self.questions().ok()?.result()
    }

    pub fn formulations(&self) -> Option<&dyn Formulations> {
        match self.game() {
            Some(task) => Some(task),
            None => Some(self.recurrence_solver()?),
        }
    }

    pub fn explorable(&self) -> Option<&dyn Explorable> {
        match self.game() {
            Some(game) => Some(game),
            None => Some(self.recurrence_solver()?),
        }
    }

    /// Whether a page can show the working on an input of the reader's choice.
    pub fn has_explorer(&self) -> bool {
        self.game().is_some() || self.recurrence.is_some()
    }

    pub fn has_engine(&self) -> bool {
        self.game().is_some()
    }

    /// Whether it validates and answers inputs by itself. Its tests are then typed or generated, and it takes no test
    /// files, no validator and no checker.
    pub fn has_solver(&self) -> bool {
        self.local_oracle().is_some()
    }

    /// Whether an input is a row of numbers, and not a function's arguments or any text. Its tests are then typed as
    /// rows, and it takes no programs at all.
    pub fn takes_rows(&self) -> bool {
        self.game().is_some()
    }

    pub fn solver(&self) -> Result<&dyn Oracle> {
        let none = || Error::invalid("This problem has no game, so there is no solver to answer a typed row.");
        self.local_oracle().ok_or_else(none)
    }

    /// The solver's result for a legal input, as it is shown.
    pub fn solve(&self, input: &Input) -> Result<String> {
        let output = self.solver()?.answer(input)?.map_err(Error::Invalid)?;
        Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
    }

    /// Problems with one key have solutions that give one another away. It is stored, so its form never changes.
    pub fn family_key(&self) -> Option<String> {
        match &self.recurrence {
            Some(text) => Some(text.family_key()),
            None => serde_json::to_string(&self.game()?.rules).ok(),
        }
    }

    /// Why `new` cannot be a later version, as the end of a sentence about it. Learners' answers, tables and games were
    /// marked by the rules, and would be shown against others. A recurrence may be corrected, as tests may, but their
    /// questions and recurrences need one over the same types.
    pub fn incompatibility(&self, new: &Self) -> Option<&'static str> {
        match (self.game(), new.game()) {
            (Some(old), Some(new)) if old.rules != new.rules => Some("is a game with other rules"),
            (Some(old), Some(new)) if old.ask != new.ask => Some("asks another question of its game"),
            (Some(_), None) => Some("is no row game, and the problem is one"),
            (None, Some(_)) => Some("is a row game, and the problem is not"),
            _ => match (&self.recurrence_solver()?.signature, new.recurrence_solver()) {
                (_, None) => Some("has no recurrence, and the problem has one"),
                (old, Some(new)) => (!old.has_types_of(&new.signature)).then_some("has a function of other types"),
            },
        }
    }
}
