//! A table laid out for a learner: blank to fill in, or marked.

use askama::Template;

use crate::judge::table::{CellMark, TableReport};
use crate::problem::Spec;
use crate::problem::abilities::table::{CellLabel, Place};
use crate::problem::abilities::{Entry, Example, Holds, Table};

/// The cells are written in the order in which they are filled, which is thus the order of reading and of tabbing.
#[derive(Template)]
#[template(path = "learn/sheet.html")]
pub struct Sheet {
    table: Table,
    /// One for each asked cell.
    contents: Vec<Content>,
}

struct Slot<'a> {
    /// From 1, among the asked cells.
    number: usize,
    label: &'a CellLabel,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Given { value: String },
    Input { typed: String, unreadable: bool },
    Marked { claimed: String, reference: String, mark: CellMark, is_first_wrong: bool },
}

impl askama::filters::HtmlSafe for Sheet {}

impl Sheet {
    /// `typed` is empty unless the form was refused.
    pub fn to_fill(spec: &Spec, example: &Example, typed: &[String]) -> Self {
        let table = spec.tables().and_then(|tables| tables.table(example)).unwrap_or_default();
        let contents = table.asked.iter().enumerate().map(|(index, cell)| {
            let unreadable = typed.get(index).is_some_and(|text| cell.holds.read(text).is_err());
            Content::Input { typed: typed.get(index).cloned().unwrap_or_default(), unreadable }
        });
        Self { contents: contents.collect(), table }
    }

    /// `spec` is the version that marked it.
    pub fn marked(spec: &Spec, example: &Example, report: &TableReport, claimed: &[Entry]) -> Option<Self> {
        let table = spec.tables().and_then(|tables| tables.table(example)).ok()?;
        let contents = report.cells.iter().zip(claimed).zip(1..).map(|((cell, claimed), number)| Content::Marked {
            claimed: shown(&claimed.to_string()),
            reference: shown(&cell.reference),
            mark: cell.mark,
            is_first_wrong: report.first_wrong == Some(number),
        });
        let is_the_same = table.asked.iter().map(|cell| &cell.label).eq(report.cells.iter().map(|cell| &cell.label));
        is_the_same.then(|| Self { contents: contents.collect(), table })
    }

    /// How to type the values that are no whole numbers.
    pub fn help(&self) -> &'static str {
        let has = |holds| self.table.asked.iter().any(|cell| cell.holds == holds);
        match (has(Holds::NumberOrInfinity), has(Holds::Truth)) {
            (true, true) => "Write a whole number, inf or -inf. Where a cell says whether, write true or false.",
            (true, false) => {
                "Write whole numbers. If nothing is possible, a least value is inf and a greatest is -inf."
            }
            (false, _) => "Write true or false, or just t or f.",
        }
    }

    fn slot(&self, place: &Place) -> Option<Slot<'_>> {
        match *place {
            Place::Gap => None,
            Place::Given(index) => {
                let cell = self.table.given.get(index)?;
                Some(Slot { number: 0, label: &cell.label, content: Content::Given { value: shown(&cell.text()) } })
            }
            Place::Asked(index) => {
                let content = self.contents.get(index)?.clone();
                Some(Slot { number: index + 1, label: &self.table.asked[index].label, content })
            }
        }
    }

    /// Of a row's table, one for each length of sub-row.
    fn lines(&self) -> Vec<Vec<Place>> {
        let parts: Vec<_> = self.table.asked.iter().filter_map(|cell| cell.label.row()).enumerate().collect();
        let lines = parts.chunk_by(|(_, left), (_, right)| left.len() == right.len());
        lines.map(|line| line.iter().map(|(index, _)| Place::Asked(*index)).collect()).collect()
    }

    /// Otherwise a strip, with one cell a line.
    fn is_triangle(&self) -> bool {
        self.lines().iter().any(|line| line.len() > 1)
    }

    /// In half cells. It sets each cell of a triangle between the two that are one value shorter.
    fn indent(&self, line: &[Place]) -> usize {
        let length = self.slot(&line[0]).and_then(|slot| slot.label.row()).map_or(1, <[i64]>::len);
        if self.is_triangle() { length - 1 } else { 0 }
    }
}

fn shown(value: &str) -> String {
    value.replace("inf", "∞")
}
