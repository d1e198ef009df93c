//! `counterplay judge` on a recurrence, which needs no sandbox.

use std::process::ExitCode;

use anyhow::anyhow;

use super::{Judged, report};
use crate::catalog::import::Opened;
use crate::judge::recurrence::judge;

pub fn run(opened: &Opened, source: &str, as_json: bool) -> anyhow::Result<ExitCode> {
    let problem = &opened.package.problem;
    let recurrences = problem.spec.recurrences().map_err(|_| anyhow!("{} takes no recurrence", problem.slug))?;
    recurrences.read(source).map_err(|error| anyhow!("the recurrence cannot be read. {error}"))?;
    let report = judge(&problem.spec, &opened.files, None, source, &|_| ())?.in_words();
    let printed = if as_json {
        serde_json::to_string(&Judged { problem: &problem.slug, kind: "recurrence", language: None, report: &report })?
    } else {
        report::as_text(&problem.spec, &report, source)?
    };
    report::conclude(&printed, report.verdict)
}
