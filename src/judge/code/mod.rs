//! Judges a program: compiles it, runs it on the tests, and explains the first failure.

mod compare;
mod explain;
mod growth;
mod runner;
mod test_files;
mod trial;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::runner::{Run, Runner};
use self::test_files::TestFiles;
pub use self::trial::prepare_input;
use super::language::{self, Language, Toolchains};
use super::{CodeReport, Report, Stage, TestReport, Verdict};
use crate::error::{Error, Result};
use crate::problem::{Spec, Test};
use crate::sandbox::{self, Ending, Sandbox};

pub const MAX_SOURCE_BYTES: usize = 256 * 1024;

const OUR_FAULT: &str = "The judge failed, through no fault of your program. This does not count against you.";

#[derive(Clone, clap::Args)]
#[group(id = "judge_settings")]
pub struct Settings {
    #[command(flatten)]
    pub sandbox: sandbox::Settings,
    #[command(flatten)]
    pub languages: language::Settings,
    /// Folders that no program may see wherever they lie, such as the data folder.
    #[arg(skip)]
    pub hidden: Vec<PathBuf>,
}

/// A whole program, or just the function that the problem asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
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
        if self.source.trim_start_matches('\u{feff}').trim().is_empty() {
            return Err(Error::invalid("The source is empty. Write a function or a whole program."));
        }
        Ok(())
    }
}

pub struct Judge {
    sandbox: Sandbox,
    toolchains: Toolchains,
    test_files: TestFiles,
}

impl Judge {
    pub fn new(settings: &Settings) -> Result<Self, sandbox::Unavailable> {
        let test_files = TestFiles::new(&settings.languages.cache_dir());
        let sandbox = Sandbox::detect(&settings.sandbox)?.hiding(test_files.folder());
        let sandbox = settings.hidden.iter().fold(sandbox, |sandbox, folder| sandbox.hiding(folder));
        Ok(Self { toolchains: Toolchains::new(sandbox.clone(), &settings.languages), test_files, sandbox })
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.toolchains
    }

    /// Blocks until there is a verdict.
    pub fn judge(&self, spec: &Spec, code: &Code, progress: &dyn Fn(Stage)) -> Report {
        let mut tests: Vec<_> = spec.tests.iter().collect();
        tests.sort_by_key(|test| !test.sample);
        let limits = runner::limits(spec, code.language);
        let mut details = CodeReport {
            tests: tests.iter().map(|test| not_run(test)).collect(),
            time_limit_ms: limits.cpu.as_millis() as u64,
            memory_limit_kib: limits.memory_bytes / 1024,
            ..CodeReport::default()
        };
        let report = self.try_judge(spec, &tests, code, progress, &mut details).unwrap_or_else(|error| {
            tracing::error!(language = code.language.id(), "cannot judge a program: {error:#}");
            details.notes = vec![OUR_FAULT.to_owned()];
            Report::new(Verdict::JudgeError, 0)
        });
        Report { code: Some(details), ..report }
    }

    fn try_judge(
        &self,
        spec: &Spec,
        tests: &[&Test],
        code: &Code,
        progress: &dyn Fn(Stage),
        details: &mut CodeReport,
    ) -> anyhow::Result<Report> {
        anyhow::ensure!(!tests.is_empty(), "the problem has no tests");
        progress(Stage::Compiling);
        let (runner, messages) = self.compile(spec, code)?;
        details.compiler_output = messages;
        let Some(mut runner) = runner else { return Ok(Report::new(Verdict::CompileError, 0)) };

        for (index, test) in tests.iter().enumerate() {
            progress(Stage::Running { number: index + 1, total: tests.len() });
            let files = self.test_files.open(spec, test)?;
            let run = runner.run_for_verdict(&files.input)?;
            let verdict = run.verdict(&files.answer);
            let entry = &mut details.tests[index];
            (entry.verdict, entry.time_ms, entry.memory_kib) = (Some(verdict), run.time_ms(), run.memory_kib());
            if verdict != Verdict::Accepted {
                details.notes.extend(run.note(&files.answer));
                if test.sample {
                    details.error_output = run.error_output();
                }
                let mut report = Report::new(verdict, 0);
                // The verdict stands even if the search for its reason breaks down.
                if let Err(error) = say_why(spec, test, &run, &mut runner, progress, &mut report, details) {
                    tracing::error!("cannot explain a verdict: {error:#}");
                }
                return Ok(report);
            }
        }
        Ok(Report::new(Verdict::Accepted, 100))
    }

    /// No runner if the source does not compile. The text is the compiler's.
    fn compile(&self, spec: &Spec, code: &Code) -> anyhow::Result<(Option<Runner>, String)> {
        let mut launcher = self.sandbox.launcher()?;
        let compiled = self.toolchains.compile(&mut launcher, code.language, &code.source, spec.signature.as_ref())?;
        let limits = runner::limits(spec, code.language);
        Ok((compiled.program.map(|program| Runner::new(launcher, program, limits)), compiled.messages))
    }
}

fn not_run(test: &Test) -> TestReport {
    TestReport { name: test.name.clone(), sample: test.sample, verdict: None, time_ms: 0, memory_kib: 0 }
}

/// Adds what only a problem with a game can tell about a failed test.
fn say_why(
    spec: &Spec,
    test: &Test,
    run: &Run,
    runner: &mut Runner,
    progress: &dyn Fn(Stage),
    report: &mut Report,
    details: &mut CodeReport,
) -> anyhow::Result<()> {
    let Some(task) = &spec.game else { return Ok(()) };
    match (report.verdict, &run.execution.ending) {
        (_, Ending::WallLimit | Ending::ProcessLimit) => {}
        (Verdict::TimeLimit, _) => {
            progress(Stage::Timing);
            details.growth = Some(growth::measure(task, test, runner)?);
        }
        (Verdict::WrongAnswer | Verdict::RuntimeError, _) => {
            progress(Stage::Explaining);
            let explanation = explain::explain(task, test, runner)?;
            for note in explanation.notes {
                if !details.notes.contains(&note) {
                    details.notes.push(note);
                }
            }
            if explanation.counterexample.is_some() {
                details.error_output = explanation.error_output;
            }
            (report.counterexample, report.diagnosis) = (explanation.counterexample, explanation.diagnosis);
        }
        _ => {}
    }
    Ok(())
}
