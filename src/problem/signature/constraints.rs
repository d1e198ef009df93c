//! The constraints that an author states beside a signature, such as `1 <= nums.length <= 10^5`.
//!
//! Each line becomes rules, which decide whether a case is legal. The rules are also summed up as each parameter's
//! [`Domain`], for making cases.

mod alphabet;
mod check;
mod domain;
mod expression;
mod lexer;
mod parser;
mod python;
mod sentence;

pub use self::domain::{Bound, Bounds, Domain, Measure};
use self::expression::{Expression, Path, Relation};
use self::parser::Scope;
pub use self::python::Condition;
use super::Signature;

const MAX_LINES: usize = 50;
const MAX_LINE_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub struct Constraints {
    /// Each with the position of its line.
    rules: Vec<(usize, Rule)>,
}

#[derive(Clone, Debug)]
enum Rule {
    Compare(Expression, Relation, Expression),
    OneOf(Path, Vec<i64>),
    /// Of all the text at a path.
    Alphabet(Path, Vec<char>),
    /// Of each array or string at a path.
    Sorted(Path, Order),
    /// No two things at a path are equal.
    Distinct(Path),
    SearchTree(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub descending: bool,
    /// Whether neighbours must differ.
    pub strict: bool,
}

impl Signature {
    /// The error names the line that is not understood.
    pub fn parsed_constraints(&self) -> Result<Constraints, String> {
        if self.constraints.len() > MAX_LINES {
            return Err(format!("A function may have at most {MAX_LINES} constraints."));
        }
        let refusal = |line: usize, cause: String| {
            format!("The constraint “{:.MAX_LINE_CHARS$}” is not understood: {cause}.", self.constraints[line])
        };
        let mut scope = Scope::new(self);
        let mut lines = Vec::new();
        for (line, text) in self.constraints.iter().enumerate() {
            if text.chars().count() > MAX_LINE_CHARS {
                return Err(refusal(line, format!("it is longer than {MAX_LINE_CHARS} characters")));
            }
            let tokens = lexer::tokens(text).and_then(|tokens| sentence::simplified(tokens, &scope));
            lines.push(tokens.map_err(|cause| refusal(line, cause))?);
            // A name may be used above the line that gives it.
            scope.learn_names(&lines[line]);
        }
        let mut rules = Vec::new();
        for (line, tokens) in lines.iter().enumerate() {
            let found = sentence::rules(tokens, &scope).unwrap_or_else(|| scope.comparisons(tokens));
            rules.extend(found.map_err(|cause| refusal(line, cause))?.into_iter().map(|rule| (line, rule)));
        }
        Ok(Constraints { rules })
    }
}
