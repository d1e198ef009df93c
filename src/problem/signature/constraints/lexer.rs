//! A constraint's words, numbers and marks.

use super::expression::Number;

#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub enum Token {
    Word(String),
    Number(Number),
    /// In quotation marks.
    Text(String),
    Mark(&'static str),
}

/// Each spelling with what it stands for. The longer come first.
const MARKS: [(&str, &str); 25] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("**", "^"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("=", "=="),
    ("−", "-"),
    ("×", "*"),
    ("·", "*"),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("^", "^"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
    (".", "."),
];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

impl Token {
    /// Whether it is this mark, or this word in any case.
    pub fn is(&self, text: &str) -> bool {
        match self {
            Self::Word(word) => word.eq_ignore_ascii_case(text),
            Self::Mark(mark) => *mark == text,
            _ => false,
        }
    }

    pub fn is_any(&self, spaced: &str) -> bool {
        spaced.split(' ').any(|text| self.is(text))
    }
}

pub fn tokens(line: &str) -> Result<Vec<Token>, String> {
    let mut rest = line.trim().trim_end_matches('.');
    if rest.starts_with("- ") {
        return Err("its first dash could be a bullet or a minus sign".into());
    }
    let mut tokens = Vec::new();
    let mut in_brackets = false;
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| rest.find(|it| !belongs(it)).unwrap_or(rest.len());
        let length = if first.is_whitespace() || first == '`' {
            first.len_utf8()
        } else if first.is_ascii_alphabetic() {
            let length = run(|it| it.is_ascii_alphanumeric() || it == '_');
            tokens.push(Token::Word(rest[..length].to_owned()));
            length
        } else if first.is_ascii_digit() {
            let length = number_length(rest, in_brackets);
            tokens.push(Token::Number(number(&rest[..length])?));
            length
        } else if SUPERSCRIPTS.contains(&first) {
            let length = run(|it| SUPERSCRIPTS.contains(&it));
            let digits = rest[..length].chars().filter_map(|it| SUPERSCRIPTS.iter().position(|digit| *digit == it));
            let power = number(&digits.map(|digit| digit.to_string()).collect::<String>())?;
            tokens.extend([Token::Mark("^"), Token::Number(power)]);
            length
        } else if first == '"' || first == '\'' {
            let (text, _) = rest[1..].split_once(first).ok_or("a quotation mark is not closed")?;
            tokens.push(Token::Text(text.to_owned()));
            text.len() + 2
        } else {
            let mark = MARKS.iter().find(|(spelling, _)| rest.starts_with(spelling));
            let (spelling, mark) = mark.ok_or_else(|| format!("“{first}” has no meaning here"))?;
            in_brackets = *mark == "[" || in_brackets && *mark != "]";
            tokens.push(Token::Mark(mark));
            spelling.len()
        };
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// A comma before three digits groups thousands, except in a range such as `[1,100]`.
fn number_length(text: &str, in_brackets: bool) -> usize {
    let bytes = text.as_bytes();
    let digits_at = |start: usize| bytes.iter().skip(start).take_while(|byte| byte.is_ascii_digit()).count();
    let mut length = digits_at(0);
    loop {
        let marks = match bytes[length..] {
            [b'e' | b'E', b'-', ..] => 2,
            [b'.' | b'_' | b'e' | b'E', ..] => 1,
            [b',', ..] if !in_brackets && digits_at(length + 1) == 3 => 1,
            _ => return length,
        };
        match digits_at(length + marks) {
            0 => return length,
            digits => length += marks + digits,
        }
    }
}

fn number(text: &str) -> Result<Number, String> {
    let plain = text.replace([',', '_'], "");
    let real = || plain.parse().ok().filter(|real: &f64| real.is_finite()).map(Number::Real);
    plain.parse().ok().map(Number::Whole).or_else(real).ok_or_else(|| format!("“{text}” is not a number"))
}
