//! The explorer's steps in words and sums.

use std::ops::Range;

use crate::game::solver::Solution;
use crate::game::table::{Cell, Choice, Method};
use crate::game::{End, Ends, Move, Rules, Winner};

/// What a step is about.
pub struct StepText {
    pub heading: String,
    pub text: String,
    /// The whole row: each value with its class.
    pub coins: Vec<(String, &'static str)>,
}

/// How one cell gets its value.
pub struct Working {
    pub name: String,
    pub sub_row: String,
    pub value: String,
    pub candidates: Vec<Candidate>,
}

pub struct Candidate {
    pub action: String,
    /// Such as `5 − d[1][3]`.
    pub formula: String,
    /// Such as `5 − 4`.
    pub numbers: String,
    pub value: String,
    pub is_best: bool,
}

impl Working {
    pub fn of(rules: &Rules, row: &[i64], method: Method, cell: &Cell) -> Self {
        let sign = if method == Method::Gap { '−' } else { '+' };
        let candidate = |choice: &Choice| {
            let terms = row[choice.taken.clone()].iter().enumerate();
            let terms = terms.map(|(index, &value)| if index == 0 { number(value) } else { operand(value.into()) });
            let taken = terms.collect::<Vec<_>>().join(" + ");
            let source = if choice.source.is_empty() { "0".into() } else { cell_name(rules, method, &choice.source) };
            Candidate {
                action: match choice.rest.len() - choice.source.len() {
                    _ if choice.rest.is_empty() => "take all".into(),
                    0 => action(rules, choice.step),
                    reply => format!("{}; the best reply takes {reply}", action(rules, choice.step)),
                },
                formula: format!("{taken} {sign} {source}"),
                numbers: format!("{} {sign} {}", number(choice.gain), operand(choice.source_value)),
                value: number(choice.value),
                is_best: choice.value == cell.value,
            }
        };
        Self {
            name: cell_name(rules, method, &cell.span),
            sub_row: listed(&row[cell.span.clone()]),
            value: number(cell.value),
            candidates: cell.choices.iter().map(candidate).collect(),
        }
    }
}

/// One for the empty table, one for each of `cells`, and one for each move on the `line` of best play.
pub fn scenes(row: &[i64], cells: &[Cell], line: &[usize]) -> Vec<StepText> {
    let coins = |class: &dyn Fn(usize) -> &'static str| -> Vec<_> {
        row.iter().enumerate().map(|(index, &value)| (number(value), class(index))).collect()
    };
    let mut scenes = vec![StepText {
        heading: "The empty table".into(),
        text: "Each cell stands for what may be left of the row. Fill the shortest first: longer ones need them."
            .into(),
        coins: coins(&|_| ""),
    }];
    for (index, cell) in cells.iter().enumerate() {
        let values = listed(&row[cell.span.clone()]);
        let margin = number(cell.value);
        scenes.push(StepText {
            heading: format!("Cell {} of {}", index + 1, cells.len()),
            text: if cell.span.len() == row.len() {
                format!("The whole row has margin {margin}. {} Step on to trace best play.", outcome(cell.value))
            } else {
                format!("With {values} left, the best margin for whoever moves is {margin}.")
            },
            coins: coins(&|position| if cell.span.contains(&position) { "" } else { "outside" }),
        });
    }
    let mut owners = vec![""; row.len()];
    let mut totals = [0, 0];
    for (turn, &index) in line.iter().enumerate() {
        let choice = &cells[index].choices[cells[index].best];
        let player = ["first", "second"][turn % 2];
        owners[choice.taken.clone()].fill(player);
        totals[turn % 2] += choice.gain;
        let ending = if choice.rest.is_empty() { outcome(totals[0] - totals[1]) } else { "" };
        scenes.push(StepText {
            heading: format!("Best play, move {} of {}", turn + 1, line.len()),
            text: format!(
                "The {player} player takes {}. {} {ending}",
                listed(&row[choice.taken.clone()]),
                score(totals)
            ),
            coins: coins(&|position| owners[position]),
        });
    }
    scenes
}

pub fn result(rules: &Rules, solution: &Solution) -> String {
    let moves: Vec<_> = solution.best_moves.iter().map(|&step| action(rules, step)).collect();
    format!(
        "{} The margin is {}. {} Best first move: {}.",
        outcome(solution.margin),
        number(solution.margin),
        score([solution.first_total, solution.second_total]),
        moves.join(", or ")
    )
}

pub fn score([first, second]: [i128; 2]) -> String {
    format!("First has {}, second has {}.", number(first), number(second))
}

fn outcome(margin: i128) -> &'static str {
    match Winner::of(margin) {
        Winner::First => "The first player wins.",
        Winner::Second => "The second player wins.",
        Winner::Tie => "It is a tie.",
    }
}

fn action(rules: &Rules, step: Move) -> String {
    match (rules.ends(), step.end) {
        (Ends::Left, _) => format!("take {}", step.count),
        (_, End::Left) => format!("take {} from the left", step.count),
        (_, End::Right) => format!("take {} from the right", step.count),
    }
}

/// As the editorials write it: positions count from 0, and both ends are included.
pub fn cell_name(rules: &Rules, method: Method, span: &Range<usize>) -> String {
    match (rules.ends(), method) {
        (Ends::Both, _) => format!("d[{}][{}]", span.start, span.end - 1),
        (Ends::Left, Method::Gap) => format!("f[{}]", span.start),
        (Ends::Left, Method::Totals) => format!("T[{}]", span.start),
    }
}

pub fn number(value: impl Into<i128>) -> String {
    value.into().to_string().replace('-', "−")
}

fn operand(value: i128) -> String {
    if value < 0 { format!("({})", number(value)) } else { number(value) }
}

fn listed(values: &[i64]) -> String {
    format!("{values:?}").replace('-', "−")
}
