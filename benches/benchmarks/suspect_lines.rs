//! How many wrong programs get suspect lines from `counterplay judge`, and whether those are the lines at fault.

mod mend;
mod slips;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use crate::failing_inputs::{data, folder, setting};
use crate::measure::Report;
use crate::support::counterplay;

const MOST_MEDIAN_SECONDS: f64 = 5.0;

#[derive(Deserialize)]
struct Judged {
    verdict: String,
    suspect: Option<Suspect>,
    diagnosis: Option<Diagnosis>,
    #[serde(skip)]
    seconds: f64,
}

#[derive(Deserialize)]
struct Suspect {
    lines: Vec<usize>,
    #[serde(default)]
    borrowed: bool,
}

#[derive(Deserialize)]
struct Diagnosis {
    id: String,
}

impl Judged {
    /// None unless the program compiles and is wrong.
    fn of(problem: impl AsRef<OsStr>, source: &Path, lenders: &[PathBuf]) -> anyhow::Result<Option<Self>> {
        let mut command = counterplay();
        command.env_remove("COUNTERPLAY_REPAIR_SECONDS").args(["judge", "--json"]).arg(problem).arg(source);
        command.args(lenders.iter().flat_map(|lender| [OsStr::new("--borrow"), lender.as_os_str()]));
        let started = Instant::now();
        let output = command.output()?;
        let judged: Self = serde_json::from_slice(&output.stdout)
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        let is_wrong = !matches!(judged.verdict.as_str(), "accepted" | "compile_error");
        Ok(is_wrong.then_some(Self { seconds: started.elapsed().as_secs_f64(), ..judged }))
    }

    fn lines(&self) -> &[usize] {
        self.suspect.as_ref().map_or(&[], |suspect| &suspect.lines)
    }
}

pub fn students(report: &mut Report) -> anyhow::Result<()> {
    students_with(report, 0)
}

/// With as many other students' right programs as the site would offer.
pub fn borrowing(report: &mut Report) -> anyhow::Result<()> {
    students_with(report, 40)
}

fn students_with(report: &mut Report, lenders: usize) -> anyhow::Result<()> {
    let root = folder("CPACK")?;
    let scratch = TempDir::new()?;
    let mut packages = data::exercises(&root, scratch.path())?;
    if let Some(size) = setting("SAMPLE")? {
        data::keep_sample(&mut packages, size, setting("SEED")?.unwrap_or(1));
    }
    let mut all = Vec::new();
    let mut agreements = Vec::new();
    for package in &packages {
        for path in &package.wrong {
            let lenders = mend::by_others(&root, path, lenders)?;
            let Some(judged) = Judged::of(&package.folder, path, &lenders)? else { continue };
            let mended = mend::small_mend(&root, path)?;
            let name = path.strip_prefix(&root)?.display();
            println!("  {name}: lines {:?} in {:.1} s; the student's {mended:?}", judged.lines(), judged.seconds);
            let compared = mended.filter(|_| judged.suspect.is_some());
            agreements.extend(compared.map(|theirs| theirs.iter().any(|line| judged.lines().contains(line))));
            all.push(judged);
        }
    }
    let suspects: Vec<_> = all.iter().filter_map(|judged| judged.suspect.as_ref()).collect();
    share(report, "with suspect lines", suspects.len(), all.len(), Some(60.0));
    share(
        report,
        "of those, with one line",
        suspects.iter().filter(|it| it.lines.len() == 1).count(),
        suspects.len(),
        None,
    );
    share(report, "of those, borrowed", suspects.iter().filter(|it| it.borrowed).count(), suspects.len(), None);
    let agreed = agreements.iter().filter(|agrees| **agrees).count();
    share(report, "with a line of the student's own small mend", agreed, agreements.len(), Some(70.0));
    times(report, "", all.iter())
}

pub fn planted(report: &mut Report) -> anyhow::Result<()> {
    let scratch = TempDir::new()?;
    let mut all = Vec::new();
    for slip in slips::sample(setting("SAMPLE")?.unwrap_or(usize::MAX), setting("SEED")?.unwrap_or(1))? {
        let path = scratch.path().join(format!("solution.{}", slip.extension));
        fs::write(&path, &slip.source)?;
        let Some(judged) = Judged::of(&slip.problem, &path, &[])? else { continue };
        let name = judged.diagnosis.as_ref().map_or(String::new(), |it| format!(", named {}", it.id));
        println!("  {slip}: lines {:?} in {:.1} s{name}", judged.lines(), judged.seconds);
        all.push((slip, judged));
    }
    let found = all.iter().filter(|(slip, judged)| judged.lines().contains(&slip.line)).count();
    share(report, "with the planted line", found, all.len(), Some(90.0));
    share(report, "with a name", all.iter().filter(|(_, judged)| judged.diagnosis.is_some()).count(), all.len(), None);
    for extension in ["py", "cpp", "java"] {
        let own = all.iter().filter(|(slip, _)| slip.extension == extension).map(|(_, judged)| judged);
        times(report, &format!(" for .{extension}"), own)?;
    }
    Ok(())
}

fn share(report: &mut Report, label: &str, part: usize, whole: usize, least: Option<f64>) {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    let words = least.map(|least| format!("at least {least}%"));
    report.figure(
        label,
        &format!("{part} / {whole} = {percent:.1}%"),
        words.as_deref().zip(least.map(|it| percent >= it)),
    );
}

/// Of the whole command, so with the verdict and the failing input.
fn times<'a>(report: &mut Report, which: &str, all: impl Iterator<Item = &'a Judged>) -> anyhow::Result<()> {
    let mut seconds: Vec<_> = all.filter(|judged| judged.suspect.is_some()).map(|judged| judged.seconds).collect();
    ensure!(!seconds.is_empty(), "no program got suspect lines{which}");
    seconds.sort_by(f64::total_cmp);
    let median = seconds[seconds.len() / 2];
    let target = format!("at most {MOST_MEDIAN_SECONDS} s");
    let label = format!("median time to the lines{which}");
    report.figure(&label, &format!("{median:.1} s"), Some((&target, median <= MOST_MEDIAN_SECONDS)));
    Ok(())
}
