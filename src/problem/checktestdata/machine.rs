//! Runs a script, over an input that is read or one that is written.

use std::collections::HashMap;
use std::sync::Arc;

use super::budget::Budget;
use super::pattern::{self, Pattern};
use super::syntax::{Command, Expr, Loop, Notation, Statement, Test, Times, Usage, Variable};
use super::value::Value;
use super::variables::{Index, Variables};
use super::{Script, Stop};

/// The variable that a value is for.
pub struct Target<'a> {
    pub usage: &'a Usage,
    pub holds: &'a dyn Fn(&Value) -> bool,
}

pub struct FloatFormat {
    pub decimals: Option<[usize; 2]>,
    pub notation: Notation,
}

/// The input, which each of these moves along.
pub trait Tape {
    /// How often a loop's round that fails is done again.
    const RETRIES: usize;

    fn text(&mut self, text: &[u8]) -> Result<(), Stop>;
    fn int(&mut self, range: &[Value; 2], target: Option<Target>) -> Result<Value, Stop>;
    fn float(&mut self, range: &[Value; 2], format: FloatFormat, target: Option<Target>) -> Result<Value, Stop>;
    fn regex(&mut self, pattern: &Pattern, budget: &mut Budget) -> Result<Option<Value>, Stop>;
    fn end(&mut self) -> Result<(), Stop>;
    fn is_at_end(&mut self) -> bool;
    fn is_at_one_of(&mut self, bytes: &[u8]) -> bool;
    fn position(&self) -> usize;
    fn rewind(&mut self, position: usize);
    /// The position, in words.
    fn place(&self) -> String;
}

pub struct Machine<'a, T> {
    script: &'a Script,
    tape: T,
    budget: &'a mut Budget,
    variables: Variables<'a>,
    /// Those that came from variables.
    patterns: HashMap<Vec<u8>, Arc<Pattern>>,
    line: usize,
}

impl<'a, T: Tape> Machine<'a, T> {
    pub fn new(script: &'a Script, tape: T, budget: &'a mut Budget) -> Self {
        let variables = Variables::new(&script.usages, T::RETRIES > 0);
        Self { script, tape, budget, variables, patterns: HashMap::new(), line: 1 }
    }

    pub fn run(mut self) -> Result<T, Stop> {
        match self.block(&self.script.statements) {
            Err(Stop::Refused(cause)) => {
                Err(Stop::Refused(format!("{}: {cause} (line {} of the script)", self.tape.place(), self.line)))
            }
            ended => ended.map(|()| self.tape),
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Result<(), Stop> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Stop> {
        self.line = statement.line;
        self.budget.spend(1)?;
        match &statement.command {
            Command::Eof => self.tape.end(),
            Command::Text(text) => {
                let text = self.value(text)?;
                self.budget.spend(text.size())?;
                self.tape.text(text.as_text()?)
            }
            Command::Int { range, into } => self.number(range, into.as_ref(), T::int),
            Command::Float { range, decimals, into, notation } => {
                let decimals = match decimals {
                    Some([least, most]) => Some([self.value(least)?.as_count()?, self.value(most)?.as_count()?]),
                    None => None,
                };
                let format = FloatFormat { decimals, notation: *notation };
                self.number(range, into.as_ref(), |tape, range, target| tape.float(range, format, target))
            }
            Command::Regex { pattern, into } => {
                let source = self.value(pattern)?;
                let pattern = self.pattern(source.as_text()?)?;
                let matched = self.tape.regex(&pattern, self.budget)?;
                self.store(
                    into.as_ref(),
                    matched.ok_or_else(|| Stop::Refused(format!("expected a match of {source}")))?,
                )
            }
            Command::Assert(test) if self.holds(test)? => Ok(()),
            Command::Assert(_) => Err(Stop::Refused("an assertion fails".into())),
            Command::Set(assignments) => assignments.iter().try_for_each(|(variable, value)| {
                let value = self.value(value)?;
                self.store(Some(variable), value)
            }),
            Command::Unset(names) => {
                self.budget.spend(names.len())?;
                names.iter().try_for_each(|name| self.variables.unset(*name))
            }
            Command::Loop(repeated) => self.repeat(repeated, statement.line),
            Command::If { test, then, otherwise } => {
                let chosen = if self.holds(test)? { then } else { otherwise };
                self.block(chosen)
            }
        }
    }

    fn number(
        &mut self,
        [low, high]: &[Expr; 2],
        into: Option<&Variable>,
        take: impl FnOnce(&mut T, &[Value; 2], Option<Target>) -> Result<Value, Stop>,
    ) -> Result<(), Stop> {
        let range = [self.value(low)?, self.value(high)?];
        let holds = |value: &Value| into.is_some_and(|variable| self.variables.holds(variable.name, value));
        let target = into.map(|variable| Target { usage: &self.script.usages[variable.name], holds: &holds });
        let number = take(&mut self.tape, &range, target)?;
        self.budget.spend(number.cost() + number.size())?;
        self.store(into, number)
    }

    fn pattern(&mut self, source: &[u8]) -> Result<Arc<Pattern>, Stop> {
        if let Some(known) = self.script.patterns.get(source).or_else(|| self.patterns.get(source)) {
            return Ok(Arc::clone(known));
        }
        let unusable = |_| Stop::OverLimit("has a regular expression that is malformed or too large");
        let pattern = Arc::new(Pattern::new(source).map_err(unusable)?);
        self.budget.spend(10_000 + 50 * source.len() + pattern.bytes() / 16)?;
        if self.patterns.len() == 8 || pattern.bytes() > pattern::MAX_BYTES / 8 {
            self.patterns.clear();
        }
        self.patterns.insert(source.to_vec(), Arc::clone(&pattern));
        Ok(pattern)
    }

    fn repeat(&mut self, repeated: &Loop, line: usize) -> Result<(), Stop> {
        self.store(repeated.counter.as_ref(), Value::Int(0))?;
        let count = match &repeated.times {
            Times::Count(count) => self.value(count)?.as_count()?,
            Times::While(_) => usize::MAX,
        };
        for round in 0..count {
            self.line = line;
            self.budget.spend(1)?;
            if let Times::While(test) = &repeated.times
                && !self.holds(test)?
            {
                break;
            }
            if let Some(separator) = repeated.separator.as_ref().filter(|_| round > 0) {
                self.statement(separator)?;
            }
            self.round(&repeated.body)?;
            self.store(repeated.counter.as_ref(), Value::Int(round as i64 + 1))?;
        }
        Ok(())
    }

    fn round(&mut self, body: &[Statement]) -> Result<(), Stop> {
        let position = self.tape.position();
        let mark = self.variables.mark();
        for _ in 0..T::RETRIES {
            match self.block(body) {
                Err(Stop::Refused(_)) => {
                    self.tape.rewind(position);
                    self.variables.undo_to(mark);
                }
                ended => return ended,
            }
        }
        self.block(body)
    }

    fn store(&mut self, into: Option<&Variable>, value: Value) -> Result<(), Stop> {
        let Some(variable) = into else { return Ok(()) };
        let index = self.index(variable)?;
        self.budget.spend(4 * value.cost())?;
        self.variables.set(variable.name, index, Some(value))
    }

    fn index(&mut self, variable: &Variable) -> Result<Index, Stop> {
        let mut numbers = variable.index.iter().map(|part| self.value(part)?.as_small());
        Ok(Index { first: numbers.next().transpose()?, rest: numbers.collect::<Result<_, _>>()? })
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Stop> {
        let value = match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Variable(variable) => {
                let index = self.index(variable)?;
                self.variables.get(variable.name, &index)?
            }
            Expr::Length(text) => Value::Int(self.value(text)?.as_text()?.len() as i64),
            Expr::Arithmetic(operator, operands) => {
                let left = self.value(&operands[0])?;
                let right = self.value(&operands[1])?;
                left.apply(*operator, &right, self.budget)?
            }
        };
        self.budget.spend(value.cost())?;
        Ok(value)
    }

    fn holds(&mut self, test: &Test) -> Result<bool, Stop> {
        self.budget.spend(1)?;
        Ok(match test {
            Test::Not(test) => !self.holds(test)?,
            Test::And(both) => self.holds(&both[0])? && self.holds(&both[1])?,
            Test::Or(both) => self.holds(&both[0])? || self.holds(&both[1])?,
            Test::Compare(holds, [left, right]) => holds(self.value(left)?.compare(&self.value(right)?)?),
            Test::IsEof => self.tape.is_at_end(),
            Test::Match(bytes) => {
                let bytes = self.value(bytes)?;
                self.tape.is_at_one_of(bytes.as_text()?)
            }
            Test::Unique(names) => self.variables.are_unique(names, self.budget)?,
            Test::InArray(value, name) => {
                let value = self.value(value)?;
                self.variables.require(*name)?;
                self.variables.holds(*name, &value)
            }
        })
    }
}
