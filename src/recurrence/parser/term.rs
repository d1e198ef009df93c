//! Reads terms by precedence climbing.

use super::Result;
use crate::recurrence::SourceError;
use crate::recurrence::lexer::{self, Token};
use crate::recurrence::syntax::{Clause, Form, Item, Operator, Piece, Relation, Term, Unary};

const MAX_HEIGHT: usize = 40;
const MAX_WORDS_CHARS: usize = 200;

// These lie among `Operator::strength`.
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const RANGE: u8 = 5;
const MODULUS: u8 = 6;
const SIGN: u8 = 13;

const OPERATORS: [Operator; 13] = {
    use Operator::*;
    [Or, And, BitOr, Xor, BitAnd, ShiftLeft, ShiftRight, Add, Subtract, Multiply, Divide, Remainder, Power]
};
const RELATIONS: [(&str, Relation); 7] = {
    use Relation::*;
    [("==", Equal), ("=", Equal), ("!=", Unequal), ("<", Below), ("<=", AtMost), (">", Above), (">=", AtLeast)]
};

pub struct Parser {
    tokens: Vec<(Token, usize)>,
    pub at: usize,
    depth: usize,
}

impl Parser {
    pub fn new(tokens: Vec<(Token, usize)>) -> Self {
        Self { tokens, at: 0, depth: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.at + 1 >= self.tokens.len()
    }

    fn ahead(&self, by: usize) -> &(Token, usize) {
        &self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &Token {
        &self.ahead(0).0
    }

    pub fn line(&self) -> usize {
        self.ahead(0).1
    }

    pub fn sees(&self, mark: &str) -> bool {
        matches!(self.peek(), Token::Mark(next) if *next == mark)
    }

    pub fn takes(&mut self, mark: &str) -> bool {
        let is_there = self.sees(mark);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, mark: &str) -> Result<()> {
        if self.takes(mark) { Ok(()) } else { Err(self.unexpected(&format!("“{mark}”"))) }
    }

    pub fn end_line(&mut self) -> Result<()> {
        match self.peek() {
            Token::Break => self.at += 1,
            Token::Mark("for") => return Err(self.error("“for” goes inside min, max, sum, any or all.")),
            _ => return Err(self.unexpected("an operator or the end of the line")),
        }
        Ok(())
    }

    pub fn unexpected(&self, wanted: &str) -> SourceError {
        self.error(format!("Expected {wanted}, but found {}.", self.peek()))
    }

    fn error(&self, message: impl Into<String>) -> SourceError {
        SourceError::at(self.line(), message)
    }

    fn too_deep(&self) -> SourceError {
        self.error(format!("This is nested too deeply: the limit is {MAX_HEIGHT} levels, counting each operator."))
    }

    fn made(&self, line: usize, form: Form) -> Result<Term> {
        let height = form.height();
        if height > MAX_HEIGHT { Err(self.too_deep()) } else { Ok(Term { line, height, form }) }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Term>) -> Result<Term> {
        // A level of brackets passes through here twice.
        if self.depth > 2 * MAX_HEIGHT {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let term = read(self);
        self.depth -= 1;
        term
    }

    /// Up to the closing bracket, which it takes.
    pub fn listed<T>(&mut self, closing: &str, read: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while !self.takes(closing) {
            all.push(read(self)?);
            if !self.takes(",") && !self.sees(closing) {
                return Err(self.unexpected(&format!("“,” or “{closing}”")));
            }
        }
        Ok(all)
    }

    /// Stops before an `if` that has no `else`, which belongs to a case or an item.
    pub fn term(&mut self) -> Result<Term> {
        self.nested(Self::choice)
    }

    fn choice(&mut self) -> Result<Term> {
        let line = self.line();
        let is_prefixed = self.takes("if");
        let first = self.labelled()?;
        let before_if = self.at;
        let parts = if is_prefixed || self.sees("?") {
            self.expect(if is_prefixed { "then" } else { "?" })?;
            let yes = self.term()?;
            self.expect(if is_prefixed { "else" } else { ":" })?;
            [first, yes, self.term()?]
        } else if self.has_else() && self.takes("if") {
            let condition = self.condition()?;
            if !self.takes("else") {
                self.at = before_if;
                return Ok(first);
            }
            [condition, first, self.term()?]
        } else {
            return Ok(first);
        };
        self.made(line, Form::Choice(Box::new(parts)))
    }

    /// Looks ahead by brackets alone, since reading every condition twice would take exponential time.
    fn has_else(&self) -> bool {
        let mut depth = 0;
        for (token, _) in self.tokens.iter().skip(self.at + 1) {
            match token {
                Token::Mark("(" | "[") => depth += 1,
                Token::Mark(")" | "]") if depth > 0 => depth -= 1,
                Token::Mark("else") if depth == 0 => return true,
                Token::Mark(")" | "]" | "," | "for" | "if" | "?" | ":" | "as") | Token::Break if depth == 0 => break,
                _ => {}
            }
        }
        false
    }

    fn labelled(&mut self) -> Result<Term> {
        let value = self.condition()?;
        if !self.takes("as") {
            return Ok(value);
        }
        let words = self.words()?;
        self.made(value.line, Form::Labelled(value.into(), words))
    }

    pub fn words(&mut self) -> Result<Vec<Piece<Term>>> {
        let Token::Text(text) = self.peek() else { return Err(self.unexpected("words in quotation marks")) };
        if text.chars().count() > MAX_WORDS_CHARS {
            return Err(self.error(format!("These words are too long: the limit is {MAX_WORDS_CHARS} characters.")));
        }
        let mut pieces = Vec::new();
        let mut rest = text.as_str();
        while let Some((before, after)) = rest.split_once('{') {
            let (inside, after) = after.split_once('}').ok_or_else(|| self.error("A “{” is never closed."))?;
            let mut inner = Self::new(lexer::tokens(inside, self.line())?);
            pieces.extend([Piece::Text(before.into()), Piece::Value(inner.term()?)]);
            inner.end_line()?;
            rest = after;
        }
        pieces.push(Piece::Text(rest.into()));
        self.at += 1;
        Ok(pieces)
    }

    pub fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        while clauses.len() <= MAX_HEIGHT {
            if self.takes("if") {
                clauses.push(Clause::If(self.condition()?));
            } else if self.takes("for") || !clauses.is_empty() && self.takes_comma_between_loops() {
                let Token::Name(name) = self.peek().clone() else { return Err(self.unexpected("a name")) };
                self.at += 1;
                if !self.takes("in") && !self.takes("=") {
                    return Err(self.unexpected("“in”, as in “for k in 0..n”"));
                }
                clauses.push(Clause::For(name, self.operation(RANGE)?));
            } else {
                return Ok(clauses);
            }
        }
        Err(self.too_deep())
    }

    /// As in `for i in 0..m, j in 0..n`.
    fn takes_comma_between_loops(&mut self) -> bool {
        let skipped = match [0, 1, 2].map(|by| &self.ahead(by).0) {
            [Token::Mark(","), Token::Name(_), Token::Mark("in")] => 1,
            [Token::Mark(","), Token::Mark("for"), _] => 2,
            _ => 0,
        };
        self.at += skipped;
        skipped > 0
    }

    pub fn condition(&mut self) -> Result<Term> {
        self.operation(0)
    }

    /// Takes the operators that bind at least this tightly.
    fn operation(&mut self, least: u8) -> Result<Term> {
        self.nested(|parser| {
            let mut left = parser.operand()?;
            loop {
                let line = left.line;
                match parser.extend(left, least)? {
                    Ok(form) => left = parser.made(line, form)?,
                    Err(whole) => return Ok(whole),
                }
            }
        })
    }

    /// Gives `left` back if no such operator follows it.
    fn extend(&mut self, left: Term, least: u8) -> Result<std::result::Result<Form, Term>> {
        let operator =
            if self.sees("^") { Some(self.caret()?) } else { OPERATORS.into_iter().find(|it| self.sees(it.mark())) };
        Ok(Ok(if let Some(operator) = operator.filter(|operator| operator.strength() >= least) {
            self.at += 1;
            let right = self.operation(if operator == Operator::Power { SIGN } else { operator.strength() + 1 })?;
            Form::Binary(operator, left.into(), right.into())
        } else if least <= MODULUS && self.takes("mod") {
            Form::Binary(Operator::Remainder, left.into(), self.operation(MODULUS + 1)?.into())
        } else if least <= RANGE && (self.sees("..") || self.sees("..<")) {
            let has_end = self.sees("..");
            self.at += 1;
            Form::Range { from: left.into(), to: self.operation(RANGE + 1)?.into(), has_end }
        } else if least > COMPARISON {
            return Ok(Err(left));
        } else if self.takes("in") {
            Form::In(left.into(), self.operation(RANGE)?.into())
        } else if self.sees("not") && self.ahead(1).0 == Token::Mark("in") {
            self.at += 2;
            let line = left.line;
            let form = Form::In(left.into(), self.operation(RANGE)?.into());
            Form::Unary(Unary::Not, self.made(line, form)?.into())
        } else {
            let mut others = Vec::new();
            while let Some((_, relation)) = RELATIONS.into_iter().find(|(mark, _)| self.takes(mark)) {
                others.push((relation, self.operation(COMPARISON + 1)?));
            }
            if others.is_empty() {
                return Ok(Err(left));
            }
            Form::Compare(left.into(), others)
        }))
    }

    /// People type both `10^9` and `mask ^ bit`. Where it could be either, they are asked.
    fn caret(&self) -> Result<Operator> {
        match (&self.tokens[self.at - 1].0, &self.ahead(1).0, &self.ahead(2).0) {
            (Token::Number(2..), ..) => Ok(Operator::Power),
            (_, Token::Number(number @ 2..), _) => Err(self.error(format!(
                "“^ {number}” could mean two things. Write “** {number}” for a power, or “xor {number}”."
            ))),
            _ => Ok(Operator::Xor),
        }
    }

    fn operand(&mut self) -> Result<Term> {
        let line = self.line();
        let prefixes = [("not", Unary::Not, NOT), ("-", Unary::Negate, SIGN), ("~", Unary::Complement, SIGN)];
        self.takes("+");
        if let Some((_, unary, strength)) = prefixes.into_iter().find(|(mark, ..)| self.takes(mark)) {
            let operand = self.operation(strength)?;
            return self.made(line, Form::Unary(unary, operand.into()));
        }
        let form = self.atom()?;
        let mut term = self.made(line, form)?;
        loop {
            if self.takes(".") {
                let Token::Name(field) = self.peek().clone() else { return Err(self.unexpected("a name")) };
                self.at += 1;
                if self.takes("(") {
                    self.expect(")")?;
                }
                term = self.made(line, Form::Field(term.into(), field))?;
            } else if self.takes("[") {
                term = self.subscript(term)?;
            } else {
                return Ok(term);
            }
        }
    }

    fn subscript(&mut self, mut list: Term) -> Result<Term> {
        loop {
            let line = list.line;
            let from = (!self.sees(":")).then(|| self.term()).transpose()?.map(Box::new);
            let form = match (from, self.takes(":")) {
                (Some(index), false) => Form::Index(list.into(), index),
                (from, _) => {
                    let to = (!self.sees("]")).then(|| self.term()).transpose()?.map(Box::new);
                    Form::Slice(list.into(), from, to)
                }
            };
            list = self.made(line, form)?;
            if !self.takes(",") {
                return self.expect("]").map(|()| list);
            }
        }
    }

    /// The rest of Python's `float("inf")`.
    fn takes_infinity(&mut self) -> bool {
        let is_there = matches!([0, 1, 2].map(|by| &self.ahead(by).0), [Token::Mark("("), Token::Text(text), Token::Mark(")")] if text == "inf");
        self.at += if is_there { 3 } else { 0 };
        is_there
    }

    /// `for i >= 2` after a case, where `i` is one of its own indices.
    pub fn takes_for_of(&mut self, head: &[Term]) -> bool {
        let is_index = |name: &str| head.iter().any(|term| term.name() == Some(name));
        matches!(&self.ahead(1).0, Token::Name(name) if is_index(name)) && self.takes("for")
    }

    fn atom(&mut self) -> Result<Form> {
        let token = self.peek().clone();
        self.at += 1;
        Ok(match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Name(name) if ["Math", "math"].contains(&&*name) && self.takes(".") => {
                let line = self.line();
                self.nested(|parser| parser.atom().and_then(|form| parser.made(line, form)))?.form
            }
            Token::Name(name) if name == "float" && self.takes_infinity() => Form::Infinity,
            Token::Name(name) if self.takes("(") => {
                let item = |parser: &mut Self| Ok(Item { value: parser.term()?, clauses: parser.clauses()? });
                Form::Call(name, self.listed(")", item)?)
            }
            Token::Name(name) => Form::Name(name),
            Token::Mark("inf") => Form::Infinity,
            Token::Mark(truth @ ("true" | "false")) => Form::Truth(truth == "true"),
            Token::Mark("null") => Form::Null,
            Token::Mark("[") => Form::List(self.listed("]", Self::term)?),
            Token::Mark("(") => {
                let inner = self.term()?;
                if self.sees("for") {
                    let advice = "A loop needs no brackets of its own. Give a default as one more item, as in \
                        “max(0, f(j) for j in 0..<i)”.";
                    return Err(self.error(advice));
                }
                self.expect(")")?;
                Form::Brackets(inner.into())
            }
            Token::Mark("|") => return Err(self.error("For “|x|”, write “len(x)” or “abs(x)”.")),
            Token::Mark(_) | Token::Break => {
                self.at -= 1;
                return Err(self.unexpected("a value"));
            }
        })
    }
}
