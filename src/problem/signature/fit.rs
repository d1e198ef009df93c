//! Whether a driver can read a test as calls of the function, and print its answer.

use std::fmt::Display;
use std::io;
use std::str::SplitAsciiWhitespace;

use super::{Parameter, Signature, Type};
use crate::db::FileStore;
use crate::problem::tokens::{TokenChecker, number};
use crate::problem::{Checker, Spec, Test, TestData};

impl Spec {
    pub fn misfit_input(&self, input: &[u8]) -> Option<String> {
        self.signature.as_ref()?.cases_in(input).err()
    }

    /// Why no function with the problem's signature could pass this test.
    pub fn misfit(&self, test: &Test, files: &FileStore) -> io::Result<Option<String>> {
        let (Some(signature), TestData::Files { input, answer }) = (&self.signature, &test.data) else {
            return Ok(None);
        };
        let tokens = TokenChecker::new(&test.checker_args).ok().filter(|_| self.checker == Checker::Tokens);
        // A checker's answer file may hold anything, unless a solution printed it.
        let misfit = match signature.cases_in(&input.bytes(files)?) {
            Ok(cases) if tokens.is_some() || test.follows_reference => {
                signature.gives(&answer.bytes(files)?, cases, tokens).err()
            }
            cases => cases.err(),
        };
        Ok(misfit.map(|cause| format!("The test {} does not fit the function {}: {cause}.", test.name, signature.name)))
    }
}

impl Signature {
    /// How many calls an input holds, or why it is not calls of this function.
    fn cases_in(&self, input: &[u8]) -> Result<u32, String> {
        let input = String::from_utf8_lossy(input);
        let mut tokens = input.split_ascii_whitespace();
        let cases = take(&mut tokens, "a count", |token| token.parse().ok())
            .map_err(|cause| format!("the input {cause} the number of cases"))?;
        for case in 1..=cases {
            for Parameter { name, kind } in &self.parameters {
                read(*kind, &mut tokens, &mut |_| ())
                    .map_err(|cause| format!("the input {cause} “{name}” in case {case}"))?;
            }
        }
        tokens.next().map_or(Ok(cases), |_| Err("the input goes on after its last case".into()))
    }

    fn gives(&self, answer: &[u8], cases: u32, checker: Option<TokenChecker>) -> Result<(), String> {
        let text = String::from_utf8_lossy(answer);
        let mut tokens = text.split_ascii_whitespace();
        match self.returns {
            // A returned string may be any number of tokens, so only an array's first length is sure.
            Type::String => return Ok(()),
            Type::StringArray if tokens.next().is_none_or(|length| length.parse::<u32>().is_ok()) => return Ok(()),
            Type::StringArray => return Err("the answer does not start with the array's length".into()),
            Type::Double if checker.is_some_and(|checker| !checker.accepts(b"1", b"1.0")) => {
                return Err("languages round a double differently, so set a flag such as float_tolerance 1e-6".into());
            }
            _ => {}
        }
        let mut printed = String::new();
        for case in 1..=cases {
            read(self.returns, &mut tokens, &mut |token| printed += &format!("{token} "))
                .map_err(|cause| format!("the answer {cause} the result of case {case}"))?;
            printed.pop();
            printed.push('\n');
        }
        match (tokens.next(), checker) {
            (Some(_), _) => Err("the answer goes on after its last case".into()),
            (None, Some(checker)) if !checker.accepts(answer, printed.as_bytes()) => {
                Err(format!("its results are printed as “{:.40}”, which the answer does not match", printed.trim()))
            }
            (None, _) => Ok(()),
        }
    }
}

/// Reads one value, and gives `print` each of its tokens as a driver writes them.
fn read(kind: Type, tokens: &mut SplitAsciiWhitespace, print: &mut dyn FnMut(&dyn Display)) -> Result<(), String> {
    let (kind, is_array) = kind.element();
    let mut length: u32 = 1;
    if is_array {
        length = take(tokens, "a length", |token| token.parse().ok())?;
        print(&length);
    }
    for _ in 0..length {
        match kind {
            Type::Bool => print(&take(tokens, "true or false", |token| match &*token.to_ascii_lowercase() {
                "true" | "t" | "1" => Some(true),
                "false" | "f" | "0" => Some(false),
                _ => None,
            })?),
            Type::Int => print(&take(tokens, "a 32-bit int", |token| token.parse::<i32>().ok())?),
            Type::Long => print(&take(tokens, "a 64-bit long", |token| token.parse::<i64>().ok())?),
            Type::Double => {
                print(&format_args!("{:.9}", take(tokens, "a finite double", |token| number(token.as_bytes()))?));
            }
            _ => print(&take(tokens, "a plain string", |token| (!token.contains(is_read_unevenly)).then_some(token))?),
        }
    }
    Ok(())
}

/// Some drivers split at these, or cannot decode what stood there.
fn is_read_unevenly(symbol: char) -> bool {
    symbol.is_whitespace() || symbol.is_control() || symbol == char::REPLACEMENT_CHARACTER
}

/// The error's words go between a subject and the name of what was wanted.
fn take<'a, T>(
    tokens: &mut SplitAsciiWhitespace<'a>,
    what: &str,
    parse: fn(&'a str) -> Option<T>,
) -> Result<T, String> {
    let token = tokens.next().ok_or("ends too soon, at")?;
    parse(token).ok_or_else(|| format!("has “{token:.40}”, which is not {what}, for"))
}
