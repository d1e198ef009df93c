//! The right tables that a learner's program may be filling in.

use crate::problem::oracle::Input;
use crate::recurrence::INFINITY;

pub trait Formulations: Sync {
    /// One for each table of each usual way to state the recurrence, in the same order on every input. None on a large input.
    fn tables(&self, input: &Input) -> Option<Vec<Table>>;

    /// Small legal inputs whose cells are unlikely to be equal by chance. The first has the size of `like`.
    fn probes(&self, like: &Input) -> Vec<Input>;
}

/// Each cell comes after those that it reads, and the last gives the answer.
pub struct Table(pub Vec<Cell>);

pub struct Cell {
    /// Its index in each usual way to lay the table out, in the same order for every cell.
    pub indices: Vec<Vec<i64>>,
    pub value: i128,
    /// Whether 1 and 0 stand for true and false.
    pub is_truth: bool,
    /// The recurrence picks one of these.
    pub choices: Vec<Choice>,
    /// What the value is, as in "It should be 3: …".
    pub meaning: String,
}

/// Worth `gain`, and `factor` times each of its sources.
pub struct Choice {
    pub gain: i128,
    pub factor: i128,
    /// Places in the table.
    pub sources: Vec<usize>,
}

impl Cell {
    /// The cells that it reads, in order.
    pub fn sources(&self) -> Vec<usize> {
        let mut sources: Vec<_> = self.choices.iter().flat_map(|choice| choice.sources.iter().copied()).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// Programs write infinity in too many ways for such a cell to be held against them.
    pub fn is_infinite(&self) -> bool {
        self.value.unsigned_abs() == INFINITY.unsigned_abs()
    }

    /// Its own value or a program's, as a reader should see it.
    pub fn shown(&self, value: i128) -> String {
        match value {
            0 | 1 if self.is_truth => (value == 1).to_string(),
            INFINITY => "∞".into(),
            _ if value == -INFINITY => "-∞".into(),
            _ => value.to_string(),
        }
    }
}

impl Choice {
    pub fn worth(&self, value_of: impl Fn(usize) -> i128) -> i128 {
        let terms = self.sources.iter().map(|source| self.factor.saturating_mul(value_of(*source)));
        terms.fold(self.gain, i128::saturating_add)
    }
}
