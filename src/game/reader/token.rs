//! Cuts text into words, brackets and separators, and reads a word as a number.

use std::ops::Range;

use super::error::Cause;
use crate::text::{is_invisible, is_line_break, plain_char};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Word,
    Comma,
    /// A semicolon or a vertical bar.
    Divider,
    Space,
    /// A no-break or thin space, as many locales put between thousands.
    FixedSpace,
    Tab,
    LineBreak,
    Quote,
    /// Holds the bracket that closes it.
    Open(char),
    Close(char),
}

impl Kind {
    fn of(symbol: char) -> Self {
        match (symbol, plain_char(symbol)) {
            (_, '0'..='9') => Self::Word,
            ('\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}', _) => Self::FixedSpace,
            _ if is_line_break(symbol) => Self::LineBreak,
            (_, ',') => Self::Comma,
            (_, ';' | '|') => Self::Divider,
            (_, '\t') => Self::Tab,
            (_, '"' | '\'' | '`') => Self::Quote,
            (_, '[') => Self::Open(']'),
            (_, '{') => Self::Open('}'),
            (_, '(') => Self::Open(')'),
            (_, close @ (']' | '}' | ')')) => Self::Close(close),
            _ if symbol.is_whitespace() => Self::Space,
            _ => Self::Word,
        }
    }
}

/// The tokens of `text` from byte `start` on, each with its bytes.
pub fn tokens(text: &str, start: usize) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut at = start;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches(is_invisible);
        let first = rest.chars().next()?;
        let (kind, len) = match Kind::of(first) {
            _ if is_comment(rest) => (Kind::Space, rest.find(is_line_break).unwrap_or(rest.len())),
            Kind::Word => (Kind::Word, word_len(rest)),
            kind => (kind, first.len_utf8()),
        };
        let token_start = text.len() - rest.len();
        at = token_start + len;
        Some((kind, token_start..at))
    })
}

/// `#` needs a space after it, so that a spreadsheet's `#N/A` does not pass as a comment.
fn is_comment(text: &str) -> bool {
    let is_hash = text.strip_prefix('#').is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace));
    is_hash || text.starts_with("//") || is_fence(text)
}

/// The line that opens or closes a Markdown code block, which comes along when one is copied.
pub fn is_fence(text: &str) -> bool {
    let after_language = text.strip_prefix("```").map(|rest| rest.trim_start_matches(char::is_alphabetic));
    after_language.is_some_and(|rest| rest.chars().next().is_none_or(is_line_break))
}

/// A quote inside a word stays in it, so that `1'000` is never two values.
fn word_len(text: &str) -> usize {
    let is_quote = |symbol| Kind::of(symbol) == Kind::Quote;
    let end = text.find(|symbol| !matches!(Kind::of(symbol), Kind::Word | Kind::Quote)).unwrap_or(text.len());
    text[..end].trim_end_matches(|symbol| is_quote(symbol) || is_invisible(symbol)).len()
}

/// A whole number, and how it was written.
#[derive(Clone, Copy)]
pub struct Number {
    pub value: i128,
    pub digits: usize,
    pub signed: bool,
    pub zero_padded: bool,
}

impl Number {
    pub fn read(word: &str) -> Result<Self, Cause> {
        let mut symbols = word.chars().filter(|&symbol| !is_invisible(symbol)).map(plain_char).peekable();
        let sign = symbols.next_if(|symbol| matches!(symbol, '+' | '-'));
        let starts_with_zero = symbols.peek() == Some(&'0');
        let mut magnitude = 0i128;
        let mut digits = 0;
        while let Some(digit) = symbols.peek().and_then(|symbol| symbol.to_digit(10)) {
            let longer = magnitude.checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
            magnitude = longer.ok_or(Cause::OutOfRange)?;
            digits += 1;
            symbols.next();
            // Programs write 1_000.
            if symbols.next_if_eq(&'_').is_some() && !symbols.peek().is_some_and(char::is_ascii_digit) {
                return Err(Cause::NotANumber);
            }
        }
        if digits == 0 || symbols.peek().is_some() {
            let power = power_of_ten(digits, &symbols.collect::<String>())?;
            let scaled = 10i128.checked_pow(power).and_then(|scale| magnitude.checked_mul(scale));
            magnitude = scaled.ok_or(Cause::OutOfRange)?;
        }
        let value = if sign == Some('-') { -magnitude } else { magnitude };
        Ok(Self { value, digits, signed: sign.is_some(), zero_padded: starts_with_zero && digits > 1 })
    }
}

/// What the `tail` after a number's digits scales them by. Only `.0` and a programmer's `e9` leave it exact:
/// spreadsheets write `E+09`, and round when they do.
fn power_of_ten(digits: usize, tail: &str) -> Result<u32, Cause> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let has_exponent =
        tail.split_once(['e', 'E']).is_some_and(|(_, power)| is_digits(power.trim_start_matches(['+', '-'])));
    let is_thousands = |groups: &str, mark| {
        (1..=3).contains(&digits) && groups.split(mark).all(|group| group.len() == 3 && is_digits(group))
    };
    match tail.split_at_checked(1) {
        Some((".", groups)) if is_thousands(groups, '.') => Err(Cause::Thousands),
        Some(("'", groups)) if is_thousands(groups, '\'') => Err(Cause::Thousands),
        Some((".", zeros)) if digits > 0 && is_digits(zeros) && zeros.bytes().all(|byte| byte == b'0') => Ok(0),
        Some(("e" | "E", power)) if digits > 0 && is_digits(power) => power.parse().or(Err(Cause::OutOfRange)),
        Some((".", decimals)) if is_digits(decimals) => Err(Cause::Fraction),
        Some(("." | "e" | "E", _)) if digits > 0 && has_exponent => Err(Cause::Exponent),
        _ => Err(Cause::NotANumber),
    }
}
