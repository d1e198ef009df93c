//! Checks names, operators and subscripts.

use super::{Checker, Result, Typed};
use crate::recurrence::SourceError;
use crate::recurrence::input::Span;
use crate::recurrence::number::INFINITY;
use crate::recurrence::program::{Expr, Field, Type};
use crate::recurrence::syntax::{Form, Operator, Relation, Term, Unary};

impl Checker<'_> {
    pub(super) fn term(&mut self, term: &Term) -> Result<Typed> {
        let refuse = |message: &str| Err(SourceError::at(term.line, message));
        if let Some((name, index)) = term.indexed().filter(|(_, index)| !index.is_empty())
            && let Some(table) = self.table_named(name)
        {
            return self.cell(table, &index, term.line);
        }
        Ok(match &term.form {
            Form::Number(number) => (Expr::Number(*number), Type::Int),
            Form::Infinity => (Expr::Number(INFINITY), Type::Int),
            Form::Truth(truth) => (Expr::Number((*truth).into()), Type::Bool),
            Form::Null => (Expr::Literal(0, Type::Node), Type::Node),
            Form::Text(text) => match Vec::from_iter(text.chars().map(|symbol| i128::from(u32::from(symbol))))[..] {
                [only] => (Expr::Literal(only, Type::Char), Type::Char),
                ref all => self.literal(all, Type::Char),
            },
            Form::Name(name) => self.named(name, term.line)?,
            Form::List(terms) => self.list(terms, term.line)?,
            Form::Brackets(inner) => self.term(inner)?,
            Form::Call(name, items) => self.call(name, items, term.line)?,
            Form::Index(list, index) => {
                let (whole, element) = self.sequence(list)?;
                (Expr::Element(Box::new([whole, self.number(index)?.0]), title(list)), element)
            }
            Form::Slice(list, from, to) => {
                let (whole, element) = self.sequence(list)?;
                let from = from.as_ref().map_or(Ok(Expr::Number(0)), |from| Ok(self.number(from)?.0))?;
                let to = to.as_ref().map_or(Ok(Expr::Number(INFINITY)), |to| Ok(self.number(to)?.0))?;
                (Expr::Slice(Box::new([whole, from, to]), title(list)), element.list())
            }
            Form::Field(owner, name) => match (self.term(owner)?, name.parse()) {
                ((list, Type::List(_)), _) if ["length", "size", "len"].contains(&&**name) => {
                    (Expr::Length(list.into()), Type::Int)
                }
                ((node, Type::Node), Ok(field)) => {
                    (Expr::Field(node.into(), field), if field == Field::Val { Type::Int } else { Type::Node })
                }
                _ => {
                    return refuse(&format!(
                        "“.{name}” is unknown. A node has val, left and right, and a list has length."
                    ));
                }
            },
            Form::Unary(Unary::Not, operand) => (Expr::Unary(Unary::Not, self.condition(operand)?.into()), Type::Bool),
            Form::Unary(unary, operand) => match (unary, self.number(operand)?.0) {
                (Unary::Negate, Expr::Number(number)) => (Expr::Number(-number), Type::Int),
                (_, operand) => (Expr::Unary(*unary, operand.into()), Type::Int),
            },
            Form::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            Form::Compare(first, others) => (self.comparison(first, others)?, Type::Bool),
            Form::In(value, among) => (self.membership(value, among)?, Type::Bool),
            Form::Range { .. } => return refuse("A range goes after “in”. For a part of a list, write “s[i:j]”."),
            Form::Choice(parts) => {
                let condition = self.condition(&parts[0])?;
                let (yes, one) = self.term(&parts[1])?;
                let (no, other) = self.term(&parts[2])?;
                let kind = one.joined(&other).ok_or_else(|| mismatch(&one, &other, term.line))?;
                (Expr::Choice(Box::new([condition, yes, no])), kind)
            }
            Form::Labelled(value, words) => {
                let (value, kind) = self.term(value)?;
                (Expr::Labelled(value.into(), self.words(words)?), kind)
            }
        })
    }

    pub(super) fn number(&mut self, term: &Term) -> Result<Typed> {
        let typed = self.term(term)?;
        if typed.1.is_number() { Ok(typed) } else { Err(misplaced(&typed.1, "a number", term.line)) }
    }

    /// As in C and Python, a number is true unless it is 0, and a node unless it is null.
    pub(super) fn condition(&mut self, term: &Term) -> Result<Expr> {
        match self.term(term)? {
            (value, Type::Int | Type::Bool | Type::Node) => Ok(value),
            (_, kind) => Err(misplaced(&kind, "true or false", term.line)),
        }
    }

    /// A list, and the type of its elements.
    pub(super) fn sequence(&mut self, term: &Term) -> Result<Typed> {
        match self.term(term)? {
            (list, Type::List(element)) => Ok((list, *element)),
            (_, kind) => Err(misplaced(&kind, "a list or a string", term.line)),
        }
    }

    pub(super) fn named(&self, name: &str, line: usize) -> Result<Typed> {
        let find = |all: &[(String, Type)]| all.iter().rposition(|(known, _)| known == name);
        if let Some(slot) = find(&self.locals) {
            return Ok((Expr::Local(slot), self.locals[slot].1.clone()));
        } else if let Some(slot) = find(&self.globals) {
            return Ok((Expr::Global(slot), self.globals[slot].1.clone()));
        }
        let message = if self.table_named(name).is_some() {
            format!("“{name}” is a table. Say which cell, as in “{name}(i)”.")
        } else if self.source.constants.iter().any(|(later, _)| later == name) {
            format!("“{name}” is used before it is defined.")
        } else {
            let known = self.globals.iter().chain(&self.locals).map(|(name, _)| name.as_str());
            let known = known.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(", ");
            let list = self.globals.iter().find(|(_, kind)| matches!(kind, Type::List(_)));
            let example = list.filter(|_| ["n", "m", "N"].contains(&name));
            let advice = example.map(|(list, _)| format!(" To define it, add a line such as “{name} = len({list})”."));
            format!("“{name}” is not defined. Here you can use {known}.{}", advice.unwrap_or_default())
        };
        Err(SourceError::at(line, message))
    }

    fn literal(&mut self, elements: &[i128], element: Type) -> Typed {
        let span = Span { start: self.literals.len(), len: elements.len() };
        self.literals.extend(elements);
        (Expr::Literal(span.into(), element.clone().list()), element.list())
    }

    fn list(&mut self, terms: &[Term], line: usize) -> Result<Typed> {
        let (values, kind) = self.alike(terms)?;
        let plain = values.iter().map(|value| match value {
            Expr::Number(number) | Expr::Literal(number, _) => Some(*number),
            _ => None,
        });
        let refusal = || SourceError::at(line, "A list holds plain values, except after “in”.");
        let elements = plain.collect::<Option<Vec<_>>>().ok_or_else(refusal)?;
        Ok(self.literal(&elements, kind))
    }

    /// Values of one type.
    pub(super) fn alike(&mut self, terms: &[Term]) -> Result<(Vec<Expr>, Type)> {
        let mut values = Vec::new();
        let mut common: Option<Type> = None;
        for term in terms {
            let (value, kind) = self.term(term)?;
            let earlier = common.unwrap_or_else(|| kind.clone());
            common = Some(earlier.joined(&kind).ok_or_else(|| mismatch(&earlier, &kind, term.line))?);
            values.push(value);
        }
        Ok((values, common.unwrap_or(Type::Int)))
    }

    fn binary(&mut self, operator: Operator, left: &Term, right: &Term) -> Result<Typed> {
        if matches!(operator, Operator::And | Operator::Or) {
            return Ok((Expr::binary(operator, self.condition(left)?, self.condition(right)?), Type::Bool));
        }
        let line = left.line;
        let (left, one) = self.term(left)?;
        let (right, other) = self.term(right)?;
        let kind = match (operator, &one, &other) {
            (Operator::Subtract, Type::Char, Type::Char) => Type::Int,
            (Operator::BitAnd | Operator::BitOr | Operator::Xor, Type::Bool, Type::Bool) => Type::Bool,
            _ if one.is_number() && other.is_number() => Type::Int,
            _ => return Err(misplaced(if one.is_number() { &other } else { &one }, "a number", line)),
        };
        Ok((Expr::binary(operator, left, right), kind))
    }

    fn comparison(&mut self, first: &Term, others: &[(Relation, Term)]) -> Result<Expr> {
        let left = self.term(first)?;
        if let [(relation @ (Relation::Equal | Relation::Unequal), right)] = others {
            let right = self.term(right)?;
            let equal = self.equality(left, right, first.line)?;
            return Ok(if *relation == Relation::Equal { equal } else { Expr::Unary(Unary::Not, equal.into()) });
        }
        let mut links = Vec::new();
        for (relation, term) in others {
            let (value, kind) = self.term(term)?;
            match left.1.joined(&kind) {
                Some(Type::Int | Type::Bool | Type::Char) => links.push((*relation, value)),
                Some(other) => return Err(misplaced(&other, "a number or a character", term.line)),
                None => return Err(mismatch(&left.1, &kind, term.line)),
            }
        }
        Ok(Expr::Compare(left.0.into(), links))
    }

    pub(super) fn equality(&mut self, mut left: Typed, mut right: Typed, line: usize) -> Result<Expr> {
        // One letter in quotation marks is a character, except beside a string.
        let text = Type::Char.list();
        let has_text = left.1 == text || right.1 == text;
        for side in [&mut left, &mut right].into_iter().filter(|_| has_text) {
            if let (Expr::Literal(letter, _), Type::Char) = *side {
                *side = self.literal(&[letter], Type::Char);
            }
        }
        match left.1.joined(&right.1) {
            Some(Type::List(element)) if matches!(*element, Type::List(_)) => {
                Err(SourceError::at(line, "Lists of lists cannot be compared. Compare their rows."))
            }
            Some(Type::List(_)) => Ok(Expr::SameList(Box::new([left.0, right.0]))),
            Some(_) => Ok(Expr::Compare(left.0.into(), vec![(Relation::Equal, right.0)])),
            None => Err(mismatch(&left.1, &right.1, line)),
        }
    }
}

/// What a message calls a list.
fn title(list: &Term) -> String {
    match list.indexed() {
        Some((name, index)) if index.is_empty() => name.into(),
        Some((name, _)) => format!("an element of {name}"),
        None => "a list".into(),
    }
}

pub fn misplaced(found: &Type, wanted: &str, line: usize) -> SourceError {
    let advice = match found {
        Type::Char if wanted == "a number" => " For a digit's value, write “int(s[i])”.",
        Type::Node if wanted == "a number" => " For its value, add “.val”.",
        _ => "",
    };
    SourceError::at(line, format!("This needs {wanted}, but has {}.{advice}", found.described()))
}

pub fn mismatch(one: &Type, other: &Type, line: usize) -> SourceError {
    let has_digit = [one, other].contains(&&Type::Char) && (one.is_number() || other.is_number());
    let advice = if has_digit { " A digit of a string is written in quotation marks, as '0'." } else { "" };
    SourceError::at(line, format!("This mixes {} with {}.{advice}", one.described(), other.described()))
}
