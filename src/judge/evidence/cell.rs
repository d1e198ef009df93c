//! A learner's table beside the right one, with the first wrong cell marked.

use std::collections::BTreeSet;

use super::site::{SourceLine, around};
use super::visible;
use crate::judge::{ComparedCell, Report, WrongCell};

pub struct CellSite<'a> {
    pub cell: &'a WrongCell,
    /// Such as `dp[0][2]`.
    pub name: String,
    /// The one that wrote it.
    pub line: Option<SourceLine>,
    /// Whether the report's suspect lines are others than that one.
    pub is_apart_from_suspect: bool,
    sources: Vec<Source<'a>>,
    pub columns: Vec<i64>,
    /// A table with one index has one row, with no number.
    pub rows: Vec<(Option<i64>, Vec<Place<'a>>)>,
}

struct Source<'a> {
    name: String,
    cell: &'a ComparedCell,
}

pub struct Place<'a> {
    /// None where the table has no cell.
    pub cell: Option<&'a ComparedCell>,
    pub is_wrong: bool,
    pub is_source: bool,
}

impl<'a> CellSite<'a> {
    pub fn of(report: &'a Report, source: &str) -> Option<Self> {
        let cell = report.first_wrong_cell.as_ref()?;
        let columns: BTreeSet<_> = cell.cells.iter().filter_map(|it| it.index.last().copied()).collect();
        let numbers: BTreeSet<_> = cell.cells.iter().map(|it| it.index.iter().rev().nth(1).copied()).collect();
        let place = |row: Option<i64>, column: i64| {
            let index: Vec<_> = row.into_iter().chain([column]).collect();
            Place {
                cell: cell.cells.iter().find(|it| it.index == index),
                is_wrong: index == cell.index,
                is_source: index != cell.index && cell.sources.iter().any(|it| it.index == index),
            }
        };
        let row = |number| (number, columns.iter().map(|column| place(number, *column)).collect());
        let line = around(source, &[cell.line as usize]).into_iter().find(|line| line.is_at_fault);
        let source = |it: &'a ComparedCell| {
            let earlier = if it.index == cell.index { "the earlier " } else { "" };
            Source { name: format!("{earlier}{}", name(cell, &it.index)), cell: it }
        };
        Some(Self {
            cell,
            is_apart_from_suspect: report.suspect.as_ref().is_some_and(|it| !it.lines.contains(&cell.line)),
            name: name(cell, &cell.index),
            line: line.map(|line| SourceLine { text: line.text.trim_start().into(), ..line }),
            sources: cell.sources.iter().map(source).collect(),
            rows: numbers.into_iter().map(row).collect(),
            columns: columns.into_iter().collect(),
        })
    }

    /// What is wrong, in sentences.
    pub fn finding(&self) -> String {
        let WrongCell { expected, actual, line, meaning, .. } = self.cell;
        let name = &self.name;
        let what = match (self.cell.is_unchanged, self.cell.is_function) {
            (true, _) => format!("{name} gets {actual} at line {line}, and nothing changes it before it is needed."),
            (_, true) => format!("{name} returns {actual} at line {line}."),
            _ => format!("Line {line} sets {name} to {actual}."),
        };
        format!("{what} It should be {expected}: {meaning}.")
    }

    /// Such as `dp[1] = 4 and dp[2] = 2`, with what the program had in each where that differs.
    pub fn sources_in_words(&self) -> Option<String> {
        let told = |Source { name, cell }: &Source| match &cell.actual {
            Some(actual) if *actual == cell.expected => format!("{name} = {actual}"),
            Some(actual) if cell.is_filled => format!("{name} = {} (yours held {actual})", cell.expected),
            Some(actual) => format!("{name} = {} (yours still held {actual})", cell.expected),
            None => format!("{name} = {} (not stored in yours then)", cell.expected),
        };
        let mut told: Vec<_> = self.sources.iter().map(told).collect();
        let last = told.pop()?;
        Some(if told.is_empty() { last } else { format!("{} and {last}", told.join(", ")) })
    }

    /// Of the marks that the tables have.
    pub fn legend(&self) -> String {
        let places = || self.rows.iter().flat_map(|(_, places)| places);
        let unfilled = || self.cell.cells.iter().filter(|it| !it.is_filled);
        let marks = [
            (places().any(|it| it.is_source), "A dashed border marks a cell that the right value comes from."),
            (unfilled().any(|it| it.actual.is_some()), "A value in brackets is only a starting value."),
            (unfilled().any(|it| it.actual.is_none()), "A dot is a cell with no number yet."),
        ];
        marks.into_iter().filter_map(|(is_used, words)| is_used.then_some(words)).collect::<Vec<_>>().join(" ")
    }
}

impl Place<'_> {
    pub fn text(&self, is_own: bool) -> String {
        let Some(cell) = self.cell else { return String::new() };
        match &cell.actual {
            _ if !is_own => cell.expected.clone(),
            Some(actual) if cell.is_filled => actual.clone(),
            Some(actual) => format!("({actual})"),
            None => "·".into(),
        }
    }
}

fn name(cell: &WrongCell, index: &[i64]) -> String {
    let numbers: Vec<_> = index.iter().map(i64::to_string).collect();
    let variable = visible(&cell.variable);
    if cell.is_function {
        format!("{variable}({})", numbers.join(", "))
    } else {
        format!("{variable}[{}]", numbers.join("]["))
    }
}
