//! How a cell comes about: it is worked out once more, when all that it reads is known, and what it rests on is noted.

use std::ops::{Range, RangeBounds};

use super::fault::Outcome;
use super::machine::Machine;
use super::number;
use super::program::{Expr, Type};
use super::syntax::Operator;
use super::table::{Derivation, Label};

/// Finding where an element stands takes time in the size of the input.
const MAX_PLACED_ELEMENTS: usize = 500;

#[derive(Default)]
pub(super) struct Trace {
    reads: Vec<usize>,
    /// What the values so far rest on.
    pub grounds: Vec<Ground>,
    /// The result of the latest min or max to end, and its items as in [`Derivation::options`].
    pub options: (i128, Vec<(i128, Vec<usize>)>),
    /// What has been read of the input.
    pub elements: Vec<Range<usize>>,
    pub nodes: Vec<usize>,
    /// The local of each open loop over a list, and where its element is.
    pub looping: Vec<(usize, usize)>,
}

pub(super) enum Ground {
    Cell(usize),
    Label(Label),
}

impl Trace {
    pub fn read(&mut self, cell: usize) {
        self.reads.push(cell);
        self.grounds.push(Ground::Cell(cell));
    }

    pub fn cells_since(&self, mark: usize) -> Vec<usize> {
        self.grounds[mark..]
            .iter()
            .filter_map(|it| if let Ground::Cell(cell) = it { Some(*cell) } else { None })
            .collect()
    }
}

impl Machine<'_> {
    pub(super) fn derive_cell(&mut self, table: usize) -> Outcome<Derivation> {
        self.trace = Some(Trace::default());
        let expr = self.case_of(table)?;
        self.derive(expr, &self.recurrence.tables[table].holds)
    }

    pub(super) fn derive_answer(&mut self) -> Outcome<Derivation> {
        let recurrence = self.recurrence;
        self.enter(&[]);
        self.trace = Some(Trace::default());
        let [others @ .., answer] = &recurrence.constants[..] else { return Ok(Derivation::default()) };
        for constant in others {
            self.eval(&constant.value)?;
        }
        self.derive(&answer.value, &recurrence.returns)
    }

    fn derive(&mut self, expr: &Expr, kind: &Type) -> Outcome<Derivation> {
        let value = self.eval(expr)?;
        let Trace { reads, grounds, elements, nodes, options: (best, mut options), .. } =
            self.trace.take().unwrap_or_default();
        let shown = self.store.shown(value, kind);
        let working = self.working(expr, kind, &shown)?;
        let added = number::binary(Operator::Subtract, value, best).unwrap_or(0);
        for (option, _) in &mut options {
            *option = number::binary(Operator::Add, *option, added).unwrap_or(*option);
        }
        let mut derivation = Derivation { value, shown, working, reads, options, ..Derivation::default() };
        derivation.is_base = !expr.reads_cells();
        if self.store.elements.len() + self.store.nodes.len() <= MAX_PLACED_ELEMENTS {
            derivation.places = self.places(elements, nodes);
        }
        for ground in grounds {
            match ground {
                Ground::Cell(cell) => derivation.chosen.push(cell),
                Ground::Label(label) => derivation.labels.push(label),
            }
        }
        Ok(derivation)
    }

    pub(super) fn mark(&self) -> usize {
        if let Some(trace) = &self.trace { trace.grounds.len() } else { 0 }
    }

    /// Drops what a losing choice or a condition rests on.
    pub(super) fn discard(&mut self, marks: impl RangeBounds<usize>) {
        if let Some(trace) = &mut self.trace {
            trace.grounds.drain(marks);
        }
    }
}
