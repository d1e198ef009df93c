//! Why a recurrence gives no answer on an input, in words that name the cell.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::machine::Machine;
use super::number::{self, is_infinite};
use super::program::Type;
use crate::text::grouped;

const MAX_NAMED_CELLS: usize = 5;

/// Boxed, so that a step which goes well returns little.
pub(super) type Outcome<T> = Result<T, Box<Fault>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = RecurrenceFault)]
pub struct Fault {
    pub cause: Cause,
    /// Such as `d(2, 0)`. None where no cell is at fault.
    pub cell: Option<String>,
    /// Whole sentences.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = RecurrenceFaultCause)]
pub enum Cause {
    Circular,
    /// It reads outside the input.
    Outside,
    NoBaseCase,
    Arithmetic,
    /// The answer is not of the function's type.
    Answer,
    /// Too many steps, too many cells or too long a chain of them.
    Limit,
}

impl Machine<'_> {
    pub fn shown_index(&self, table: usize, index: &[i128]) -> Vec<String> {
        let kinds = self.recurrence.tables[table].indices.iter().map(|(_, kind)| kind);
        index.iter().zip(kinds).map(|(part, kind)| self.store.shown(*part, kind)).collect()
    }

    pub fn cell_name(&self, table: usize, index: &[i128]) -> String {
        format!("{}({})", self.recurrence.tables[table].name, self.shown_index(table, index).join(", "))
    }

    fn open_index(&self, depth: usize) -> &[i128] {
        let (table, base, _) = self.open[depth];
        &self.locals[base..base + self.recurrence.tables[table].indices.len()]
    }

    fn open_name(&self, depth: usize) -> String {
        self.cell_name(self.open[depth].0, self.open_index(depth))
    }

    /// `words` say what the innermost cell does.
    #[cold]
    pub fn fault(&self, cause: Cause, words: &str) -> Box<Fault> {
        let cell = self.open.len().checked_sub(1).map(|depth| self.open_name(depth));
        let constant = self.recurrence.constants.get(self.globals.len() - self.recurrence.parameters.len());
        let subject = cell.clone().unwrap_or_else(|| format!("“{}”", constant.map_or("means", |it| &it.name)));
        let stop = if words.ends_with('?') { "" } else { "." };
        Fault { cause, cell, message: format!("{subject} {words}{stop}") }.into()
    }

    #[cold]
    pub fn outside(&self, list: &str, index: &str, len: usize) -> Box<Fault> {
        let read = if list.contains(' ') { format!("index {index} of {list}") } else { format!("{list}[{index}]") };
        let but = match len {
            0 => "it is empty".into(),
            _ if index.starts_with('−') => "its indices start at 0".into(),
            _ => format!("its last index is {}", len - 1),
        };
        self.fault(Cause::Outside, &format!("reads {read}, but {but}. Is a base case or a condition missing?"))
    }

    #[cold]
    pub fn too_early(&self, global: usize) -> Box<Fault> {
        let name = &self.recurrence.constants[global - self.recurrence.parameters.len()].name;
        self.fault(Cause::Circular, &format!("needs “{name}” before that is worked out"))
    }

    #[cold]
    pub fn circular(&self, cell: usize) -> Box<Fault> {
        let Some(start) = self.open.iter().position(|(_, _, number)| *number == cell) else {
            return self.fault(Cause::Circular, "reads a cell that an earlier fault left unfinished");
        };
        let name = self.open_name(start);
        let mut chain: Vec<_> = (start..self.open.len()).take(MAX_NAMED_CELLS).map(|at| self.open_name(at)).collect();
        chain.extend((self.open.len() - start > MAX_NAMED_CELLS).then(|| "…".into()));
        let message = format!("{name} needs its own value: {} → {name}.", chain.join(" → "));
        Fault { cause: Cause::Circular, cell: Some(name), message }.into()
    }

    #[cold]
    pub fn bad_answer(&self, value: i128) -> Box<Fault> {
        let advice = match self.recurrence.returns {
            Type::Bool => ", but the problem asks for true or false.",
            _ if is_infinite(value) => ". Say what the function returns when no choice is possible.",
            _ => ", which is too large for the function to return.",
        };
        let message = format!("The answer is {}{advice}", number::shown(value));
        Fault { cause: Cause::Answer, cell: None, message }.into()
    }

    #[cold]
    pub fn over_limit(&self) -> Box<Fault> {
        self.runaway().unwrap_or_else(|| {
            let limits = self.limits;
            let excess = if self.steps > limits.steps {
                format!("takes more than {} steps", grouped(limits.steps.into()))
            } else if self.values.len() > limits.cells {
                format!("has more than {} cells", grouped(limits.cells as i128))
            } else if self.is_cramped || self.open.len() > limits.depth {
                format!("has a chain of over {} cells that wait for one another", grouped(self.open.len() as i128 - 1))
            } else {
                format!("needs more than {} MiB for its tables", limits.bytes >> 20)
            };
            Fault { cause: Cause::Limit, cell: None, message: format!("The recurrence {excess}.") }.into()
        })
    }

    /// A long chain in which one index keeps moving away from all that the input could explain.
    fn runaway(&self) -> Option<Box<Fault>> {
        const LEAST_DEPTH: usize = 200;
        let last = self.open.len().checked_sub(1).filter(|last| *last >= LEAST_DEPTH)?;
        let extent = self.store.extent;
        let distance = |depth: usize, at: usize| {
            let part = self.open_index(depth).get(at).copied().filter(|part| !is_infinite(*part)).unwrap_or(0);
            (-part).max(part - extent)
        };
        let has_run_away = |at: &usize| {
            let [early, half, end] = [last / 4, last / 2, last].map(|depth| distance(depth, *at));
            end > half && half >= early && end >= (last / 8) as i128
        };
        let at = (0..self.open_index(last).len()).find(has_run_away)?;
        let first_beyond = (0..=last).find(|depth| distance(*depth, at) > 0)?;
        let start = first_beyond.saturating_sub(2);
        let chain: Vec<_> = (start..=last).take(MAX_NAMED_CELLS).map(|depth| self.open_name(depth)).collect();
        let cell = self.open_name(first_beyond);
        let counts_back = first_beyond == 0 && self.open_index(0).get(at).is_some_and(|part| *part < 0);
        let advice = if counts_back { " A negative index does not count from the end." } else { "" };
        let message = format!("It reaches {cell}, and no base case stops it: {} → …{advice}", chain.join(" → "));
        Some(Fault { cause: Cause::NoBaseCase, cell: Some(cell), message }.into())
    }
}
