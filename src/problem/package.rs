//! The ICPC and Kattis problem package format.

mod config;
mod data;
mod groups;
mod listing;
mod programs;
mod statement;
#[cfg(test)]
mod tests;
mod tree;
mod write;
mod yaml;

use std::path::Path;

pub use write::{with_game_programs, write};

use self::config::Config;
use self::tree::Tree;
use super::{Guide, Problem, Spec, slug};
use crate::db::FileStore;
use crate::error::{Error, Result};

/// Holds what the format has no place for, in a package that we wrote. `write::restore` reads it back.
pub const EXTRAS: &str = "counterplay.json";

const MAX_EXTRAS_BYTES: u64 = 64 << 20;

pub struct Package {
    /// Its slug comes from the package's name, or else its title. It is empty if neither has a letter or a digit.
    pub problem: Problem,
    pub time_limit: TimeRule,
    /// How the package bends the format, as sentences.
    pub warnings: Vec<String>,
}

/// How the time limit relates to the solutions' times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeRule {
    /// False if the limit in the spec is only a placeholder, to be derived from the solutions' times.
    pub is_given: bool,
    /// Whether a derived limit also leaves room for the wrong solutions that may not run out of time.
    pub times_wrong_solutions: bool,
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A solution that is too slow takes at least this many times the limit.
    pub too_slow_margin: f64,
    /// A derived limit is rounded up to a multiple of this many seconds.
    pub resolution: f64,
}

impl Default for TimeRule {
    fn default() -> Self {
        Self {
            is_given: true,
            times_wrong_solutions: true,
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            resolution: 1.0,
        }
    }
}

/// Reads a folder or a zip archive, and runs nothing. What the problem needs is put in `files`, even if reading then
/// fails, so pass a staging store.
pub fn read(path: &Path, files: &FileStore) -> Result<Package> {
    let tree = Tree::open(path)?;
    let config = Config::read(&tree)?;
    let reader = Reader { tree: &tree, config: &config, files };
    let checker = reader.checker()?;
    let validators = reader.validators()?;
    let data = reader.data(&checker, &validators)?;
    let scoring = config.is_scoring.then(|| reader.scoring(&data.root, &checker)).transpose()?;
    let solutions = reader.solutions()?;
    let (prose, assets) = reader.statement(&data.shown_samples)?;
    let spec =
        Spec { limits: config.limits, tests: data.tests, checker, validators, solutions, scoring, ..Spec::default() };
    let guide = Guide { tags: config.keywords.clone(), ..Guide::default() };
    let slug = slug::of(tree.name()).or_else(|| slug::of(&prose.title)).unwrap_or_default();
    let mut problem = Problem { slug, prose, guide, assets, spec };
    if tree.has(EXTRAS) {
        write::restore(&mut problem, &tree.bytes(EXTRAS, MAX_EXTRAS_BYTES)?, files)?;
    }
    Ok(Package { problem, time_limit: config.time_rule, warnings: tree.warnings() })
}

/// What every part of the reading needs. Each module adds the methods for its part.
struct Reader<'a> {
    tree: &'a Tree,
    config: &'a Config,
    files: &'a FileStore,
}

fn unsupported(feature: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("The package uses {feature}, which Counterplay does not support."))
}
