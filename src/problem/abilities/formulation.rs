//! The right tables that a learner's program may be filling in.

use crate::problem::oracle::Input;

pub trait Formulations: Sync {
    /// One for each usual way to state the recurrence, in the same order on every input. None on a large input.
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
    /// The recurrence picks one of these.
    pub choices: Vec<Choice>,
    /// What the value is, as in "It should be 3: …".
    pub meaning: String,
}

/// Worth `gain + factor * source`.
pub struct Choice {
    pub gain: i128,
    pub factor: i128,
    /// A place in the table. With none, it is worth its gain.
    pub source: Option<usize>,
}

impl Cell {
    /// The cells that it reads, in order.
    pub fn sources(&self) -> Vec<usize> {
        let mut sources: Vec<_> = self.choices.iter().filter_map(|choice| choice.source).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }
}

impl Choice {
    pub fn worth(&self, source: i128) -> i128 {
        self.gain.saturating_add(self.factor.saturating_mul(source))
    }
}
