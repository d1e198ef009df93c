//! How many real wrong programs get a small failing input, on public data that is kept outside the repository.

mod attempt;
pub mod data;
mod recheck;
mod summary;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};
use tempfile::TempDir;

use self::attempt::Attempt;
use self::data::Package;
use crate::measure::Report;
use crate::submitting::UNLIMITED;
use crate::support::Site;

struct DataSet {
    name: &'static str,
    least_percent: Option<f64>,
    has_validators: bool,
}

pub fn students(report: &mut Report) -> anyhow::Result<()> {
    let set = DataSet { name: "students", least_percent: Some(95.0), has_validators: true };
    let scratch = TempDir::new()?;
    measure(report, &set, data::exercises(&folder("CPACK")?, scratch.path())?)
}

pub fn unvalidated(report: &mut Report) -> anyhow::Result<()> {
    let set = DataSet { name: "unvalidated", least_percent: None, has_validators: false };
    let scratch = TempDir::new()?;
    measure(report, &set, data::exercises(&folder("CPACK")?, scratch.path())?)
}

pub fn contests(report: &mut Report) -> anyhow::Result<()> {
    let set = DataSet { name: "contests", least_percent: Some(80.0), has_validators: true };
    measure(report, &set, data::contest_packages(&folder("CONTESTS")?)?)
}

pub fn folder(variable: &str) -> anyhow::Result<PathBuf> {
    let path: PathBuf = setting(variable)?.with_context(|| format!("set {variable}: see docs/benchmarks.md"))?;
    path.canonicalize().with_context(|| format!("{variable} names no folder"))
}

pub fn setting<T: FromStr>(variable: &str) -> anyhow::Result<Option<T>> {
    let parsed = |text: String| text.parse().ok().with_context(|| format!("{variable} cannot be {text}"));
    std::env::var(variable).ok().map(parsed).transpose()
}

fn measure(report: &mut Report, set: &DataSet, mut packages: Vec<Package>) -> anyhow::Result<()> {
    let wanted: String = setting("PACKAGE")?.unwrap_or_default();
    packages.retain(|package| wanted.split(',').any(|part| package.name.contains(part)));
    if let Some(size) = setting("SAMPLE")? {
        data::keep_sample(&mut packages, size, setting("SEED")?.unwrap_or(1));
    }
    packages.retain(|package| !package.wrong.is_empty());
    ensure!(!packages.is_empty(), "there is no wrong submission to send");
    let results: PathBuf = setting("RESULTS")?.unwrap_or_else(|| env!("CARGO_TARGET_TMPDIR").into());
    let results = results.join(format!("failing-inputs-{}.jsonl", set.name));
    let mut lines = File::create(&results).with_context(|| format!("cannot write {}", results.display()))?;
    println!("  each submission gets a line in {}", results.display());

    let site = Site::builder().args(&UNLIMITED).start();
    let api = site.api("learner-1");
    let mut attempts = Vec::new();
    for (number, package) in packages.iter().enumerate() {
        let slug = format!("problem-{number}");
        if let Err(refusal) = publish(&site, &package.folder, &slug, set)? {
            println!("  left out {}, with {} submissions: {refusal}", package.name, package.wrong.len());
            continue;
        }
        let sent = package.wrong.iter().map(|path| Attempt::send(&api, &slug, &package.name, path));
        let mut sent = sent.collect::<anyhow::Result<Vec<_>>>()?;
        recheck::run(&package.folder, &mut sent, set.has_validators)?;
        for attempt in sent {
            writeln!(lines, "{}", serde_json::to_string(&attempt)?)?;
            attempts.push(attempt);
        }
    }
    summary::print(report, set, &attempts)
}

/// The inner error is the site's refusal.
fn publish(site: &Site, package: &Path, slug: &str, set: &DataSet) -> anyhow::Result<Result<(), String>> {
    let copy = TempDir::new()?;
    let staged = copy.path().join("package");
    data::copy_folder(package, &staged)?;
    if !set.has_validators {
        std::fs::remove_dir_all(staged.join("input_validators"))?;
    }
    let mut args = vec!["problem", "import", staged.to_str().context("a path in UTF-8")?, "--slug", slug, "--publish"];
    if let Some(seconds) = setting::<u32>("TIME_LIMIT")? {
        std::fs::write(staged.join(".timelimit"), seconds.to_string())?;
        args.push("--unverified");
    }
    let imported = site.command(&args);
    let refusal = imported.stderr.split_once("counterplay: ").map_or(imported.stderr.as_str(), |(_, cause)| cause);
    Ok(if imported.status.success() { Ok(()) } else { Err(refusal.lines().next().unwrap_or_default().to_owned()) })
}
