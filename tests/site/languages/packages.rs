//! Packages whose settings and stray files decide a verdict. Each asks for twice a number.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::expect;
use crate::support::{Site, counterplay, run};

const DOUBLES: &str = "print(2 * int(input()))\n";
/// Goes on from the checker's own lines.
const COMPARES: &str = "\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)\n";

struct Package(TempDir);

impl Package {
    fn with(settings: &str, files: &[(&str, &str)]) -> Self {
        let package = Self(TempDir::new().unwrap());
        let usual = [
            ("problem.yaml", settings),
            (".timelimit", "5"),
            ("statement/problem.en.md", "Double it."),
            ("data/sample/1.in", "1\n"),
            ("data/sample/1.ans", "2\n"),
            ("data/secret/1.in", "21\n"),
            ("data/secret/1.ans", "42\n"),
            ("submissions/accepted/doubles.py", DOUBLES),
        ];
        for (name, text) in usual.iter().chain(files) {
            let path = package.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        package
    }

    fn checked_by(settings: &str, lines: &str, files: &[(&str, &str)]) -> Self {
        let checker = format!("import sys\n{lines}{COMPARES}");
        Self::with(settings, &[&[("output_validators/check.py3", checker.as_str())], files].concat())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("double")
    }

    #[track_caller]
    fn gives(&self, verdict: &str, extension: &str, source: &str) -> String {
        let code = expect(verdict, self.path().to_str().unwrap(), extension, source);
        code["compiler_output"].as_str().unwrap_or_default().to_owned()
    }

    fn refusal(&self) -> String {
        run(counterplay().args(["problem", "verify"]).arg(self.path()), "").failure()
    }

    fn import_into(&self, site: &Site) {
        site.command(&["problem", "import", self.path().to_str().unwrap(), "--publish"]).success();
    }
}

#[test]
fn a_checker_is_found_among_documents_and_gets_its_flags_as_written() {
    let flags = ("data/testdata.yaml", "output_validator_flags: [1e9, 010, off]");
    let lines = "assert sys.argv[4:] == ['y', '1e9', '010', 'off']";
    let readme = ("output_validators/README.md", "It compares tokens.");
    Package::checked_by("validation: custom\nvalidator_flags: y", lines, &[flags, readme])
        .gives("accepted", "py", DOUBLES);

    let scripted = [("output_validator/README", "It accepts."), ("output_validator/check/run", "exit 42")];
    Package::with("problem_format_version: 2025-09", &scripted).gives("accepted", "py", "print(0)");
    // A program in a language that we lack is no document.
    Package::checked_by("validation: custom", "", &[("output_validators/more.go", "")]).gives(
        "judge_error",
        "py",
        DOUBLES,
    );
}

#[test]
fn names_and_constants_are_shown_as_written() {
    let settings = "problem_format_version: 2025-09\nname: Y\nlimits: {memory: 0x100}
constants: {letter: n, price: &price 1.50, again: *price, most: {value: 1e9}, y: 007}";
    let statement = ("statement/problem.en.md", "{{letter}} {{price}} {{again}} {{most}} {{y}}.");
    let site = Site::start();
    Package::with(settings, &[statement]).import_into(&site);
    let page = site.learner("learner-1").get("/problems/double");
    assert_eq!(page.text_of("h1"), "Y");
    assert!(page.text.contains("n 1.50 1.50 1e9 007.") && page.text.contains("256 MiB"), "{}", page.text);
    assert!(Package::with("allow_file_writing: yes", &[]).refusal().contains("file writing"));
}

#[test]
fn samples_may_be_worth_nothing_where_the_checker_gives_scores() {
    let lines = "print(0 if open(sys.argv[1]).read() == '1\\n' else 100, file=open(sys.argv[3] + 'score.txt', 'w'))";
    let groups = [("data/testdata.yaml", "range: 0 100"), ("data/sample/testdata.yaml", "accept_score: 0\nrange: 0 0")];
    Package::checked_by("type: scoring\nvalidation: custom score", lines, &groups).gives("accepted", "py", DOUBLES);
}

#[test]
fn a_later_tolerance_replaces_an_earlier_one_only_in_the_legacy_format() {
    let flags = [("data/testdata.yaml", "output_validator_flags: float_tolerance 1e-6 float_absolute_tolerance 0.1")];
    let legacy = Package::with("validator_flags: float_relative_tolerance 0.5", &flags);
    legacy.gives("accepted", "py", "print(2 * int(input()) + 0.09)");
    legacy.gives("wrong_answer", "py", "print(2 * int(input()) + 0.11)");
    assert!(Package::with("problem_format_version: 2025-09", &flags).refusal().contains("set already"));
}

#[test]
fn a_compiler_is_held_to_the_packages_limits_and_never_passes_the_servers() {
    let endless = "constexpr long spin(long n) { long x = 0; for (long i = 0; i < 400; i++) for (long j = 0; j < 999; j++) x += n; return x; }
        template <long n> constexpr long all = spin(n) + all<n - 1>;
        template <> constexpr long all<0> = 0;
        int main() { return all<800> == 0; }";
    let said = Package::with("limits: {compilation_time: 1}", &[]).gives("compile_error", "cpp", endless);
    assert!(said.contains("time limit of 1 s"), "{said}");
    let said = Package::with("limits: {compilation_memory: 16}", &[]).gives("compile_error", "cpp", endless);
    assert!(said.contains("memory limit of 16 MiB"), "{said}");

    let generous = Package::with("limits: {compilation_time: 600}", &[]);
    let mut command = counterplay();
    command.env("COUNTERPLAY_COMPILE_SECONDS", "1");
    let report = super::judge_by(&mut command, generous.path().to_str().unwrap(), "cpp", endless);
    assert!(report["code"]["compiler_output"].as_str().unwrap().contains("time limit of 1 s"), "{report}");
}

#[test]
fn a_checker_is_held_to_the_packages_limits() {
    let lines = "import time
printed = sys.stdin.read().strip()
while printed == 'time' and time.process_time() < 2: pass
if printed == 'memory': held = b'x' * (200 << 20)
if printed == 'output': print('x' * (2 << 20), file=sys.stderr)
sys.exit(42)";
    let settings = "validation: custom\nlimits: {validation_time: 1, validation_memory: 100, validation_output: 1}";
    let limited = Package::checked_by(settings, lines, &[]);
    limited.gives("accepted", "py", DOUBLES);
    for costly in ["time", "memory", "output"] {
        limited.gives("judge_error", "py", &format!("print('{costly}')"));
    }
}

#[test]
fn a_source_over_the_packages_limit_is_handed_back_and_the_limits_are_exported() {
    let limits = [
        "code: 1",
        "compilation_time: 90",
        "compilation_memory: 2048",
        "validation_time: 7",
        "validation_memory: 300",
        "validation_output: 2",
    ];
    let package = Package::with(&format!("limits: {{{}}}", limits.join(", ")), &[]);
    let of_size = |bytes: usize| format!("{DOUBLES}{}", "#".repeat(bytes - DOUBLES.len()));
    assert!(package.gives("compile_error", "py", &of_size(1025)).contains("limit is 1 KiB"));

    let site = Site::start();
    package.import_into(&site);
    let learner = site.learner("learner-1");
    assert!(learner.get("/problems/double").text_of("#source-help").contains("at most 1 KiB"));
    let send = |source: &str| learner.post("/problems/double/code", &[("language", "python"), ("source", source)]);
    let refused = send(&of_size(1025));
    assert!(refused.alert().contains("1025 bytes") && refused.alert().contains("1 KiB"), "{}", refused.alert());
    assert_eq!(refused.field("source"), of_size(1025));
    assert!(send(&of_size(1024).replace('\n', "\r\n")).location().starts_with("/submissions/"));

    let exported = package.0.path().join("exported");
    site.command(&["problem", "export", "double", exported.to_str().unwrap()]).success();
    let settings = fs::read_to_string(exported.join("problem.yaml")).unwrap();
    assert!(limits.iter().all(|limit| settings.contains(&format!("  {limit}\n"))), "{settings}");
}
