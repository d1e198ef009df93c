use std::time::Duration;

use super::tool::Tool;
use super::*;
use crate::problem::signature::{Parameter, Signature, Type};
use crate::sandbox::{self, Ending, Sandbox};

const VALUES: [(Type, &str); 8] = [
    (Type::Bool, "false"),
    (Type::Int, "-2147483648"),
    (Type::Long, "-9007199254740993"),
    (Type::Double, "-1.500000000"),
    (Type::String, "naïve"),
    (Type::IntArray, "2 -1 7"),
    (Type::LongArray, "1 9007199254740993"),
    (Type::StringArray, "2 a bc"),
];

/// The starter code, filled in to return one of its arguments.
fn returning(language: Language, signature: &Signature, name: &str, is_array: bool) -> String {
    let statement = match language {
        Language::C if is_array => format!("*returnSize = {name}Size; return {name};\n"),
        _ => format!("return {name};\n"),
    };
    let blank = if language == Language::Python { "pass\n" } else { "    \n" };
    language.starter(Some(signature)).replacen(blank, &statement, 1)
}

#[test]
fn every_type_goes_in_and_comes_out_in_every_language() {
    let sandbox = Sandbox::detect(&sandbox::Settings::default()).unwrap();
    let toolchains = Toolchains::new(sandbox.clone(), &Settings { cache: None, compile_seconds: 60 });
    let launcher = &mut sandbox.launcher().unwrap();
    let parameters: Vec<_> =
        VALUES.iter().enumerate().map(|(i, &(kind, _))| Parameter { name: format!("given{i}"), kind }).collect();
    let case = VALUES.map(|(_, text)| text).join("\n");
    for language in Language::ALL {
        for (parameter, (returns, text)) in parameters.iter().zip(VALUES) {
            let signature = Signature::new("pickOne", parameters.clone(), returns);
            let source = returning(language, &signature, &parameter.name, returns.depth() == 1);
            let compiled =
                toolchains.compile(launcher, language, &source, Some(&signature), &Default::default()).unwrap();
            let program = compiled.program.unwrap_or_else(|| panic!("{source}\n{}", compiled.messages));
            let input = sandbox::input_file(format!("2\n{case}\n{case}")).unwrap();
            let limits = RunLimits { cpu: Duration::from_secs(10), memory_bytes: 256 << 20, output_bytes: 1024 };
            let run = program.run(launcher, input, limits).unwrap();
            let seen = (run.ending, String::from_utf8_lossy(&run.output).into_owned());
            assert_eq!(seen, (Ending::Exited(0), format!("{text}\n{text}\n")), "{source}\n{}", run.error_output);
        }
    }
}

#[test]
fn a_language_has_one_name_in_json_and_in_forms() {
    for language in Language::ALL {
        assert_eq!(serde_json::to_value(language).unwrap(), language.id());
    }
}

/// All that the server does with a source before the sandbox has it. Gives whether it is a function.
fn scan(language: Language, source: &str) -> Result<bool, String> {
    let toolchain = language.toolchain();
    let signature = crate::problem::builtin::find("stone-game").unwrap().spec.signature.as_ref();
    let tool = &Tool { program: "tool".into(), home: "tool".into(), options: vec![] };
    Ok(toolchain.build_of(tool, &tokens::clean(source, toolchain.syntax), signature, false)?.is_function)
}

#[test]
fn the_longest_and_deepest_source_is_scanned_in_linear_work_on_a_small_stack() {
    let scan_all = || {
        for (language, function, filler) in [
            (Language::C, "int stoneGame() {} int main() {}", "a("),
            (Language::C, "int stoneGame() {}", "#if 1\n"),
            (Language::Cpp, "int stoneGame() {}", "int stoneGame();"),
            (Language::Cpp, "int stoneGame() {} int main() {}", "cin.tie("),
            (Language::Java, "int stoneGame() {}", "class A { void main() {} "),
            (Language::Java, "int stoneGame() {}", "a<"),
            (Language::Python, "def stoneGame(): pass\n", "a = stdin.read\n"),
            (Language::Rust, "fn stoneGame() {}", "/* "),
            (Language::Javascript, "function stoneGame() {}", "stoneGame({"),
        ] {
            let source = function.to_owned() + &filler.repeat((256 << 10) / filler.len());
            tokens::LOOKUPS.set(0);
            assert_eq!(scan(language, &source), Ok(true), "{filler}");
            assert!(tokens::LOOKUPS.get() < 200 * source.len(), "{filler}: {}", tokens::LOOKUPS.get());
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(scan_all).unwrap().join().unwrap();
}

#[test]
fn any_jumble_of_source_is_classified_without_a_panic() {
    const PIECES: &str = "stoneGame stone_game class Solution main def fn impl ( ) { } [ ] < > \" ' ` \"\"\" /* */ // # \\ \n \t \
                          é 𝄞 ; : , = => . r#\" R\"( package public void cin input self import IO String define ifdef else endif stdin \u{a0}";
    let pieces: Vec<&str> = PIECES.split(' ').chain([" "; 8]).collect();
    let mut rng = crate::game::rng::Rng::new(3);
    let mut functions_found = 0;
    for _ in 0..4000 {
        let source: String = (0..rng.below(30)).map(|_| pieces[rng.below(pieces.len())]).collect();
        for language in Language::ALL {
            functions_found += usize::from(scan(language, &source) == Ok(true));
        }
    }
    assert!(functions_found > 0);
}

#[test]
fn an_older_jdk_says_which_java_a_source_needs() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("release"), "JAVA_VERSION=\"21.0.2\"\n").unwrap();
    let tool = &Tool { program: home.path().join("bin/javac"), home: home.path().into(), options: vec![] };
    let classic = |body| format!("class A {{ public static void main(String... all) {{ {body} }} }}");
    for (source, needs) in [
        ("void main() {}".to_owned(), Some("compact source file")),
        ("class A { void main() {} }".to_owned(), Some("public static void main")),
        ("class A { static void main(String[] args) {} }".to_owned(), Some("public static void main")),
        (format!("import module java.base; {}", classic("")), Some("import module")),
        (classic("IO.println(1);"), Some("`IO`")),
        (format!("class IO {{}} {}", classic("IO.println(1);")), None),
        (format!("public class B {{ void main() {{}} }} {}", classic("new B().main();")), None),
        ("interface A { static void main(String[] args) {} }".to_owned(), None),
    ] {
        let source = source + "\n";
        match (builtin::JAVA.build_of(tool, &source, None, false).map(|build| build.entry), needs) {
            (Ok(entry), None) => assert_eq!(entry, "A", "{source}"),
            (Err(said), Some(feature)) => {
                assert!(["needs Java 25", feature, "has Java 21"].iter().all(|it| said.contains(it)), "{said}");
            }
            (built, _) => panic!("{source}: {built:?}"),
        }
    }
}
