//! `counterplay solve` for a problem that states its recurrence.

use std::fmt::Write;

use anyhow::{Context, anyhow};
use serde_json::json;

use crate::problem::oracle::Oracle;
use crate::problem::solver::Solver;
use crate::recurrence::Limits;
use crate::text::counted;

/// `mistake` counts from 1.
pub fn python(solver: &Solver, mistake: Option<usize>, memoised: bool) -> anyhow::Result<String> {
    let name = &solver.signature.name;
    let Some(number) = mistake else { return Ok(solver.recurrence.python(name, memoised)) };
    let (mistake, wrong) = number.checked_sub(1).and_then(|at| solver.mistakes.get(at)).with_context(|| {
        format!("there is no mistake {number}: the problem has {}", counted(solver.mistakes.len(), "named mistake"))
    })?;
    Ok(format!("# {}\n{}", mistake.name, wrong.python(name, memoised)))
}

/// With the table, its traceback and each mistake's answer, if the input is small enough to show them.
pub fn solved(solver: &Solver, typed: &str, as_json: bool) -> anyhow::Result<String> {
    let input = solver.read_input(typed).map_err(anyhow::Error::msg)?;
    let arguments = solver.arguments_of(&input).map_err(anyhow::Error::msg)?;
    let solved = solver.recurrence.solve(&arguments, Limits::JUDGING).map_err(|fault| anyhow!(fault.message))?;
    let answer = solver.printed(solved.answer);
    if as_json {
        let answer: serde_json::Value = answer.parse()?;
        return Ok(format!("{}\n", json!({ "answer": answer, "cells": solved.cells, "steps": solved.steps })));
    }
    let mut text = format!("Answer: {answer}Cells: {}\nSteps: {}\n", solved.cells, solved.steps);
    let table = solver.recurrence.tabulate(&arguments, Limits::SHOWN);
    let Some(whole) = &table.answer else { return Ok(text) };
    text += "\n";
    for cell in &table.cells {
        let parts = [&cell.name, &cell.derivation.working, &cell.derivation.shown];
        writeln!(
            text,
            "{}",
            Vec::from_iter(parts.map(String::as_str).into_iter().filter(|it| !it.is_empty())).join(" = ")
        )?;
    }
    let traced = table.traceback().into_iter().map(|cell| &table.cells[cell].derivation);
    let labels: Vec<_> =
        [whole].into_iter().chain(traced).flat_map(|it| &it.labels).map(|it| it.text.as_str()).collect();
    if !labels.is_empty() {
        writeln!(text, "\nTraceback: {}", labels.join("; "))?;
    }
    for (mistake, wrong) in &solver.mistakes {
        let output = solver.output_of(wrong, &input, Limits::SMALL).unwrap_or_else(|fault| fault);
        writeln!(text, "By the mistake “{}”: {}", mistake.name, output.trim())?;
    }
    Ok(text)
}
