//! `counterplay judge`: one source file, with no server.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use clap::builder::BoolishValueParser;
use indicatif::ProgressBar;
use serde::Serialize;

use super::problem::{printable, progress_shown, refusal};
use crate::catalog::import::Opened;
use crate::db::Staging;
use crate::game::{End, Task, solver};
use crate::judge::code::{self, Code, Judge, MAX_SOURCE_BYTES};
use crate::judge::language::Language;
use crate::judge::{CodeReport, Counterexample, Growth, Report, Verdict};
use crate::problem::package::{Package, TimeRule};
use crate::problem::{Problem, builtin};
use crate::text::{self, grouped};

/// Past this, a list of moves no longer helps anyone.
const LONGEST_PLAYED: usize = 24;
const PLOT_WIDTH: f64 = 40.0;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in problem, such as coins-in-a-line-ii or stone-game, or the path of a package
    problem: String,
    /// A file that holds a whole program, or just the function
    source: PathBuf,
    /// The language, where the file's extension does not tell
    #[arg(long, env = "COUNTERPLAY_LANGUAGE", value_parser = language_named)]
    language: Option<Language>,
    /// Print the report as JSON
    #[arg(long, env = "COUNTERPLAY_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    judge: code::Settings,
}

#[derive(Serialize)]
struct Judged<'a> {
    problem: &'a str,
    kind: &'static str,
    language: Language,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The cause of a judge error is only ever logged.
    tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(tracing::Level::WARN).without_time().init();
    let mut opened = open(&args.problem)?;
    let code = read_code(&args.source, args.language).with_context(|| args.source.display().to_string())?;
    let judge = Judge::new(&args.judge).map_err(|reason| anyhow!("code judging is off: {reason}"))?;
    opened.settle_time_limit(Some(&judge), &progress_shown());
    let Package { problem, warnings, .. } = &opened.package;
    for warning in warnings {
        eprintln!("Warning: {}", printable(warning));
    }

    // Draws nothing unless standard error is a terminal.
    let spinner = ProgressBar::new_spinner().with_message("Preparing the language");
    spinner.enable_steady_tick(Duration::from_millis(100));
    if let Err(reason) = judge.toolchains().status(code.language) {
        spinner.finish_and_clear();
        bail!("{} cannot be judged here: {reason}", code.language.id());
    }
    let report = judge.judge(&problem.spec, &opened.files, &code, &|stage| spinner.set_message(stage.to_string()));
    spinner.finish_and_clear();

    let printed = if args.json {
        serde_json::to_string(&Judged {
            problem: &problem.slug,
            kind: "code",
            language: code.language,
            report: &report,
        })?
    } else {
        as_text(problem, &report)?
    };
    match writeln!(io::stdout(), "{}", printed.trim_end()) {
        // A reader such as `head` may leave as soon as it has enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the report"),
        _ => Ok(if report.verdict == Verdict::Accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}

/// A built-in problem's slug wins over a folder of that name, which `./` reaches.
fn open(name: &str) -> anyhow::Result<Opened> {
    let files = Staging::temporary();
    if let Some(problem) = builtin::find(name) {
        let package = Package { problem: problem.clone(), time_limit: TimeRule::default(), warnings: Vec::new() };
        return Ok(Opened { package, files });
    }
    if !Path::new(name).exists() {
        let slugs: Vec<_> = builtin::all().iter().map(|problem| problem.slug.as_str()).collect();
        bail!("there is no built-in problem called {name:?}, nor a package there. Choose from: {}", slugs.join(", "));
    }
    Opened::read(Path::new(name), files).map_err(refusal)
}

fn language_ids() -> String {
    Language::ALL.map(Language::id).join(", ")
}

fn language_named(id: &str) -> Result<Language, String> {
    let named = Language::ALL.into_iter().find(|language| language.id().eq_ignore_ascii_case(id));
    named.ok_or_else(|| format!("choose from: {}", language_ids()))
}

fn read_code(path: &Path, language: Option<Language>) -> anyhow::Result<Code> {
    // UTF-16 takes up to twice the room, and a byte-order mark.
    const MAX_FILE_BYTES: usize = 2 * MAX_SOURCE_BYTES + 2;
    let mut bytes = Vec::new();
    let file = File::open(path).context("cannot open the file")?;
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).context("cannot read the file")?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "The source is too long: the limit is {} KiB.", MAX_SOURCE_BYTES / 1024);
    let language = language.or_else(|| Language::from_extension(path.extension()?.to_str()?)).with_context(|| {
        format!("the file's extension names no language. Give --language with one of: {}", language_ids())
    })?;
    let code = Code { language, source: text::decode(&bytes).into_owned() };
    code.check()?;
    Ok(code)
}

fn as_text(problem: &Problem, report: &Report) -> Result<String, fmt::Error> {
    let mut out = format!("{}\n", report.verdict.label());
    if let (Some(counterexample), Some(task)) = (&report.counterexample, &problem.spec.game) {
        write_counterexample(&mut out, task, counterexample)?;
    }
    if let Some(diagnosis) = &report.diagnosis {
        writeln!(out, "\nLikely mistake: {}\n{}", diagnosis.name, diagnosis.explanation)?;
    }
    if let Some(details) = &report.code {
        write_details(&mut out, details)?;
    }
    Ok(printable(&out))
}

fn write_counterexample(out: &mut String, task: &Task, counterexample: &Counterexample) -> fmt::Result {
    let Counterexample { row, expected, actual } = counterexample;
    writeln!(out, "\nSmallest failing row: {row:?}\n  Expected:    {expected}\n  Your result: {actual}")?;
    if row.len() > LONGEST_PLAYED {
        return Ok(());
    }
    let solution = solver::solve(&task.rules, row);
    writeln!(out, "\nBest play ends {} to {}:", solution.first_total, solution.second_total)?;
    for turn in solver::best_play(&task.rules, row) {
        let player = if turn.first_player { "First" } else { "Second" };
        let end = if turn.step.end == End::Left { "left" } else { "right" };
        writeln!(out, "  {player} takes {:?} from the {end}", &row[turn.taken])?;
    }
    Ok(())
}

fn write_details(out: &mut String, details: &CodeReport) -> fmt::Result {
    for note in &details.notes {
        writeln!(out, "\n{note}")?;
    }
    if let Some(growth) = &details.growth {
        write_growth(out, growth)?;
    }
    for (heading, text) in [("Compiler output", &details.compiler_output), ("Error output", &details.error_output)] {
        if !text.trim().is_empty() {
            writeln!(out, "\n{heading}:\n{}", text.trim_end().replace("\r\n", "\n"))?;
        }
    }
    writeln!(out)?;
    for group in &details.groups {
        writeln!(out, "  Group {}: {} of {} points", group.name, group.points, group.max_points)?;
    }
    for test in &details.tests {
        if let Some(verdict) = test.verdict {
            let memory_mib = test.memory_kib as f64 / 1024.0;
            writeln!(out, "  {:<20} {:<14} {:>5} ms {memory_mib:>7.1} MiB", test.name, verdict.label(), test.time_ms)?;
        }
    }
    Ok(())
}

fn write_growth(out: &mut String, growth: &Growth) -> fmt::Result {
    writeln!(out, "\n{}\n", growth.explanation)?;
    let longest_ms = growth.points.iter().map(|point| point.time_ms).fold(1.0, f64::max);
    for point in &growth.points {
        let bar = "#".repeat((point.time_ms / longest_ms * PLOT_WIDTH) as usize);
        let stopped = if point.finished { "" } else { " (stopped)" };
        writeln!(out, "  n = {:>9} {:>7.1} ms {bar}{stopped}", grouped(point.n as i128), point.time_ms)?;
    }
    Ok(())
}
