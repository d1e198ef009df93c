//! A report on code, for a terminal.

use std::fmt::{self, Write as _};
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;

use crate::cli::problem::printable;
use crate::game::{End, Task, solver};
use crate::judge::code::scoring;
use crate::judge::{CodeReport, Counterexample, Growth, Replay, Report, Verdict};
use crate::text::grouped;

const PLOT_WIDTH: f64 = 40.0;

/// Prints `text`, and gives the status that the verdict calls for.
pub fn conclude(text: &str, verdict: Verdict) -> anyhow::Result<ExitCode> {
    print(text.trim_end())?;
    Ok(if verdict == Verdict::Accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        // A reader such as `head` may leave as soon as it has enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the result"),
        _ => Ok(()),
    }
}

pub fn end_name(end: End) -> &'static str {
    match end {
        End::Left => "left",
        End::Right => "right",
    }
}

pub fn as_text(game: Option<&Task>, report: &Report) -> Result<String, fmt::Error> {
    let mut out = format!("{}\n", report.verdict.label());
    if report.verdict == Verdict::Partial {
        writeln!(out, "Score: {} of 100", report.score)?;
    }
    if let Some(counterexample) = &report.counterexample {
        write_counterexample(&mut out, game, counterexample)?;
    }
    if let Some(diagnosis) = &report.diagnosis {
        writeln!(out, "\nLikely mistake: {}\n{}", diagnosis.name, diagnosis.explanation)?;
    }
    if let Some(details) = &report.code {
        write_details(&mut out, details)?;
    }
    Ok(printable(&out))
}

fn write_counterexample(out: &mut String, game: Option<&Task>, counterexample: &Counterexample) -> fmt::Result {
    let Counterexample { row, expected, actual } = counterexample;
    writeln!(out, "\nSmallest failing row: {row:?}\n  Expected:    {expected}\n  Your result: {actual}")?;
    let Some(task) = game.filter(|_| row.len() <= solver::LONGEST_TOLD) else { return Ok(()) };
    let solution = solver::solve(&task.rules, row);
    writeln!(out, "\nBest play ends {} to {}:", solution.first_total, solution.second_total)?;
    for turn in solver::best_play(&task.rules, row) {
        let player = if turn.first_player { "First" } else { "Second" };
        writeln!(out, "  {player} takes {:?} from the {}", &row[turn.taken], end_name(turn.step.end))?;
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
    if let Some(replay) = &details.replay {
        write_replay(out, replay)?;
    }
    for (heading, text) in [
        ("Compiler output", details.compiler_output.as_str()),
        ("Error output", details.error_output.as_str()),
        ("Checker's message", details.judge_message.as_deref().unwrap_or_default()),
    ] {
        if !text.trim().is_empty() {
            writeln!(out, "\n{heading}:\n{}", text.trim_end().replace("\r\n", "\n"))?;
        }
    }
    writeln!(out)?;
    for group in &details.groups {
        let label = scoring::label(&group.name, details.groups.len());
        let [points, max_points] = [group.points, group.max_points].map(scoring::rounded);
        writeln!(out, "  Group {label}: {points} of {max_points} points")?;
    }
    for test in &details.tests {
        if let Some(verdict) = test.verdict {
            let memory_mib = test.memory_kib as f64 / 1024.0;
            writeln!(out, "  {:<20} {:<14} {:>5} ms {memory_mib:>7.1} MiB", test.name, verdict.label(), test.time_ms)?;
        }
    }
    Ok(())
}

fn write_replay(out: &mut String, replay: &Replay) -> fmt::Result {
    writeln!(out, "\nThe game on {:?}:", replay.row)?;
    for (step, player) in replay.moves.iter().zip(["Your program", "The opponent"].iter().cycle()) {
        writeln!(out, "  {player} takes {} from the {}", step.count, end_name(step.end))?;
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
