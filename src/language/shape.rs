//! Tells a function from a whole program.

use super::declaration::Declaration;
use super::reading::reads_input;
use super::tokens::{Syntax, Tokens};
use crate::problem::signature::Signature;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Called by a driver of ours.
    Function,
    /// Reads standard input itself.
    Program,
}

/// The asked-for function, as the learner wrote it.
pub struct Function<'a> {
    pub signature: &'a Signature,
    pub name: &'a str,
    /// What it lies inside, outermost first.
    pub owners: Vec<&'a str>,
    /// Each one's tokens.
    pub parameters: Vec<Vec<&'a str>>,
}

/// The function to drive, `None` for a whole program, or what to tell the learner when the source is neither.
pub fn classify<'a>(
    declaration: &Declaration,
    tokens: &Tokens<'a>,
    signature: Option<&'a Signature>,
) -> Result<Option<Function<'a>>, String> {
    let has_entry_point = tokens.has_any(declaration.entry_points);
    let runs = has_entry_point || declaration.is_script;
    let Some(signature) = signature else {
        return if runs { Ok(None) } else { Err("No main was found. This problem asks for a whole program.".into()) };
    };
    match find_function(tokens, declaration.syntax, signature) {
        // A main that reads nothing beside the function is the learner's own test of it.
        Some(function) => Ok(Some(function).filter(|_| !(runs && reads_input(declaration, tokens)))),
        None if runs && tokens.has_any(declaration.reads_input) => Ok(None),
        None if has_entry_point && !tokens.has_any(&["class Solution"]) => Ok(None),
        None if has_entry_point && !declaration.is_script => Ok(None),
        None => Err(format!(
            "Neither a main nor the function `{}` was found. Define that function as in the starter code, or send a \
             whole program that reads standard input.",
            signature.name
        )),
    }
}

/// Whether the source has the function, and is a whole program all the same.
pub fn is_program_with_function(declaration: &Declaration, tokens: &Tokens, signature: &Signature) -> bool {
    find_function(tokens, declaration.syntax, signature).is_some()
        && matches!(classify(declaration, tokens, Some(signature)), Ok(None))
}

fn find_function<'a>(tokens: &Tokens<'a>, syntax: Syntax, signature: &'a Signature) -> Option<Function<'a>> {
    const MOST_OVERLOADS: usize = 32;
    let names = [signature.name.clone(), snake_case(&signature.name)];
    let named = (0..tokens.all.len()).filter(|&i| names.iter().any(|name| name == tokens.text(i)));
    let definitions = named.filter(|&i| is_definition(tokens, i, syntax)).take(MOST_OVERLOADS).map(|i| {
        let open = (i..tokens.all.len()).find(|&j| tokens.text(j) == "(").unwrap_or(i);
        Function { signature, name: tokens.text(i), owners: tokens.owners(i), parameters: tokens.list(open).0 }
    });
    // A helper of the same name takes more parameters.
    definitions.min_by_key(|function| {
        let count = function.parameters.iter().filter(|parameter| !parameter.contains(&"self")).count();
        (count.abs_diff(signature.parameters.len()), function.owners.last() != Some(&"Solution"))
    })
}

fn is_definition(tokens: &Tokens, index: usize, syntax: Syntax) -> bool {
    let before = tokens.before(index);
    let after = tokens.text(index + 1);
    let has_body = || {
        let next = tokens.text(tokens.list(index + 1).1);
        after == "(" && ["{", "const", "noexcept", "throws", "override", "final", "-"].contains(&next)
    };
    match syntax {
        Syntax::Rust => before == "fn",
        Syntax::Python => before == "def" || (after == "=" && tokens.text(index + 2) == "lambda"),
        Syntax::Javascript => after == "=" || after == ":" || has_body(),
        Syntax::Braces => {
            let follows_type = before.starts_with(char::is_alphabetic) || [">", "]", "*", "&"].contains(&before);
            let is_declared_in_class = after == "(" && tokens.text(tokens.list(index + 1).1) == ";" && {
                tokens.find(&format!(": : {} (", tokens.text(index))).next().is_some()
            };
            follows_type && before != "return" && (has_body() || is_declared_in_class)
        }
    }
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        if character.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(character.to_lowercase());
    }
    snake
}
