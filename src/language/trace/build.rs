//! Builds the program of a trace, giving up each probe that the compiler refuses.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{MAX_SOURCE_BYTES, c, java, macros};
use crate::language::builder::{Builder, Installation, StepResult, require_room};
use crate::language::driver::Build;
use crate::language::program::Start;
use crate::language::{Language, Program, Toolchains};
use crate::problem::Spec;
use crate::sandbox::{Ending, Launcher};

const MAX_BUILDS: usize = 6;
const GCC_FLAGS: &str = "counterplay_trace.c -DCP_TRACED -w -fmax-errors=0 -fno-diagnostics-show-caret \
    -ftrack-macro-expansion=0 -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free";
/// It needs GCC 12.
const UNSET_FLAG: &str = "-ftrivial-auto-var-init=pattern";

impl Toolchains {
    pub(super) fn build_traced(
        &self,
        launcher: &mut Launcher,
        spec: &Spec,
        language: Language,
        source: &str,
    ) -> anyhow::Result<Option<Arc<Program>>> {
        let installation = self.status(language)?;
        let build_of = |source: &str| {
            language.toolchain().build_of(&installation.tool, source, spec.signature.as_ref(), false).ok()
        };
        let Some(mut ordinary) = build_of(source) else { return Ok(None) };
        let mut builder = Builder { limits: self.compile_limits(&spec.limits), ..self.builder(launcher) };
        if language == Language::Python {
            add_runtime(language, &mut ordinary);
            return Ok(builder.build(&installation, ordinary)?.program);
        }
        if source.len() > MAX_SOURCE_BYTES {
            return Ok(None);
        }
        let source = if language == Language::Java { source.to_owned() } else { macros::expand_statements(source) };
        let Some(tree) = self.parser.parse(builder.launcher, language, &source)? else { return Ok(None) };
        let mut probes = if language == Language::Java { java::probes(&tree) } else { c::probes(&tree) };
        // Looked for only once a build has failed.
        let mut retry = None;
        let mut unset = if language == Language::Java { "" } else { UNSET_FLAG };
        for _ in 0..MAX_BUILDS {
            let Some(written) = probes.write(&source) else { break };
            let Some(mut build) = build_of(&written.text) else { break };
            let arguments = format!("{} {unset} {}", add_runtime(language, &mut build), retry.unwrap_or_default());
            let Some(step) = compile(&mut builder, &installation, &build, &arguments)? else { break };
            if step.finished.ending == Ending::Exited(0) {
                return Ok(Some(Program::new(Some(Start::of(&installation, build)), step.scratch)?));
            }
            tracing::debug!("a traced build failed: {}", step.said);
            require_room(&step.said)?;
            if step.said.contains(UNSET_FLAG) {
                unset = "";
                continue;
            }
            if retry.is_none() {
                retry = working_retry(&mut builder, &installation, &ordinary)?;
                match retry {
                    None => break,
                    Some("") => {}
                    Some(_) => continue,
                }
            }
            let lines = step.lines_at_fault(&build.name)?;
            let refused: BTreeSet<_> =
                lines.into_iter().filter_map(|line| *written.probes_by_line.get(line)?).collect();
            if refused.is_empty() {
                break;
            }
            refused.into_iter().for_each(|probe| probes.refuse(probe));
        }
        Ok(None)
    }
}

/// None once the builds have used up their time.
fn compile(
    builder: &mut Builder,
    installation: &Installation,
    build: &Build,
    arguments: &str,
) -> anyhow::Result<Option<StepResult>> {
    let inputs = format!("{} {arguments}", build.inputs.as_ref().unwrap_or(&build.name));
    (!builder.limits.cpu.is_zero()).then(|| builder.run_compiler(installation, build, &inputs)).transpose()
}

/// What the source needs added to compile with no probes. None if it does not compile.
fn working_retry(
    builder: &mut Builder,
    installation: &Installation,
    ordinary: &Build,
) -> anyhow::Result<Option<&'static str>> {
    for arguments in [""].iter().chain(ordinary.retries) {
        let step = compile(builder, installation, ordinary, arguments)?;
        if step.is_some_and(|step| step.finished.ending == Ending::Exited(0)) {
            return Ok(Some(arguments));
        }
    }
    Ok(None)
}

/// Returns what to add to the compiler's command.
fn add_runtime(language: Language, build: &mut Build) -> String {
    match language {
        Language::Python => {
            build.add("counterplay_trace.py", include_str!("../../../templates/trace/trace.py"));
            String::new()
        }
        Language::Java => {
            let output = "new counterplay.CounterplayTrace.Output()";
            build.text = build.text.replace("new FileOutputStream(FileDescriptor.out)", output);
            build.add("CounterplayTrace.java", include_str!("../../../templates/trace/CounterplayTrace.java"));
            "CounterplayTrace.java -Xmaxerrs 10000 -nowarn -g:none".into()
        }
        _ => {
            build.add(c::HEADER, include_str!("../../../templates/trace/trace.h"));
            build.add("counterplay_trace.c", include_str!("../../../templates/trace/trace.c"));
            match language {
                // Where nothing is inlined, an `inline` function needs a definition of its own.
                Language::C => format!("{GCC_FLAGS} -O0 -fgnu89-inline"),
                // The precompiled header is of no use at -O0.
                _ => format!("{GCC_FLAGS} -Og -Wl,--wrap=_Znam,--wrap=_ZdaPv,--wrap=_ZdaPvm"),
            }
        }
    }
}
