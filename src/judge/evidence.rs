//! A failing input, a crash, suspect lines and a wrong cell, laid out for a reader. Pages and the terminal draw the same values.

mod cell;
mod comparison;
mod listing;
mod site;
mod suspects;

pub use self::cell::CellSite;
pub use self::comparison::Comparison;
pub use self::listing::{Listing, visible};
pub use self::site::CrashSite;
pub use self::suspects::SuspectSite;
use super::{FailingInput, Origin, Verdict};
use crate::problem::{Checker, Spec};

/// A failing input, with both outputs.
pub struct FailingCase {
    /// A function's arguments by name.
    pub arguments: Option<Listing>,
    pub input: Listing,
    pub outputs: Comparison,
    /// What became of a run that gave no output.
    pub ending: &'static str,
    /// How far to trust it, in sentences.
    pub remarks: Vec<&'static str>,
}

impl FailingCase {
    pub fn of(spec: &Spec, failing: &FailingInput) -> Self {
        let is_sample = failing.origin == Origin::Sample;
        let remarks = [
            (is_sample, "This is a sample from the statement."),
            (!failing.minimal, "A smaller input may fail too."),
            (
                !failing.validated && !is_sample,
                "This input was not validated, as the problem has no validator. It keeps within what the tests show.",
            ),
            (spec.checker != Checker::Tokens, "The problem has its own checker, so other outputs may be right too."),
        ];
        let outputs = Comparison::of(spec, &failing.expected, failing.actual.as_deref());
        Self {
            // Only a whole program prints what is not in notation, and its input is then shown as it read it.
            arguments: arguments(spec, &failing.input).filter(|_| outputs.is_in_notation),
            input: Listing::of_input(&failing.input),
            outputs,
            ending: ending(failing.verdict),
            remarks: remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect(),
        }
    }

    pub fn input_caption(&self) -> &'static str {
        if self.arguments.is_some() { "Arguments" } else { "Input" }
    }

    pub fn shown_input(&self) -> &Listing {
        self.arguments.as_ref().unwrap_or(&self.input)
    }

    pub fn legend(&self) -> Option<String> {
        self.outputs.legend(Some(self.shown_input()))
    }
}

/// A function's arguments by name, or else standard input.
pub fn shown_input(spec: &Spec, input: &str) -> Listing {
    arguments(spec, input).unwrap_or_else(|| Listing::of_input(input))
}

fn arguments(spec: &Spec, input: &str) -> Option<Listing> {
    Some(Listing::of_input(&spec.signature.as_ref()?.arguments_shown(input)?).in_notation())
}

/// How a failed run ended, in a sentence.
pub fn ending(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::RuntimeError => "The program crashed.",
        Verdict::TimeLimit => "The program did not finish, and was stopped.",
        Verdict::MemoryLimit => "The program ran out of memory.",
        Verdict::OutputLimit => "The program printed too much, and was stopped.",
        _ => "The judge rejected what the program printed.",
    }
}
