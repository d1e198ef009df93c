//! Recurrences as `docs/recurrences.md` sets them out: read, checked, solved, tabulated and mutated. No I/O.
//!
//! Text becomes `syntax`, from which the maths is drawn. `check` resolves that into a `program`, which `machine` runs.

mod check;
mod fault;
mod grid;
mod indices;
mod input;
mod lexer;
mod lookup;
mod machine;
mod maths;
mod memo;
mod mutants;
mod number;
mod order;
mod parser;
mod program;
mod python;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod words;
mod working;

pub use self::fault::{Cause, Fault};
pub use self::grid::{Axis, Grid};
pub use self::input::{Argument, Place};
pub use self::machine::{Limits, Run};
pub use self::maths::maths;
pub use self::mutants::Slip;
pub use self::number::INFINITY;
pub use self::program::{Recurrence, Type};
pub use self::table::{Cell, Derivation, Tabulation};

pub const MAX_SOURCE_BYTES: usize = 8 << 10;

/// Why a text is no recurrence. The message is whole sentences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceError {
    /// From 1. None where no one line is at fault.
    pub line: Option<usize>,
    pub message: String,
}

impl SourceError {
    fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }
}

impl std::fmt::Display for SourceError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(out, "Line {line}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl Recurrence {
    /// For a function with these parameters, whose result is of type `Int` or `Bool`.
    pub fn read(source: &str, parameters: &[(String, Type)], returns: Type) -> Result<Self, SourceError> {
        let inputs: Vec<_> = parameters.iter().map(|(name, _)| name.as_str()).collect();
        parser::parse(source, &inputs).and_then(|read| check::check(&read, parameters, returns)).map_err(|mut error| {
            // After a value, `//` divides.
            if error.line.and_then(|line| source.lines().nth(line - 1)).is_some_and(|line| line.contains("//")) {
                error.message += " A comment starts with “#”.";
            }
            error
        })
    }
}
