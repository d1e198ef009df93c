//! Expands the macros that stand for statements, such as `rep(i, n)`, since no parser can read their uses.

use std::collections::HashMap;

use super::MAX_SOURCE_BYTES;
use crate::language::preprocessor::compiled_tokens;
use crate::language::tokens::{Syntax, Token};

/// How deeply they may use each other.
const ROUNDS: usize = 4;
const STATEMENT_WORDS: [&str; 6] = ["for", "while", "do", "if", "else", "return"];

struct Macro<'a> {
    /// None if it takes no brackets.
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

/// Every line keeps its number.
pub fn expand_statements(source: &str) -> String {
    let mut source = source.to_owned();
    for _ in 0..ROUNDS {
        match expand_once(&source) {
            Some(expanded) => source = expanded,
            None => break,
        }
    }
    source
}

/// None if there is nothing to expand, or too much.
fn expand_once(source: &str) -> Option<String> {
    let tokens = compiled_tokens(source, Syntax::Braces).all;
    let lines = || tokens.chunk_by(|_, next| !next.starts_line);
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    for line in lines() {
        if let [Token { text: "#", .. }, Token { text: "define" | "undef", .. }, name, ..] = line {
            *mentions.entry(name.text).or_default() += 1;
        }
    }
    let mut macros = HashMap::new();
    let mut code: Vec<Token> = Vec::new();
    for line in lines() {
        match line {
            [Token { text: "#", .. }, Token { text: "define", .. }, name, rest @ ..] if mentions[name.text] == 1 => {
                let found = statement_macro(name, rest, &macros);
                macros.extend(found.map(|it| (name.text, it)));
            }
            [Token { text: "#", .. }, ..] => {}
            _ => code.extend(line),
        }
    }
    let mut expanded = String::new();
    let mut copied = 0;
    for (index, token) in code.iter().enumerate() {
        let is_use = |it: &&Macro| token.offset >= copied && it.body[0].offset < token.offset;
        let Some(Macro { parameters, body }) = macros.get(token.text).filter(is_use) else { continue };
        let (arguments, end) = match parameters {
            Some(_) if code.get(index + 1).is_none_or(|next| next.text != "(") => continue,
            Some(_) => arguments(&code[index + 2..])?,
            None => (Vec::new(), token.end),
        };
        expanded += &source[copied..token.offset];
        expanded += &spelled(source, body, |word| {
            let position = parameters.iter().flatten().position(|parameter| *parameter == word)?;
            Some(spelled(source, arguments.get(position)?, |_| None))
        })?;
        expanded.extend(source[token.offset..end].matches('\n'));
        copied = end;
        if expanded.len() > MAX_SOURCE_BYTES {
            return None;
        }
    }
    (copied > 0).then(|| expanded + &source[copied..])
}

fn statement_macro<'a>(name: &Token, rest: &[Token<'a>], known: &HashMap<&str, Macro>) -> Option<Macro<'a>> {
    let has_parameters = rest.first().is_some_and(|first| first.text == "(" && first.offset == name.end);
    let (head, body) = rest.split_at(if has_parameters { rest.iter().position(|it| it.text == ")")? + 1 } else { 0 });
    let body: Vec<_> = body.iter().filter(|token| token.text != "\\").copied().collect();
    let first = body.first()?.text;
    let is_statement =
        STATEMENT_WORDS.contains(&first) || known.contains_key(first) || body.iter().any(|token| token.text == ";");
    let is_plain = head.iter().all(|it| it.text != ".") && body.iter().all(|it| it.text != "#" && it.text != name.text);
    let parameters = has_parameters.then(|| head.iter().filter(|it| it.is_word()).map(|it| it.text).collect());
    (is_statement && is_plain).then_some(Macro { parameters, body })
}

/// Those that follow an opening bracket, and where the closing one ends.
fn arguments<'a, 'b>(tokens: &'b [Token<'a>]) -> Option<(Vec<&'b [Token<'a>]>, usize)> {
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            "," | ")" if depth == 0 => {
                arguments.push(&tokens[start..index]);
                start = index + 1;
                if token.text == ")" {
                    return Some((arguments, token.end));
                }
            }
            _ => {}
        }
    }
    None
}

/// On one line, with a space at each end so that it joins no neighbour. None if it is too long.
fn spelled(source: &str, tokens: &[Token], replacement: impl Fn(&str) -> Option<Option<String>>) -> Option<String> {
    let mut text = String::new();
    let mut end = 0;
    for token in tokens {
        text += if token.offset == end { "" } else { " " };
        text += &replacement(token.text).unwrap_or_else(|| Some(source[token.offset..token.end].to_owned()))?;
        end = token.end;
        if text.len() > MAX_SOURCE_BYTES {
            return None;
        }
    }
    Some(text + " ")
}
