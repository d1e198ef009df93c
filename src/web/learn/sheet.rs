//! A table laid out for a learner: blank to fill in, or marked.

use askama::Template;

use crate::judge::table::{CellMark, TableReport};
use crate::problem::Spec;
use crate::problem::typed::whole_number;

/// One line for each length of sub-row, so that reading order, tab order and fill order are the same.
#[derive(Template)]
#[template(path = "learn/sheet.html")]
pub struct Sheet {
    slots: Vec<Slot>,
}

struct Slot {
    /// From 1, in fill order.
    number: usize,
    row: Vec<i64>,
    content: Content,
}

enum Content {
    Input { typed: String, unreadable: bool },
    Marked { claimed: i64, reference: String, mark: CellMark, is_first_wrong: bool },
}

impl askama::filters::HtmlSafe for Sheet {}

impl Sheet {
    /// `typed` is empty unless the form was refused.
    pub fn to_fill(spec: &Spec, row: &[i64], typed: &[String]) -> Self {
        let cells = spec.tables().map(|tables| tables.cells(row)).unwrap_or_default();
        let slots = cells.into_iter().enumerate().map(|(index, (row, _))| {
            let unreadable = typed.get(index).is_some_and(|text| read_cell(text).is_err());
            let content = Content::Input { typed: typed.get(index).cloned().unwrap_or_default(), unreadable };
            Slot { number: index + 1, row, content }
        });
        Self { slots: slots.collect() }
    }

    pub fn marked(report: &TableReport, claimed: &[i64]) -> Self {
        let slots = report.cells.iter().zip(claimed).zip(1..).map(|((cell, &claimed), number)| {
            let is_first_wrong = report.first_wrong == Some(number);
            let content =
                Content::Marked { claimed, reference: cell.reference.clone(), mark: cell.mark, is_first_wrong };
            Slot { number, row: cell.row.clone(), content }
        });
        Self { slots: slots.collect() }
    }

    fn lines(&self) -> impl Iterator<Item = &[Slot]> {
        self.slots.chunk_by(|left, right| left.row.len() == right.row.len())
    }

    /// Otherwise a strip, with one cell a line.
    fn is_triangle(&self) -> bool {
        self.lines().any(|line| line.len() > 1)
    }

    /// In half cells. It sets each cell of a triangle between the two that are one value shorter.
    fn indent(&self, line: &[Slot]) -> usize {
        if self.is_triangle() { line[0].row.len() - 1 } else { 0 }
    }
}

/// The error ends a sentence that begins with the cell's name.
pub fn read_cell(text: &str) -> Result<i64, &'static str> {
    match whole_number(text) {
        Ok(number) => number.ok_or("may have at most 18 digits"),
        _ if text.trim().is_empty() => Err("is empty"),
        _ => Err("must be one whole number, such as 3 or -3"),
    }
}
