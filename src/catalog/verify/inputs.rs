//! Holds the inputs to the validators and the signature, and the validators to inputs that no problem allows.

use std::sync::Arc;

use super::report::{Check, Report};
use super::verifier::Verifier;
use crate::judge::code::Grader;
use crate::language::Program;
use crate::problem::Test;

const MAX_LISTED: usize = 10;
const JUNK: [(&str, &[u8]); 2] = [("an empty file", b""), ("binary junk", b"\x01\xfe{ junk\x00\xff\x7f ~\n\n\x02")];

enum Input<'a> {
    Test(&'a Test),
    Junk(&'static str, &'static [u8]),
}

pub fn check(verifier: &Verifier, validators: &[(&str, Arc<Program>)], report: &mut Report) {
    if validators.is_empty() {
        return;
    }
    let inputs: Vec<_> =
        verifier.spec.tests.iter().map(Input::Test).chain(JUNK.map(|(name, bytes)| Input::Junk(name, bytes))).collect();
    let first_refusal = |grader: &mut Grader, input: &Input| {
        let (file, args) = match input {
            Input::Test(test) => (grader.input_of(test)?, test.validator_args.as_slice()),
            Input::Junk(_, bytes) => (crate::sandbox::input_file(bytes)?, verifier.spec.usual_args().0),
        };
        for (name, validator) in validators {
            if let Err(reason) = grader.run_validator(validator, &file, args)? {
                return Ok(Some(format!("is refused by {name}: {reason}")));
            }
        }
        anyhow::Ok(None)
    };
    let mut invalid = 0;
    for (input, refusal) in inputs.iter().zip(verifier.each("Validating inputs", &inputs, first_refusal)) {
        let Ok(refusal) = refusal.inspect_err(|error| verifier.abort(error)) else { return };
        match (input, refusal) {
            (Input::Test(test), Some(refusal)) => {
                invalid += 1;
                if invalid <= MAX_LISTED {
                    report.block(Check::Inputs, format!("The input of {} {refusal}", test.name));
                }
            }
            (Input::Junk(name, _), None) => report.warn(Check::LaxValidator, format!("No validator refuses {name}.")),
            _ => {}
        }
    }
    if invalid > MAX_LISTED {
        report.block(Check::Inputs, format!("Inputs refused besides those: {}.", invalid - MAX_LISTED));
    }
    report.valid_inputs = Some(verifier.spec.tests.len() - invalid);
}

/// One test is enough to name, since the cause is usually the signature.
pub fn check_signature(verifier: &Verifier, report: &mut Report) {
    match verifier.spec.tests.iter().find_map(|test| verifier.spec.misfit(test, verifier.files).transpose()) {
        Some(Ok(misfit)) => report.block(Check::Inputs, misfit),
        Some(Err(error)) => verifier.abort(&error.into()),
        None => {}
    }
}
