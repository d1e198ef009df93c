//! Leaves out what C's preprocessor is sure to, such as a `main` under `#ifdef LOCAL`.

use std::collections::HashSet;

use super::tokens::{Syntax, Tokens};

/// The tokens that reach the compiler. Where a condition is not plain, all of its branches stay.
pub fn compiled_tokens(source: &str, syntax: Syntax) -> Tokens<'_> {
    let tokens = Tokens::new(source, syntax);
    if syntax != Syntax::Braces {
        return tokens;
    }
    let set_here: HashSet<&str> = tokens.find("# define").map(|i| tokens.text(i + 2)).collect();
    let mut conditions: Vec<Option<bool>> = Vec::new();
    // How many conditions were open once the outermost false one was.
    let mut skipped_from = None;
    let mut all = Vec::new();
    for line in tokens.all.chunk_by(|_, next| !next.starts_line) {
        let words: Vec<&str> = line.iter().map(|token| token.text).filter(|it| !["(", ")"].contains(it)).collect();
        match words[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => conditions.push(holds(&words[1..], &set_here)),
            ["#", "else" | "elif", ..] => {
                if let Some(condition) = conditions.last_mut() {
                    *condition = condition.map(|held| !held).filter(|_| words[1] == "else");
                }
            }
            ["#", "endif", ..] => drop(conditions.pop()),
            _ if skipped_from.is_none() => all.extend(line),
            _ => {}
        }
        if skipped_from.is_none_or(|open| conditions.len() <= open) {
            skipped_from = (conditions.last() == Some(&Some(false))).then_some(conditions.len());
        }
    }
    tokens.with(all)
}

fn holds(condition: &[&str], set_here: &HashSet<&str>) -> Option<bool> {
    let is_defined = |name: &str| match name {
        "ONLINE_JUDGE" => Some(true),
        _ if set_here.contains(name) => None,
        // A switch that only its author's own machine sets. The compiler's own macros do not start with a capital.
        _ if name.starts_with(|first: char| first.is_ascii_uppercase()) => Some(false),
        "_DEBUG" | "_LOCAL" | "_WIN32" => Some(false),
        _ => None,
    };
    match *condition {
        ["if", "0"] => Some(false),
        ["ifdef" | "if", name] | ["if", "defined", name] => is_defined(name),
        ["ifndef", name] | ["if", "!", name] | ["if", "!", "defined", name] => is_defined(name).map(|is| !is),
        _ => None,
    }
}
