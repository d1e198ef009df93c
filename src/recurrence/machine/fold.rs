//! Loops, and min, max, sum, any and all over them.

use super::Machine;
use crate::recurrence::fault::{Cause, Outcome};
use crate::recurrence::input::Span;
use crate::recurrence::number::{self, INFINITY};
use crate::recurrence::program::{Clause, Fold, Item};
use crate::recurrence::syntax::Operator;

/// Called once for each turn of an item's loops. It gives false to end them.
pub type Turn<'t, 'a> = &'t mut dyn FnMut(&mut Machine<'a>) -> Outcome<bool>;

impl<'a> Machine<'a> {
    pub(super) fn fold(&mut self, fold: Fold, items: &[Item]) -> Outcome<i128> {
        let mut total = match fold {
            Fold::Min => INFINITY,
            Fold::Max => -INFINITY,
            Fold::Sum | Fold::Any => 0,
            Fold::All => 1,
        };
        let start = self.mark();
        let mut options = Vec::new();
        for item in items {
            let mut turn = |machine: &mut Self| {
                let mark = machine.mark();
                let value = machine.eval(&item.value)?;
                if let (Some(trace), Fold::Min | Fold::Max) = (&machine.trace, fold) {
                    options.push((value, trace.cells_since(mark)));
                }
                machine.add(fold, &mut total, value, [start, mark])
            };
            if !self.turns(&item.clauses, &mut turn)? {
                break;
            }
        }
        if let Some(trace) = &mut self.trace
            && options.iter().any(|(_, cells)| !cells.is_empty())
        {
            trace.options = (total, options);
        }
        Ok(total)
    }

    /// The first best value wins, and only what it rests on stays in the trace.
    fn add(&mut self, fold: Fold, total: &mut i128, value: i128, [start, mark]: [usize; 2]) -> Outcome<bool> {
        let wins = match fold {
            Fold::Sum => {
                let sum = number::binary(Operator::Add, *total, value);
                *total = sum.map_err(|words| self.fault(Cause::Arithmetic, words))?;
                return Ok(true);
            }
            Fold::All if value != 0 => return Ok(true),
            Fold::All => true,
            Fold::Any => value != 0,
            Fold::Min => value < *total,
            Fold::Max => value > *total,
        };
        if !wins {
            self.discard(mark..);
            return Ok(true);
        }
        self.discard(start..mark);
        let goes_on = matches!(fold, Fold::Min | Fold::Max);
        *total = if goes_on { value } else { (value != 0).into() };
        Ok(goes_on)
    }

    /// False if a turn ended them.
    pub fn turns(&mut self, clauses: &[Clause], turn: Turn<'_, 'a>) -> Outcome<bool> {
        let [clause, inner @ ..] = clauses else { return turn(self) };
        match clause {
            Clause::If(condition) => {
                if self.holds(condition)? {
                    return self.turns(inner, turn);
                }
            }
            Clause::Range(slot, [from, to]) => {
                let mut value = self.eval(from)?;
                let to = self.eval(to)?;
                if value <= to && (number::is_infinite(value) || number::is_infinite(to)) {
                    return Err(self.fault(Cause::Arithmetic, "runs over a range that has no end"));
                }
                while value <= to {
                    if !self.turn_with(*slot, value, inner, turn)? {
                        return Ok(false);
                    }
                    value += 1;
                }
            }
            _ => return self.turns_over_list(clause, inner, turn),
        }
        Ok(true)
    }

    #[inline(never)]
    fn turns_over_list(&mut self, clause: &Clause, inner: &[Clause], turn: Turn<'_, 'a>) -> Outcome<bool> {
        let mut goes_on = true;
        match clause {
            Clause::Elements(slot, list) => {
                let Span { start, len } = self.eval(list)?.into();
                for address in start..start + len {
                    self.trace.iter_mut().for_each(|trace| trace.looping.push((*slot, address)));
                    goes_on = self.turn_with(*slot, self.store.elements[address], inner, turn)?;
                    self.trace.as_mut().and_then(|trace| trace.looping.pop());
                    if !goes_on {
                        break;
                    }
                }
            }
            Clause::Each(slot, values) => {
                for value in values {
                    goes_on =
                        goes_on && self.eval(value).and_then(|value| self.turn_with(*slot, value, inner, turn))?;
                }
            }
            Clause::Children(slot, node) => {
                let node = self.eval(node)? as usize;
                let [_, children @ ..] = self.store.nodes[node];
                for child in children {
                    goes_on = goes_on && (child == 0 || self.turn_with(*slot, child, inner, turn)?);
                }
            }
            Clause::If(_) | Clause::Range(..) => {}
        }
        Ok(goes_on)
    }

    fn turn_with(&mut self, slot: usize, value: i128, inner: &[Clause], turn: Turn<'_, 'a>) -> Outcome<bool> {
        self.spend(1)?;
        self.locals[self.base + slot] = value;
        self.turns(inner, turn)
    }
}
