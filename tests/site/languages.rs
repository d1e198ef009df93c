//! Every language, through `counterplay judge`.

mod habits;
mod java_25;
mod kits;
pub mod one_pile;
mod packages;
mod pasted;

use std::process::Command;

use serde_json::Value;

use crate::support::{counterplay, run};
use kits::Kit;

fn judge(problem: &str, extension: &str, source: &str) -> Value {
    judge_by(&mut counterplay(), problem, extension, source)
}

fn judge_by(command: &mut Command, problem: &str, extension: &str, source: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("solution.{extension}"));
    std::fs::write(&path, source).unwrap();
    let finished = run(command.args(["judge", problem, "--json"]).arg(path), "");
    serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("no report: {finished:?}"))
}

/// Gives the part of the report that is about code.
#[track_caller]
fn expect(verdict: &str, problem: &str, extension: &str, source: &str) -> Value {
    let mut report = judge(problem, extension, source);
    assert_eq!(report["verdict"], verdict, "{problem}\n{source}\n{report}");
    report["code"].take()
}

/// All but a time limit, which has tests of its own.
fn gets_each_verdict(kit: &Kit, shape: impl Fn(&str) -> String) {
    let with = |statement: &str| shape(&kit.function("stoneGame", &format!("{statement}\n{}", kit.linear)));
    let judged = |verdict, source: &str| expect(verdict, "stone-game", kit.extension, source);
    judged("accepted", &with(""));
    judged("wrong_answer", &with("").replace("> 0", ">= 0"));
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

fn sleeping_is_a_time_limit(kit: &Kit) {
    let folder = tempfile::tempdir().unwrap();
    let problem = one_pile::package(folder.path(), 0.5, 512);
    let function = kit.function("stoneGame", &format!("{}\n{}", kit.sleep, kit.linear));
    expect("time_limit", problem.to_str().unwrap(), kit.extension, &kit.program.replace("FUNCTION", &function));
}

/// The problems that ask only for the winner have the same games, on rows that are no longer and values no larger.
fn memoised_recursion_passes(kit: &Kit) {
    for (problem, name, body) in
        [("coins-margin", "coinsMargin", kit.memoised_coins), ("stone-game-margin", "stoneMargin", kit.memoised_stones)]
    {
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
                sleeping_is_a_time_limit(&$kit);
            }

            #[test]
            fn memoised_recursion_passes_on_the_longest_rows() {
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

fn editorials_are_accepted(language: &str, extension: &str) {
    let fence = format!("```{language}\n");
    for folder in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap() {
        let folder = folder.unwrap();
        if !folder.path().is_dir() {
            continue;
        }
        let editorial = std::fs::read_to_string(folder.path().join("editorial.md")).unwrap();
        assert!(editorial.contains(&fence), "{folder:?} shows no {language}");
        for block in editorial.split(&fence).skip(1) {
            expect("accepted", folder.file_name().to_str().unwrap(), extension, block.split("```").next().unwrap());
        }
    }
}

#[test]
fn the_cpp_in_each_editorial_is_accepted() {
    editorials_are_accepted("cpp", "cpp");
}

#[test]
fn the_java_in_each_editorial_is_accepted() {
    editorials_are_accepted("java", "java");
}

#[test]
fn the_python_in_each_editorial_is_accepted() {
    editorials_are_accepted("python", "py");
}
