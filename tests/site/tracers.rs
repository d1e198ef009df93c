//! The steps that each language's tracer records. A program in `tests/fixtures/tracers` has its own in a `.txt` file.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{counterplay, run};

/// Of Stone Game, whose function is called on the piles 5 and 3.
const ONE_CASE: &str = "1\n2\n5 3\n";

/// The error is what the command said.
fn trace(name: &str, source: &str, input: &str) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), source).unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let finished = run(counterplay().args(["judge", "stone-game", name, "--trace", "input"]).current_dir(&folder), "");
    serde_json::from_str(&finished.stdout).map_err(|_| finished.failure())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    let entries = list(&value["entries"]).map(|entry| format!("{}: {}", text(&entry[0]), text(&entry[1])));
    let mut parts: Vec<_> = list(&value["items"]).map(text).chain(entries).collect();
    if value["length"].as_u64().is_some_and(|length| length > parts.len() as u64) {
        parts.push(format!("of {}", value["length"]));
    }
    match value.as_str() {
        Some(plain) => plain.to_owned(),
        None if value["items"].is_array() => format!("[{}]", parts.join(" ")),
        None => format!("{{{}}}", parts.join(", ")),
    }
}

/// A line for each step, indented by the depth of its call, with what has changed since that call's last step.
fn transcript(trace: &Value) -> String {
    let call = |index: &Value| index.as_u64().map(|index| &trace["calls"][index as usize]);
    let mut lines = Vec::new();
    let mut begun = 0;
    let mut printed = &Value::from(0);
    for step in list(&trace["steps"]) {
        let own = call(&step["call"]).unwrap();
        let indent = "  ".repeat(std::iter::successors(call(&own["parent"]), |it| call(&it["parent"])).count());
        if step["call"] == begun {
            let parameters: Vec<_> = list(&own["parameters"]).map(text).collect();
            lines.push(format!("{indent}{}({})", text(&own["function"]), parameters.join(", ")));
            begun += 1;
        }
        let mut words = vec![format!("{indent}{}", step["line"])];
        if step["event"] == "return" {
            words.push("returns".into());
            words.extend(Some(&own["returned"]).filter(|it| !it.is_null()).map(text));
        }
        words.extend(list(&step["variables"]).map(|it| format!("{}={}", text(&it["name"]), text(&it["value"]))));
        words.extend(list(&step["gone"]).map(|name| format!("-{}", text(name))));
        if std::mem::replace(&mut printed, &step["printed"]) != printed {
            words.push(format!("printed {printed}"));
        }
        lines.push(words.join(" "));
    }
    format!("{}\n{} {}\n", lines.join("\n"), text(&trace["ending"]), trace["output"])
}

fn assert_steps(function: &str, program: &str) {
    for (name, input) in [(function, ONE_CASE), (program, "2\n")] {
        let read = |name: &str| fs::read_to_string(Path::new("tests/fixtures/tracers").join(name)).unwrap();
        let seen = transcript(&trace(name, &read(name), input).unwrap());
        assert!(seen == read(&format!("{name}.txt")), "{name} has these steps:\n{seen}");
    }
}

/// Each case is what stands for `BODY`, how the trace ends, and the line of its last step.
fn assert_endings(name: &str, source: &str, cases: &[(&str, &str, u64)]) {
    for (body, ending, line) in cases {
        let trace = trace(name, &source.replace("BODY", body), ONE_CASE).unwrap();
        let last = list(&trace["steps"]).last().unwrap();
        assert_eq!((text(&trace["ending"]).as_str(), &last["line"]), (*ending, &Value::from(*line)), "{body}");
    }
}

#[test]
fn python_is_traced() {
    assert_steps("function.py", "program.py");
    let source = "from threading import Thread\ndef f(): print(1 / 0)\nBODY";
    let thread = "t = Thread(target=f); t.start(); t.join()";
    let cases = [("while True: n = 1", "cut_short", 3), ("exit(3)", "finished", 3), (thread, "crashed", 2)];
    assert_endings("a.py", source, &cases);
}

#[test]
fn c_is_traced() {
    assert_steps("function.c", "program.c");
    let source = "#include <stdlib.h>\nint f(int n) { return f(n + 1); }\nint main() {\nBODY\n}";
    let fill = "static int dp[505][505]; for (int i = 0; i < 505; i++) for (int j = 0; j < 505; j++) dp[i][j] = -1;";
    assert_endings("a.c", source, &[("f(0);", "cut_short", 2), ("exit(3);", "finished", 4), (fill, "finished", 5)]);
    assert!(trace("a.c", &source.replace("BODY", "missing++;"), "").unwrap_err().contains("cannot be traced"));
}

#[test]
fn cpp_is_traced() {
    assert_steps("function.cpp", "program.cpp");
    // The global clashes with the driver's headers, and the vector is broken.
    let source = "#include <vector>\nint y1;\nbool stoneGame(std::vector<int> piles) {\nBODY\nfor (;;) y1++;\n}";
    assert_endings("a.cpp", source, &[("*(long*)&piles = 8;", "cut_short", 5)]);
}

#[test]
fn java_is_traced() {
    assert_steps("Function.java", "Program.java");
    let source = "class A {\npublic static void main(String[] args) {\nBODY\n}\n}";
    let thread = "new Thread(new Runnable() { public void run() {\nfor (;;) {} } }).start();";
    let fill_and_exit = "for (int[] row : new int[900][9]) java.util.Arrays.fill(row, -1); System.exit(3);";
    assert_endings("A.java", source, &[(thread, "cut_short", 4), (fill_and_exit, "finished", 3)]);
}
