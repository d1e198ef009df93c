//! DOMjudge's checktestdata language, in which `.ctd` input validators are written. A script can also write inputs.
//!
//! The language has no input or output of its own, so a script runs in this process, bounded in steps, depth and memory.

mod budget;
mod lexer;
mod machine;
mod parser;
mod pattern;
mod reader;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod variables;
mod writer;

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use self::budget::Budget;
use self::machine::Machine;
use self::pattern::Pattern;
use self::reader::Reader;
use self::syntax::{Statement, Usage};
use self::writer::Writer;
use super::Sources;
use crate::db::FileStore;
pub use crate::game::rng::Rng;

const MAX_SCRIPT_BYTES: usize = 256 << 10;
const ATTEMPTS: usize = 60;

#[derive(Debug)]
pub struct Script {
    statements: Vec<Statement>,
    /// Each variable's, by its number.
    usages: Vec<Usage>,
    /// The regular expressions that stand in the script itself.
    patterns: HashMap<Vec<u8>, Arc<Pattern>>,
}

/// Why a script did not accept an input.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("{0}")]
    Refused(String),
    /// Nothing is known against the input.
    #[error("the script {0}")]
    OverLimit(&'static str),
}

impl Script {
    pub fn parse(source: &str) -> Result<Self, String> {
        if source.len() > MAX_SCRIPT_BYTES {
            return Err(format!("a script may be at most {} KiB", MAX_SCRIPT_BYTES >> 10));
        }
        parser::parse(source)
    }

    /// None if the program is in another language.
    pub fn of(sources: &Sources, files: &FileStore) -> io::Result<Option<Result<Self, String>>> {
        match sources.files.first_key_value() {
            Some((name, content)) if sources.files.len() == 1 && name.to_lowercase().ends_with(".ctd") => {
                Ok(Some(Self::parse(&String::from_utf8_lossy(&content.bytes(files)?))))
            }
            _ => Ok(None),
        }
    }

    pub fn validate(&self, input: &[u8]) -> Result<(), Stop> {
        Machine::new(self, Reader::new(input), &mut Budget::for_reading(input.len())).run().map(drop)
    }

    /// An input that the script accepts, whose counts and words are at most about `size` long where it lets them be.
    /// Its values are often small, tied, zero or at their bounds. None if chance did not meet the assertions.
    pub fn generate(&self, rng: &mut Rng, size: usize) -> Option<String> {
        let mut budget = Budget::for_writing(size);
        for _ in 0..ATTEMPTS {
            match Machine::new(self, Writer::new(rng, size), &mut budget).run() {
                // What is written may read back in another way, as when two numbers touch.
                Ok(Writer { text, .. }) if self.validate(&text).is_ok() => return String::from_utf8(text).ok(),
                Err(Stop::OverLimit(_)) => return None,
                _ => {}
            }
        }
        None
    }
}
