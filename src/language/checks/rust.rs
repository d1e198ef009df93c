//! Rust, with overflow checks and backtraces.

use super::marks::Marks;
use super::report::Reader;
use super::{Checks, Variant};
use crate::language::CrashKind::*;
use crate::language::toolchain::Profile;

/// The source's own lints would hold for our module too. A driver may have capped them already.
const TRIES: &[&str] = &["--cap-lints=allow", ""];

pub const CHECKS: Checks = Checks {
    faults: Variant {
        profile: Some(Profile {
            flags: "--edition=2021 -Copt-level=0 -Coverflow-checks=on -Cdebug-assertions=off -Cdebuginfo=1 -Clinker=gcc",
            speed_cache: None,
        }),
        files: &[("counterplay_faults.rs", include_str!("../../../templates/checks/faults.rs"))],
        appended: "mod counterplay_faults;\n",
        tries: TRIES,
        run: |run| format!("env RUST_BACKTRACE=1 {run}"),
        ..Variant::PLAIN
    },
    reader: READER,
    finds_silent_faults: true,
    out_of_stack: Some(&["has overflowed its stack"]),
    unset: None,
    loops: Variant {
        files: &[("counterplay_loops.rs", include_str!("../../../templates/checks/loops.rs"))],
        appended: "mod counterplay_loops;\n",
        tries: TRIES,
        ..Variant::PLAIN
    },
    marks: Some(Marks {
        prefix: "crate::counterplay_loops::",
        show: "crate::counterplay_loops::show(\"{name}\", &{name})",
    }),
};

const READER: Reader = Reader {
    statuses: &[101],
    // The first, since a thread's panic makes the one that joins it panic too.
    start: r"thread '[^']*'(?: \(\d+\))? panicked at (?:\S+:\n|')",
    lead_bytes: 0,
    frame: r"^ +(?:\d+: |at (?:.*/)?(?<file>[^/:]+):(?<line>\d+)|at |\[)",
    quotes_error: true,
    rules: &[
        (r"^index out of bounds: the len is (?<size>\d+) but the index is (?<index>\d+)", IndexOutOfBounds),
        (r"^(?:range|slice|byte|start byte|end byte|removal|insertion) (?:start |end )?index", IndexOutOfBounds),
        (r"^attempt to (?:divide by zero|calculate the remainder with a divisor of zero)", DivisionByZero),
        (r"^attempt to [a-z ]+ with overflow", IntegerOverflow),
        (r"^called `Option::unwrap\(\)`", NullValue),
        (r"^[^/]*Parse(?:Int|Float|Char|Bool)Error", BadConversion),
        (r"^(?:no entry found for key|key not found)", MissingKey),
        (r"^capacity overflow", BadSize),
        (r"^assertion", FailedAssertion),
        (r"^user-provided comparison", BadComparison),
        (r"^counterplay: the stack is full", EndlessRecursion),
        (r"^counterplay: bad address", BadPointer),
    ],
    otherwise: UncaughtException,
};
