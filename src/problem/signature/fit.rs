//! Whether a driver can read a test as calls of the function, and print its answer.

use std::io;
use std::str::SplitAsciiWhitespace;

use super::{Parameter, Signature, Type};
use crate::db::FileStore;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, Spec, Test, TestData};

impl Spec {
    /// Why no function with the problem's signature could pass this test.
    pub fn misfit(&self, test: &Test, files: &FileStore) -> io::Result<Option<String>> {
        let (Some(signature), TestData::Files { input, answer }) = (&self.signature, &test.data) else {
            return Ok(None);
        };
        // A checker's answer file may hold anything, and a returned string any number of tokens.
        let is_typed =
            self.checker == Checker::Tokens && !matches!(signature.returns, Type::String | Type::StringArray);
        let misfit = match (signature.cases_in(&input.bytes(files)?), TokenChecker::new(&test.checker_args)) {
            (Ok(cases), Ok(checker)) if is_typed => signature.gives(&answer.bytes(files)?, cases, &checker).err(),
            (cases, _) => cases.err(),
        };
        Ok(misfit.map(|cause| format!("The test {} does not fit the function {}: {cause}.", test.name, signature.name)))
    }
}

impl Signature {
    /// How many calls an input holds, or why it is not calls of this function.
    pub fn cases_in(&self, input: &[u8]) -> Result<u32, String> {
        let input = String::from_utf8_lossy(input);
        let mut tokens = input.split_ascii_whitespace();
        let cases = take(&mut tokens, "a count", |token| token.parse().ok())
            .map_err(|cause| format!("the input {cause} the number of cases"))?;
        for case in 1..=cases {
            for Parameter { name, kind } in &self.parameters {
                read(*kind, &mut tokens, &mut drop)
                    .map_err(|cause| format!("the input {cause} {name} in case {case}"))?;
            }
        }
        tokens.next().map_or(Ok(cases), |_| Err("the input goes on after its last case".into()))
    }

    fn gives(&self, answer: &[u8], cases: u32, checker: &TokenChecker) -> Result<(), String> {
        let text = String::from_utf8_lossy(answer);
        let mut tokens = text.split_ascii_whitespace();
        let mut printed = String::new();
        for case in 1..=cases {
            read(self.returns, &mut tokens, &mut |token| printed.extend([&token, " "]))
                .map_err(|cause| format!("the answer {cause} the result of case {case}"))?;
            printed.pop();
            printed.push('\n');
        }
        match self.returns {
            _ if checker.accepts(answer, printed.as_bytes()) => Ok(()),
            _ if tokens.next().is_some() => Err("the answer goes on after its last case".into()),
            Type::Double => Err("a double is printed with nine decimals, so set a flag such as float_tolerance".into()),
            _ => Err(format!("its results would be printed as “{printed:.40}”, which the answer does not match")),
        }
    }
}

/// Reads one value, and gives `print` each of its tokens as a driver writes them.
fn read(kind: Type, tokens: &mut SplitAsciiWhitespace, print: &mut dyn FnMut(String)) -> Result<(), String> {
    let (kind, is_array) = kind.element();
    let mut length: u32 = 1;
    if is_array {
        length = take(tokens, "a length", |token| token.parse().ok())?;
        print(length.to_string());
    }
    for _ in 0..length {
        print(match kind {
            Type::Bool => take(tokens, "true or false", |token| match &*token.to_ascii_lowercase() {
                "true" | "t" | "1" => Some("true".into()),
                "false" | "f" | "0" => Some("false".into()),
                _ => None,
            })?,
            Type::Int => take(tokens, "a 32-bit int", |token| token.parse::<i32>().ok())?.to_string(),
            Type::Long => take(tokens, "a 64-bit long", |token| token.parse::<i64>().ok())?.to_string(),
            Type::Double => format!("{:.9}", take(tokens, "a double", |token| token.parse::<f64>().ok())?),
            _ => take(tokens, "a string", |token| Some(token.into()))?,
        });
    }
    Ok(())
}

/// The error's words go between a subject and the name of what was wanted.
fn take<T>(tokens: &mut SplitAsciiWhitespace, what: &str, parse: fn(&str) -> Option<T>) -> Result<T, String> {
    let token = tokens.next().ok_or("ends too soon, at")?;
    parse(token).ok_or_else(|| format!("has “{token:.40}”, which is not {what}, for"))
}
