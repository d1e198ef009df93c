//! What a problem can do beside judging programs. Code above `problem/` asks for the ability that it needs, never for
//! the kind of problem. A new kind implements what it can, and is named here and in `format.rs`.

pub mod formulation;
mod recurrence_tables;
mod row_game;

use self::formulation::Formulations;
use super::Spec;
use super::oracle::{Input, Mistake, Oracle};
use crate::error::{Error, Result};

/// A longer row is no example to learn from.
pub const MAX_EXAMPLE_LEN: usize = crate::game::misconception::MAX_CATCHING_LEN;

/// Rows to work by hand. An answer has parts, each as a program would print it, the most telling first.
pub trait Questions: Sync {
    /// A legal row that nobody can foresee.
    fn deal(&self, history: &History) -> anyhow::Result<Deal>;

    fn is_dealt_against(&self, mistake: &Mistake) -> bool;

    fn right_answer(&self, row: &[i64]) -> Vec<String>;

    /// What a person says who makes each mistake. It may happen to be right.
    fn mistaken_answers(&self, row: &[i64]) -> Vec<(Mistake, Vec<String>)>;

    /// The simplest row that shows the mistake to be one, among these and the problem's own.
    fn refute(&self, mistake: &Mistake, rows: Vec<Vec<i64>>) -> Option<Refutation>;
}

/// What a learner has been dealt before, newest first, and what the next row must suit.
#[derive(Default)]
pub struct History {
    pub rows: Vec<Vec<i64>>,
    pub targets: Vec<String>,
    /// Those that the learner has made and not overcome.
    pub open_mistakes: Vec<Mistake>,
    /// The most cells that the row's table should have.
    pub max_cells: Option<usize>,
}

pub struct Deal {
    pub row: Vec<i64>,
    /// The id of a mistake that goes wrong on the row.
    pub target: Option<String>,
}

pub struct Refutation {
    pub row: Vec<i64>,
    /// What the mistake makes of the row, and what is true, as sentences.
    pub explanation: String,
}

/// A table for each dealt row. Every list is in the order in which the cells are filled.
pub trait Tables: Sync {
    /// The part of the row that each cell stands for, and the cell's right value.
    fn cells(&self, row: &[i64]) -> Vec<(Vec<i64>, i128)>;

    /// What each cell comes to if the cells that it reads hold `claimed`, which has a value for every cell.
    fn follow(&self, row: &[i64], claimed: &[i64]) -> Vec<i128>;

    /// The table that each mistake fills in.
    fn mistaken_tables(&self, row: &[i64]) -> Vec<(Mistake, Vec<i128>)>;
}

impl Spec {
    pub fn questions(&self) -> Result<&dyn Questions> {
        Ok(self.row_game()?)
    }

    pub fn tables(&self) -> Result<&dyn Tables> {
        Ok(self.row_game()?)
    }

    pub fn formulations(&self) -> Option<&dyn Formulations> {
        match self.game() {
            Some(task) => Some(task),
            None => Some(self.recurrence_solver()?),
        }
    }

    /// Whether a page can show the working on a row of the reader's choice.
    pub fn has_explorer(&self) -> bool {
        self.game().is_some()
    }

    pub fn has_engine(&self) -> bool {
        self.game().is_some()
    }

    /// Whether it validates and answers inputs by itself. Its tests are then typed or generated, and it takes no test
    /// files and no programs.
    pub fn has_solver(&self) -> bool {
        self.local_oracle().is_some()
    }

    /// Whether an input is a row of numbers, and not a function's arguments or any text.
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
        serde_json::to_string(&self.game()?.rules).ok()
    }

    /// Why `new` cannot be a later version, as the end of a sentence about it. Learners' answers, tables and games were
    /// marked by the rules, and would be shown against others.
    pub fn incompatibility(&self, new: &Self) -> Option<&'static str> {
        match (self.game(), new.game()) {
            (Some(old), Some(new)) if old.rules != new.rules => Some("is a game with other rules"),
            (Some(old), Some(new)) if old.ask != new.ask => Some("asks another question of its game"),
            (Some(_), None) => Some("is no row game, and the problem is one"),
            (None, Some(_)) => Some("is a row game, and the problem is not"),
            _ => None,
        }
    }
}
