//! JavaScript, with a script of ours loaded first.

use super::marks::Marks;
use super::report::Reader;
use super::{Checks, Variant};
use crate::language::CrashKind::*;

const PRELOADED: Variant = Variant {
    files: &[("checks.cjs", include_str!("../../../templates/checks/checks.cjs"))],
    run: |run| run.replace("{entry}", "--require={folder}/checks.cjs {entry}"),
    ..Variant::PLAIN
};

pub const CHECKS: Checks = Checks {
    faults: PRELOADED,
    reader: READER,
    finds_silent_faults: false,
    out_of_stack: None,
    unset: None,
    loops: PRELOADED,
    marks: Some(Marks { prefix: "counterplayLoops.", show: "counterplayLoops.show(\"{name}\", {name})" }),
};

const READER: Reader = Reader {
    statuses: &[1],
    start: r"(?s:.*)\ncounterplay-report\n",
    lead_bytes: 0,
    // What is thrown may have no stack. Node then names the line by itself.
    frame: r"^(?: +at |/|file:/)(?:.*/(?<file>[^/:]+):(?<line>\d+))?",
    quotes_error: true,
    rules: &[
        (r"^RangeError: Maximum call stack", EndlessRecursion),
        (r"^RangeError: Division by zero", DivisionByZero),
        (r"^RangeError: Invalid (?:typed array|array|string) length", BadSize),
        (r"^RangeError: Array buffer allocation failed", OutOfMemory),
        (r"^\w+Error: [^/]* to a BigInt", BadConversion),
        (r"^TypeError: Reduce of empty", EmptyContainer),
        (r"^TypeError: (?:Cannot (?:read|set|destructure) [^/]*)?(?:undefined|null)\b", NullValue),
        (r"^TypeError", WrongType),
        (r"^ReferenceError: Cannot access", Uninitialised),
        (r"^ReferenceError", UndefinedName),
        (r"^AssertionError", FailedAssertion),
    ],
    otherwise: UncaughtException,
};
