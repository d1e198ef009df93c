//! Prints a data set's figures, and the submissions that fell short.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::DataSet;
use super::attempt::Attempt;
use crate::measure::Report;

const MOST_MEDIAN_SECONDS: f64 = 2.0;
const MOST_SECONDS: f64 = 10.0;

pub fn print(report: &mut Report, set: &DataSet, attempts: &[Attempt]) -> anyhow::Result<()> {
    let wrong: Vec<_> = attempts.iter().filter(|attempt| attempt.is_wrong()).collect();
    ensure!(!wrong.is_empty(), "no submission was judged wrong");
    for attempt in &wrong {
        if let Some(shortfall) = shortfall(attempt) {
            println!("  {shortfall}: {} ({})", attempt.path.display(), attempt.verdict);
        }
    }
    let with_verdict = |verdict: &'static str| attempts.iter().filter(move |attempt| attempt.verdict == verdict);
    let packages: BTreeSet<_> = wrong.iter().map(|attempt| &attempt.package).collect();
    println!(
        "  {} wrong submissions to {} problems, besides {} that do not compile and {} that pass every test",
        wrong.len(),
        packages.len(),
        with_verdict("compile_error").count(),
        with_verdict("accepted").count(),
    );

    let shown: Vec<_> = wrong.iter().filter_map(|attempt| attempt.failing_input.as_ref()).collect();
    let mut share = |label: &str, part: usize, whole: usize, least: Option<f64>| {
        let percent = 100.0 * part as f64 / whole.max(1) as f64;
        let target = least.map(|least| (format!("at least {least}%"), percent >= least));
        let target = target.as_ref().map(|(words, met)| (words.as_str(), *met));
        report.figure(label, &format!("{part} / {whole} = {percent:.1}%"), target);
    };
    share("with a failing input", shown.len(), wrong.len(), set.least_percent);
    let minimal = wrong.iter().filter(|attempt| attempt.is_minimal()).count();
    share("with a minimal one", minimal, wrong.len(), set.least_percent);
    share("inputs that are samples", shown.iter().filter(|one| one.origin == "sample").count(), shown.len(), None);
    let located = with_verdict("runtime_error").filter(|attempt| attempt.crash["line"].is_u64()).count();
    share("crashes with a line", located, with_verdict("runtime_error").count(), None);

    let (median, most) = median_and_most(shown.iter().map(|one| one.input.split_whitespace().count() as f64));
    report.figure("tokens in an input, median and most", &format!("{median} and {most}"), None);
    let (median, most) = median_and_most(wrong.iter().map(|attempt| attempt.seconds_to_explanation));
    for (name, seconds, limit) in [("median", median, MOST_MEDIAN_SECONDS), ("most", most, MOST_SECONDS)] {
        let label = format!("from verdict to explanation, {name}");
        report.figure(&label, &format!("{seconds:.2} s"), Some((&format!("at most {limit} s"), seconds <= limit)));
    }

    let faults: Vec<_> = wrong.iter().filter_map(|attempt| attempt.fault()).collect();
    let illegal = faults.iter().filter(|fault| **fault == "illegal").count();
    // A judge that had no validator promises nothing of this.
    report.figure("checked again: illegal", &illegal.to_string(), set.has_validators.then_some(("none", illegal == 0)));
    let others = faults.len() - illegal;
    report.figure(
        "checked again: passing, hidden, misanswered or unchecked",
        &others.to_string(),
        Some(("none", others == 0)),
    );
    Ok(())
}

fn shortfall(attempt: &Attempt) -> Option<&str> {
    match &attempt.failing_input {
        None => Some("no input"),
        Some(_) if attempt.fault().is_some() => attempt.fault(),
        Some(shown) if !shown.minimal => Some("not shrunk to the end"),
        Some(_) if !attempt.is_minimal() => Some("a smaller input fails"),
        Some(_) => (attempt.seconds_to_explanation > MOST_SECONDS).then_some("slow"),
    }
}

fn median_and_most(figures: impl Iterator<Item = f64>) -> (f64, f64) {
    let mut figures: Vec<_> = figures.collect();
    figures.sort_by(f64::total_cmp);
    let at = |index: usize| figures.get(index).copied().unwrap_or(f64::NAN);
    (at(figures.len() / 2), at(figures.len().saturating_sub(1)))
}
