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
        self.0.next().and_then(|token| token.parse().ok()).expect("a value does not fit its parameter's type")
    }

    fn boolean(&mut self) -> bool {
        self.value::<String>().starts_with(['t', 'T', '1'])
    }

    fn array<T: std::str::FromStr>(&mut self) -> Vec<T> {
        (0..self.value::<usize>()).map(|_| self.value()).collect()
    }
}

trait Show {
    fn show(&self) -> String;
}

macro_rules! show {
    ($format:literal: $($kind:ty),+) => {
        $(impl Show for $kind {
            fn show(&self) -> String {
                format!($format, self)
            }
        })+
    };
}
show!("{}": bool, i32, i64, i128, isize, u32, u64, usize, String, &str);
show!("{:.9}": f32, f64);

impl<T: Show> Show for Vec<T> {
    fn show(&self) -> String {
        self.iter().fold(self.len().to_string(), |line, element| line + " " + &element.show())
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
        let result = CALL;
        results.write_all((result.show() + "\n").as_bytes()).unwrap();
    }
}
