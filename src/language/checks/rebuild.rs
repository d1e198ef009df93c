//! Builds a learner's source again, with checks.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::Variant;
use crate::language::builder::{Builder, Installation};
use crate::language::cache::CacheEntry;
use crate::language::tokens::{Syntax, Tokens};
use crate::language::{Compiled, Toolchains};
use crate::problem::signature::Signature;
use crate::sandbox::{Launcher, Limits};

/// The note that a checked build has been made without its speed cache.
const WAS_SLOW: &str = "was-slow";

/// All that a later build needs.
pub struct Rebuilder {
    pub cache: PathBuf,
    pub ordinary: Arc<Installation>,
    pub limits: Limits,
    pub signature: Option<Signature>,
}

impl Rebuilder {
    /// The first of `sources` that compiles. No new try starts once they have taken as long as one compile may.
    pub fn build(&self, launcher: &mut Launcher, variant: &Variant, sources: &[String]) -> anyhow::Result<Compiled> {
        let own = variant.installation(&self.cache, &self.ordinary);
        let installation = own.as_ref().unwrap_or(&self.ordinary);
        let Installation { language, tool, .. } = installation;
        let started = Instant::now();
        let tries = variant.tries.iter().flat_map(|arguments| sources.iter().map(move |source| (arguments, source)));
        for (arguments, source) in tries.take_while(|_| started.elapsed() < self.limits.cpu) {
            let source = format!("{source}{}", variant.appended);
            let Ok(mut build) = language.toolchain().build_of(tool, &source, self.signature.as_ref(), false) else {
                continue;
            };
            build.inputs = Some(format!("{} {arguments}", build.inputs.as_ref().unwrap_or(&build.name)));
            build.check_alone = None;
            variant.files.iter().for_each(|(name, text)| build.add(name, text));
            let mut builder = Builder { cache: &self.cache, launcher, limits: self.limits, others: &[] };
            let compiled = builder.build(installation, build)?;
            if compiled.program.is_some() {
                return Ok(compiled);
            }
            tracing::debug!(language = language.id(), "a checked build failed: {}", compiled.messages);
        }
        Ok(Compiled { program: None, messages: String::new() })
    }
}

impl Variant {
    /// None if it compiles under the ordinary flags.
    fn installation(&self, cache: &std::path::Path, ordinary: &Installation) -> Option<Installation> {
        let Installation { version, language, tool, .. } = ordinary;
        let profile = self.profile?;
        Some(Installation {
            version: version.clone(),
            language: *language,
            tool: tool.clone(),
            profile,
            cache: CacheEntry::new(cache, *language, tool, profile),
            wants_speed_cache: false.into(),
        })
    }
}

impl Toolchains {
    pub(in crate::language) fn warm_up_checks(&self, ordinary: &Installation) {
        self.checked_installation(ordinary).inspect(|checked| self.build_speed_cache(checked));
    }

    /// A command has no background. It builds the speed cache the second time that it is wanted.
    pub(super) fn warm_up_checks_if_used(&self, ordinary: &Installation) {
        let Some(checked) = self.checked_installation(ordinary) else { return };
        match checked.cache.read_note(WAS_SLOW) {
            Some(_) => self.build_speed_cache(&checked),
            None => checked.cache.write_note(WAS_SLOW, "once"),
        }
    }

    fn checked_installation(&self, ordinary: &Installation) -> Option<Installation> {
        let checked = ordinary.language.toolchain().checks.as_ref()?.faults.installation(&self.cache, ordinary)?;
        (checked.profile.speed_cache.is_some() && checked.cache.speed_cache().is_none()).then_some(checked)
    }
}

/// Blanks `#line 7` and `# 7`, so that the compiler counts lines as the learner sees them.
pub fn without_line_directives(source: &str, syntax: Syntax) -> String {
    let mut blanked = source.to_owned();
    if syntax != Syntax::Braces {
        return blanked;
    }
    for line in Tokens::new(source, syntax).all.chunk_by(|_, next| !next.starts_line) {
        let [mark, word, ..] = line else { continue };
        if mark.text == "#" && (word.text == "line" || word.text.starts_with(|first: char| first.is_ascii_digit())) {
            let range = mark.offset..line[line.len() - 1].end;
            let spaces = source[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
            blanked.replace_range(range, &spaces.collect::<String>());
        }
    }
    blanked
}
