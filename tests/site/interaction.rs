//! Interactive problems: each side pays only for its own time, and is stopped once the verdict is settled.

use std::fs;

use serde_json::Value;

use crate::support::{counterplay, run};

/// The number is 3. `PREPARE` runs before the first guess is read.
const INTERACTOR: &str = "import sys, time
PREPARE
for line in sys.stdin:
    time.sleep(0.02)
    if int(line) < 1:
        sys.exit(43)
    print('yes' if int(line) == 3 else 'no', flush=True)
    if int(line) == 3:
        sys.exit(42)
sys.exit(43)
";

const COUNT_UP: &str = r#"char reply[9] = "no";
    for (int guess = 1; reply[0] == 'n'; guess++) { printf("%d\n", guess); fflush(stdout); scanf("%8s", reply); }"#;

/// Judges a C program with this body, and gives the part of the report that is about code.
#[track_caller]
fn expect(verdict: &str, seconds: f64, prepare: &str, body: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let settings =
        format!("problem_format_version: 2025-09\nname: Guess\ntype: interactive\nlimits: {{time_limit: {seconds:?}}}");
    for (name, text) in [
        ("guess/problem.yaml", settings),
        ("guess/statement/problem.en.md", "Guess the number.".to_owned()),
        ("guess/data/secret/1.in", "3\n".to_owned()),
        ("guess/data/secret/1.ans", "3\n".to_owned()),
        ("guess/output_validator/interactor.py", INTERACTOR.replace("PREPARE", prepare)),
        ("solution.c", format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {body} }}")),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let files = ["guess", "solution.c"].map(|name| folder.path().join(name));
    let finished = run(counterplay().args(["judge", "--json"]).args(files), "");
    let mut report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
    assert_eq!(report["verdict"], verdict, "{body}\n{finished:?}");
    report["code"].take()
}

#[test]
fn a_program_does_not_pay_for_the_interactors_work_or_sleep() {
    let slow = "time.sleep(2)\nend = time.time() + 2\nwhile time.time() < end: pass";
    expect("accepted", 0.1, slow, COUNT_UP);
}

#[test]
fn a_program_is_stopped_once_it_is_rejected() {
    let code = expect("wrong_answer", 60.0, "", r#"puts("0"); fflush(stdout); for (;;);"#);
    assert!(code["tests"][0]["time_ms"].as_u64().unwrap() < 30_000, "{code}");
}

#[test]
fn a_program_that_does_not_flush_is_told_so() {
    // Its wall limit is far past the interactor's.
    let code = expect("time_limit", 100.0, "", &COUNT_UP.replace("fflush(stdout);", ""));
    assert!(code["notes"].to_string().contains("flush its output"), "{code}");
}

#[test]
fn a_backlog_of_questions_does_not_turn_a_time_limit_into_a_judge_error() {
    expect("time_limit", 0.1, "", r#"for (int i = 0; i < 10000; i++) puts("1"); fflush(stdout); for (;;);"#);
    expect("time_limit", 0.1, "", r#"for (;;) puts("1");"#);
    let reads_slowly = "while sys.stdin.buffer.read(65536): time.sleep(0.01)";
    expect("time_limit", 1.0, reads_slowly, "static char block[65536]; for (;;) write(1, block, sizeof block);");
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    expect("judge_error", 100.0, "sys.exit(1)", "pause();");
}
