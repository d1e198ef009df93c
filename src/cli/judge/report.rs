//! A report on code, for a terminal.

use std::process::ExitCode;

use askama::Template;

use crate::cli::problem::{print, printable};
use crate::judge::code::scoring;
use crate::judge::evidence::{self, CellSite, CrashSite, FailingCase, SuspectSite};
use crate::judge::{Growth, GrowthPoint, Report, Verdict};
use crate::problem::Spec;
use crate::problem::oracle::Input;
use crate::text::grouped;

const PLOT_WIDTH: f64 = 40.0;

/// Prints `text`, and gives the status that the verdict calls for.
pub fn conclude(text: &str, verdict: Verdict) -> anyhow::Result<ExitCode> {
    print(text.trim_end(), "result")?;
    Ok(if verdict == Verdict::Accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Template)]
#[template(path = "report.txt")]
struct ReportText<'a> {
    spec: &'a Spec,
    report: &'a Report,
    source: &'a str,
    /// How the right result on the counterexample comes about.
    working: Option<String>,
}

impl ReportText<'_> {
    fn plotted(growth: &Growth, point: &GrowthPoint) -> String {
        let longest_ms = growth.points.iter().map(|point| point.time_ms).fold(1.0, f64::max);
        let bar = "#".repeat((point.time_ms / longest_ms * PLOT_WIDTH) as usize);
        format!("n = {:>9} {:>7.1} ms {bar}", grouped(point.n as i128), point.time_ms)
    }
}

pub fn as_text(spec: &Spec, report: &Report, source: &str) -> askama::Result<String> {
    let input = report.counterexample.as_ref().map(|example| Input::Row(example.row.clone()));
    let working = input.and_then(|input| spec.local_oracle()?.working(&input));
    Ok(printable(&ReportText { spec, report, source, working }.render()?))
}
