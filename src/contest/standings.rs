//! From attempts to ranks.

use super::{ContestProblem, Team};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standings {
    pub problems: Vec<ContestProblem>,
    /// Best first.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Equal results share a rank, and the next rank skips as many.
    pub rank: usize,
    pub team: Team,
    pub solved: u32,
    /// In minutes, less what hacks have earned.
    pub penalty: i64,
    /// In minutes from the start, of the latest solve.
    pub last_solve: Option<i64>,
    /// Under IOI scoring, with what hacks have earned.
    pub points: f64,
    pub hacks: u32,
    /// One for each problem.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// Attempts that count and whose verdict is shown, up to the one that solved it.
    pub judged: u32,
    /// Attempts in the queue or behind the freeze.
    pub pending: u32,
    /// In minutes from the start.
    pub solved_at: Option<i64>,
    pub first_to_solve: bool,
    pub points: f64,
}
