//! Java, whose ordinary build already reports its faults.

use super::marks::Marks;
use super::report::Reader;
use super::{Checks, Variant};
use crate::language::CrashKind::*;

pub const CHECKS: Checks = Checks {
    faults: Variant { tries: &[], run: with_whole_traces, ..Variant::PLAIN },
    reader: READER,
    finds_silent_faults: false,
    out_of_stack: Some(&["java.lang.StackOverflowError"]),
    unset: None,
    loops: Variant {
        files: &[("CounterplayLoops.java", include_str!("../../../templates/checks/CounterplayLoops.java"))],
        tries: &["CounterplayLoops.java"],
        ..Variant::PLAIN
    },
    marks: Some(Marks {
        prefix: "counterplay.CounterplayLoops.",
        show: "counterplay.CounterplayLoops.show(\"{name}\", {name})",
    }),
};

/// The JVM takes several times a full stack's size in memory to report it.
fn with_whole_traces(run: &str) -> String {
    run.replace("{entry}", "-Xss16m -XX:MaxJavaStackTraceDepth=128 -XX:-OmitStackTraceInFastThrow {entry}")
}

const READER: Reader = Reader {
    // An exception that ends another thread leaves the status 0.
    statuses: &[0, 1],
    start: r#"Exception in thread "[^"]*" (?:(?s:.*)\nCaused by: )?"#,
    lead_bytes: 0,
    // The JDK's frames name their module, before a slash.
    frame: r"^\tat (?:[^/(]+\((?<file>[^:]+):(?<line>\d+)\))?",
    quotes_error: true,
    rules: &[
        (r"^\S*OutOfBoundsException: Index:? (?<index>-?\d+)[a-zA-Z ,:]+(?<size>\d+)", IndexOutOfBounds),
        (r"^\S*OutOfBoundsException", IndexOutOfBounds),
        (r"^java\.lang\.NullPointerException", NullValue),
        (r"^java\.lang\.ArithmeticException: [^:]*by zero", DivisionByZero),
        (r"^java\.lang\.ArithmeticException: \w+ overflow", IntegerOverflow),
        (r"^java\.lang\.StackOverflowError", EndlessRecursion),
        (r"^java\.lang\.OutOfMemoryError", OutOfMemory),
        (r"^java\.lang\.NegativeArraySizeException", BadSize),
        (r"^java\.lang\.NumberFormatException: (?:null|Cannot parse null)", EndOfInput),
        (r"^java\.(?:lang\.NumberFormat|util\.InputMismatch)Exception", BadConversion),
        (r"^java\.util\.NoSuchElementException[^(]*java\.util\.(?:Scanner|StringTokenizer)", EndOfInput),
        (r"^java\.util\.(?:NoSuchElement|EmptyStack)Exception", EmptyContainer),
        (r"^java\.util\.ConcurrentModificationException", ChangedInLoop),
        (r"^java\.lang\.IllegalArgumentException: Comparison method", BadComparison),
        (r"^java\.lang\.(?:ClassCast|ArrayStore)Exception", WrongType),
        (r"^java\.lang\.AssertionError", FailedAssertion),
    ],
    otherwise: UncaughtException,
};
