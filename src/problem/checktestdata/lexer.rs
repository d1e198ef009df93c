//! Splits a script into words, numbers, strings and signs.

use std::sync::LazyLock;

use regex::{Regex, bytes};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9]+(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?";
    Regex::new(&format!(r#"(?s)#[^\n]*|[A-Z]+|[a-z][a-z0-9]*|{number}|"(?:[^"\\]|\\.)*"|[<>=!]=|&&|\|\||."#))
        .expect("a valid pattern")
});
static ESCAPE: LazyLock<bytes::Regex> =
    LazyLock::new(|| bytes::Regex::new(r#"\\([0-3][0-7]{2}|[0-7]{1,2}|[ntrbf"\\\n])"#).expect("a valid pattern"));

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Empty at the end of the script.
    pub text: &'a str,
    pub line: usize,
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut line = 1;
    for text in TOKEN.find_iter(source.trim_start_matches('\u{feff}').trim_end()).map(|found| found.as_str()) {
        if !text.starts_with(['#', ' ', '\t', '\r', '\n']) {
            tokens.push(Token { text, line });
        }
        line += text.matches('\n').count();
    }
    tokens.push(Token { text: "", line });
    tokens
}

/// What stands between a string's quotes. A backslash that begins no escape stays.
pub fn unescaped(inside: &str) -> Vec<u8> {
    let meaning = |escape: &bytes::Captures| match &escape[1] {
        b"\n" => vec![],
        b"n" => vec![b'\n'],
        b"t" => vec![b'\t'],
        b"r" => vec![b'\r'],
        b"b" => vec![0x08],
        b"f" => vec![0x0c],
        itself @ (b"\"" | b"\\") => itself.to_vec(),
        octal => vec![octal.iter().fold(0, |byte, digit| byte * 8 + (digit - b'0'))],
    };
    ESCAPE.replace_all(inside.as_bytes(), meaning).into_owned()
}
