//! The ICPC and Kattis problem package format.

mod write;

use std::path::Path;

pub use write::write;

use super::Problem;
use crate::db::FileStore;
use crate::error::{Error, Result};

/// Holds what the format has no place for, in a package that we wrote. `write::restore` reads it back.
pub const EXTRAS: &str = "counterplay.json";

pub struct Package {
    /// Its slug comes from the package's name, and is valid.
    pub problem: Problem,
    pub time_limit: TimeRule,
    /// How the package bends the format, as sentences.
    pub warnings: Vec<String>,
}

/// How the time limit relates to the solutions' times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeRule {
    /// False if the limit in the spec is only a placeholder, to be derived from the accepted solutions.
    pub is_given: bool,
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A solution that is too slow takes at least this many times the limit.
    pub too_slow_margin: f64,
    /// A derived limit is rounded up to a multiple of this many seconds.
    pub resolution: f64,
}

impl Default for TimeRule {
    fn default() -> Self {
        Self { is_given: true, accepted_margin: 2.0, too_slow_margin: 1.5, resolution: 1.0 }
    }
}

pub fn read(_path: &Path, _files: &FileStore) -> Result<Package> {
    Err(Error::invalid("not built yet"))
}
