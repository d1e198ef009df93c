//! A recurrence in the explorer. After the last cell comes a step for the answer, and then the traceback.

mod arguments;
mod layout;
mod traceback;

use self::arguments::Arguments;
use self::traceback::Traceback;
use super::Solver;
use crate::error::{Error, Result};
use crate::problem::Spec;
use crate::problem::abilities::exploration::{
    Calls, Cell, Explorable, Exploration, Line, Mark, Panel, Scene, Walk, Wording,
};
use crate::problem::oracle::{Input, Oracle};
use crate::problem::signature::Value;
use crate::recurrence::{Cause, Derivation, Limits, Tabulation};
use crate::text::{clipped, counted, grouped, in_short};

const MAX_CELLS: usize = 260;
const MAX_ITEMS: usize = 200;
/// An author's words are repeated for every cell.
const LONGEST_WORDS: usize = 200;
const LONGEST_WORKING: usize = 600;
const WIDEST_LINE: usize = 36;
const SOLVED: Limits = Limits { steps: 5_000_000, cells: 300_000, depth: 20_000, bytes: 32 << 20 };
const DRAWN: Limits = Limits { cells: MAX_CELLS, ..Limits::SHOWN };

impl Explorable for Solver {
    fn wording(&self) -> Wording {
        Wording {
            field: "input",
            label: "Input",
            introduction: "Each cell of the table answers a smaller question, from cells that are already filled. \
                           Step through it, or type an input of your own.",
            key: "A solid arrow points to a cell that the value comes from, and a dashed one to a cell that was only read.",
        }
    }

    fn example(&self, spec: &Spec) -> String {
        let samples = spec.samples().flat_map(|test| self.cases(test).unwrap_or_default());
        let small = std::iter::once_with(|| self.small_rounds().first()).flatten().flatten().rev().take(20).cloned();
        let drawn = |input: Input| self.walk(&self.values_of(&input).ok()?).ok();
        samples.chain(small).find_map(drawn).map(|walk| walk.input).unwrap_or_default()
    }

    fn explore(&self, typed: &str) -> Result<Exploration> {
        if typed.trim().is_empty() {
            let names = self.signature.parameters.iter().map(|parameter| format!("{} = …", parameter.name));
            return Err(Error::Invalid(format!("The input is empty. Type “{}”.", Vec::from_iter(names).join(", "))));
        }
        let values = self.read_input(typed).and_then(|input| self.values_of(&input)).map_err(Error::Invalid)?;
        let solved = self.recurrence.solve(&self.signature.arguments_of(&values), SOLVED).map_err(|fault| {
            if fault.cause != Cause::Limit {
                return Error::Invalid(fault.message);
            }
            Error::TooLarge(format!("This input is too large for the explorer. {} Try a smaller one.", fault.message))
        })?;
        let result = format!(
            "The answer is {}. It needs {} of the table.",
            self.printed(solved.answer).trim().replace('-', "−"),
            counted(grouped(solved.cells as i128), "cell")
        );
        Ok(Exploration { result, row: None, walk: self.walk(&values) })
    }
}

impl Solver {
    fn walk(&self, values: &[Value]) -> Result<Walk, String> {
        let too_large = || {
            format!(
                "This input is too large to draw, so here is only its answer. To see the table, give one with at most \
                 {MAX_ITEMS} values, whose table has at most {MAX_CELLS} cells."
            )
        };
        if values.iter().map(arguments::size).sum::<usize>() > MAX_ITEMS {
            return Err(too_large());
        }
        let recurrence = self.recurrence.with_sets();
        let table = recurrence.tabulate(&self.signature.arguments_of(values), DRAWN);
        let is_cut = table.fault.as_ref().is_some_and(|fault| fault.cause == Cause::Limit);
        let answer = table.answer.as_ref().filter(|_| !is_cut).ok_or_else(too_large)?;
        let arguments = Arguments::new(&self.signature, values, &table);
        let blocks = layout::blocks(&recurrence, &table, &arguments).ok_or_else(too_large)?;

        let filled = table.cells.len();
        let mut cells: Vec<_> = (1..)
            .zip(&table.cells)
            .map(|(step, cell)| shown(&table, step, &cell.name, &cell.meaning, &cell.derivation))
            .collect();
        cells.push(shown(&table, filled + 1, "answer", "what the function returns", answer));
        let traceback = Traceback::of(&table, answer, &arguments);
        let mut scenes = filling(&table, &arguments, &cells);
        scenes.extend(traceback.scenes);
        Ok(Walk {
            input: self.signature.named(values).join(", "),
            items: arguments.items,
            exhibits: arguments.exhibits,
            scenes,
            filled,
            panels: vec![Panel { title: "The table", meaning: "", cells, blocks, trail: traceback.trail }],
            choices: traceback.choices,
            calls: calls(&table, answer),
            game_tree: None,
        })
    }
}

/// In order, each once.
fn distinct(cells: &[usize]) -> Vec<usize> {
    let mut seen = std::collections::HashSet::new();
    cells.iter().copied().filter(|cell| seen.insert(*cell)).collect()
}

fn actions(derivation: &Derivation) -> String {
    clipped(&Vec::from_iter(derivation.labels.iter().map(|label| label.text.as_str())).join("; "), LONGEST_WORDS)
}

/// A long `min(…)` gets a line for each choice, and a cell's name is never broken.
fn in_lines(form: &str) -> String {
    let is_long = form.chars().count() > WIDEST_LINE;
    let mut lines = String::new();
    // Whether each open bracket is that of a fold.
    let mut open = Vec::new();
    for (at, symbol) in form.char_indices() {
        match (symbol, &open[..]) {
            (' ', [.., false]) if lines.ends_with(',') => lines.push('\u{a0}'),
            (' ', [true]) if is_long && lines.ends_with(',') => lines += "\n\u{2003}\u{2003}",
            _ => lines.push(symbol),
        }
        if symbol == '(' {
            open.push(["min", "max", "sum", "any", "all"].iter().any(|fold| form[..at].ends_with(fold)));
        } else if symbol == ')' {
            open.pop();
        }
    }
    lines
}

fn shown(table: &Tabulation, step: usize, name: &str, meaning: &str, derivation: &Derivation) -> Cell {
    let reads = Vec::from_iter(distinct(&derivation.reads).into_iter().map(|it| (it, derivation.chosen.contains(&it))));
    let has_choice = reads.iter().any(|(_, wins)| !wins);
    let action = if reads.is_empty() { "Reads no other cell" } else { "Working" };
    let sum = Vec::from_iter(clipped(&derivation.working, LONGEST_WORKING).split(" = ").map(in_lines)).join("\n= ");
    let mut working = vec![Line { action: action.into(), sum, value: Some(derivation.shown.clone()), is_best: false }];

    let sources = Vec::from_iter(distinct(&derivation.chosen).iter().map(|cell| table.cells[*cell].name.clone()));
    if !derivation.labels.is_empty() || has_choice && !sources.is_empty() {
        let action = if sources.is_empty() { "The choice".into() } else { format!("From {}", in_short(&sources)) };
        working.push(Line { action, sum: actions(derivation), value: None, is_best: has_choice });
    }
    let meaning = clipped(meaning, LONGEST_WORDS);
    Cell { step: Some(step), name: name.into(), meaning, value: derivation.shown.clone(), working, reads }
}

fn filling(table: &Tabulation, arguments: &Arguments, cells: &[Cell]) -> Vec<Scene> {
    let count = table.cells.len();
    let text = match count {
        0 => "This input needs no cell. Step on to the answer.",
        _ => "Each cell is filled once, after all the cells that it reads.",
    };
    let mut scenes = vec![Scene { title: "The empty table.".into(), text: text.into(), marks: Vec::new() }];
    for ((number, cell), Cell { name, value, .. }) in (1..).zip(&table.cells).zip(cells) {
        let mut text = format!("{name} is {value}.");
        if !cell.is_needed {
            text += " The answer turns out not to need it.";
        }
        if number == count {
            text += " The table is full. Step on to the answer.";
        }
        let marks = arguments.at(&cell.derivation.places).into_iter().map(|item| (item, Mark::Consulted)).collect();
        scenes.push(Scene { title: format!("Cell {number} of {count}."), text, marks });
    }
    scenes
}

/// A table that never reads a cell is an array by another name, and would only crowd the trees.
fn calls(table: &Tabulation, answer: &Derivation) -> Option<Calls> {
    let own = |number: usize| table.cells.iter().filter(move |cell| cell.table == number);
    let recurses =
        Vec::from_iter((0..table.tables.len()).map(|it| own(it).any(|cell| !cell.derivation.reads.is_empty())));
    let counted = |reads: &[usize]| Vec::from_iter(reads.iter().copied().filter(|it| recurses[table.cells[*it].table]));
    let mut cells = Vec::from_iter(table.cells.iter().map(|cell| (cell.name.clone(), counted(&cell.derivation.reads))));
    // In `f(n) if f(n) < inf else -1`, a program would call it once.
    cells.push(("answer".into(), counted(&distinct(&answer.reads))));
    let uncounted = table.tables.iter().enumerate().filter(|(it, _)| !recurses[*it] && own(*it).next().is_some());
    Some(Calls { uncounted: uncounted.map(|(_, heading)| heading.name.clone()).collect(), ..Calls::of(&cells, false)? })
}
