//! One cell of a table, worked out move by move.

use std::ops::Range;

use askama::Template;

use crate::game::table::{self, Cell, Choice, Method};
use crate::game::{End, Ends};
use crate::problem::Spec;

#[derive(Template)]
#[template(path = "play/working.html")]
pub struct Working {
    row: Vec<i64>,
    ends: Ends,
    cell: Cell,
    claimed: i128,
}

impl askama::filters::HtmlSafe for Working {}

impl Working {
    /// Of the last cell in this row's table.
    pub fn of(spec: &Spec, row: &[i64], claimed: i64) -> Option<Self> {
        let rules = &spec.row_game().ok()?.rules;
        let cell = table::fill(rules, row, Method::Gap).pop()?;
        Some(Self { row: row.to_vec(), ends: rules.ends(), cell, claimed: claimed.into() })
    }

    fn values(&self, span: &Range<usize>) -> &[i64] {
        &self.row[span.clone()]
    }

    fn describe(&self, choice: &Choice) -> String {
        let values: Vec<String> = self.values(&choice.taken).iter().map(i64::to_string).collect();
        let place = match (self.ends, choice.step.end) {
            (Ends::Both, End::Left) if !choice.rest.is_empty() => " from the left",
            (Ends::Both, End::Right) => " from the right",
            _ => "",
        };
        format!("{}{place}", values.join(" and "))
    }

    /// Such as `3 + 4 - (-2)`.
    fn arithmetic(&self, choice: &Choice) -> String {
        let term = |value: i128| if value < 0 { format!("({value})") } else { value.to_string() };
        let taken: Vec<String> = self.values(&choice.taken).iter().map(|&value| term(value.into())).collect();
        format!("{} - {}", taken.join(" + "), term(choice.source_value))
    }

    /// The worse move whose value the learner wrote, if there is one.
    fn settled_for(&self) -> Option<&Choice> {
        self.cell.choices.iter().find(|choice| choice.value == self.claimed)
    }
}
