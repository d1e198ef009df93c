//! Python, with a script of ours around the driver.

use super::report::Reader;
use super::{Checks, REPORTED, Variant};
use crate::language::CrashKind::*;
use crate::language::toolchain::Profile;

pub const CHECKS: Checks = Checks {
    faults: Variant {
        files: &[("faults.py", include_str!("../../../templates/checks/faults.py"))],
        run: |run| run.replace("{folder}/driver.py", "{folder}/faults.py {folder}/driver.py"),
        ..Variant::PLAIN
    },
    reader: READER,
    finds_silent_faults: false,
    out_of_stack: Some(&["\nRecursionError"]),
    unset: None,
    loops: Variant {
        // The script compiles the source in the driver's place.
        profile: Some(Profile { flags: "-I -S counterplay_loops.py", speed_cache: None }),
        files: &[("counterplay_loops.py", include_str!("../../../templates/checks/loops.py"))],
        ..Variant::PLAIN
    },
    marks: None,
};

const READER: Reader = Reader {
    statuses: &[REPORTED],
    start: r"(?s:.*)\ncounterplay-report\n",
    lead_bytes: 0,
    frame: r"^frame@(?<file>[^:]+):(?<line>\d+)",
    quotes_error: true,
    rules: &[
        (r"^(?:IndexError|KeyError): '?pop(?:item\(\): dictionary is| from(?: an)?) empty", EmptyContainer),
        (r"^ValueError: m(?:in|ax)\(\) [a-z ]+ empty", EmptyContainer),
        (r"^IndexError", IndexOutOfBounds),
        (r"^KeyError|^ValueError: (?:[^@]* not in (?:list|deque|tuple)|substring not found)", MissingKey),
        (r"^(?:TypeError|AttributeError): [^@]*NoneType", NullValue),
        (r"^ZeroDivisionError", DivisionByZero),
        (r"^OverflowError", IntegerOverflow),
        (r"^RecursionError", EndlessRecursion),
        (r"^MemoryError", OutOfMemory),
        (r"^EOFError", EndOfInput),
        (r"^ValueError: (?:invalid literal|could not convert)", BadConversion),
        (r"^ValueError: (?:not enough|too many) values", WrongCount),
        (r"^ValueError: (?:math domain|negative shift|range\(\) arg)", BadArgument),
        (r"^RuntimeError: [a-zA-Z ]+ during iteration", ChangedInLoop),
        (r"^AssertionError", FailedAssertion),
        (r"^UnboundLocalError", Uninitialised),
        (r"^(?:Name|Attribute|Import|ModuleNotFound)Error", UndefinedName),
        (r"^TypeError", WrongType),
    ],
    otherwise: UncaughtException,
};
