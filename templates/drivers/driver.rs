//! Calls the solution for each case on standard input.
#![allow(warnings)]

use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;

extern "C" {
    fn dup(descriptor: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
}

struct Input<'a>(std::str::SplitAsciiWhitespace<'a>);

impl Input<'_> {
    fn value<T: std::str::FromStr>(&mut self) -> T {
        let token = self.0.next().unwrap_or_default();
        let value = if is_quoted(token) { unquoted(token).parse() } else { token.parse() };
        value.ok().expect("a value does not fit its parameter's type")
    }

    fn boolean(&mut self) -> bool {
        self.value::<String>().starts_with(['t', 'T', '1'])
    }

    fn array<T>(&mut self, element: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.value::<usize>()).map(|_| element(self)).collect()
    }
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte > b' ')
}

fn is_quoted(text: &str) -> bool {
    text.starts_with('"') && text.ends_with('"') && (text.len() == 2 || text.contains("\\u00"))
}

fn unquoted(token: &str) -> String {
    let mut pieces = token[1..token.len() - 1].split("\\u00");
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        text.push(u8::from_str_radix(&piece[..2], 16).unwrap().into());
        text += &piece[2..];
    }
    text
}

fn quoted(text: String) -> String {
    if is_token(&text) && !is_quoted(&text) {
        return text;
    }
    let mut token = String::from('"');
    for symbol in text.chars() {
        match symbol {
            '\0'..=' ' | '"' | '\\' => token += &format!("\\u{:04x}", symbol as u32),
            _ => token.push(symbol),
        }
    }
    token + "\""
}

fn as_is(text: String) -> String {
    text
}

/// An element of a result of type `string[]`.
fn bare(text: String) -> String {
    if is_token(&text) { text } else { format!("\t{text}\t") }
}

trait Show {
    /// `token` finishes each scalar's text.
    fn show(&self, token: fn(String) -> String) -> String;
}

macro_rules! show {
    ($format:literal: $($kind:ty),+) => {
        $(impl Show for $kind {
            fn show(&self, token: fn(String) -> String) -> String {
                token(format!($format, self))
            }
        })+
    };
}
show!("{}": bool, i32, i64, i128, isize, u32, u64, usize, char, String, &str);
show!("{:.9}": f32, f64);

impl<T: Show> Show for Vec<T> {
    fn show(&self, token: fn(String) -> String) -> String {
        self.iter().fold(self.len().to_string(), |line, element| line + " " + &element.show(token))
    }
}

pub fn run() {
    // The solution's prints go to standard error.
    let mut results = unsafe { std::fs::File::from_raw_fd(dup(1)) };
    unsafe { dup2(2, 1) };
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut input = Input(text.split_ascii_whitespace());
    for _ in 0..input.value::<usize>() {
        let line = { CALL };
        results.write_all((line + "\n").as_bytes()).unwrap();
    }
}
