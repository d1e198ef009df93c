//! Every language, through `counterplay judge`.

mod kits;
mod pasted;

use serde_json::Value;

use crate::support::{counterplay, run};
use kits::Kit;

fn judge(problem: &str, extension: &str, source: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("attempt.{extension}"));
    std::fs::write(&path, source).unwrap();
    let finished = run(counterplay().args(["judge", problem, "--json"]).arg(path), "");
    serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("no report: {finished:?}"))
}

/// Gives the part of the report that is about code.
#[track_caller]
fn expect(verdict: &str, problem: &str, extension: &str, source: &str) -> Value {
    let mut report = judge(problem, extension, source);
    assert_eq!(report["verdict"], verdict, "{problem}\n{source}\n{report}");
    report["code"].take()
}

fn gets_each_verdict(kit: &Kit, shape: impl Fn(&str) -> String) {
    let with = |statement: &str| shape(&kit.function("stoneGame", &format!("{statement}\n{}", kit.linear)));
    let judged = |verdict, source: &str| expect(verdict, "stone-game", kit.extension, source);
    judged("accepted", &with(""));
    judged("wrong_answer", &with("").replace("> 0", ">= 0"));
    judged("time_limit", &with(kit.sleep));
    judged("memory_limit", &with(kit.hoard));
    judged("output_limit", &with(kit.flood));

    let line_of = |source: &str, text| source.lines().position(|line| line.contains(text)).unwrap() + 1;
    let names_line = |said: &Value, line: usize| {
        let said = said.as_str().unwrap();
        assert!([format!(":{line}"), format!("line {line}")].iter().any(|it| said.contains(it)), "{line}: {said}");
        assert!(!said.contains("/tmp") && !said.contains("/usr") && !said.contains("/build"), "{said}");
    };
    let crashing = with(kit.crash);
    names_line(&judged("runtime_error", &crashing)["error_output"], line_of(&crashing, kit.crash));
    let broken = with(&format!("{}1 +* ;", kit.indent));
    names_line(&judged("compile_error", &broken)["compiler_output"], line_of(&broken, "+*"));
}

fn memoised_recursion_passes(kit: &Kit) {
    for (problem, name, body) in [
        ("coins-in-a-line-ii", "firstWillWin", kit.memoised_coins),
        ("coins-margin", "coinsMargin", kit.memoised_coins),
        ("stone-game", "stoneGame", kit.memoised_stones),
        ("stone-game-margin", "stoneMargin", kit.memoised_stones),
    ] {
        expect("accepted", problem, kit.extension, &kit.function(name, body));
    }
}

macro_rules! for_each_language {
    ($($language:ident: $kit:expr),+) => {$(
        mod $language {
            use super::*;

            #[test]
            fn a_function_gets_each_verdict() {
                gets_each_verdict(&$kit, str::to_owned);
            }

            #[test]
            fn a_program_gets_each_verdict() {
                gets_each_verdict(&$kit, |function| $kit.program.replace("FUNCTION", function));
            }

            #[test]
            fn memoised_recursion_passes_all_but_the_linear_problem() {
                memoised_recursion_passes(&$kit);
            }

            #[test]
            fn the_linear_problem_needs_the_linear_solution() {
                expect("accepted", "stone-game-linear", $kit.extension, &$kit.function("stoneMargin", $kit.linear));
                expect("time_limit", "stone-game-linear", $kit.extension, &$kit.function("stoneMargin", $kit.quadratic));
            }
        }
    )+};
}

for_each_language! {
    c: kits::C, cpp: kits::CPP, java: kits::JAVA, python: kits::PYTHON, rust: kits::RUST, javascript: kits::JAVASCRIPT
}

#[test]
fn the_code_in_each_editorial_is_accepted() {
    for folder in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap() {
        let folder = folder.unwrap();
        let editorial = std::fs::read_to_string(folder.path().join("editorial.md")).unwrap();
        for (fence, extension) in [("```cpp\n", "cpp"), ("```java\n", "java"), ("```python\n", "py")] {
            assert!(editorial.contains(fence), "{folder:?} shows no {extension}");
            for block in editorial.split(fence).skip(1) {
                expect("accepted", folder.file_name().to_str().unwrap(), extension, block.split("```").next().unwrap());
            }
        }
    }
}
