//! Builds the program of a sweep, leaving out each change that the compiler refuses.

use std::sync::Arc;
use std::time::Duration;

use super::schema::Layout;
use super::{Sweeper, Unset};
use crate::language::builder::Builder;
use crate::language::driver::Build;
use crate::language::program::Start;
use crate::language::syntax::{Kind, Tree};
use crate::language::{Change, Language, Program, RunLimits, Toolchains};
use crate::problem::Spec;
use crate::sandbox::{Ending, Launcher, Limits};

const MAX_BUILDS: usize = 6;
/// A call of a function that is nowhere crashes its own try, where the linker would refuse them all.
const LENIENT: &str = "-w -fmax-errors=0 -fno-diagnostics-show-caret -Wl,--unresolved-symbols=ignore-all";
const UNSET_FLAG: &str = "-ftrivial-auto-var-init";
/// In Java the server shares a process with the program, so it must own the streams and the exit.
const JAVA_REPLACEMENTS: [(&str, &str); 3] = [
    ("System.exit(", "counterplay.CounterplaySweep.exit("),
    ("new FileOutputStream(FileDescriptor.out)", "System.out"),
    ("new FileInputStream(FileDescriptor.in)", "System.in"),
];

#[derive(Default)]
struct Refusal {
    /// Counted from 0.
    lines: Vec<usize>,
    said: String,
}

impl Toolchains {
    /// The likeliest changes come first. None if no program could be made of them. What it takes comes off `time`.
    pub fn sweeper<'a>(
        &self,
        launcher: &mut Launcher,
        (spec, limits): (&Spec, RunLimits),
        tree: &'a Tree,
        changes: Vec<&'a Change>,
        unset: Unset,
        time: &mut Duration,
    ) -> anyhow::Result<Option<Sweeper<'a>>> {
        let mut build = |source: &str, unset| self.build_sweep(launcher, spec, tree.language, source, unset, time);
        let room = match tree.language {
            Language::Python => {
                let places = changes.iter().map(|change| Some(python_line(tree, change))).collect();
                let program = build(&tree.source, None)?.ok();
                return Ok(program.map(|program| Sweeper { tree, changes, places, program, limits }));
            }
            // A method's code is at most 64 KiB.
            Language::Java => 70_000,
            Language::Cpp => 120_000,
            _ => 300_000,
        };
        let mut layout = Layout::new(tree, &changes, room);
        let mut unset = Some(unset);
        for _ in 0..MAX_BUILDS {
            let schema = layout.write(&changes);
            let Refusal { lines, said } = match build(&schema.text, unset)? {
                Ok(program) => return Ok(Some(Sweeper { tree, changes, places: layout.places, program, limits })),
                Err(refusal) => refusal,
            };
            let refused: Vec<_> = lines.into_iter().filter_map(|line| *schema.changes_by_line.get(line)?).collect();
            tracing::debug!(refused = refused.len(), "a sweep did not compile: {said:.600}");
            if said.contains(UNSET_FLAG) {
                // It needs GCC 12.
                unset = None;
            } else if refused.is_empty() {
                layout.places.iter_mut().filter(|place| place.is_some()).skip(1).step_by(2).for_each(|it| *it = None);
            }
            refused.into_iter().for_each(|change| layout.places[change] = None);
        }
        Ok(None)
    }

    fn build_sweep(
        &self,
        launcher: &mut Launcher,
        spec: &Spec,
        language: Language,
        source: &str,
        unset: Option<Unset>,
        time: &mut Duration,
    ) -> anyhow::Result<Result<Arc<Program>, Refusal>> {
        let installation = self.status(language)?;
        let mut build = match language.toolchain().build_of(&installation.tool, source, spec.signature.as_ref(), false)
        {
            Ok(build) if !time.is_zero() => build,
            _ => return Ok(Err(Refusal::default())),
        };
        let arguments = add_server(language, &mut build, unset);
        let inputs = format!("{} {arguments}", build.inputs.as_ref().unwrap_or(&build.name));
        let limits = Limits { cpu: *time, ..self.compile_limits(&spec.limits) };
        let mut builder = Builder { limits, ..self.builder(launcher) };
        let step = builder.run_compiler(&installation, &build, &inputs)?;
        *time = builder.limits.cpu;
        if step.finished.ending == Ending::Exited(0) {
            return Ok(Ok(Program::new(Some(Start::of(&installation, build)), step.scratch)?));
        }
        Ok(Err(Refusal { lines: step.lines_at_fault(&build.name)?, said: step.said }))
    }
}

/// Returns what to add to the compiler's command.
fn add_server(language: Language, build: &mut Build, unset: Option<Unset>) -> String {
    match language {
        Language::Python => {
            build.add("sweep.py", include_str!("../../../templates/repair/sweep.py"));
            String::new()
        }
        Language::Java => {
            for text in build.files.iter_mut().map(|(_, text)| text).chain([&mut build.text]) {
                *text = JAVA_REPLACEMENTS.iter().fold(text.clone(), |text, (old, new)| text.replace(old, new));
            }
            build.add("CounterplaySweep.java", include_str!("../../../templates/repair/CounterplaySweep.java"));
            "CounterplaySweep.java -Xmaxerrs 10000 -nowarn -g:none".into()
        }
        _ => {
            build.add("counterplay_sweep.c", include_str!("../../../templates/repair/sweep.c"));
            let level = if language == Language::C { "-O0" } else { "-Og" };
            let unset = unset.map(|it| format!("{UNSET_FLAG}={}", if it == Unset::Zero { "zero" } else { "pattern" }));
            let unset = unset.unwrap_or_default();
            format!("counterplay_sweep.c {level} {unset} {LENIENT}")
        }
    }
}

/// Python's coverage is by line: the first of the innermost statement at the change.
fn python_line(tree: &Tree, change: &Change) -> u32 {
    let start = change.span().start;
    let statements = tree.nodes().filter(|node| node.kind().is_statement() && node.kind() != Kind::Block);
    let mut around = statements.filter(|node| node.start() <= start && start <= node.end());
    // What is added after a compound statement is reached whichever way that went.
    let statement = if change.is_insertion { around.find(|node| node.end() == start) } else { around.last() };
    tree.line_at(statement.map_or(start, |node| node.start())) as u32
}
