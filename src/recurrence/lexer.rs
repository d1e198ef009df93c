//! Splits a recurrence into tokens. The spellings of C, Python and printed maths come out alike.

use winnow::ascii::{digit1, space1};
use winnow::combinator::{alt, delimited, opt, peek, preceded};
use winnow::error::ContextError;
use winnow::token::{one_of, take_till, take_while};
use winnow::{Parser, Result};

use super::SourceError;
use super::number::LARGEST;
use crate::text::is_invisible;

/// Each spelling with its mark. None starts with an earlier one.
const SYMBOLS: &[(&str, &str)] = &[
    ("..<", "..<"),
    ("..=", ".."),
    ("...", ".."),
    ("..", ".."),
    ("…", ".."),
    ("->", "."),
    ("**", "**"),
    ("//", "/"),
    ("<<", "<<"),
    (">>", ">>"),
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    (":=", "="),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("·", "*"),
    ("∞", "inf"),
    ("∧", "and"),
    ("∨", "or"),
    ("¬", "not"),
    ("∈", "in"),
    ("}", ")"),
];
const PLAIN_SYMBOLS: &str = "+-*/%^&|~<>=()[],.:?";
const KEYWORDS: &str = "and or not if then else otherwise for in mod xor as means inf true false null";
const SYNONYMS: [(&str, &str); 12] = [
    ("INT_MAX", "inf"),
    ("when", "if"),
    ("INF", "inf"),
    ("Inf", "inf"),
    ("infinity", "inf"),
    ("Infinity", "inf"),
    ("True", "true"),
    ("False", "false"),
    ("None", "null"),
    ("NULL", "null"),
    ("nullptr", "null"),
    ("nil", "null"),
];
/// A line that ends in any other mark goes on in the next.
const ENDINGS: [&str; 8] = [")", "]", "inf", "true", "false", "null", "otherwise", "else"];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(i128),
    Name(String),
    Text(String),
    /// A keyword or a symbol.
    Mark(&'static str),
    /// Ends a definition or a case.
    Break,
}

impl std::fmt::Display for Token {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(out, "“{number}”"),
            Self::Name(name) => write!(out, "“{name:.40}”"),
            Self::Text(text) => write!(out, "the text “{text:.40}”"),
            Self::Mark(mark) => write!(out, "“{mark}”"),
            Self::Break => out.write_str("the end of the line"),
        }
    }
}

/// Each with its line. The last is a `Break`.
pub fn tokens(mut rest: &str, mut line: usize) -> Result<Vec<(Token, usize)>, SourceError> {
    let mut all: Vec<(Token, usize)> = Vec::new();
    let mut open = Vec::new();
    let mut has_ended = false;
    loop {
        let _: Result<_> = (blanks, opt(('#', take_till(0.., '\n')))).parse_next(&mut rest);
        let Some(first) = rest.chars().next() else { break };
        if matches!(first, '\n' | ';') {
            line += usize::from(first == '\n');
            has_ended = true;
            rest = &rest[1..];
            continue;
        }
        let last = all.last().map(|(token, _)| token).filter(|_| !has_ended);
        let token = match (first, last) {
            ('/', None) if rest.starts_with("//") => {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                continue;
            }
            // As in `max{a, b}`.
            ('{', Some(Token::Name(_))) => '{'.value(Token::Mark("(")).parse_next(&mut rest),
            _ => alt((number, identity, word, text, symbol)).parse_next(&mut rest),
        };
        let token = token.map_err(|_| SourceError::at(line, unreadable(first)))?;
        if let Some((last, its_line)) = all.last().filter(|_| has_ended && open.is_empty())
            && !matches!(last, Token::Mark(mark) if !ENDINGS.contains(mark))
            && matches!(token, Token::Name(_) | Token::Mark("="))
        {
            all.push((Token::Break, *its_line));
        }
        has_ended = false;
        match token {
            Token::Mark(mark @ ("(" | "[")) => open.push((mark, line)),
            Token::Mark(")" | "]") => drop(open.pop()),
            _ => {}
        }
        all.push((token, line));
    }
    if let Some((mark, line)) = open.pop() {
        return Err(SourceError::at(line, format!("A “{mark}” is never closed.")));
    }
    all.push((Token::Break, all.last().map_or(line, |(_, line)| *line)));
    Ok(all)
}

fn unreadable(first: char) -> String {
    match first {
        '0'..='9' => "Numbers are whole, and at most 10^36.".into(),
        '"' | '\'' => "A quotation mark is never closed.".into(),
        '{' => "Cases need no braces. Give each a line, as in “f(i) = 0 if i == 0”.".into(),
        _ => format!("“{}” has no meaning in a recurrence.", first.escape_debug()),
    }
}

fn blanks<'a>(rest: &mut &'a str) -> Result<&'a str> {
    take_while(0.., |symbol: char| symbol != '\n' && (symbol.is_whitespace() || is_invisible(symbol))).parse_next(rest)
}

/// Also `1_000` and `1e9`.
fn number(rest: &mut &str) -> Result<Token> {
    let digits = (digit1, take_while(0.., ('0'..='9', '_'))).take();
    (digits, opt(('.', digit1)), opt(preceded(one_of(['e', 'E']), digit1)))
        .verify_map(|(digits, fraction, power): (&str, _, Option<&str>)| {
            let scale = 10i128.checked_pow(power.unwrap_or("0").parse().ok()?)?;
            let value = digits.replace('_', "").parse::<i128>().ok()?.checked_mul(scale)?;
            (fraction.is_none() && value <= LARGEST).then_some(Token::Number(value))
        })
        .parse_next(rest)
}

/// Python's `is None` and `is not None`.
fn identity(rest: &mut &str) -> Result<Token> {
    let negated = delimited(("is", space1), opt(("not", space1)), peek(alt(("None", "null"))));
    negated.map(|not| Token::Mark(if not.is_some() { "!=" } else { "==" })).parse_next(rest)
}

fn word(rest: &mut &str) -> Result<Token> {
    let first = one_of(|symbol: char| symbol.is_ascii_alphabetic() || symbol == '_');
    let others = take_while(0.., |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_');
    let word = (first, others).take().parse_next(rest)?;
    let word = SYNONYMS.iter().find(|(other, _)| *other == word).map_or(word, |(_, usual)| usual);
    Ok(KEYWORDS.split(' ').find(|keyword| *keyword == word).map_or_else(|| Token::Name(word.into()), Token::Mark))
}

fn text(rest: &mut &str) -> Result<Token> {
    let quoted = |mark: char| delimited(mark, take_till(0.., (mark, '\n')), mark);
    alt((quoted('"'), quoted('\''))).map(|text: &str| Token::Text(text.into())).parse_next(rest)
}

fn symbol(rest: &mut &str) -> Result<Token> {
    let plain = (0..PLAIN_SYMBOLS.len()).map(|at| &PLAIN_SYMBOLS[at..=at]).map(|mark| (mark, mark));
    let mut spellings = SYMBOLS.iter().copied().chain(plain);
    let (spelling, mark) = spellings.find(|(spelling, _)| rest.starts_with(spelling)).ok_or_else(ContextError::new)?;
    *rest = &rest[spelling.len()..];
    Ok(Token::Mark(mark))
}
