//! Builds a program that came with a problem: one file, several, or a folder with `build` and `run` scripts.

use std::path::{Component, Path};

use anyhow::ensure;

use super::blame::require_room;
use super::declaration::{Build, Built, Tool};
use super::discovery::Unusable;
use super::tokens::{Tokens, clean};
use super::toolchain::{OWN_BUILD, why_stopped, work_folder};
use super::{Language, Program, Shape, Toolchains};
use crate::problem::signature::Signature;
use crate::sandbox::{Ending, Finished, Launcher};
use crate::text;

/// A path within the program, and the file's bytes.
pub type BundledFile = (String, Vec<u8>);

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
    ) -> anyhow::Result<Result<Program, NotBuilt>> {
        let stays_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(files.iter().all(|(name, _)| stays_inside(name)), "a program's file lies outside its folder");
        if files.iter().any(|(name, _)| name == "build" || name == "run") {
            return self.run_build_script(launcher, files);
        }
        let (language, main) = match main_source(files) {
            Ok(found) => found,
            Err(not_built) => return Ok(Err(not_built)),
        };
        let toolchain = match self.status(language) {
            Err(Unusable::Missing(_)) => return Ok(Err(NotBuilt::NoToolchain(language.label().into()))),
            status => status?,
        };
        let others: Vec<_> = files.iter().filter(|file| file.0 != main.0).cloned().collect();
        let source = match text::decode(&main.1) {
            Ok(source) => clean(&source, language.declaration().syntax),
            Err(not_text) => return Ok(Err(NotBuilt::CompileError(not_text.to_string()))),
        };
        let compiled = self.compile_fairly(launcher, &toolchain, |launcher| {
            self.compile_with(launcher, &toolchain, &source, &others, signature, OWN_BUILD)
        })?;
        Ok(compiled.program.ok_or(NotBuilt::CompileError(compiled.messages)))
    }

    fn run_build_script(
        &self,
        launcher: &mut Launcher,
        files: &[BundledFile],
    ) -> anyhow::Result<Result<Program, NotBuilt>> {
        // The shell runs a script that has no `#!` line, and hands any other to its interpreter.
        let command =
            ["/bin/sh", "-c", "if [ -e build ]; then ./build || exit; fi; [ -e run ] || ! echo 'there is no run file'"];
        let build = Build { command: command.map(String::from).into(), ..Build::default() };
        let (scratch, Finished { ending, .. }, mut said) = self.build(launcher, None, &build, files, OWN_BUILD)?;
        if ending != Ending::Exited(0) {
            require_room(&said)?;
            said.extend(why_stopped(ending, OWN_BUILD));
            return Ok(Err(NotBuilt::CompileError(said)));
        }
        let folder = work_folder(&scratch);
        let tool = Tool { program: "/bin/sh".into(), home: folder.clone(), options: Vec::new() };
        Ok(Ok(Program::new(None, Shape::Program, Built { tool, folder, entry: Vec::new() }, scratch)?))
    }
}

/// The file where the program starts: the one named main, else the first that has an entry point.
fn main_source(files: &[BundledFile]) -> Result<(Language, &BundledFile), NotBuilt> {
    let sources = files.iter().filter_map(|file| Some((Language::of_file(&file.0)?, file)));
    let rank = |(language, (name, bytes)): &(Language, &BundledFile)| {
        let declaration = language.declaration();
        let source = text::decode(bytes).unwrap_or_default();
        let is_named_main = name.to_lowercase().trim_start_matches('_').starts_with("main");
        (!is_named_main, !Tokens::new(&source, declaration.syntax).has_any(declaration.entry_points))
    };
    let Some((language, main)) = sources.min_by_key(rank) else {
        let ending = files.iter().find_map(|(name, _)| name.rsplit_once('.')).map_or("", |(_, ending)| ending);
        return Err(NotBuilt::NoToolchain(format!("the language of .{ending} files")));
    };
    if text::decode(&main.1)
        .unwrap_or_default()
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
    {
        return Err(NotBuilt::NoToolchain("Python 2".into()));
    }
    Ok((language, main))
}
