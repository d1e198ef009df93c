//! Builds a program that came with a problem: one file, several, or a folder with `build` and `run` scripts.

use std::path::{Component, Path};
use std::sync::Arc;

use anyhow::ensure;

use super::builder::{Builder, BundledFile, OWN_BUILD, StepResult, require_room, why_stopped};
use super::discovery::{Toolchains, Unusable};
use super::id::Language;
use super::kept::KeptBuild;
use super::program::{Program, Start};
use super::tokens::clean;
use crate::problem::signature::Signature;
use crate::sandbox::{Ending, Launcher};
use crate::text;

#[derive(Clone, Debug, thiserror::Error)]
pub enum NotBuilt {
    /// Nothing is known against the program.
    #[error("{0} is not installed")]
    NoToolchain(String),
    #[error("it does not compile:\n{0}")]
    CompileError(String),
}

impl Toolchains {
    /// The outer error is a fault of ours.
    pub fn compile_bundle(
        &self,
        launcher: &mut Launcher,
        files: &[BundledFile],
        signature: Option<&Signature>,
    ) -> anyhow::Result<Result<Arc<Program>, NotBuilt>> {
        let stays_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(files.iter().all(|(name, _)| stays_inside(name)), "a program's file lies outside its folder");
        if files.iter().any(|(name, _)| name == "build" || name == "run") {
            return run_build_script(Builder { others: files, ..self.builder(launcher) });
        }
        let (language, main, source) = match main_source(files) {
            Ok(found) => found,
            Err(not_built) => return Ok(Err(not_built)),
        };
        let installation = match self.status(language) {
            Err(Unusable::Missing(_)) => return Ok(Err(NotBuilt::NoToolchain(language.label().into()))),
            status => status?,
        };
        let others: Vec<_> = files.iter().filter(|(name, _)| name != main).cloned().collect();
        let toolchain = language.toolchain();
        let cleaned = clean(&source, toolchain.syntax);
        let mut kept = None;
        if let Ok(build) = toolchain.build_of(&installation.tool, &cleaned, signature, !others.is_empty()) {
            let place = kept.insert(KeptBuild::new(&self.cache, &installation, &build, &others));
            if let Ok(program) = place.load(Start::of(&installation, build)) {
                return Ok(Ok(program));
            }
        }
        let builder = Builder { others: &others, ..self.builder(launcher) };
        let compiled = self.compile_source(builder, &installation, &source, signature)?;
        if let Some((kept, program)) = kept.zip(compiled.program.as_ref())
            && let Err(error) = kept.save(program)
        {
            tracing::warn!("cannot keep a build in {}: {error:#}", self.cache.display());
        }
        Ok(compiled.program.ok_or(NotBuilt::CompileError(compiled.messages)))
    }
}

/// Its build is never kept: a script may use any tool, and write down the path of its folder.
fn run_build_script(mut builder: Builder) -> anyhow::Result<Result<Arc<Program>, NotBuilt>> {
    // The shell runs a script that has no `#!` line, and hands any other to its interpreter.
    let script = "if [ -e build ]; then ./build || exit; fi; [ -e run ] || ! echo 'there is no run file'";
    let command = ["/bin/sh", "-c", script].map(String::from);
    let StepResult { scratch, finished, mut said, .. } = builder.run(None, &command, &[])?;
    if finished.ending != Ending::Exited(0) {
        require_room(&said)?;
        said.extend(why_stopped(finished.ending, OWN_BUILD));
        return Ok(Err(NotBuilt::CompileError(said)));
    }
    Ok(Ok(Program::new(None, scratch)?))
}

/// The name and text of the file where the program starts: the one named main, else the first with an entry point.
fn main_source(files: &[BundledFile]) -> Result<(Language, &str, String), NotBuilt> {
    let sources = files.iter().filter_map(|file| Some((Language::of_file(&file.0)?, file)));
    let rank = |(language, (name, bytes)): &(Language, &BundledFile)| {
        let entry_points = language.toolchain().driver.as_ref().map_or(&[][..], |driver| driver.entry_points);
        let has_entry_point = language.tokens(&text::decode(bytes).unwrap_or_default()).has_any(entry_points);
        (!name.to_lowercase().trim_start_matches('_').starts_with("main"), !has_entry_point)
    };
    let Some((language, (name, bytes))) = sources.min_by_key(rank) else {
        let ending = files.iter().find_map(|(name, _)| name.rsplit_once('.')).map_or("", |(_, ending)| ending);
        return Err(NotBuilt::NoToolchain(format!("the language of .{ending} files")));
    };
    let source = text::decode(bytes).map_err(|not_text| NotBuilt::CompileError(not_text.to_string()))?;
    if source.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2")) {
        return Err(NotBuilt::NoToolchain("Python 2".into()));
    }
    Ok((language, name, source.into_owned()))
}
