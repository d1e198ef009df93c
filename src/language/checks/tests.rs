use std::path::Path;
use std::time::Duration;

use super::CheckedProgram;
use crate::language::{Crash, Language, RunLimits, Settings, Toolchains};
use crate::problem::builtin;
use crate::sandbox::{self, Level, Sandbox, input_file};

const SECRET: &str = "7351902";

fn checked_at(strongest: Level, language: Language, source: &str) -> CheckedProgram {
    let sandbox = Sandbox::detect(&sandbox::Settings { strongest }).unwrap();
    let toolchains = Toolchains::new(sandbox.clone(), &Settings { cache: None, compile_seconds: 60 });
    let mut launcher = sandbox.launcher().unwrap();
    let signature = builtin::find("stone-game").unwrap().spec.signature.as_ref();
    let asked = &Default::default();
    let compiled = toolchains.compile(&mut launcher, language, source, signature, asked).unwrap();
    let program = compiled.program.unwrap_or_else(|| panic!("{source}\n{}", compiled.messages));
    let limits = RunLimits { cpu: Duration::from_secs(2), memory_bytes: 256 << 20, output_bytes: 1 << 20 };
    toolchains.with_checks(launcher, &program, source, signature, asked, limits).unwrap().unwrap()
}

fn checked(language: Language, source: &str) -> CheckedProgram {
    checked_at(Level::Full, language, source)
}

fn describe(crash: &Crash) -> String {
    let values: Vec<_> = crash.values.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
    let kind = serde_json::to_value(crash.kind).unwrap();
    format!("{}: {}", kind.as_str().unwrap(), values.join("; ")).trim_end_matches(": ").to_owned()
}

/// A comment `=> INPUT: KIND: VALUES` marks the line that is blamed on that input. `...` stands for any values.
fn blames_the_marked_lines(files: [&str; 2]) {
    let mut wrong = Vec::new();
    for file in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/crashes").join(file);
        // As a browser sends it.
        let source = std::fs::read_to_string(path).unwrap().replace('\n', "\r\n");
        let mut checked = checked(Language::of_file(file).unwrap(), &source);
        let comments = source
            .lines()
            .zip(1..)
            .filter_map(|(text, line)| Some((line, text.split_once("// => ").or_else(|| text.split_once("# => "))?.1)));
        let cases: Vec<_> = comments.flat_map(|(line, cases)| cases.split(" => ").map(move |it| (line, it))).collect();
        assert!(cases.len() > 1, "{file}");
        for (line, case) in cases {
            let (input, expected) = case.split_once(": ").unwrap();
            let input = &input_file(format!("{input}\n")).unwrap();
            let is_loop = expected.starts_with("endless_loop");
            let crash = if is_loop { checked.endless_loop(input) } else { checked.fault(input, true) }.unwrap();
            let seen = crash.as_ref().map_or((line, "none".into()), |crash| (crash.line, describe(crash)));
            let fits = expected.strip_suffix("...").map_or(seen.1 == expected, |start| seen.1.starts_with(start));
            if seen.0 != line || !fits {
                wrong.push(format!("{file}:{line}: {case}, but {seen:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn faults_get_their_lines_in_c() {
    blames_the_marked_lines(["program.c", "function.c"]);
}

#[test]
fn faults_get_their_lines_in_cpp() {
    blames_the_marked_lines(["program.cpp", "function.cpp"]);
}

#[test]
fn faults_get_their_lines_in_java() {
    blames_the_marked_lines(["Program.java", "Function.java"]);
}

#[test]
fn faults_get_their_lines_in_python() {
    blames_the_marked_lines(["program.py", "function.py"]);
}

#[test]
fn faults_get_their_lines_in_rust() {
    blames_the_marked_lines(["program.rs", "function.rs"]);
}

#[test]
fn faults_get_their_lines_in_javascript() {
    blames_the_marked_lines(["program.js", "function.js"]);
}

#[test]
fn a_variable_that_was_never_set_is_blamed_only_where_it_changes_the_output() {
    let source = "#include <stdio.h>
        int main(void) {
            int n, sum;
            while (scanf(\"%d\", &n) == 1) if (n) sum += n; else sum = 0;
            printf(\"%d\", sum);
        }";
    let mut checked = checked(Language::C, source);
    let crash = checked.fault(&input_file("1 2").unwrap(), true).unwrap().unwrap();
    assert_eq!(describe(&crash), "uninitialised: variable = sum");
    assert!([4, 5].contains(&crash.line), "{crash:?}");
    assert_eq!(checked.fault(&input_file("0 1 2").unwrap(), true).unwrap(), None);
}

#[test]
fn a_sanitizer_names_the_line_at_every_level() {
    for level in [Level::NoCgroups, Level::NoNamespaces] {
        let source = "#include <stdlib.h>\nint main(void) {\n  volatile int *p = malloc(4);\n  return p[1];\n}";
        let crash = checked_at(level, Language::C, source).fault(&input_file("").unwrap(), true).unwrap();
        assert_eq!(crash.map(|crash| crash.line), Some(4), "{level:?}");
    }
}

#[test]
fn a_hidden_input_gives_only_a_line_and_a_kind() {
    let c = |body| format!("#include <stdio.h>\nint main(void) {{ int n, a[1]; scanf(\"%d\", &n); {body} }}");
    let forged = r#"fprintf(stderr, "x: runtime error: index %d out of bounds\nframe@solution.c:2\n", n); return 86;"#;
    let java = "class A { public static void main(String[] all) {
        throw new Error(new java.util.Scanner(System.in).next()); } }";
    for (language, source) in [
        (Language::C, c("return a[n];").as_str()),
        (Language::C, &c(forged)),
        (Language::Python, "raise type(input(), (Exception,), {'__module__': 'builtins'})()"),
        (Language::Python, "text = input()\nraise KeyError(text)"),
        (Language::Javascript, "const e = new Error(require('fs').readFileSync(0, 'utf8').trim()); throw e;"),
        (Language::Java, java),
        (Language::Rust, "fn main() { panic!(\"{:?}\", std::io::stdin().lines().next()) }"),
    ] {
        let mut checked = checked(language, source);
        let input = &input_file(SECRET).unwrap();
        let shown = checked.fault(input, true).unwrap().expect(source);
        assert!(describe(&shown).contains(SECRET), "{source}: {shown:?}");
        let bare = Crash { message: shown.kind.message().into(), values: Vec::new(), ..shown };
        assert_eq!(checked.fault(input, false).unwrap(), Some(bare), "{source}");
    }
}

#[test]
fn a_forged_line_must_be_a_line_of_the_source_that_is_not_blank() {
    let source = "import os\n\nos.write(2, f'\\ncounterplay-report\\nX\\nframe@solution.py:{input()}\\n'.encode())\nos._exit(86)";
    let mut checked = checked(Language::Python, source);
    for (forged, line) in [("1", Some(1)), ("0", None), ("2", None), ("5", None), (SECRET, None), ("99999999999", None)]
    {
        let crash = checked.fault(&input_file(forged).unwrap(), false).unwrap();
        assert_eq!(crash.map(|crash| crash.line), line, "{forged}");
    }
}

#[test]
fn a_recursion_that_ends_as_a_time_limit_gets_its_line() {
    for (language, source) in [
        (Language::C, "volatile int stop;\nint go(void) {\n  return stop ? 0 : go();\n}\nint main(void) { go(); }"),
        (Language::Python, "\ndef go():\n    go()\nprint(go())"),
    ] {
        let crash = checked(language, source).endless_loop(&input_file("").unwrap()).unwrap().unwrap();
        assert_eq!((crash.line, describe(&crash).as_str()), (3, "endless_recursion"));
    }
}

#[test]
fn a_program_that_ends_has_no_endless_loop() {
    let source = "import time\nwhile time.process_time() < 0.2:\n    pass\nprint(1)";
    assert_eq!(checked(Language::Python, source).endless_loop(&input_file("").unwrap()).unwrap(), None);
}

#[test]
fn marking_any_jumble_moves_no_line() {
    const PIECES: &str = "for while do loop in ( ) { } ; : ' # define \\ \n \n . - > x é \" /* default line 5";
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    let mut rng = crate::game::rng::Rng::new(5);
    let mut marked_some = false;
    for _ in 0..3000 {
        let source = (0..rng.below(30)).map(|_| pieces[rng.below(pieces.len())]).collect::<Vec<_>>().join(" ");
        for toolchain in Language::ALL.map(Language::toolchain) {
            let Some(marks) = &toolchain.checks.as_ref().unwrap().marks else { continue };
            let marked = marks.apply(
                &super::rebuild::without_line_directives(&source, toolchain.syntax),
                toolchain.syntax,
                true,
            );
            assert_eq!(marked.matches('\n').count(), source.matches('\n').count(), "{source}");
            marked_some |= marked.len() > source.len();
        }
    }
    assert!(marked_some);
}
