//! Tells a function from a whole program.

use super::driver::{Driver, Function, snake_case};
use super::stdin_use::reads_input;
use super::tokens::{Syntax, Tokens};
use crate::problem::signature::Signature;

/// The function to drive, `None` for a whole program, or what to tell the learner when the source is neither.
pub fn classify<'a>(
    driver: &Driver,
    tokens: &Tokens<'a>,
    signature: Option<&'a Signature>,
) -> Result<Option<Function<'a>>, String> {
    let has_entry_point = tokens.has_any(driver.entry_points);
    let runs = has_entry_point || driver.is_script;
    let Some(signature) = signature else {
        let no_main = "No main was found. This problem asks for a whole program.";
        return if runs || tokens.is_malformed() { Ok(None) } else { Err(no_main.into()) };
    };
    let heads = names(signature).map(|name| format!("{name} ("));
    match find_function(tokens, signature) {
        // A main that reads nothing beside the function is the learner's own test of it.
        Some(function) => Ok(Some(function).filter(|_| !(runs && reads_input(driver, tokens)))),
        None if runs && tokens.has_any(driver.reads_input) => Ok(None),
        None if has_entry_point && !tokens.has_any(&["class Solution"]) => Ok(None),
        None if has_entry_point && !driver.is_script => Ok(None),
        // A syntax error may hide the function, and the compiler can say where that is.
        None if tokens.is_malformed() || !driver.is_script && heads.iter().any(|head| tokens.has_any(&[head])) => {
            Ok(Some(Function { signature, name: &signature.name, owners: Vec::new(), parameters: Vec::new() }))
        }
        None => Err(format!(
            "Neither a main nor the function `{}` was found. Define that function as in the starter code, or send a \
             whole program that reads standard input.",
            signature.name
        )),
    }
}

/// Whether the source has the function, and is a whole program all the same.
pub fn is_program_with_function(driver: &Driver, tokens: &Tokens, signature: &Signature) -> bool {
    find_function(tokens, signature).is_some() && matches!(classify(driver, tokens, Some(signature)), Ok(None))
}

/// What a learner may call the function.
pub fn names(signature: &Signature) -> [String; 2] {
    [signature.name.clone(), snake_case(&signature.name)]
}

fn find_function<'a>(tokens: &Tokens<'a>, signature: &'a Signature) -> Option<Function<'a>> {
    const MOST_OVERLOADS: usize = 32;
    let names = names(signature);
    let is_defined_outside_class = names.iter().any(|name| tokens.has_any(&[&format!(": : {name} (")]));
    let named = (0..tokens.all.len()).filter(|&i| names.iter().any(|name| name == tokens.text(i)));
    let definitions = named.filter(|&i| is_definition(tokens, i, is_defined_outside_class)).take(MOST_OVERLOADS);
    let definitions = definitions.map(|i| {
        let open = (i..tokens.all.len()).find(|&j| tokens.text(j) == "(").unwrap_or(i);
        Function { signature, name: tokens.text(i), owners: tokens.owners(i), parameters: tokens.list(open) }
    });
    // A helper of the same name takes more parameters.
    definitions.min_by_key(|function| {
        let count = function.parameters.iter().filter(|parameter| !parameter.contains(&"self")).count();
        (count.abs_diff(signature.parameters.len()), function.owners.last() != Some(&"Solution"))
    })
}

fn is_definition(tokens: &Tokens, index: usize, is_defined_outside_class: bool) -> bool {
    let before = tokens.before(index);
    let after = tokens.text(index + 1);
    let after_parameters = tokens.after_list(index + 1);
    let has_body = ["{", "const", "noexcept", "throws", "override", "final", "-"].contains(&after_parameters);
    match tokens.syntax {
        Syntax::Rust => before == "fn",
        Syntax::Python => before == "def" || (after == "=" && tokens.text(index + 2) == "lambda"),
        Syntax::Javascript => after == "=" || after == ":" || has_body,
        Syntax::Braces => {
            let follows_type = before.starts_with(char::is_alphabetic) || [">", "]", "*", "&"].contains(&before);
            follows_type && before != "return" && (has_body || after_parameters == ";" && is_defined_outside_class)
        }
    }
}
