//! A problem's cases as people type them: in notation where it has a function, or as a program reads and prints them.

use super::Type;
use crate::problem::oracle::program_input;
use crate::problem::{Checker, Spec};

impl Spec {
    /// The standard input that typed text stands for.
    pub fn typed_input(&self, typed: &str) -> Result<String, String> {
        let text = program_input(typed);
        Ok(self.input_from_notation(&text)?.unwrap_or(text))
    }

    /// What a program would print for a typed result.
    pub fn typed_output(&self, typed: &str) -> Result<String, String> {
        let text = program_input(typed);
        Ok(self.output_from_notation(&text)?.unwrap_or(text))
    }

    /// Turns what is notation in an author's test into what programs read and print.
    pub fn convert_test(&self, input: Option<&mut String>, answer: Option<&mut String>) -> Result<(), String> {
        let mut is_raw = false;
        if let Some(input) = input {
            match self.input_from_notation(input)? {
                Some(converted) => *input = converted,
                None => is_raw = true,
            }
        }
        // Beside standard input, these answers may have brackets and quotation marks of their own.
        let returns_string = self.signature.as_ref().is_some_and(|signature| signature.returns == Type::String);
        if let Some(answer) = answer.filter(|_| !(is_raw && (returns_string || self.checker != Checker::Tokens)))
            && let Some(converted) = self.output_from_notation(answer)?
        {
            *answer = converted;
        }
        Ok(())
    }

    /// Constraints bound each call. Unless something bounds their number too, enough calls would time out any program.
    pub fn check_hack(&self, input: &str) -> Result<(), String> {
        let Some(signature) = self.signature.as_ref().filter(|_| self.has_constraints() && self.validators.is_empty())
        else {
            return Ok(());
        };
        let has_many = signature.each_case(input, false, |_| Ok(())).is_ok_and(|cases| cases > 1);
        if has_many && !signature.parsed_constraints()?.limits_cases() {
            return Err("A hack on this problem is one call of the function.".into());
        }
        Ok(())
    }

    fn input_from_notation(&self, text: &str) -> Result<Option<String>, String> {
        self.signature.as_ref().map_or(Ok(None), |signature| signature.input_from_notation(text))
    }

    fn output_from_notation(&self, text: &str) -> Result<Option<String>, String> {
        self.signature.as_ref().map_or(Ok(None), |signature| signature.output_from_notation(text))
    }
}
