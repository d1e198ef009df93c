//! What a language declares: how to find its tools, compile and run.

use std::path::Path;

use super::checks::Checks;
use super::driver::{Build, Driver, Source};
use super::preprocessor::compiled_tokens;
use super::shape;
use super::tokens::Syntax;
use super::tool::Tool;
use crate::problem::signature::Signature;

/// Its commands are templates. [`Tool::command`] has the placeholders that all of them may use.
pub struct Toolchain {
    pub label: &'static str,
    pub extensions: &'static [&'static str],
    pub time_factor: u32,
    /// Finishes the sentence "Install ...".
    pub install: &'static str,
    pub search: fn() -> Vec<Tool>,
    pub syntax: Syntax,
    pub source_name: &'static str,
    pub flags: &'static str,
    /// May use `{flags}` and `{source}`.
    pub compile: &'static str,
    /// Whether the compiler must be given every source of a program that has several.
    pub compiles_each_file: bool,
    /// May use the shares of memory that `run_command` names, and `{entry}`, which a driver fills in.
    pub run: &'static str,
    /// What the runtime writes to standard error when it dies for want of memory.
    pub out_of_memory: &'static [&'static str],
    /// A whole program that reads a number and prints its double.
    pub self_test: &'static str,
    /// An empty program. It never reads to the end of its input, which in an interactive problem would wait for ever.
    pub starter: &'static str,
    pub speed_cache: Option<&'static SpeedCache>,
    /// A language with none takes only whole programs.
    pub driver: Option<Driver>,
    /// In a language with none, a crash gets no line.
    pub checks: Option<Checks>,
}

/// The compiler's flags, and the speed cache that is built under them.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub flags: &'static str,
    pub speed_cache: Option<&'static SpeedCache>,
}

/// A folder that speeds up later builds, such as one with a precompiled header.
#[derive(Debug)]
pub struct SpeedCache {
    pub files: &'static [(&'static str, &'static str)],
    /// Run among the files. May use `{flags}`.
    pub build: &'static str,
    /// Added to the compiler's command, with the cache as `{folder}`.
    pub flag: &'static str,
}

impl Toolchain {
    /// The source, with what the driver adds to it. The error tells the learner why it cannot be built.
    pub fn build_of(
        &self,
        tool: &Tool,
        source: &str,
        signature: Option<&Signature>,
        has_other_files: bool,
    ) -> Result<Build, String> {
        let mut build = Build { name: self.source_name.into(), text: source.into(), ..Build::default() };
        let Some(driver) = &self.driver else { return Ok(build) };
        let tokens = &compiled_tokens(source, self.syntax);
        let function = match shape::classify(driver, tokens, signature) {
            // The entry point may be in a header.
            Err(_) if has_other_files => None,
            function => function?,
        };
        build.is_function = function.is_some();
        (driver.wrap)(&Source { tool, tokens, function, has_other_files }, &mut build)?;
        Ok(build)
    }

    pub fn profile(&self) -> Profile {
        Profile { flags: self.flags, speed_cache: self.speed_cache }
    }

    pub fn compile_command(&self, tool: &Tool, profile: Profile, source: &str, cache: Option<&Path>) -> Vec<String> {
        let flag = profile.speed_cache.filter(|_| cache.is_some()).map_or("", |cache| cache.flag);
        let template = format!("{} {flag}", self.compile).replace("{flags}", profile.flags).replace("{source}", source);
        tool.command(&template, cache)
    }

    /// Fills in `run`, or a template like it.
    pub fn run_command(run: &str, tool: &Tool, folder: &Path, entry: &str, memory_mib: u64) -> Vec<String> {
        let shares = [
            ("{memory_mib}", memory_mib),
            // A small young generation leaves nearly all of the heap to one large array.
            ("{young_mib}", (memory_mib / 8).max(2)),
            ("{stack_mib}", (memory_mib / 2).clamp(1, 1024)),
            ("{stack_kib}", memory_mib * 1024 / 2),
        ];
        let fill = |template: String, (name, share): (&str, u64)| template.replace(name, &share.to_string());
        tool.command(&shares.into_iter().fold(run.replace("{entry}", entry), fill), Some(folder))
    }
}
