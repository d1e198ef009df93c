//! A row game in the explorer: a triangle under the row if it is played from both ends, or else a strip by each method.
//! Its traceback is best play.

mod story;
mod tree;

use std::ops::Range;

use crate::error::{Error, Result};
use crate::game::solver::{self, Solver, Turn};
use crate::game::table::{self, Choice, Method};
use crate::game::{Ends, Rules, Task, reader};
use crate::problem::Spec;
use crate::problem::abilities::exploration::{
    Block, Calls, Cell, Exhibit, Explorable, Exploration, Footprint, Form, Heading, Line, Mark, Panel, Position, Scene,
    Shape, Spot, Walk, Wording,
};
use crate::text::grouped;

const DEFAULT_ROW: &str = "[3, 9, 1, 2, 7, 4]";
/// The lower limit is for a game with only a quadratic solver.
const MAX_SOLVED: usize = 10_000;
const MAX_SOLVED_QUADRATIC: usize = 1_000;

impl Explorable for Task {
    fn wording(&self) -> Wording {
        Wording {
            field: "row",
            label: "Row",
            introduction: "A row's margin is how far ahead the player to move finishes, when both play their best. \
                           The table finds it from the margins of shorter rows.",
            key: "A solid arrow is a best move, and a dashed one is a worse move.",
        }
    }

    fn example(&self, _: &Spec) -> String {
        DEFAULT_ROW.into()
    }

    fn explore(&self, typed: &str) -> Result<Exploration> {
        let rules = &self.rules;
        let row = read_row(rules, typed)?;
        let longest = if rules.ends() == Ends::Left { 20 } else { 12 };
        let walk = (row.len() <= longest).then(|| walk(rules, &row)).ok_or_else(|| {
            format!(
                "This row has {} values, which is too long to draw. Here is its result. \
                 To see the table, give at most {longest} values.",
                row.len()
            )
        });
        Ok(Exploration { result: story::result(rules, &solver::solve(rules, &row)), row: Some(row), walk })
    }
}

fn read_row(rules: &Rules, text: &str) -> Result<Vec<i64>> {
    let row = reader::read_row(text).map_err(Error::invalid)?;
    let is_quadratic = Solver::fastest(rules).max_len() < reader::MAX_VALUES;
    let limit = if is_quadratic { MAX_SOLVED_QUADRATIC } else { MAX_SOLVED };
    match row.len() {
        0 => Err(Error::invalid(format!("The row is empty. Type at least one value, such as {DEFAULT_ROW}."))),
        len if len > limit => Err(Error::TooLarge(format!(
            "The row has {} values, but the explorer takes at most {} for this game. \
             The command `counterplay solve` takes longer rows.",
            grouped(len as i128),
            grouped(limit as i128)
        ))),
        _ => Ok(row),
    }
}

fn walk(rules: &Rules, row: &[i64]) -> Walk {
    let best_play = solver::best_play(rules, row);
    let cells = table::fill(rules, row, Method::Gap);
    let mut panels = vec![panel(rules, row, Method::Gap, &best_play)];
    if rules.ends() == Ends::Left {
        panels.push(panel(rules, row, Method::Totals, &best_play));
    }
    let called = |cell: &table::Cell| {
        let reads = cell.choices.iter().filter_map(|choice| place_of(&cells, &choice.source));
        (story::cell_name(rules, Method::Gap, &cell.span), reads.collect())
    };
    Walk {
        input: format!("{row:?}"),
        items: row.iter().map(story::number).collect(),
        exhibits: vec![Exhibit { name: String::new(), form: Form::Coins, rows: Vec::from_iter(Some(0..row.len())) }],
        scenes: scenes(row, &cells, &best_play),
        filled: cells.len(),
        panels,
        choices: Vec::new(),
        calls: Calls::of(&Vec::from_iter(cells.iter().map(called)), true),
        game_tree: tree::of(rules, row, &cells),
    }
}

fn place_of(cells: &[table::Cell], span: &Range<usize>) -> Option<usize> {
    cells.iter().position(|cell| cell.span == *span)
}

fn player(turn: &Turn) -> Mark {
    if turn.first_player { Mark::First } else { Mark::Second }
}

fn scenes(row: &[i64], cells: &[table::Cell], best_play: &[Turn]) -> Vec<Scene> {
    let text = "Each cell stands for what may be left of the row. Fill the shortest first: longer ones need them.";
    let mut scenes = vec![Scene { title: "The empty table.".into(), text: text.into(), marks: Vec::new() }];
    for (number, cell) in (1..).zip(cells) {
        let margin = story::number(cell.value);
        let text = if number == cells.len() {
            format!("The whole row has margin {margin}. {} Step on to trace best play.", story::outcome(cell.value))
        } else {
            format!("With {} left, the best margin for whoever moves is {margin}.", story::listed(row, &cell.span))
        };
        let marks = (0..row.len()).filter(|at| !cell.span.contains(at)).map(|at| (at, Mark::Outside)).collect();
        scenes.push(Scene { title: format!("Cell {number} of {}.", cells.len()), text, marks });
    }
    let mut marks = Vec::new();
    for (number, turn) in (1..).zip(best_play) {
        marks.extend(turn.taken.clone().map(|at| (at, player(turn))));
        let taken = story::listed(row, &turn.taken);
        let mut text = format!("The {} player takes {taken}. {}", turn.player(), story::score(&turn.totals));
        if number == best_play.len() {
            text = format!("{text} {}", story::outcome(turn.final_margin));
        }
        let title = format!("Best play, move {number} of {}.", best_play.len());
        scenes.push(Scene { title, text, marks: marks.clone() });
    }
    scenes
}

fn panel(rules: &Rules, row: &[i64], method: Method, best_play: &[Turn]) -> Panel {
    let filled = table::fill(rules, row, method);
    let is_strip = rules.ends() == Ends::Left;
    // A strip ends in the empty row, for which a triangle has no cell.
    let place = |span: &Range<usize>| place_of(&filled, span).or(is_strip.then_some(filled.len()));
    let shown = |(step, cell): (usize, &table::Cell)| {
        let line = |choice: &Choice| Line {
            action: story::describe(rules, choice),
            sum: story::arithmetic(rules, row, method, choice),
            value: Some(story::number(choice.value)),
            is_best: choice.value == cell.value,
        };
        let read = |choice: &Choice| Some((place(&choice.source)?, choice.value == cell.value));
        let mut reads: Vec<_> = cell.choices.iter().filter_map(read).collect();
        reads.sort_by_key(|&(read, wins)| (read, !wins));
        reads.dedup_by_key(|(read, _)| *read);
        Cell {
            step: Some(step),
            name: story::cell_name(rules, method, &cell.span),
            meaning: format!("the row {}", story::listed(row, &cell.span)),
            value: story::number(cell.value),
            working: cell.choices.iter().map(line).collect(),
            reads,
        }
    };
    let mut cells: Vec<_> = (1..).zip(&filled).map(shown).collect();
    let position = |span: &Range<usize>| match rules.ends() {
        Ends::Left => Position { across: span.start as f64, down: 0 },
        Ends::Both => Position { across: (span.start + span.end - 1) as f64 / 2.0, down: span.len() - 1 },
    };
    let mut positions: Vec<_> = filled.iter().map(|cell| position(&cell.span)).collect();
    if is_strip {
        cells.push(Cell { name: "empty".into(), value: "0".into(), ..Cell::default() });
        positions.push(position(&(row.len()..row.len())));
    }
    let spot = |(cell, position): (usize, Position)| Spot { cell, position, caption: cells[cell].name.clone() };
    let block = Block {
        shape: if is_strip { Shape::Strip } else { Shape::Triangle },
        spots: positions.into_iter().enumerate().map(spot).collect(),
        columns: (0..row.len()).map(|item| Heading { text: String::new(), items: vec![item] }).collect(),
        ..Block::default()
    };
    let footprint = |(step, turn): (usize, &Turn)| {
        let leads_to = place(&turn.step.split(turn.span.clone()).1).into_iter().collect();
        Some(Footprint { step, cell: place(&turn.span)?, leads_to, mark: player(turn) })
    };
    let (title, meaning) = match method {
        Method::Gap => ("By gap", "A cell is the mover’s margin: what they take, minus the cell that they leave."),
        Method::Totals => {
            ("By totals", "A cell is the mover’s total: what they take, plus the cell left after the best reply.")
        }
    };
    let trail = (filled.len() + 1..).zip(best_play).filter_map(footprint).collect();
    Panel { title, meaning, cells, blocks: vec![block], trail }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rng::Rng;

    #[test]
    fn every_table_shown_and_its_best_play_equal_exhaustive_search() {
        let mut rng = Rng::new(11);
        for (rules, row) in (0..60).map(|_| rng.game()).filter(|(_, row)| !row.is_empty()) {
            let walk = walk(&rules, &row);
            let solve = |span| Solver::Exhaustive.solve(&rules, &row[span]);
            let truths: Vec<_> = table::spans(&rules, row.len()).into_iter().map(solve).collect();
            let totals = truths.iter().filter(|_| rules.ends() == Ends::Left).map(|truth| truth.first_total);
            let expected: Vec<_> = truths.iter().map(|truth| truth.margin).chain(totals).map(story::number).collect();
            let cells = walk.panels.iter().flat_map(|panel| &panel.cells).filter(|cell| cell.step.is_some());
            assert_eq!(Vec::from_iter(cells.map(|cell| cell.value.clone())), expected, "{rules:?} {row:?}");

            let whole = truths.last().unwrap();
            let ending = &walk.scenes.last().unwrap().text;
            let score = story::score(&[whole.first_total, whole.second_total]);
            assert!(ending.contains(&score), "{ending} {score}");
        }
    }
}
