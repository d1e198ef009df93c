//! Rules, moves and results in plain words.

use crate::game::engine::Engine;
use crate::game::{End, Ends, Move, Rules};
use crate::play::Practice;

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
pub fn taking(step: Move, remaining: &[i64]) -> String {
    let values = list(&remaining[step.split(0..remaining.len()).0], "and");
    match step.end {
        _ if step.count == remaining.len() => {
            format!("the last {}, {values}", if step.count == 1 { "coin" } else { "coins" })
        }
        End::Left => format!("the {values} from the left"),
        End::Right => format!("the {values} from the right"),
    }
}

pub fn any_of(steps: &[Move], remaining: &[i64]) -> String {
    steps.iter().map(|step| taking(*step, remaining)).collect::<Vec<_>>().join(", or ")
}

pub fn opponent(engine: &Engine) -> String {
    match engine {
        Engine::Perfect => "the perfect engine".into(),
        Engine::Mistaken(misconception) => format!("the “{}” engine", misconception.name),
    }
}

pub fn why_practice(reason: Practice) -> &'static str {
    match reason {
        Practice::OwnRow => "the row was chosen, not dealt",
        Practice::ImperfectEngine => "the engine is not the perfect one",
        Practice::Assisted => "an undo, a hint or a retry was used",
    }
}

pub fn outcome(margin: i128) -> String {
    match margin {
        0 => "A tie".into(),
        1.. => format!("You won by {margin}"),
        _ => format!("You lost by {}", -margin),
    }
}
