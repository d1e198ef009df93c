//! Holds the inputs to the validators and the signature, and the validators to inputs that no problem allows.

use std::io::{Read, Seek};
use std::sync::{Arc, OnceLock};

use super::report::{Check, Report};
use super::verifier::Verifier;
use crate::judge::code::Grader;
use crate::language::Program;
use crate::problem::checktestdata::{Script, Stop};
use crate::problem::{Sources, Test};

const MAX_LISTED: usize = 10;
const JUNK: [(&str, &[u8]); 2] = [("an empty file", b""), ("binary junk", b"\x01\xfe{ junk\x00\xff\x7f ~\n\n\x02")];

enum Input<'a> {
    Test(&'a Test),
    Junk(&'static str, &'static [u8]),
}

pub struct NamedScript<'a> {
    name: &'a str,
    script: Script,
    /// Set once it has met a limit of ours, after which it is passed over.
    over_limit: OnceLock<Stop>,
}

/// The validators in checktestdata, and those that must be built.
pub fn scripts_and_programs<'a>(
    verifier: &Verifier<'a>,
    report: &mut Report,
) -> (Vec<NamedScript<'a>>, Vec<&'a Sources>) {
    let mut scripts = Vec::new();
    let mut programs = Vec::new();
    for sources in &verifier.spec.validators {
        let name = &sources.name;
        match Script::of(sources, verifier.files) {
            Ok(Some(Ok(script))) => scripts.push(NamedScript { name, script, over_limit: OnceLock::new() }),
            Ok(Some(Err(cause))) => report.skip(format!("The input validator {name}"), cause),
            Ok(None) => programs.push(sources),
            Err(error) => verifier.abort(&anyhow::Error::from(error).context(format!("The input validator {name}"))),
        }
    }
    (scripts, programs)
}

pub fn check(verifier: &Verifier, scripts: &[NamedScript], validators: &[(&str, Arc<Program>)], report: &mut Report) {
    if scripts.is_empty() && validators.is_empty() {
        return;
    }
    let inputs: Vec<_> =
        verifier.spec.tests.iter().map(Input::Test).chain(JUNK.map(|(name, bytes)| Input::Junk(name, bytes))).collect();
    let first_refusal = |grader: &mut Grader, input: &Input| {
        let (mut file, args) = match input {
            Input::Test(test) => (grader.input_of(test)?, test.validator_args.as_slice()),
            Input::Junk(_, bytes) => (crate::sandbox::input_file(bytes)?, verifier.spec.usual_args().0),
        };
        let mut bytes = Vec::new();
        if !scripts.is_empty() {
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
        }
        for NamedScript { name, script, over_limit } in scripts.iter().filter(|one| one.over_limit.get().is_none()) {
            match script.validate(&bytes) {
                Ok(()) => {}
                Err(Stop::Refused(reason)) => return Ok(Some(format!("is refused by {name}: {reason}"))),
                Err(stop) => drop(over_limit.set(stop)),
            }
        }
        for (name, validator) in validators {
            if let Err(reason) = grader.run_validator(validator, &file, args)? {
                return Ok(Some(format!("is refused by {name}: {reason}")));
            }
        }
        anyhow::Ok(None)
    };
    let refusals = verifier.each("Validating inputs", &inputs, first_refusal);
    let mut any_finished = !validators.is_empty();
    for NamedScript { name, over_limit, .. } in scripts {
        match over_limit.get() {
            Some(stop) => report.skip(format!("The input validator {name}"), stop),
            None => any_finished = true,
        }
    }
    let mut invalid = 0;
    for (input, refusal) in inputs.iter().zip(refusals) {
        let Ok(refusal) = refusal.inspect_err(|error| verifier.abort(error)) else { return };
        match (input, refusal) {
            (Input::Test(test), Some(refusal)) => {
                invalid += 1;
                if invalid <= MAX_LISTED {
                    report.block(Check::Inputs, format!("The input of {} {refusal}", test.name));
                }
            }
            (Input::Junk(name, _), None) if any_finished => {
                report.warn(Check::LaxValidator, format!("No validator refuses {name}."));
            }
            _ => {}
        }
    }
    if invalid > MAX_LISTED {
        report.block(Check::Inputs, format!("Inputs refused besides those: {}.", invalid - MAX_LISTED));
    }
    report.valid_inputs = any_finished.then_some(verifier.spec.tests.len() - invalid);
}

/// One test is enough to name, since the cause is usually the signature.
pub fn check_signature(verifier: &Verifier, report: &mut Report) {
    match verifier.spec.tests.iter().find_map(|test| verifier.spec.misfit(test, verifier.files).transpose()) {
        Some(Ok(misfit)) => report.block(Check::Inputs, misfit),
        Some(Err(error)) => verifier.abort(&error.into()),
        None if verifier.spec.has_constraints() => drop(report.valid_inputs.get_or_insert(verifier.spec.tests.len())),
        None => {}
    }
}
