//! Reads expressions and tests. They bind as in DOMjudge's own program, with which packages are made: `&&` and `||`
//! alike and from the left, `!` over all that follows it, and `^` from the left.

use std::cmp::Ordering;

use super::super::lexer;
use super::super::syntax::{Expr, Name, Test, Usage, Variable};
use super::super::value::{Operator, Value};
use super::{MAX_OPERATORS, Parsed, Parser};

type Signs = [(&'static str, Operator)];

const SUMS: &Signs = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: &Signs = &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
const POWERS: &Signs = &[("^", Operator::Power)];

fn comparison(sign: &str) -> Option<fn(Ordering) -> bool> {
    Some(match sign {
        "<" => Ordering::is_lt,
        ">" => Ordering::is_gt,
        "<=" => Ordering::is_le,
        ">=" => Ordering::is_ge,
        "==" => Ordering::is_eq,
        "!=" => Ordering::is_ne,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn test(&mut self) -> Parsed<Test> {
        let mut test = self.single_test()?;
        while let sign @ ("&&" | "||") = self.peek() {
            self.pass_operator()?;
            let both = Box::new([test, self.single_test()?]);
            test = if sign == "&&" { Test::And(both) } else { Test::Or(both) };
        }
        Ok(test)
    }

    fn single_test(&mut self) -> Parsed<Test> {
        match self.peek() {
            "!" => {
                self.pass_operator()?;
                Ok(Test::Not(Box::new(self.nested(Self::test)?)))
            }
            "(" if self.brackets_hold_test() => self.bracketed(Self::test),
            "ISEOF" => Ok(self.bare(Test::IsEof)),
            "MATCH" => self.call(Self::expr).map(Test::Match),
            "UNIQUE" => {
                let names = self.call(|this| this.list(Self::name))?;
                names.iter().for_each(|name| self.usages[*name].is_in_unique = true);
                Ok(Test::Unique(names))
            }
            "INARRAY" => self.call(|this| {
                let value = this.expr()?;
                this.expect(",")?;
                let name = this.name()?;
                this.usages[name].is_searched = true;
                Ok(Test::InArray(value, name))
            }),
            _ => {
                let left = self.expr()?;
                let Some(holds) = comparison(self.peek()) else { return self.unexpected("a comparison") };
                self.pass_operator()?;
                Ok(Test::Compare(holds, [left, self.expr()?]))
            }
        }
    }

    /// As opposed to a number, as in `(a + b) * 2 < c`.
    fn brackets_hold_test(&self) -> bool {
        let mut open = 0;
        for token in &self.tokens[self.at..] {
            match token.text {
                "(" => open += 1,
                ")" if open == 1 => break,
                ")" => open -= 1,
                "ISEOF" | "MATCH" | "UNIQUE" | "INARRAY" => return true,
                sign if comparison(sign).is_some() => return true,
                _ => {}
            }
        }
        false
    }

    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.chain(SUMS, |this| this.chain(PRODUCTS, Self::power))
    }

    fn power(&mut self) -> Parsed<Expr> {
        self.chain(POWERS, Self::operand)
    }

    fn chain(&mut self, signs: &Signs, operand: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = signs.iter().find(|(sign, _)| *sign == self.peek()) {
            self.pass_operator()?;
            left = Expr::Arithmetic(*operator, Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let text = self.peek();
        match text.as_bytes() {
            b"(" => self.bracketed(Self::expr),
            b"-" => {
                self.pass_operator()?;
                let operands = [Expr::Constant(Value::Int(0)), self.nested(Self::power)?];
                Ok(Expr::Arithmetic(Operator::Subtract, Box::new(operands)))
            }
            b"STRLEN" => Ok(Expr::Length(Box::new(self.call(Self::expr)?))),
            [b'"', .., b'"'] => Ok(self.bare(Expr::Constant(Value::text(lexer::unescaped(&text[1..text.len() - 1]))))),
            // DOMjudge's program reads these as octal, which few authors mean.
            [b'0', b'0'..=b'9', ..] => self.unexpected("a number with no leading zero"),
            [b'0'..=b'9', ..] => {
                let number = Value::number(text, text.contains(['.', 'e', 'E'])).map_err(|stop| stop.to_string())?;
                Ok(self.bare(Expr::Constant(number)))
            }
            [b'a'..=b'z', ..] => self.variable().map(Expr::Variable),
            _ => self.unexpected("a value"),
        }
    }

    pub(super) fn variable(&mut self) -> Parsed<Variable> {
        let name = self.name()?;
        let mut index = Vec::new();
        if self.take("[") {
            index = self.nested(|this| this.list(Self::expr))?;
            self.expect("]")?;
        }
        Ok(Variable { name, index })
    }

    pub(super) fn name(&mut self) -> Parsed<Name> {
        let text = self.peek();
        if !text.starts_with(|first: char| first.is_ascii_lowercase()) {
            return self.unexpected("a variable");
        }
        let name = *self.names.entry(text).or_insert_with(|| {
            self.usages.push(Usage { name: text.to_owned(), ..Usage::default() });
            self.usages.len() - 1
        });
        Ok(self.bare(name))
    }

    fn pass_operator(&mut self) -> Parsed<()> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(format!("a command may have at most {MAX_OPERATORS} operators"));
        }
        self.at += 1;
        Ok(())
    }
}
