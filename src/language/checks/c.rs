//! C, under AddressSanitizer and parts of UndefinedBehaviorSanitizer.

use super::marks::Marks;
use super::report::Reader;
use super::unset::Unset;
use super::{Checks, REPORTED, Variant};
use crate::language::CrashKind::*;
use crate::language::toolchain::Profile;

/// The sanitizers leave out faults that do no harm in practice, as those would hide the one that does. A call for each
/// access compiles sooner than a check in place, and a program that is not position-independent never lands on the
/// sanitizer's addresses.
macro_rules! sanitized {
    ($flags:literal) => {
        concat!(
            $flags,
            " -O0 -g1 -w -DONLINE_JUDGE -pipe -fno-pie -fvisibility=hidden -fno-sanitize-recover=all \
             -fsanitize=address,signed-integer-overflow,integer-divide-by-zero,shift-exponent,bounds,return \
             -fno-sanitize-address-use-after-scope --param=asan-instrumentation-with-call-threshold=0"
        )
    };
}
pub(super) use sanitized;

pub const FAULTS: Variant = Variant {
    profile: Some(Profile { flags: sanitized!("-std=gnu17 -no-pie"), speed_cache: None }),
    // The first needs GCC 12. An `inline` function may link only when it is optimised.
    tries: &["-ftrivial-auto-var-init=pattern", "", "-O1"],
    run: with_options,
    // An eighth of the address space.
    shadow_bytes: if cfg!(target_arch = "x86_64") { 1 << 44 } else { 1 << 45 },
    ..Variant::PLAIN
};

pub const LOOPS: Variant = Variant {
    files: &[("counterplay_loops.h", include_str!("../../../templates/checks/loops.h"))],
    tries: &["-include counterplay_loops.h"],
    ..Variant::PLAIN
};

pub const CHECKS: Checks = Checks {
    faults: FAULTS,
    reader: READER,
    finds_silent_faults: true,
    out_of_stack: Some(&[]),
    unset: Some(Unset {
        zeroed: Variant {
            tries: &["-ftrivial-auto-var-init=zero -Wuninitialized -Wmaybe-uninitialized"],
            ..Variant::PLAIN
        },
        filled: Variant { tries: &["-ftrivial-auto-var-init=pattern"], ..Variant::PLAIN },
        warning: r"(?m)^solution\.c:(?<line>\d+):\d+: warning: (?:‘|')(?<name>\w+)(?:’|') (?:is|may be) used uninit",
    }),
    loops: LOOPS,
    marks: Some(Marks { prefix: "cp_loop_", show: "cp_loop_show(\"{name}\", {name})" }),
};

fn with_options(run: &str) -> String {
    let common = format!("exitcode={REPORTED}:stack_trace_format=frame@%S:print_summary=0");
    format!(
        "env UBSAN_OPTIONS={common}:print_stacktrace=1 \
         ASAN_OPTIONS={common}:detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:malloc_context_size=0:\
         quarantine_size_mb=16:allocator_may_return_null=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:\
         detect_odr_violation=0 {run}"
    )
}

const READER: Reader = Reader {
    statuses: &[REPORTED],
    start: r"(?s:.*)(?:==ERROR: Address|: runtime )",
    // The library says why it aborts before the sanitizer says where.
    lead_bytes: 3000,
    frame: r"^frame@(?:(?:.*/)?(?<file>[^/:]+):(?<line>\d+))?",
    quotes_error: false,
    rules: &[
        // What the compiler fills an int and a long with, and what the sanitizer fills the heap with.
        (r"runtime error: [^@]*(?:-16843010|-72340172838076674|-1094795586|-4702111234474983746)\b", Uninitialised),
        (r"runtime error: index (?<index>\S+) out of bounds for type '[^\[']*\[(?<size>\d+)\]", IndexOutOfBounds),
        (r"runtime error: index (?<index>\S+) out of bounds", IndexOutOfBounds),
        (r"signed integer overflow: (?<calculation>.+?) cannot be [a-z ]+ '(?<type>[^']+)'", IntegerOverflow),
        (r"runtime error: (?<calculation>(?:negation|division) of .+?) cannot be", IntegerOverflow),
        (r"runtime error: shift exponent (?<shift>\S+)", IntegerOverflow),
        (r"runtime error: division by zero|Sanitizer: FPE", DivisionByZero),
        (r"runtime error: execution reached the end", MissingReturn),
        (r"Sanitizer: stack-overflow", EndlessRecursion),
        (r"Sanitizer: stack-buffer-overflow.* '(?<array>\w+)' \(line \d+\) <== [^<\[]* overflows", IndexOutOfBounds),
        (r"located 0 bytes (?:to the right of|after) global variable '(?<array>\w+)'", IndexOutOfBounds),
        (
            r"heap-buffer-overflow.* located (?<bytes_past_the_end>\d+) bytes (?:to the right of|after) (?<size_in_bytes>\d+)-",
            IndexOutOfBounds,
        ),
        (r"Sanitizer: [a-z-]*(?:buffer|container)-(?:over|under)flow", IndexOutOfBounds),
        (r"Sanitizer: [a-z]+-use-after", UseAfterFree),
        (r"Sanitizer: attempting (?:double-)?free", BadFree),
        (r"Sanitizer: (?:negative-size|requested allocation|calloc param)", BadSize),
        (r"Sanitizer: [a-z]+-param-overlap", BadArgument),
        (r"Sanitizer: SEGV on unknown address 0x0{12} .*zero page", NullValue),
        (r"Sanitizer: SEGV.*zero page[^@]*frame@\S*solution\.", NullValue),
        (r"Sanitizer: (?:SEGV|BUS|unknown-crash)", BadPointer),
        (r"Error: attempt to subscript [a-z -]+ index (?<index>\S+), but [a-z ]+ (?<size>\d+)", IndexOutOfBounds),
        (r"Error: attempt to access an element in an empty|Assertion '![^']*empty\(\)' failed", EmptyContainer),
        (r"Error: comparison doesn't meet", BadComparison),
        (r"Error: attempt to (?:increment|compare) a singular iterator", ChangedInLoop),
        (r"Error: [^@]*iterator", BadIterator),
        (r"Assertion '__\w+ <=? [^']*' failed", IndexOutOfBounds),
        (r"Assertion 'this->_M_is_engaged\(\)' failed|std::bad_(?:optional_access|function_call)", NullValue),
        (r"Assertion `(?<assertion>.*?)' failed", FailedAssertion),
        (r"what\(\): \S*map::at", MissingKey),
        (r"what\(\): sto[a-z]+ ", BadConversion),
        (r"std::out_of_range.*\(which is (?<index>\d+)\).*\(which is (?<size>\d+)\)", IndexOutOfBounds),
        (r"instance of 'std::out_of_range", IndexOutOfBounds),
        (r"instance of 'std::(?:length_error|bad_array_new_length)", BadSize),
        (r"instance of 'std::bad_alloc|Sanitizer: (?:allocator is )?out.of.memory", OutOfMemory),
        (r"terminate called after throwing an instance of '(?<exception>[^']*)'", UncaughtException),
    ],
    otherwise: Other,
};
