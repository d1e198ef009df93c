//! Problem packages: the ICPC and Kattis format, whose `problem.yaml` may give way to our own `problem.toml`.

mod checks;
mod config;
mod data;
mod groups;
mod listing;
mod manifest;
mod mistakes;
mod programs;
mod statement;
#[cfg(test)]
mod tests;
mod tree;
mod write;
mod yaml;

use std::io;
use std::path::Path;

use include_dir::Dir;
pub use write::{with_generated_programs, write};

use self::config::Config;
use self::manifest::Manifest;
use self::tree::Tree;
use super::{Content, Guide, Problem, Spec, slug};
use crate::db::FileStore;
use crate::error::{Error, Result};

/// Holds what the format has no place for, in a package that we wrote. `write::restore` reads it back.
pub const EXTRAS: &str = "counterplay.json";

const MANIFEST: &str = "problem.toml";
const UNSUPPORTED_FOLDERS: [(&str, &str); 2] =
    [("include", "included code"), ("static_validator", "a static validator")];

#[derive(Clone)]
pub struct Package {
    /// Its slug comes from the package's name, or else its title. It is empty if neither has a letter or a digit.
    pub problem: Problem,
    pub time_limit: TimeRule,
    /// How the package bends the format, as sentences.
    pub warnings: Vec<String>,
    /// A built-in problem's place among the others, and the slug of one whose family it is in. An import heeds neither.
    pub position: Option<u32>,
    pub relative: Option<String>,
    pub track: Option<String>,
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
    read_tree(&Tree::open(path)?, Some(files))
}

/// Reads a folder inside the binary. Its files stay in the problem as text, so it needs no store.
pub fn read_embedded(folder: &'static Dir<'static>) -> Result<Package> {
    read_tree(&Tree::embedded(folder)?, None)
}

fn read_tree(tree: &Tree, files: Option<&FileStore>) -> Result<Package> {
    let manifest = Manifest::read(tree)?;
    let config = manifest.as_ref().map_or_else(|| Config::read(tree), |manifest| Ok(Config::of(manifest)))?;
    if let Some((folder, feature)) = UNSUPPORTED_FOLDERS.iter().find(|(folder, _)| tree.has_folder(folder)) {
        return Err(unsupported(format!("{feature} (`{folder}/`)")));
    }
    let reader = Reader { tree, config: &config, files };
    let checker = reader.checker()?;
    let validators = reader.validators()?;
    let data = reader.data(&checker, &validators)?;
    let scoring = config.is_scoring.then(|| reader.scoring(&data.root, &checker)).transpose()?;
    let solutions = reader.solutions()?;
    let (description, assets) = reader.statement(&data.shown_samples)?;
    let spec =
        Spec { limits: config.limits, tests: data.tests, checker, validators, solutions, scoring, ..Spec::default() };
    let guide = Guide { tags: config.keywords.clone(), ..Guide::default() };
    let slug = slug::of(&tree.name).or_else(|| slug::of(&description.title)).unwrap_or_default();
    let mut problem = Problem { slug, description, guide, assets, spec };
    if let Some(manifest) = &manifest {
        manifest.apply(&mut problem)?;
    } else if let Some(files) = files.filter(|_| tree.has(EXTRAS)) {
        write::restore(&mut problem, tree, files)?;
    }
    let (position, relative, track) = manifest.map(|it| (it.position, it.family, it.track)).unwrap_or_default();
    Ok(Package { problem, time_limit: config.time_rule, warnings: tree.warnings(), position, relative, track })
}

/// What every part of the reading needs. Each module adds the methods for its part.
struct Reader<'a> {
    tree: &'a Tree,
    config: &'a Config,
    files: Option<&'a FileStore>,
}

impl Reader<'_> {
    fn store(&self, contents: &mut dyn io::Read) -> io::Result<Content> {
        match self.files {
            Some(files) => files.put(contents).map(Content::Stored),
            None => io::read_to_string(contents).map(Content::Text),
        }
    }

    /// Stores a file of the package as it is.
    fn store_file(&self, path: &str) -> Result<Content> {
        self.tree.read(path, |contents| self.store(contents))
    }
}

fn unsupported(feature: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("The package uses {feature}, which Counterplay does not support."))
}
