//! A claimed result: `true`, `second`, `−3`.

use super::error::{Cause, ReadError};
use super::token::{Kind, Number, tokens};
use crate::game::{Ask, Outcome, Winner};
use crate::text::{is_invisible, plain_char};

pub fn read_outcome(ask: Ask, text: &str) -> Result<Outcome, ReadError> {
    let expected = match ask {
        Ask::FirstWins => "true or false",
        Ask::Winner => "first, second or tie",
        Ask::Margin => "one whole number, such as 3 or -3",
    };
    let mut words = tokens(text, 0).filter(|(kind, _)| matches!(kind, Kind::Word | Kind::Open(_) | Kind::Close(_)));
    let (_, first) = words.next().ok_or(Cause::NoResult(expected).nowhere())?;
    let span = first.start..words.last().map_or(first.end, |(_, last)| last.end);
    let plain: String = text[span.clone()].chars().filter(|&symbol| !is_invisible(symbol)).map(plain_char).collect();
    let plain = plain.to_lowercase();
    let claim = plain.strip_suffix('.').unwrap_or(&plain);
    let outcome = match ask {
        Ask::FirstWins => first_wins(claim).map(Outcome::FirstWins).ok_or(Cause::NotAResult(expected)),
        Ask::Winner => winner(claim).map(Outcome::Winner).ok_or(Cause::NotAResult(expected)),
        Ask::Margin => Number::read(claim).map(|number| Outcome::Margin(number.value)).map_err(|cause| match cause {
            Cause::Fraction | Cause::Exponent => cause,
            _ => Cause::NotAResult("one whole number with no separators, such as 1200 or -3"),
        }),
    };
    outcome.map_err(|cause| cause.at(text, span))
}

/// `1` and `0` are left out: they are as likely to be a margin given by mistake.
fn first_wins(claim: &str) -> Option<bool> {
    match claim {
        "true" | "t" | "yes" | "y" | "win" | "wins" => Some(true),
        "false" | "f" | "no" | "n" | "lose" | "loses" | "loss" => Some(false),
        _ => None,
    }
}

fn winner(claim: &str) -> Option<Winner> {
    let claim = claim.strip_suffix(" wins").unwrap_or(claim);
    match claim.strip_suffix(" player").unwrap_or(claim) {
        "first" | "1st" => Some(Winner::First),
        "second" | "2nd" => Some(Winner::Second),
        "tie" | "draw" => Some(Winner::Tie),
        _ => None,
    }
}
