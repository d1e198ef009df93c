//! Checks cells, built-in functions and loops.

use super::term::{mismatch, misplaced};
use super::{Checker, Result, Typed};
use crate::recurrence::SourceError;
use crate::recurrence::program::{Clause, Expr, Fold, Item, Type};
use crate::recurrence::syntax::{self, Form, Operator, Relation, Term, Unary};
use crate::text::counted;

const FUNCTIONS: &str = "min, max, sum, any, all, abs, sqrt, len, int, bit and popcount";

impl Checker<'_> {
    pub(super) fn table_named(&self, name: &str) -> Option<usize> {
        self.source.tables.iter().position(|table| table.name == name)
    }

    pub(super) fn call(&mut self, name: &str, items: &[syntax::Item], line: usize) -> Result<Typed> {
        let refuse = |message: String| Err(SourceError::at(line, message));
        let table = self.table_named(name);
        if let (None, Ok(fold)) = (table, name.parse()) {
            return self.fold(fold, items);
        }
        let Some(arguments) = plain(items) else {
            return refuse("“for”, and “if” without “else”, go inside min, max, sum, any or all.".into());
        };
        if let Some(table) = table {
            return self.cell(table, &arguments, line);
        }
        let value = match (name, &arguments[..]) {
            ("len", [list]) => Expr::Length(self.sequence(list)?.0.into()),
            ("abs", [number]) => Expr::Unary(Unary::Abs, self.number(number)?.0.into()),
            ("sqrt" | "isqrt", [number]) => Expr::Unary(Unary::SquareRoot, self.number(number)?.0.into()),
            ("popcount", [mask]) => Expr::Unary(Unary::Popcount, self.number(mask)?.0.into()),
            ("bit", [mask, place]) => {
                let shifted = Expr::binary(Operator::ShiftRight, self.number(mask)?.0, self.number(place)?.0);
                return Ok((Expr::binary(Operator::BitAnd, shifted, Expr::Number(1)), Type::Bool));
            }
            ("int", [value]) => match self.term(value)? {
                (digit, Type::Char) => Expr::binary(Operator::Subtract, digit, Expr::Literal(b'0'.into(), Type::Char)),
                (text, Type::List(element)) if *element == Type::Char => Expr::Decimal(text.into()),
                (number, Type::Int | Type::Bool) => number,
                (_, kind) => return Err(misplaced(&kind, "digits", line)),
            },
            ("len" | "abs" | "sqrt" | "isqrt" | "popcount" | "int", _) => {
                return refuse(format!("“{name}” takes one argument."));
            }
            ("bit", _) => return refuse("“bit” takes a mask and a place, as in “bit(mask, j)”.".into()),
            ("range" | "children", _) => return refuse(format!("“{name}(…)” goes after “in”.")),
            _ if self.named(name, line).is_ok() => {
                return refuse(format!(
                    "“{name}” is no table. An element of a list is “{name}[i]”, and a product needs “*”."
                ));
            }
            _ => return refuse(format!("“{name}” is no table of yours. The functions are {FUNCTIONS}.")),
        };
        Ok((value, Type::Int))
    }

    pub(super) fn cell(&mut self, table: usize, index: &[&Term], line: usize) -> Result<Typed> {
        let syntax::Table { name, arity, .. } = &self.source.tables[table];
        if index.len() != *arity {
            let message = format!("“{name}” takes {}, but has {} here.", counted(arity, "argument"), index.len());
            return Err(SourceError::at(line, message));
        }
        let (values, kinds): (Vec<_>, Vec<_>) = index.iter().map(|term| self.term(term)).collect::<Result<_>>()?;
        if kinds.iter().any(|kind| matches!(kind, Type::List(_))) {
            return Err(SourceError::at(line, "A list cannot be an index of a table. Pass a position in it."));
        }
        for (known, kind) in self.types[table].0.get_or_insert_with(|| kinds.clone()).iter_mut().zip(&kinds) {
            *known = known.joined(kind).ok_or_else(|| mismatch(known, kind, line))?;
        }
        Ok((Expr::Cell(table, values), self.types[table].1.clone()))
    }

    fn fold(&mut self, fold: Fold, written: &[syntax::Item]) -> Result<Typed> {
        let mut items = Vec::new();
        for item in written {
            let outer = self.locals.len();
            let mut clauses = self.clauses(&item.clauses)?;
            let (mut value, mut kind) = match &item.value.form {
                Form::List(terms) => {
                    let (values, kind) = self.alike(terms)?;
                    let slot = self.declare("", kind.clone());
                    clauses.push(Clause::Each(slot, values));
                    (Expr::Local(slot), kind)
                }
                _ => self.term(&item.value)?,
            };
            while let Type::List(element) = kind {
                kind = *element;
                let slot = self.declare("", kind.clone());
                clauses.push(Clause::Elements(slot, std::mem::replace(&mut value, Expr::Local(slot))));
            }
            if !kind.is_number() {
                return Err(misplaced(&kind, "a number", item.value.line));
            }
            let names = self.locals.drain(outer..).map(|(name, _)| name).collect();
            items.push(Item { clauses, names, value });
        }
        Ok((Expr::Fold(fold, items), if matches!(fold, Fold::Any | Fold::All) { Type::Bool } else { Type::Int }))
    }

    pub(super) fn membership(&mut self, value: &Term, among: &Term) -> Result<Expr> {
        let outer = self.locals.len();
        let (sought, kind) = self.term(value)?;
        let slot = self.declare("", kind.clone());
        let each = self.run_over("", among)?;
        let member = (Expr::Local(slot + 1), self.locals[slot + 1].1.clone());
        let equal = self.equality((Expr::Local(slot), kind), member, value.line)?;
        self.locals.truncate(outer);
        let item = match each {
            Clause::Range(_, [from, to]) => {
                let between = vec![(Relation::AtMost, sought), (Relation::AtMost, to)];
                return Ok(Expr::Compare(from.into(), between));
            }
            each => Item { clauses: vec![Clause::Each(slot, vec![sought]), each], names: Vec::new(), value: equal },
        };
        Ok(Expr::Fold(Fold::Any, vec![item]))
    }

    /// Their variables stay declared.
    pub(super) fn clauses(&mut self, written: &[syntax::Clause]) -> Result<Vec<Clause>> {
        let clause = |clause: &syntax::Clause| match clause {
            syntax::Clause::If(condition) => self.condition(condition).map(Clause::If),
            syntax::Clause::For(name, among) => self.run_over(name, among),
        };
        written.iter().map(clause).collect()
    }

    fn run_over(&mut self, name: &str, among: &Term) -> Result<Clause> {
        let before = |end: Expr| Expr::binary(Operator::Subtract, end, Expr::Number(1));
        let call = match &among.form {
            Form::Call(function, items) => plain(items).map(|arguments| (function.as_str(), arguments)),
            _ => None,
        };
        let ends = match (&among.form, call.as_ref().map(|(function, arguments)| (*function, &arguments[..]))) {
            (Form::Brackets(inner), _) => return self.run_over(name, inner),
            (Form::Range { from, to, has_end: true }, _) => [self.number(from)?.0, self.number(to)?.0],
            (Form::Range { from, to, .. }, _) => [self.number(from)?.0, before(self.number(to)?.0)],
            (_, Some(("range", [to]))) => [Expr::Number(0), before(self.number(to)?.0)],
            (_, Some(("range", [from, to]))) => [self.number(from)?.0, before(self.number(to)?.0)],
            (_, Some(("range", _))) => {
                return Err(SourceError::at(
                    among.line,
                    "“range” takes a start and an end. To skip values, add an “if”.",
                ));
            }
            (_, Some(("children", [node]))) => {
                return match self.term(node)? {
                    (node, Type::Node) => Ok(Clause::Children(self.declare(name, Type::Node), node)),
                    (_, kind) => Err(misplaced(&kind, "a node", among.line)),
                };
            }
            (Form::List(terms), _) => {
                let (values, kind) = self.alike(terms)?;
                return Ok(Clause::Each(self.declare(name, kind), values));
            }
            _ => {
                let (list, element) = self.sequence(among)?;
                return Ok(Clause::Elements(self.declare(name, element), list));
            }
        };
        Ok(Clause::Range(self.declare(name, Type::Int), ends))
    }
}

fn plain(items: &[syntax::Item]) -> Option<Vec<&Term>> {
    items.iter().map(|item| item.clauses.is_empty().then_some(&item.value)).collect()
}
