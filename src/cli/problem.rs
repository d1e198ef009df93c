//! `counterplay problem`: verify, stress, import and export packages.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use askama::Template;
use clap::builder::BoolishValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::DataFolder;
use crate::catalog::import::{Imported, Opened, Options};
use crate::catalog::verify::{self, Progress, Report};
use crate::catalog::{Catalog, ImportProblem};
use crate::db::Staging;
use crate::error::Error;
use crate::explain::stress::{self, Finding};
use crate::judge::code::{self, Judge};
use crate::policy::operator;
use crate::problem::{builtin, package};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check a package's inputs, solutions and time limit. The status is 0 only when all that ran holds
    Verify {
        /// A folder, or a .zip or .kpp file
        path: PathBuf,
        /// Print the report as JSON
        #[arg(long, env = "COUNTERPLAY_JSON", value_parser = BoolishValueParser::new())]
        json: bool,
        #[command(flatten)]
        judge: code::Settings,
    },
    /// Search for small inputs on which a package's solutions disagree, or that its tests lack. The status is 0 only
    /// when the accepted solutions agree and the tests catch every wrong one
    Stress {
        /// A folder, or a .zip or .kpp file
        path: PathBuf,
        /// How long to search for each solution
        #[arg(long, env = "COUNTERPLAY_SECONDS", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=3600))]
        seconds: u64,
        /// Print the report as JSON
        #[arg(long, env = "COUNTERPLAY_JSON", value_parser = BoolishValueParser::new())]
        json: bool,
        #[command(flatten)]
        judge: code::Settings,
    },
    /// Add a package to the site, hidden from learners, and print its slug
    Import {
        /// A folder, or a .zip or .kpp file
        #[arg(id = "package", value_name = "PATH")]
        path: PathBuf,
        #[command(flatten)]
        options: Options,
        #[command(flatten)]
        data: DataFolder,
        #[command(flatten)]
        judge: code::Settings,
    },
    /// Write a problem as a package
    Export {
        /// A problem in the data folder, or a built-in one
        slug: String,
        /// A .zip or .kpp file, or else a folder
        file: PathBuf,
        #[command(flatten)]
        data: DataFolder,
    },
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Verify { path, json, judge } => return verify(&path, json, &judge),
        Command::Stress { path, seconds, json, judge } => {
            return stress(&path, Duration::from_secs(seconds), json, &judge);
        }
        Command::Import { path, options, data, mut judge } => {
            judge.hidden.push(data.path.clone());
            import(&path, options, &data, &judge)?;
        }
        Command::Export { slug, file, data } => export(&slug, &file, &data)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn verify(path: &Path, json: bool, settings: &code::Settings) -> anyhow::Result<ExitCode> {
    let Opened { package, files } = Opened::read(path, Staging::temporary()).map_err(refusal)?;
    let judge = Judge::new(settings).map_err(|reason| anyhow!("code judging is off: {reason}"))?;
    let report = verify::verify(&judge, &package.problem.spec, &files, package.time_limit, &progress_shown())
        .map_err(refusal)?
        .with_package_warnings(&package.warnings);
    let printed =
        if json { serde_json::to_string(&report)? } else { as_text(&package.problem.description.title, &report)? };
    print(&printed, "report")?;
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn stress(path: &Path, each: Duration, json: bool, settings: &code::Settings) -> anyhow::Result<ExitCode> {
    let Opened { package, files } = Opened::read(path, Staging::temporary()).map_err(refusal)?;
    let judge = Judge::new(settings).map_err(|reason| anyhow!("code judging is off: {reason}"))?;
    let report = {
        let shown = progress_shown();
        let progress = |done, total| shown(Progress { stage: "Searching", done, total });
        stress::stress(&judge, &package.problem.spec, &files, each, &progress).map_err(refusal)?
    };
    let printed =
        if json { serde_json::to_string(&report)? } else { printable(&StressText { report: &report }.render()?) };
    print(&printed, "report")?;
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Template)]
#[template(path = "teach/stress_report.txt")]
struct StressText<'a> {
    report: &'a stress::Report,
}

fn import(path: &Path, options: Options, data: &DataFolder, settings: &code::Settings) -> anyhow::Result<()> {
    let Imported { problem, warnings, changes } = data.with_db(async |db| {
        let catalog = Catalog::new(db.clone());
        // In a new data folder, a package must not take a built-in problem's slug unasked.
        catalog.install_builtins().await?;
        let judge = Judge::new(settings).map(Arc::new);
        let judge = judge.map_err(|reason| Error::Unavailable(format!("Code judging is off: {reason}")));
        let permit = operator::permit(ImportProblem { author: None, may_replace: |_, _| true });
        catalog.import(&permit, path, options, judge, progress_shown()).await.map_err(refusal)
    })?;
    for warning in warnings {
        eprintln!("Warning: {}", printable(&warning));
    }
    for change in changes {
        eprintln!("{}", printable(&change));
    }
    eprintln!(
        "Imported “{}” as version {}, with a time limit of {} s. It is {}.",
        printable(&problem.description.title),
        problem.version,
        problem.spec.limits.time_ms as f64 / 1000.0,
        if problem.published { "published" } else { "hidden until you publish it under Teach, Problems" }
    );
    println!("{}", problem.slug);
    Ok(())
}

fn export(slug: &str, file: &Path, data: &DataFolder) -> anyhow::Result<()> {
    let stored = data.path.is_dir().then(|| {
        data.with_db(async |db| match Catalog::new(db.clone()).find(slug).await {
            Err(Error::NotFound(_)) => Ok(None),
            found => Ok(Some((found?.to_problem(), db.files().clone()))),
        })
    });
    match (stored.transpose()?.flatten(), builtin::find(slug)) {
        (Some((problem, files)), _) => package::write(&problem, &files, file)?,
        (None, Some(problem)) => package::write(problem, &Staging::temporary(), file)?,
        (None, None) => anyhow::bail!("there is no problem {slug:?} in {}, nor a built-in one", data.path.display()),
    }
    eprintln!("Wrote {}.", file.display());
    Ok(())
}

/// A bar on a terminal, and otherwise a line for each stage.
pub(super) fn progress_shown() -> impl Fn(Progress) + Send + Sync + 'static {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    move |Progress { stage, done, total }| {
        if bar.is_hidden() && done == 0 {
            let _ = writeln!(io::stderr(), "{stage} ({total})");
        }
        bar.set_message(stage);
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

pub(super) fn print(text: &str, what: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        // A reader such as `head` may leave as soon as it has enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context(format!("cannot write the {what}")),
        _ => Ok(()),
    }
}

/// A refusal may quote the package.
pub(super) fn refusal(error: Error) -> anyhow::Error {
    anyhow!(printable(&format!("{:#}", anyhow::Error::from(error))))
}

/// What a package or a program wrote must not drive the reader's terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|symbol: char| symbol.is_control() && !matches!(symbol, '\n' | '\t'), "\u{fffd}")
}

#[derive(Template)]
#[template(path = "teach/package_report.txt")]
struct ReportText<'a> {
    title: &'a str,
    report: &'a Report,
    name_width: usize,
}

fn as_text(title: &str, report: &Report) -> askama::Result<String> {
    let name_width = report.solutions.iter().map(|solution| solution.name.chars().count()).max().unwrap_or(0);
    Ok(printable(&ReportText { title, report, name_width }.render()?))
}
