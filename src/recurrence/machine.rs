//! Runs a recurrence from its answer down, and works each cell out once.

mod fold;

use std::sync::Mutex;

use super::fault::{Cause, Fault, Outcome};
use super::input::{Argument, Span, Store};
use super::memo::Memo;
use super::number::{self, INFINITY};
use super::program::{Expr, Field, Recurrence, Type};
use super::syntax::{Operator, Relation};
use super::trace::Trace;

/// The value of a cell that is being worked out.
pub(super) const OPEN: i128 = i128::MIN;
/// Enough for the tallest term in one cell.
const STACK_MARGIN: usize = 256 << 10;
/// Only what is used of it takes memory. Unoptimised code has far larger frames.
const LARGE_STACK: usize = if cfg!(debug_assertions) { 1 << 30 } else { 128 << 20 };
const MODEST_BYTES: usize = 24 << 20;
/// What finding a cell costs beyond its operations, so that the limit on steps bounds the time.
const STEPS_OF_NEW_CELL: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u64,
    pub cells: usize,
    /// How many cells may wait for one another.
    pub depth: usize,
    pub bytes: usize,
}

impl Limits {
    /// For a test: a few seconds.
    pub const JUDGING: Self = Self { steps: 400_000_000, cells: 10_000_000, depth: 120_000, bytes: 192 << 20 };
    /// For an input that is small enough to read: some milliseconds.
    pub const SMALL: Self = Self { steps: 2_000_000, cells: 100_000, depth: 5_000, bytes: 16 << 20 };
    /// For a table that a page shows.
    pub const SHOWN: Self = Self { steps: 300_000, cells: 2_000, depth: 1_000, bytes: 4 << 20 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solved {
    /// 1 or 0 for true or false.
    pub answer: i64,
    pub cells: usize,
    pub steps: u64,
}

/// How far a recurrence came, with or without an answer.
#[derive(Clone, Debug)]
pub struct Run {
    pub answer: Result<i64, Fault>,
    pub cells: usize,
    pub steps: u64,
}

pub(super) struct Machine<'a> {
    pub recurrence: &'a Recurrence,
    pub limits: Limits,
    pub store: Store,
    pub globals: Vec<i128>,
    /// The locals of each open cell, one after another. The innermost's start at `base`.
    pub locals: Vec<i128>,
    pub base: usize,
    /// Each open cell's table, base and number, outermost first. A fault leaves them as they are.
    pub open: Vec<(usize, usize, usize)>,
    pub memo: Memo,
    pub values: Vec<i128>,
    pub steps: u64,
    /// Each cell's table and index, if they are wanted.
    pub keys: Option<Vec<(usize, Vec<i128>)>>,
    pub trace: Option<Trace>,
    /// The bytes that this attempt may take.
    share: usize,
    /// Whether it has run out of those, or of stack.
    pub is_cramped: bool,
}

impl Recurrence {
    /// The arguments must be of the types that it was read with.
    pub fn solve(&self, arguments: &[Argument], limits: Limits) -> Result<Solved, Fault> {
        let Run { answer, cells, steps } = self.measure(arguments, limits);
        Ok(Solved { answer: answer?, cells, steps })
    }

    pub fn measure(&self, arguments: &[Argument], limits: Limits) -> Run {
        self.run(arguments, limits, |machine| {
            let answer = machine.answer().map_err(|fault| *fault);
            Run { answer, cells: machine.values.len(), steps: machine.steps }
        })
    }

    /// Starts again with a large stack and all of its memory if it outgrows a modest share, as few inputs do. Those
    /// that may be large then take turns, so that the server holds one at a time.
    pub(super) fn run<T>(&self, arguments: &[Argument], limits: Limits, work: impl Fn(&mut Machine) -> T) -> T {
        static TURN: Mutex<()> = Mutex::new(());
        let attempt = |share| {
            let mut machine = Machine::new(self, arguments, limits, share);
            (work(&mut machine), machine.is_cramped)
        };
        if let (done, false) = attempt(MODEST_BYTES) {
            return done;
        }
        let _turn = (limits.bytes > MODEST_BYTES).then(|| TURN.lock());
        stacker::grow(LARGE_STACK, || attempt(usize::MAX)).0
    }
}

impl<'a> Machine<'a> {
    fn new(recurrence: &'a Recurrence, arguments: &[Argument], limits: Limits, share: usize) -> Self {
        let mut store = Store::new(&recurrence.literals);
        let globals: Vec<_> = arguments.iter().map(|argument| store.add(argument)).collect();
        for (value, _) in globals.iter().zip(&recurrence.parameters).filter(|(_, (_, kind))| *kind == Type::Int) {
            store.extent = store.extent.max(value.abs());
        }
        Self {
            recurrence,
            limits,
            store,
            globals,
            locals: vec![0; recurrence.locals],
            base: 0,
            open: Vec::new(),
            memo: Memo::new(recurrence.tables.len(), limits.bytes),
            values: Vec::new(),
            steps: 0,
            keys: None,
            trace: None,
            share,
            is_cramped: false,
        }
    }

    pub fn answer(&mut self) -> Outcome<i64> {
        let mut value = 0;
        for constant in &self.recurrence.constants {
            value = self.eval(&constant.value)?;
            self.globals.push(value);
        }
        match (i64::try_from(value), &self.recurrence.returns) {
            (Ok(answer @ (0 | 1)), _) | (Ok(answer), Type::Int) => Ok(answer),
            _ => Err(self.bad_answer(value)),
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Outcome<i128> {
        self.steps += 1;
        match expr {
            Expr::Number(number) | Expr::Literal(number, _) => Ok(*number),
            Expr::Local(slot) => Ok(self.locals[self.base + slot]),
            Expr::Global(slot) if *slot < self.globals.len() => Ok(self.globals[*slot]),
            Expr::Global(slot) => Err(self.too_early(*slot)),
            Expr::Cell(table, index) => self.cell(*table, index),
            Expr::Element(parts, name) => self.element(parts, name),
            Expr::Binary(operator @ (Operator::And | Operator::Or), parts) => self.connective(*operator, parts),
            Expr::Binary(operator, parts) => self.binary(*operator, parts),
            Expr::Compare(first, others) => self.compare(first, others),
            Expr::Fold(fold, items) => self.fold(*fold, items),
            Expr::Choice(parts) => self.choice(parts),
            Expr::Labelled(value, _) if self.trace.is_none() => {
                // Words change nothing, not even the work.
                self.steps -= 1;
                self.eval(value)
            }
            _ => self.seldom(expr),
        }
    }

    /// Apart from `eval`, whose frame is on the stack several times for each open cell.
    #[inline(never)]
    fn seldom(&mut self, expr: &Expr) -> Outcome<i128> {
        match expr {
            Expr::Length(list) => Ok(Span::from(self.eval(list)?).len as i128),
            Expr::Unary(unary, operand) => {
                let operand = self.eval(operand)?;
                number::unary(*unary, operand).map_err(|words| self.fault(Cause::Arithmetic, words))
            }
            Expr::Field(node, field) => {
                let node = self.eval(node)? as usize;
                if node == 0 {
                    return Err(
                        self.fault(Cause::Outside, &format!("reads “.{field}” of null. Is a case for null missing?"))
                    );
                }
                self.trace.iter_mut().filter(|_| *field == Field::Val).for_each(|trace| trace.nodes.push(node));
                Ok(self.store.nodes[node][*field as usize])
            }
            Expr::Slice(parts, name) => self.slice(parts, name),
            Expr::SameList(lists) => {
                let [one, other] = [self.eval(&lists[0])?, self.eval(&lists[1])?];
                self.spend(Span::from(one).len.min(Span::from(other).len) / 8)?;
                Ok((self.store.list(one) == self.store.list(other)).into())
            }
            Expr::Decimal(text) => {
                let text = self.eval(text)?;
                self.spend(Span::from(text).len)?;
                let spelt = self.store.list(text).iter().try_fold(0, |number, code| match code - i128::from(b'0') {
                    digit @ 0..=9 => {
                        number::binary(Operator::Add, number::binary(Operator::Multiply, number, 10)?, digit)
                    }
                    _ => Err("takes a string that is not all digits as a number"),
                });
                spelt.map_err(|words| self.fault(Cause::Arithmetic, words))
            }
            Expr::Labelled(value, words) => self.labelled(value, words),
            _ => self.eval(expr),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps += steps as u64;
        if self.steps > self.limits.steps { Err(self.over_limit()) } else { Ok(()) }
    }

    fn cell(&mut self, table: usize, index: &[Expr]) -> Outcome<i128> {
        let base = self.locals.len();
        for part in index {
            let part = self.eval(part)?;
            self.locals.push(part);
        }
        let cell = self.memo.find_or_add(table, &self.locals[base..], self.values.len());
        if cell == self.values.len() {
            self.fill(table, base)?;
        } else if self.values[cell] == OPEN {
            return Err(self.circular(cell));
        }
        self.locals.truncate(base);
        if let Some(trace) = &mut self.trace {
            trace.read(cell);
        }
        Ok(self.values[cell])
    }

    fn fill(&mut self, table: usize, base: usize) -> Outcome<()> {
        let cell = self.values.len();
        self.values.push(OPEN);
        if let Some(keys) = &mut self.keys {
            keys.push((table, self.locals[base..].to_vec()));
        }
        self.open.push((table, base, cell));
        self.spend(STEPS_OF_NEW_CELL)?;
        let bytes = self.memo.bytes + size_of::<i128>() * (cell + base);
        self.is_cramped |= bytes > self.share || stacker::remaining_stack().is_some_and(|left| left < STACK_MARGIN);
        if self.is_cramped
            || self.open.len() > self.limits.depth
            || cell >= self.limits.cells
            || bytes > self.limits.bytes
        {
            return Err(self.over_limit());
        }
        self.locals.resize(base + self.recurrence.locals, 0);
        let outer = std::mem::replace(&mut self.base, base);
        let value = self.case_of(table)?;
        self.values[cell] = self.eval(value)?;
        self.base = outer;
        self.open.pop();
        Ok(())
    }

    /// The value of the first case that covers the innermost cell.
    pub fn case_of(&mut self, table: usize) -> Outcome<&'a Expr> {
        'cases: for case in &self.recurrence.tables[table].cases {
            for condition in &case.conditions {
                if !self.holds(condition)? {
                    continue 'cases;
                }
            }
            return Ok(&case.value);
        }
        Err(self.fault(Cause::NoBaseCase, "is read, but none of the cases covers it"))
    }

    pub fn holds(&mut self, condition: &Expr) -> Outcome<bool> {
        let mark = self.mark();
        let truth = self.eval(condition)?;
        self.discard(mark..);
        Ok(truth != 0)
    }

    fn choice(&mut self, [condition, yes, no]: &[Expr; 3]) -> Outcome<i128> {
        let chosen = if self.holds(condition)? { yes } else { no };
        self.eval(chosen)
    }

    fn connective(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Outcome<i128> {
        let mark = self.mark();
        let first = self.eval(left)? != 0;
        if first == (operator == Operator::Or) {
            return Ok(first.into());
        } else if !first {
            self.discard(mark..);
        }
        Ok((self.eval(right)? != 0).into())
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Outcome<i128> {
        let left = self.eval(left)?;
        let right = self.eval(right)?;
        match number::binary(operator, left, right) {
            Ok(result) => Ok(result),
            Err(words) => Err(self.fault(Cause::Arithmetic, words)),
        }
    }

    fn compare(&mut self, first: &Expr, others: &[(Relation, Expr)]) -> Outcome<i128> {
        let mut left = self.eval(first)?;
        for (relation, right) in others {
            let right = self.eval(right)?;
            if !number::holds(*relation, left, right) {
                return Ok(0);
            }
            left = right;
        }
        Ok(1)
    }

    fn element(&mut self, [list, index]: &[Expr; 2], name: &str) -> Outcome<i128> {
        let Span { start, len } = self.eval(list)?.into();
        let index = self.eval(index)?;
        if index < 0 || index >= len as i128 {
            return Err(self.outside(name, &number::shown(index), len));
        }
        let address = start + index as usize;
        if let Some(trace) = &mut self.trace {
            trace.elements.push(address..address + 1);
        }
        Ok(self.store.elements[address])
    }

    fn slice(&mut self, [list, from, to]: &[Expr; 3], name: &str) -> Outcome<i128> {
        let Span { start, len } = self.eval(list)?.into();
        let from = self.eval(from)?;
        let to = Some(self.eval(to)?).filter(|to| *to != INFINITY).unwrap_or(len as i128);
        if from < 0 || from > to || to > len as i128 {
            return Err(self.outside(name, &format!("{}:{}", number::shown(from), number::shown(to)), len));
        }
        let part = Span { start: start + from as usize, len: (to - from) as usize };
        if let Some(trace) = &mut self.trace {
            trace.elements.push(part.start..part.start + part.len);
        }
        Ok(part.into())
    }
}
