//! An input that is small enough to work by hand, in the form in which people read it.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::problem::oracle::{Input, Oracle};
use crate::problem::signature::{Type, Value};
use crate::problem::solver::Solver;
use crate::problem::{Spec, typed};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Example {
    /// Of a row game.
    Row(Vec<i64>),
    /// A function's arguments, such as `coins = [1, 5], amount = 7`.
    Input(String),
}

impl Example {
    pub fn row(&self) -> Option<&[i64]> {
        match self {
            Self::Row(row) => Some(row),
            Self::Input(_) => None,
        }
    }

    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Row(_) => None,
            Self::Input(text) => Some(text),
        }
    }

    /// What a sentence calls it.
    pub fn noun(&self) -> &'static str {
        if self.row().is_some() { "row" } else { "input" }
    }

    /// To compare those of one problem.
    pub fn size(&self) -> usize {
        match self {
            Self::Row(row) => row.len(),
            Self::Input(text) => text.len(),
        }
    }
}

/// The database holds this form, which is JSON for a row.
impl fmt::Display for Example {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Row(row) => write!(out, "{row:?}"),
            Self::Input(text) => out.write_str(text),
        }
    }
}

/// From the database. Arguments start with a name, so they are never JSON.
impl From<String> for Example {
    fn from(stored: String) -> Self {
        serde_json::from_str(&stored).map_or(Self::Input(stored), Self::Row)
    }
}

/// For an example that was dealt under another version.
pub(super) fn outdated() -> Error {
    Error::Conflict(
        "The problem has changed since that was dealt, so it cannot be marked, and no attempt was used. \
         Work out the new one."
            .into(),
    )
}

impl Solver {
    pub(super) fn example_of(&self, values: &[Value]) -> Example {
        Example::Input(self.signature.named(values).join(", "))
    }

    pub(super) fn example_from(&self, input: &Input) -> Option<Example> {
        Some(self.example_of(&self.values_of(input).ok()?))
    }

    pub(super) fn values_in(&self, example: &Example) -> Result<Vec<Value>> {
        let input = example.input().and_then(|text| self.read_input(text).ok());
        input.and_then(|input| self.values_of(&input).ok()).ok_or_else(outdated)
    }
}

impl Spec {
    /// The same, however it is typed. None for a problem that deals nothing.
    pub fn read_example(&self, text: &str) -> Option<Example> {
        match self.recurrence_solver() {
            Some(solver) => solver.example_from(&solver.read_input(text).ok()?),
            None => self.game().and_then(|_| typed::row(text)).map(Example::Row),
        }
    }

    /// One argument a line, with a grid in rows and columns, and a tree drawn with the numbers that cells call its
    /// nodes by.
    pub fn laid_out(&self, example: &Example) -> String {
        let read = self.recurrence_solver().and_then(|solver| Some((solver, solver.values_in(example).ok()?)));
        let Some((solver, values)) = read else { return example.to_string() };
        let mut lines = Vec::new();
        let mut first_node = 1;
        for (parameter, value) in solver.signature.parameters.iter().zip(&values) {
            if parameter.kind.depth() == 2 && value.elements().len() > 1 {
                lines.push(format!("{} = [\n{}]", parameter.name, grid(value.elements())));
                continue;
            }
            lines.push(format!("{} = {value}", parameter.name));
            if parameter.kind == Type::TreeNode {
                let tree = Tree::new(value.elements(), first_node);
                first_node += tree.places.len();
                tree.draw(0, "", "", &mut lines);
            }
        }
        lines.join("\n")
    }
}

fn grid(rows: &[Value]) -> String {
    let width = rows.iter().flat_map(Value::elements).map(|value| value.to_string().chars().count()).max().unwrap_or(0);
    let line = |row: &Value| {
        let cells: Vec<_> = row.elements().iter().map(|value| format!("{:>width$}", value.to_string())).collect();
        format!("  [{}],\n", cells.join(", "))
    };
    rows.iter().map(line).collect()
}

struct Tree<'a> {
    level_order: &'a [Value],
    /// Where each node stands in the level order.
    places: Vec<usize>,
    first_number: usize,
}

impl<'a> Tree<'a> {
    fn new(level_order: &'a [Value], first_number: usize) -> Self {
        let places = (0..level_order.len()).filter(|&place| level_order[place] != Value::Null).collect();
        Self { level_order, places, first_number }
    }

    /// `lead` starts the node's own line, and `indent` the lines below it.
    fn draw(&self, node: usize, lead: &str, indent: &str, lines: &mut Vec<String>) {
        let Some(&place) = self.places.get(node) else { return };
        lines.push(format!("{lead}#{}: {}", self.first_number + node, self.level_order[place]));
        let child = |(side, place)| Some((side, self.places.binary_search(&place).ok()?));
        let children: Vec<_> =
            [("left", 2 * node + 1), ("right", 2 * node + 2)].into_iter().filter_map(child).collect();
        for (at, (side, child)) in children.iter().enumerate() {
            let (branch, stem) = if at + 1 < children.len() { ('├', '│') } else { ('└', ' ') };
            self.draw(*child, &format!("{indent}{branch} {side} "), &format!("{indent}{stem} "), lines);
        }
    }
}
