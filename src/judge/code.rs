//! Judges a program: compiles it, and runs it on the tests.

pub mod checked;
mod checker;
pub mod edits;
pub mod fingerprint;
mod generated;
mod grader;
pub mod hack;
mod interaction;
mod package_oracle;
pub mod runner;
pub mod scoring;
mod search_oracle;
mod study;
mod test_files;
mod trace;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::checker::CheckerFault;
pub use self::grader::Grader;
use self::runner::Runner;
pub use self::runner::shortened;
pub use self::test_files::{OpenTest, TestFiles};
use super::{CodeReport, Note, Report, Stage, TestReport, Verdict};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::language::{self, Compiled, Language, NotBuilt, Program, Toolchains};
use crate::problem::signature::Signature;
use crate::problem::{Limits, MAX_CODE_KIB, Solution, Spec, Test};
use crate::sandbox::{self, Sandbox};

pub const MAX_SOURCE_BYTES: usize = MAX_CODE_KIB as usize * 1024;
const CACHED_BUILDS: usize = 192;
const PROGRAMS_KEPT: usize = 16;

#[derive(Clone, clap::Args)]
#[group(id = "judge_settings")]
pub struct Settings {
    #[command(flatten)]
    pub sandbox: sandbox::Settings,
    #[command(flatten)]
    pub languages: language::Settings,
    /// How much processor time the search for a wrong program's suspect lines may take; 0 turns it off
    #[arg(long, env = "COUNTERPLAY_REPAIR_SECONDS", value_name = "SECONDS", default_value_t = 10)]
    pub repair_seconds: u16,
    /// Folders that no program may see wherever they lie, such as the data folder.
    #[arg(skip)]
    pub hidden: Vec<PathBuf>,
}

/// A whole program, or just the function that the problem asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Code {
    pub language: Language,
    pub source: String,
}

impl Code {
    pub fn check(&self) -> Result<()> {
        if self.source.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES / 1024;
            return Err(Error::TooLarge(format!("The source is too long: the limit is {limit} KiB.")));
        }
        if crate::text::normalize(&self.source).trim().is_empty() {
            return Err(Error::invalid("The source is empty. Write a function or a whole program."));
        }
        Ok(())
    }

    /// Holds the source to the problem's own limit.
    pub fn check_size(&self, limits: &Limits) -> Result<()> {
        // A browser sends each line break as two bytes.
        let size = (self.source.len() - self.source.matches("\r\n").count()) as u64;
        match limits.own_code_kib().filter(|kib| size > kib * 1024) {
            Some(kib) => Err(Error::TooLarge(format!(
                "The source is too long: it has {size} bytes, and this problem's limit is {kib} KiB ({} bytes).",
                kib * 1024
            ))),
            None => Ok(()),
        }
    }
}

pub struct Judge {
    sandbox: Sandbox,
    toolchains: Toolchains,
    test_files: TestFiles,
    builds: grader::Builds,
    studies: study::Studies,
    pub repair_time: Duration,
    /// Programs that await their explanation, which then need not compile them again.
    to_explain: quick_cache::sync::Cache<(Code, Option<Signature>), Arc<Program>>,
}

impl Judge {
    pub fn new(settings: &Settings) -> Result<Self, sandbox::Unavailable> {
        let test_files = TestFiles::new(&settings.languages.cache_dir());
        let sandbox = Sandbox::detect(&settings.sandbox)?.hiding(test_files.folder());
        let sandbox = sandbox.hiding(&settings.languages.builds_dir());
        let sandbox = settings.hidden.iter().fold(sandbox, |sandbox, folder| sandbox.hiding(folder));
        Ok(Self {
            toolchains: Toolchains::new(sandbox.clone(), &settings.languages),
            studies: study::Studies::new(test_files.folder()),
            repair_time: Duration::from_secs(settings.repair_seconds.into()),
            test_files,
            sandbox,
            builds: grader::Builds::new(CACHED_BUILDS),
            to_explain: quick_cache::sync::Cache::new(PROGRAMS_KEPT),
        })
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.toolchains
    }

    pub fn test_files(&self) -> &TestFiles {
        &self.test_files
    }

    /// Blocks until there is a verdict. An error is a fault of ours, for which [`judge_error`] is the report.
    pub fn judge(
        &self,
        spec: &Spec,
        files: &FileStore,
        code: &Code,
        progress: &dyn Fn(Stage),
    ) -> anyhow::Result<Report> {
        let tests = samples_first(spec);
        let mut details = nothing_run(spec, code.language);
        let grader = &mut self.grader(spec, files);
        anyhow::ensure!(!tests.is_empty(), "the problem has no tests");
        progress(Stage::Compiling);
        let Compiled { program, messages } = grader.compile(code)?;
        details.compiler_output = messages;
        let Some(program) = program else { return Ok(report_of(Verdict::CompileError, 0, details)) };
        let time_limit = grader.time_limit(&program);

        let mut first_failure = None;
        let mut run = |test: &Test| {
            let index = tests.iter().position(|listed| listed.name == test.name).unwrap_or_default();
            progress(Stage::Running { number: index + 1, total: tests.len() });
            let result =
                grader.run_test(&program, test, time_limit).with_context(|| format!("on the test {}", test.name))?;
            let entry = &mut details.tests[index];
            entry.verdict = Some(result.verdict);
            entry.time_ms = result.run.time_ms();
            entry.memory_kib = result.run.memory_kib();
            let mark = result.mark();
            if result.verdict != Verdict::Accepted && first_failure.is_none() {
                first_failure = Some((tests[index], result));
            }
            anyhow::Ok(mark)
        };
        let (earned, score) = if let Some(root) = &spec.scoring {
            let scored = scoring::score(root, &spec.tests, &mut run)?;
            details.groups.clone_from(&scored.groups);
            scored.verdict()
        } else {
            // Stops at the first test that is not accepted.
            let refused = tests.iter().map(|test| run(test)).find(|mark| !matches!(mark, Ok((true, _)))).transpose()?;
            if refused.is_none() { (Some(Verdict::Accepted), 100) } else { (None, 0) }
        };
        let Some((test, failure)) = first_failure.filter(|_| earned != Some(Verdict::Accepted)) else {
            return Ok(report_of(earned.unwrap_or(Verdict::Partial), score, details));
        };

        let verdict = earned.unwrap_or(failure.verdict);
        details.notes.extend(failure.note.map(|note| match note {
            Note::ExitStatus { .. } if !test.sample => Note::HiddenExitStatus,
            note => note,
        }));
        details.judge_message = failure.feedback.judge_message;
        details.replay = failure.feedback.replay;
        if test.sample {
            details.error_output.clone_from(&failure.run.execution.error_output);
        }
        details.notes.extend(note_on_shape(spec, code, failure.verdict));
        program.require_intact()?;
        // An exchange is shown only on a sample, where it also explains a program that waits for ever.
        let explaining = if spec.is_interactive() { test.sample } else { failure.run.needs_explaining() };
        if explaining {
            self.to_explain.insert((code.clone(), spec.signature.clone()), program);
        }
        Ok(Report { explaining, ..report_of(verdict, score, details) })
    }

    /// For more runs of a program whose report is `explaining`.
    pub fn runner(&self, spec: &Spec, files: &FileStore, code: &Code) -> anyhow::Result<Runner> {
        let mut grader = self.grader(spec, files);
        let program = match self.to_explain.remove(&(code.clone(), spec.signature.clone())) {
            Some((_, program)) if program.is_intact() => program,
            _ => grader.compile(code)?.program.context("it no longer compiles")?,
        };
        Ok(grader.runner(&program, grader.time_limit(&program))?)
    }

    /// For runs of one of the problem's own solutions.
    pub fn solution_runner(
        &self,
        spec: &Spec,
        files: &FileStore,
        solution: &Solution,
    ) -> anyhow::Result<Result<Runner, NotBuilt>> {
        let mut grader = self.grader(spec, files);
        Ok(match grader.build_solution(&solution.sources)? {
            Ok(program) => Ok(grader.runner(&program, grader.time_limit(&program))?),
            Err(why) => Err(why),
        })
    }
}

/// The report on a program that could not be judged.
pub fn judge_error(spec: &Spec, language: Language) -> Report {
    report_of(Verdict::JudgeError, 0, CodeReport { notes: vec![Note::JudgeFailed], ..nothing_run(spec, language) })
}

fn report_of(verdict: Verdict, score: u8, details: CodeReport) -> Report {
    Report { code: Some(details), ..Report::new(verdict, score) }
}

/// For a learner who meant to send only the function, and whose `main` ran in place of the driver.
fn note_on_shape(spec: &Spec, code: &Code, verdict: Verdict) -> Option<Note> {
    let signature = spec.signature.as_ref()?;
    let could_be_why = matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    (could_be_why && code.language.is_program_with_function(&code.source, signature))
        .then(|| Note::RanAsProgram { function: signature.name.clone() })
}

pub(super) fn samples_first(spec: &Spec) -> Vec<&Test> {
    let mut tests: Vec<_> = spec.tests.iter().collect();
    tests.sort_by_key(|test| !test.sample);
    tests
}

fn nothing_run(spec: &Spec, language: Language) -> CodeReport {
    let limits = runner::limits(spec, Some(language));
    CodeReport {
        tests: samples_first(spec).into_iter().map(not_run).collect(),
        time_limit_ms: limits.cpu.as_millis() as u64,
        memory_limit_kib: limits.memory_bytes / 1024,
        ..CodeReport::default()
    }
}

fn not_run(test: &Test) -> TestReport {
    TestReport { name: test.name.clone(), sample: test.sample, verdict: None, time_ms: 0, memory_kib: 0 }
}
