//! The explorer's moves, cells and sums in words.

use std::ops::Range;

use crate::game::solver::Solution;
use crate::game::table::{Choice, Method};
use crate::game::{Ends, Move, Rules, Winner};

/// The move, and by totals the reply that its cell passes over.
pub fn describe(rules: &Rules, choice: &Choice) -> String {
    match choice.rest.len() - choice.source.len() {
        _ if choice.rest.is_empty() => "take all".into(),
        0 => action(rules, choice.step),
        reply => format!("{}; the best reply takes {reply}", action(rules, choice.step)),
    }
}

/// Such as `5 − d[1][3] = 5 − 4`.
pub fn arithmetic(rules: &Rules, row: &[i64], method: Method, choice: &Choice) -> String {
    let sign = if method == Method::Gap { '−' } else { '+' };
    let terms = row[choice.taken.clone()].iter().enumerate();
    let terms = terms.map(|(index, &value)| if index == 0 { number(value) } else { operand(value.into()) });
    let source = if choice.source.is_empty() { "0".into() } else { cell_name(rules, method, &choice.source) };
    let formula = format!("{} {sign} {source}", terms.collect::<Vec<_>>().join(" + "));
    let numbers = format!("{} {sign} {}", number(choice.gain), operand(choice.source_value));
    if numbers == formula { formula } else { format!("{formula} = {numbers}") }
}

pub fn result(rules: &Rules, solution: &Solution) -> String {
    let moves: Vec<_> = solution.best_moves.iter().map(|&step| action(rules, step)).collect();
    format!(
        "{} The margin is {}. {} Best first move: {}.",
        outcome(solution.margin),
        number(solution.margin),
        score(&[solution.first_total, solution.second_total]),
        moves.join(", or ")
    )
}

pub fn score([first, second]: &[i128; 2]) -> String {
    format!("First has {}, second has {}.", number(first), number(second))
}

pub fn outcome(margin: i128) -> &'static str {
    match Winner::of(margin) {
        Winner::First => "The first player wins.",
        Winner::Second => "The second player wins.",
        Winner::Tie => "It is a tie.",
    }
}

fn action(rules: &Rules, step: Move) -> String {
    match rules.ends() {
        Ends::Left => format!("take {}", step.count),
        Ends::Both => format!("take {} from the {}", step.count, step.end),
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

pub fn number(value: impl ToString) -> String {
    value.to_string().replace('-', "−")
}

fn operand(value: i128) -> String {
    if value < 0 { format!("({})", number(value)) } else { number(value) }
}

pub fn listed(row: &[i64], span: &Range<usize>) -> String {
    format!("{:?}", &row[span.clone()]).replace('-', "−")
}
