//! A table laid out for a learner: blank to fill in, or marked.

use askama::Template;

use super::read_cell;
use crate::game::table::spans;
use crate::game::{Ends, Rules};
use crate::judge::table::{CellMark, TableReport};

/// One line for each length of sub-row, so that reading order, tab order and fill order are the same.
#[derive(Template)]
#[template(path = "learn/table/sheet.html")]
pub struct Sheet {
    /// Otherwise a strip, with one cell a line.
    is_triangle: bool,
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
    pub fn to_fill(rules: &Rules, row: &[i64], typed: &[String]) -> Self {
        let slots = spans(rules, row.len()).into_iter().enumerate().map(|(index, span)| {
            let unreadable = typed.get(index).is_some_and(|text| read_cell(text).is_err());
            let content = Content::Input { typed: typed.get(index).cloned().unwrap_or_default(), unreadable };
            Slot { number: index + 1, row: row[span].to_vec(), content }
        });
        Self { is_triangle: rules.ends() == Ends::Both, slots: slots.collect() }
    }

    pub fn marked(rules: &Rules, report: &TableReport, claimed: &[i64]) -> Self {
        let slots = report.cells.iter().zip(claimed).zip(1..).map(|((cell, &claimed), number)| {
            let is_first_wrong = report.first_wrong == Some(number);
            let content =
                Content::Marked { claimed, reference: cell.reference.clone(), mark: cell.mark, is_first_wrong };
            Slot { number, row: cell.row.clone(), content }
        });
        Self { is_triangle: rules.ends() == Ends::Both, slots: slots.collect() }
    }

    fn lines(&self) -> impl Iterator<Item = &[Slot]> {
        self.slots.chunk_by(|left, right| left.row.len() == right.row.len())
    }

    /// In half cells. It sets each cell of a triangle between the two that are one value shorter.
    fn indent(&self, line: &[Slot]) -> usize {
        if self.is_triangle { line[0].row.len() - 1 } else { 0 }
    }
}
