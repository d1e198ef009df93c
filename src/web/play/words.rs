//! Rules and moves in plain words.

use crate::game::{Ends, Move, Rules};

/// "a", "a and b", "a, b and c".
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn rules(rules: &Rules) -> String {
    let coins = if rules.counts() == [1] { "coin" } else { "coins" };
    let end = if rules.ends() == Ends::Both { "either end" } else { "the left" };
    format!("A move takes {} {coins} from {end}.", list(rules.counts(), "or"))
}

/// What a move takes from the values still on the table: "the 5 and 3 from the left".
/// Without its article, a value would read as a count.
pub fn taking(step: &Move, remaining: &[i64]) -> String {
    let values = list(&remaining[step.split(0..remaining.len()).0], "and");
    if step.count < remaining.len() {
        return format!("the {values} from the {}", step.end);
    }
    format!("the last {}, {values}", if step.count == 1 { "coin" } else { "coins" })
}

pub fn any_of(steps: &[Move], remaining: &[i64]) -> String {
    steps.iter().map(|step| taking(step, remaining)).collect::<Vec<_>>().join(", or ")
}
