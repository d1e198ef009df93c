//! Where and how a program went wrong.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Crash {
    /// In the learner's own source, counted from 1.
    pub line: u32,
    pub kind: CrashKind,
    /// The fault in plain words.
    pub message: String,
    /// Empty unless the run was on an input that is shown.
    pub values: Vec<Variable>,
    /// True if it was seen on the test that the program failed, and not on `failing_input`.
    #[serde(default)]
    #[schema(required)]
    pub on_test: bool,
}

/// A closed list, so that a program cannot put a hidden test's data into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CrashKind {
    IndexOutOfBounds,
    EmptyContainer,
    MissingKey,
    NullValue,
    BadPointer,
    BadIterator,
    UseAfterFree,
    BadFree,
    Uninitialised,
    DivisionByZero,
    IntegerOverflow,
    BadSize,
    BadConversion,
    WrongCount,
    BadArgument,
    BadComparison,
    ChangedInLoop,
    EndOfInput,
    FailedAssertion,
    UndefinedName,
    WrongType,
    MissingReturn,
    OutOfMemory,
    EndlessRecursion,
    EndlessLoop,
    UncaughtException,
    Other,
}

impl CrashKind {
    pub fn message(self) -> &'static str {
        match self {
            Self::IndexOutOfBounds => "This line reaches outside an array, a list or a string.",
            Self::EmptyContainer => "This line asks for an element of a container that is empty.",
            Self::MissingKey => "This line looks up something that is not in the collection.",
            Self::NullValue => "This line uses a value that is missing: a null, a None or an undefined.",
            Self::BadPointer => {
                "This line uses memory that is not the program's. A pointer was never set, an index is far out of \
                 range, or an address is missing its &."
            }
            Self::BadIterator => "This line uses an iterator that is at the end, or whose container has changed.",
            Self::UseAfterFree => "This line uses memory that has been freed, or a variable that no longer exists.",
            Self::BadFree => "This line frees memory that is already free, or that was never allocated.",
            Self::Uninitialised => "This line uses a variable that has not been given a value.",
            Self::DivisionByZero => "This line divides by zero, or takes a remainder by zero.",
            Self::IntegerOverflow => "A number on this line does not fit its type.",
            Self::BadSize => "This line asks for an array whose size is negative or far too large.",
            Self::BadConversion => "This line converts text that is not a value of the kind that it expects.",
            Self::WrongCount => "This line gets more or fewer values than it has variables for.",
            Self::BadArgument => "This line gives a function a value that it cannot take.",
            Self::BadComparison => {
                "The comparison used on this line is not a consistent order: it must not put a value before an \
                 equal one."
            }
            Self::ChangedInLoop => "A collection was changed while this line was looping over it.",
            Self::EndOfInput => "This line reads more input than there is.",
            Self::FailedAssertion => "The assertion on this line is false.",
            Self::UndefinedName => "This line uses a name that is not defined. Check its spelling.",
            Self::WrongType => "This line uses a value in a way that its type does not allow.",
            Self::MissingReturn => "This function reached its end without returning a value.",
            Self::OutOfMemory => "This line needs more memory than is left.",
            Self::EndlessRecursion => {
                "The call on this line repeats until there is no room for more calls. Check that the recursion \
                 reaches its base case."
            }
            Self::EndlessLoop => {
                "This loop was still going round when the program was stopped. Check that it can reach its end."
            }
            Self::UncaughtException => "This line raises an error that nothing catches.",
            Self::Other => "The program crashed on this line.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Variable {
    pub name: String,
    pub value: String,
}
