//! Whether a driver can read a test as calls of the function within its constraints, and print its answer.

use std::io;

use super::stream::Reader;
use super::{Scalar, Signature, Type};
use crate::db::FileStore;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, Spec, Test, TestData};

impl Spec {
    /// Whether anything says which inputs are legal.
    pub fn has_validation(&self) -> bool {
        !self.validators.is_empty() || self.has_constraints()
    }

    pub fn has_constraints(&self) -> bool {
        self.signature.as_ref().is_some_and(|signature| !signature.constraints.is_empty())
    }

    /// Why an input is not calls of the problem's function within its constraints.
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
        let constraints = self.parsed_constraints()?;
        let mut case = 0;
        let cases = self.each_case(&input, !self.constraints.is_empty(), |arguments| {
            case += 1;
            constraints.check(self, &arguments).map_err(|cause| format!("case {case} {cause}"))
        })?;
        constraints.check_count(self, cases).map_err(|cause| format!("the input {cause}"))?;
        Ok(cases)
    }

    fn gives(&self, answer: &[u8], cases: u32, checker: Option<TokenChecker>) -> Result<(), String> {
        let text = String::from_utf8_lossy(answer);
        let mut tokens = Reader::new(&text);
        match self.returns {
            // A returned string may be any number of tokens, so only an array's first length is sure.
            Type::String => return Ok(()),
            Type::StringArray if tokens.token().is_none_or(|length| length.parse::<u32>().is_ok()) => return Ok(()),
            Type::StringArray => return Err("the answer does not start with the array's length".into()),
            kind if kind.scalar() == Scalar::Double
                && checker.is_some_and(|checker| !checker.accepts(b"1", b"1.0")) =>
            {
                return Err("languages round a double differently, so set a flag such as float_tolerance 1e-6".into());
            }
            _ => {}
        }
        let mut printed = String::new();
        for case in 1..=cases {
            let result =
                tokens.value(self.returns).map_err(|cause| format!("the answer {cause} the result of case {case}"))?;
            printed += &self.write_results(&[result]);
        }
        match (tokens.token(), checker) {
            (Some(_), _) => Err("the answer goes on after its last case".into()),
            (None, Some(checker)) if !checker.accepts(answer, printed.as_bytes()) => {
                Err(format!("its results are printed as “{:.40}”, which the answer does not match", printed.trim()))
            }
            (None, _) => Ok(()),
        }
    }
}
