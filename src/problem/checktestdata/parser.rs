//! Reads a script's commands.

mod expressions;

use std::collections::HashMap;
use std::sync::Arc;

use super::Script;
use super::lexer::{self, Token};
use super::pattern::{self, Pattern};
use super::syntax::{Command, Expr, Loop, Name, Notation, Statement, Test, Times, Usage};
use super::value::Value;

/// These two bound the depth of the tree, and so of every walk over it.
const MAX_DEPTH: usize = 40;
const MAX_OPERATORS: usize = 200;

type Parsed<T> = Result<T, String>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// In the present command.
    operators: usize,
    names: HashMap<&'a str, Name>,
    usages: Vec<Usage>,
    counts: Vec<Name>,
    /// The variables that each one is set from.
    sources: HashMap<Name, Vec<Name>>,
    patterns: HashMap<Vec<u8>, Arc<Pattern>>,
    pattern_bytes: usize,
}

pub fn parse(source: &str) -> Parsed<Script> {
    let mut parser = Parser {
        tokens: lexer::tokens(source),
        at: 0,
        depth: 0,
        operators: 0,
        names: HashMap::new(),
        usages: Vec::new(),
        counts: Vec::new(),
        sources: HashMap::new(),
        patterns: HashMap::new(),
        pattern_bytes: 0,
    };
    let statements = parser.script().map_err(|cause| format!("line {}: {cause}", parser.line()))?;
    while let Some(name) = parser.counts.pop() {
        parser.usages[name].is_count = true;
        parser.counts.extend(parser.sources.remove(&name).unwrap_or_default());
    }
    Ok(Script { statements, usages: parser.usages, patterns: parser.patterns })
}

impl<'a> Parser<'a> {
    fn script(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = self.block()?;
        if !self.peek().is_empty() {
            return self.unexpected("a command");
        }
        statements.push(Statement { line: self.line(), command: Command::Eof });
        Ok(statements)
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !matches!(self.peek(), "" | "END" | "ELSE") {
            statements.push(self.nested(Self::statement)?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let line = self.line();
        self.operators = 0;
        let command = match self.peek() {
            "SPACE" => self.bare(Command::Text(Expr::Constant(Value::text(" ")))),
            "NEWLINE" => self.bare(Command::Text(Expr::Constant(Value::text("\n")))),
            "EOF" => self.bare(Command::Eof),
            "STRING" => Command::Text(self.call(Self::expr)?),
            "INT" => self.call(|this| Ok(Command::Int { range: this.pair()?, into: this.further(Self::variable)? }))?,
            word @ ("FLOAT" | "FLOATP") => self.call(|this| this.float(word == "FLOATP"))?,
            "REGEX" => self.call(Self::regex)?,
            "ASSERT" => Command::Assert(self.call(Self::test)?),
            "SET" => self.call(Self::set)?,
            "UNSET" => Command::Unset(self.call(|this| this.list(Self::name))?),
            word @ ("REP" | "REPI" | "WHILE" | "WHILEI") => self.repetition(word)?,
            "IF" => self.choice()?,
            _ => return self.unexpected("a command"),
        };
        Ok(Statement { line, command })
    }

    fn float(&mut self, has_decimals: bool) -> Parsed<Command> {
        let range = self.pair()?;
        let decimals = has_decimals.then(|| self.expect(",").and_then(|()| self.pair())).transpose()?;
        let into = self.further(Self::variable)?;
        let notation = self.further(|this| match this.peek() {
            "FIXED" => Ok(this.bare(Notation::Fixed)),
            "SCIENTIFIC" => Ok(this.bare(Notation::Scientific)),
            _ => this.unexpected("FIXED or SCIENTIFIC"),
        })?;
        Ok(Command::Float { range, decimals, into, notation: notation.unwrap_or(Notation::Any) })
    }

    fn regex(&mut self) -> Parsed<Command> {
        let pattern = self.expr()?;
        if let Expr::Constant(Value::Text(source)) = &pattern
            && !self.patterns.contains_key(source.as_slice())
        {
            let compiled = Pattern::new(source)?;
            self.pattern_bytes += compiled.bytes();
            if self.pattern_bytes > pattern::MAX_BYTES {
                return Err("the regular expressions are too large".into());
            }
            self.patterns.insert(source.to_vec(), Arc::new(compiled));
        }
        Ok(Command::Regex { pattern, into: self.further(Self::variable)? })
    }

    fn set(&mut self) -> Parsed<Command> {
        let assignments = self.list(|this| {
            let variable = this.variable()?;
            this.expect("=")?;
            let value = this.expr()?;
            value.add_names_to(this.sources.entry(variable.name).or_default());
            Ok((variable, value))
        })?;
        Ok(Command::Set(assignments))
    }

    fn repetition(&mut self, word: &str) -> Parsed<Command> {
        let (counter, times, separator) = self.call(|this| {
            let counter = word.ends_with('I').then(|| this.variable()).transpose()?;
            if counter.is_some() {
                this.expect(",")?;
            }
            let times = if word.starts_with("REP") { Times::Count(this.expr()?) } else { Times::While(this.test()?) };
            Ok((counter, times, this.further(Self::statement)?.map(Box::new)))
        })?;
        match &times {
            Times::Count(count) => count.add_names_to(&mut self.counts),
            Times::While(Test::Compare(_, sides)) => sides.iter().for_each(|side| side.add_names_to(&mut self.counts)),
            Times::While(_) => {}
        }
        let body = self.block()?;
        self.expect("END")?;
        Ok(Command::Loop(Loop { counter, times, separator, body }))
    }

    fn choice(&mut self) -> Parsed<Command> {
        let test = self.call(Self::test)?;
        let then = self.block()?;
        let otherwise = if self.take("ELSE") { self.block()? } else { Vec::new() };
        self.expect("END")?;
        Ok(Command::If { test, then, otherwise })
    }

    fn pair(&mut self) -> Parsed<[Expr; 2]> {
        let first = self.expr()?;
        self.expect(",")?;
        Ok([first, self.expr()?])
    }

    /// Passes the present word, and reads what is in the brackets after it.
    fn call<T>(&mut self, arguments: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.at += 1;
        self.bracketed(arguments)
    }

    fn bracketed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let read = self.nested(inside)?;
        self.expect(")")?;
        Ok(read)
    }

    /// Passes the present word, which says all.
    fn bare<T>(&mut self, meaning: T) -> T {
        self.at += 1;
        meaning
    }

    /// An argument that may be left out.
    fn further<T>(&mut self, argument: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.take(",").then(|| argument(self)).transpose()
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(format!("blocks and brackets may be at most {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let read = inner(self);
        self.depth -= 1;
        read
    }

    fn peek(&self) -> &'a str {
        self.tokens[self.at].text
    }

    fn line(&self) -> usize {
        self.tokens[self.at].line
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.take(text) { Ok(()) } else { self.unexpected(&format!("`{text}`")) }
    }

    fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        match self.peek() {
            "" => Err(format!("expected {wanted}, but the script ends")),
            found => Err(format!("expected {wanted}, but found {}", Value::text(found))),
        }
    }
}
