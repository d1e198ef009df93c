//! Finds the use of a variable that was never given a value, which a sanitizer does not see.
//!
//! The compiler's warning alone is often false, so the output must also be seen to depend on what variables start as.

use std::fs::File;
use std::io::Seek;

use super::Variant;
use super::rebuild::Rebuilder;
use super::report::{Finding, pattern};
use crate::language::{CrashKind, Program, RunLimits, Variable};
use crate::sandbox::{Ending, Launcher};

pub struct Unset {
    /// The build whose variables start as zero. Its compiler gives the warnings.
    pub zeroed: Variant,
    /// The build whose variables start as something else.
    pub filled: Variant,
    /// Captures a `line` and a `name`.
    pub warning: &'static str,
}

impl Unset {
    pub fn find(
        &self,
        rebuilder: &Rebuilder,
        launcher: &mut Launcher,
        source: &str,
        ordinary: &Program,
        input: &File,
        limits: RunLimits,
    ) -> anyhow::Result<Option<Finding>> {
        let sources = [source.to_owned()];
        let zeroed = rebuilder.build(launcher, &self.zeroed, &sources)?;
        let Some((finding, zeroed)) = self.only_suspect(&zeroed.messages).zip(zeroed.program) else { return Ok(None) };
        let Some(filled) = rebuilder.build(launcher, &self.filled, &sources)?.program else { return Ok(None) };
        let mut output_of = |program: &Program| {
            let mut stdin = input.try_clone()?;
            stdin.rewind()?;
            let run = program.run(launcher, stdin, limits)?;
            anyhow::Ok(matches!(run.ending, Ending::Exited(_)).then_some(run.output))
        };
        let Some(from_zero) = output_of(&zeroed)? else { return Ok(None) };
        let mut differs = |program| anyhow::Ok(output_of(program)?.is_some_and(|output| output != from_zero));
        // The output may also depend on the time, or on chance.
        let depends = (differs(&filled)? || differs(ordinary)?) && !differs(&zeroed)?;
        Ok(depends.then_some(finding))
    }

    /// None if the warnings point at several variables on several lines, as any of them may be the one.
    fn only_suspect(&self, messages: &str) -> Option<Finding> {
        let warning = pattern(self.warning);
        let found = warning.captures_iter(messages.as_bytes()).filter_map(|found| {
            let part = |name| str::from_utf8(found.name(name)?.as_bytes()).ok();
            Some((part("line")?.parse::<u32>().ok()?, part("name")?))
        });
        let mut suspects: Vec<_> = found.collect();
        suspects.sort_unstable();
        let &(line, name) = suspects.first()?;
        let is_one_variable = suspects.iter().all(|suspect| suspect.1 == name);
        let is_one_line = suspects.iter().all(|suspect| suspect.0 == line);
        let values = Vec::from_iter(is_one_variable.then(|| Variable { name: "variable".into(), value: name.into() }));
        (is_one_variable || is_one_line).then_some(Finding { line, kind: CrashKind::Uninitialised, values })
    }
}
