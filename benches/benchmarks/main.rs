//! Measures the built binary against baselines taken in the same run, and fails when a target is missed.
//!
//! `cargo bench` runs every benchmark, and `cargo bench --bench benchmarks -- NAME` those whose names contain NAME.

mod answers;
mod cap;
mod catalogue;
mod crowd;
mod dmoj;
mod failing_inputs;
mod floods;
mod gradebook;
mod history;
mod judging;
mod load;
mod measure;
mod recurrences;
mod rows;
mod rush;
mod scoreboard;
mod site;
mod solve;
mod statement;
mod stone_solvers;
#[path = "../../tests/site"]
pub mod site_tests {
    pub mod support;
}
mod submitting;
mod suspect_lines;
mod verdicts;
mod verifying;
mod writer;

use std::process::ExitCode;

use measure::Report;
use site_tests::support;

type Benchmark = fn(&mut Report) -> anyhow::Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("solve-long-rows", solve::run),
    ("stone-solvers", stone_solvers::run),
    ("judge-beside-dmoj", judging::beside_dmoj),
    ("judge-wrong-answers", judging::wrong_answers),
    ("verdicts-beside-baseline", verdicts::beside_baseline),
    ("verdicts-first", verdicts::go_first),
    ("failing-inputs-students", failing_inputs::students),
    ("failing-inputs-unvalidated", failing_inputs::unvalidated),
    ("failing-inputs-contests", failing_inputs::contests),
    ("suspect-lines-students", suspect_lines::students),
    ("suspect-lines-borrowing", suspect_lines::borrowing),
    ("suspect-lines-planted", suspect_lines::planted),
    ("verify-beside-problemtools", verifying::run),
    ("gradebook", gradebook::run),
    ("scoreboard", scoreboard::run),
    ("site-statement", statement::run),
    ("site-answers", answers::run),
    ("site-writer", writer::run),
    ("site-rush", rush::run),
    ("site-history", history::run),
    ("first-start", catalogue::first_start),
    ("long-problem-list", catalogue::long_list),
    ("pages-beside-recurrences", recurrences::run),
    ("floods", floods::run),
];

fn main() -> anyhow::Result<ExitCode> {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|arg| arg == "--bench") {
        println!("Benchmarks need an optimised build: run `cargo bench`.");
        return Ok(ExitCode::SUCCESS);
    }
    let filters: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    anyhow::ensure!(names.iter().any(|name| is_wanted(name)), "no such benchmark. Choose from: {}", names.join(", "));

    let mut report = Report::default();
    for (name, benchmark) in BENCHMARKS.iter().filter(|(name, _)| is_wanted(name)) {
        println!("\n{name}");
        benchmark(&mut report)?;
    }
    Ok(if report.met_every_target() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
