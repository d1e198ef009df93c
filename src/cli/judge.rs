//! `counterplay judge`: one source file, with no server.

mod recurrence;
pub mod report;
pub mod source;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, anyhow, bail};
use clap::builder::BoolishValueParser;
use indicatif::ProgressBar;
use serde::Serialize;

use self::source::Source;
use super::problem::{printable, progress_shown, refusal};
use crate::catalog::import::Opened;
use crate::db::Staging;
use crate::explain;
use crate::judge::code::{self, Judge};
use crate::judge::{Report, Stage};
use crate::language::Language;
use crate::problem::builtin;
use crate::problem::package::Package;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in problem, such as coins-in-a-line-ii or stone-game, or the path of a package
    problem: String,
    #[command(flatten)]
    source: Source,
    /// An accepted program, from which the search for suspect lines may borrow; may be repeated
    #[arg(long, env = "COUNTERPLAY_BORROW", value_name = "FILE")]
    borrow: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long, env = "COUNTERPLAY_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// Judge nothing, and print as JSON the steps of a run on this input file
    #[arg(long, env = "COUNTERPLAY_TRACE", value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    judge: code::Settings,
}

#[derive(Serialize)]
struct Judged<'a> {
    problem: &'a str,
    kind: &'static str,
    language: Option<Language>,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(tracing::Level::WARN).without_time().init();
    let mut opened = open(&args.problem)?;
    if let Some(source) = args.source.recurrence()? {
        return recurrence::run(&opened, &source, args.json);
    }
    let code = args.source.read()?;
    let accepted = args.borrow.iter().map(|path| source::read(path, None)).collect::<anyhow::Result<Vec<_>>>()?;
    let judge = Judge::new(&args.judge).map_err(|reason| anyhow!("code judging is off: {reason}"))?;
    opened.settle_time_limit(Some(&judge), &progress_shown()).map_err(refusal)?;
    let Package { problem, warnings, .. } = &opened.package;
    for warning in warnings {
        eprintln!("Warning: {}", printable(warning));
    }

    // Draws nothing unless standard error is a terminal.
    let spinner = ProgressBar::new_spinner().with_message("Preparing the language");
    spinner.enable_steady_tick(Duration::from_millis(100));
    if let Err(reason) = judge.toolchains().offered(code.language) {
        spinner.finish_and_clear();
        bail!("{} cannot be judged here: {reason}", code.language.id());
    }
    if let Some(path) = &args.trace {
        spinner.finish_and_clear();
        let input = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let trace = judge.trace(&problem.spec, &code, &input)?.context(
            "this source cannot be traced: it must compile, be in C, C++, Java or Python, and not be very long",
        )?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&trace)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let progress = |stage: Stage| spinner.set_message(stage.to_string());
    let judged = explain::whole_report(&judge, &problem.spec, &opened.files, &code, &accepted, &progress);
    spinner.finish_and_clear();
    let report = judged.unwrap_or_else(|fault| {
        eprintln!("The judge failed: {}", printable(&format!("{fault:#}")));
        code::judge_error(&problem.spec, code.language)
    });

    let printed = if args.json {
        serde_json::to_string(&Judged {
            problem: &problem.slug,
            kind: "code",
            language: Some(code.language),
            report: &report.clone().in_words(),
        })?
    } else {
        report::as_text(&problem.spec, &report, &code.source)?
    };
    report::conclude(&printed, report.verdict)
}

/// A built-in problem's slug wins over a folder of that name, which `./` reaches.
pub fn open(name: &str) -> anyhow::Result<Opened> {
    let files = Staging::temporary();
    if let Some(package) = builtin::package(name) {
        return Ok(Opened { package: package.clone(), files });
    }
    if !Path::new(name).exists() {
        let slugs: Vec<_> = builtin::all().map(|problem| problem.slug.as_str()).collect();
        bail!("there is no built-in problem called {name:?}, nor a package there. Choose from: {}", slugs.join(", "));
    }
    Opened::read(Path::new(name), files).map_err(refusal)
}
