//! `problem verify` and `problem import`, and their pages, on a small package: double a number.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Site, counterplay, run, wait_for};

const DOUBLES: &str = "print(2 * int(input()))\n";
const SQUARES: &str = "print(int(input()) ** 2)\n";
const VALIDATOR: &str =
    "import re, sys\nsys.exit(42 if re.fullmatch(rb'[1-9]\\n', sys.stdin.buffer.read()) else 'one digit, please')\n";
const PACKAGE: [(&str, &str); 11] = [
    ("problem.yaml", "name: Double\n"),
    ("problem_statement/problem.en.tex", "\\problemname{Double}\nPrint twice $n$.\n"),
    ("data/sample/1.in", "2\n"),
    ("data/sample/1.ans", "4\n"),
    ("data/secret/1.in", "3\n"),
    ("data/secret/1.ans", "6\n"),
    ("data/secret/2.in", "9\n"),
    ("data/secret/2.ans", "18\n"),
    ("input_validators/digit.py", VALIDATOR),
    ("submissions/accepted/doubles.py", DOUBLES),
    ("submissions/wrong_answer/squares.py", SQUARES),
];

struct Package(TempDir);

impl Package {
    fn with(changes: &[(&str, &str)]) -> Self {
        let package = Self(TempDir::new().unwrap());
        for (name, text) in PACKAGE.iter().chain(changes) {
            let path = package.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        package
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("double")
    }

    /// The report, once it is seen to agree with the exit status.
    fn verify(&self) -> Value {
        let finished = run(counterplay().args(["problem", "verify", "--json"]).arg(self.path()), "");
        let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
        assert_eq!(report["ok"], finished.status.success());
        report
    }
}

fn messages(report: &Value, level: &str, check: &str) -> String {
    let findings = report["findings"].as_array().unwrap().iter();
    let wanted = findings.filter(|finding| finding["level"] == level && finding["check"] == check);
    wanted.map(|finding| finding["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

fn solution<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found = report["solutions"].as_array().unwrap().iter().find(|solution| solution["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not in {report:#}"))
}

#[test]
fn a_sound_package_verifies_and_a_language_that_is_missing_is_listed_as_not_run() {
    let report = Package::with(&[
        ("submissions/accepted/doubles.lisp", "(print (* 2 (read)))"),
        ("submissions/run_time_error/divides.py", "print(1 // 0)\n"),
    ])
    .verify();
    assert_eq!((&report["ok"], &report["valid_inputs"]), (&json!(true), &json!(3)), "{report:#}");
    assert_eq!(report["time_limit_derived"], true);
    assert_eq!(report["not_run"][0]["name"], "accepted/doubles.lisp");
    assert_eq!(solution(&report, "run_time_error/divides.py")["verdict"], "runtime_error");
    assert_eq!(solution(&report, "wrong_answer/squares.py")["test"], "secret/1");
    assert_eq!(messages(&report, "warning", "lax_validator"), "");
}

#[test]
fn a_checktestdata_script_validates_and_one_that_cannot_be_run_is_passed_over() {
    let report = Package::with(&[
        ("input_validators/endless.ctd", "WHILE(1 == 1) END"),
        ("input_validators/small.ctd", "INT(1, 5) NEWLINE"),
        ("input_validators/unknown.ctd", "INT(1, 9)\nNEWLINES"),
    ])
    .verify();
    assert_eq!(
        messages(&report, "error", "inputs"),
        "The input of secret/2 is refused by small.ctd: line 1, column 1: 9 is not from 1 to 5 (line 1 of the script)"
    );
    assert_eq!(report["valid_inputs"], 2);
    assert_eq!(
        report["not_run"],
        json!([
            {"name": "The input validator unknown.ctd", "reason": "line 2: expected a command, but found \"NEWLINES\""},
            {"name": "The input validator endless.ctd", "reason": "the script takes too many steps"},
        ])
    );
}

#[test]
fn the_terminal_gets_a_line_for_each_solution_and_finding() {
    let package = Package::with(&[
        ("submissions/accepted/<b>.py", SQUARES),
        ("submissions/accepted/doubles.lisp", "(print (* 2 (read)))"),
    ]);
    let said = run(counterplay().args(["problem", "verify"]).arg(package.path()), "").stdout;
    let without_times = regex::Regex::new(r" +\d+ ms").unwrap().replace_all(&said, " _ ms");
    let lines: Vec<_> = without_times.lines().collect();
    assert_eq!(lines[..2], ["Double", "3 of 3 inputs pass validation."], "{said}");
    let solutions = [
        "",
        "  FAILED  accepted/<b>.py _ ms  Wrong answer on secret/1",
        "  ok      accepted/doubles.py _ ms  Accepted",
        "  ok      wrong_answer/squares.py _ ms  Wrong answer on secret/1",
    ];
    assert_eq!(lines[3..7], solutions, "{said}");
    assert!(lines[7].starts_with("  not run accepted/doubles.lisp: "), "{said}");
    assert!(lines[9..].iter().any(|line| line.starts_with("Error [solutions]: ")), "{said}");
}

#[test]
fn each_fault_of_a_package_is_named_with_its_test() {
    let report = Package::with(&[
        ("data/secret/3.in", "10\n"),
        ("data/secret/3.ans", "20\n"),
        ("data/secret/4.in", "9\n"),
        ("data/secret/4.ans", "18\n"),
        ("submissions/accepted/squares.py", SQUARES),
        ("submissions/accepted/broken.c", "int main( {"),
        ("submissions/wrong_answer/doubles.py", DOUBLES),
        ("submissions/time_limit_exceeded/quick.py", DOUBLES),
    ])
    .verify();
    assert_eq!(report["ok"], false);
    for (level, check, expected) in [
        ("error", "inputs", "secret/3 is refused by digit.py: one digit, please"),
        ("error", "programs", "accepted/broken.c: it does not compile"),
        ("error", "solutions", "accepted/squares.py gets “Wrong answer” on the test secret/1"),
        ("error", "solutions", "wrong_answer/doubles.py should give a wrong answer"),
        ("error", "solutions", "time_limit_exceeded/quick.py should exceed the time limit"),
        ("warning", "duplicate_input", "secret/4 repeats secret/2"),
    ] {
        assert!(messages(&report, level, check).contains(expected), "{expected} is not in {report:#}");
    }
}

#[test]
fn a_given_time_limit_must_leave_a_margin_on_both_sides() {
    let burning = |seconds| {
        format!("import time\nn = int(input())\nwhile n == 9 and time.process_time() < {seconds}: pass\nprint(2 * n)\n")
    };
    let report = Package::with(&[
        ("problem.yaml", "name: Double\nlimits:\n  time_multiplier: 2\n"),
        (".timelimit", "0.5\n"),
        ("submissions/accepted/close.py", &burning(0.3)),
        ("submissions/time_limit_exceeded/barely.py", &burning(0.55)),
        ("submissions/time_limit_exceeded/endless.py", &burning(99.0)),
    ])
    .verify();
    let margins = messages(&report, "error", "time_margin");
    assert!(margins.contains("close.py uses") && margins.contains("barely.py takes only"), "{report:#}");
    assert!(!margins.contains("endless.py") && !margins.contains("doubles.py"), "{margins}");
    assert_eq!(messages(&report, "error", "solutions"), "");
}

#[test]
fn a_derived_limit_leaves_room_for_a_slow_wrong_solution_in_the_later_format() {
    let settings = "problem_format_version: 2025-09\nname: Double\nlimits:\n  time_resolution: 0.01\n";
    let slow = "import time\nn = int(input())\nwhile n == 3 and time.process_time() < 0.3: pass\nprint(n * n)\n";
    let report = Package::with(&[("problem.yaml", settings), ("submissions/wrong_answer/squares.py", slow)]).verify();
    assert!(report["ok"] == true && report["time_limit_ms"].as_u64().unwrap() >= 500, "{report:#}");
}

#[test]
fn a_checker_that_exits_with_zero_is_a_judge_error_and_a_lax_validator_is_a_warning() {
    let report = Package::with(&[
        ("problem.yaml", "name: Double\nvalidation: custom\n"),
        ("output_validators/silent.py", "pass\n"),
        ("input_validators/digit.py", "raise SystemExit(42)\n"),
    ])
    .verify();
    for name in ["accepted/doubles.py", "wrong_answer/squares.py"] {
        let solution = solution(&report, name);
        assert_eq!((&solution["verdict"], &solution["as_expected"]), (&json!("judge_error"), &json!(false)));
    }
    assert!(messages(&report, "warning", "lax_validator").contains("binary junk"));
}

#[test]
fn judge_takes_the_path_of_a_package() {
    let package = Package::with(&[]);
    let judge = |source| run(counterplay().arg("judge").arg(package.path()).arg(package.path().join(source)), "");
    assert!(judge("submissions/accepted/doubles.py").success().starts_with("Accepted"));
    assert!(judge("submissions/wrong_answer/squares.py").stdout.starts_with("Wrong answer"));
}

#[test]
fn an_import_under_a_taken_slug_leaves_nothing_unless_it_replaces() {
    let data = TempDir::new().unwrap();
    let import = |package: &Package, flags: &[&str]| {
        run(
            counterplay().args(["problem", "import"]).arg(package.path()).args(flags).arg("--data").arg(data.path()),
            "",
        )
    };
    let stored_files = || fs::read_dir(data.path().join("files")).unwrap().count();
    assert_eq!(import(&Package::with(&[]), &[]).success(), "double\n");
    let before = stored_files();

    let changed = Package::with(&[("data/secret/3.in", "7\n"), ("data/secret/3.ans", "14\n")]);
    assert!(import(&changed, &[]).failure().contains("“double” already"));
    assert!(import(&changed, &["--slug", "stone-game"]).failure().contains("“stone-game” already"));
    assert_eq!(stored_files(), before);
    assert!(import(&changed, &["--replace"]).stderr.contains("as version 2"));
    assert!(stored_files() > before);
}

#[test]
fn an_instructor_uploads_verifies_publishes_and_downloads_a_package() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in PACKAGE.iter().chain(&[("problem.yaml", "name: Double\nflavour: plain\n")]).skip(1) {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let archive = archive.finish().unwrap().into_inner();
    let site = Site::start();
    let instructor = site.instructor("instructor-1");
    let learner = site.learner("learner-1");

    let refused = instructor.upload("/admin/import", &[("slug", "twice")], &[("package", "double.zip", b"no archive")]);
    assert!(refused.has("[role=alert]") && refused.field("slug") == "twice");
    let imported = instructor.upload("/admin/import", &[], &[("package", "double.kpp", &archive)]).expect(200);
    assert!(imported.text_of("#warnings").contains("flavour"));
    learner.get("/problems/double").expect(404);

    let started = instructor.post("/admin/problems/double/verify", &[]);
    let page = wait_for("it is verified", || Some(started.follow()).filter(|page| !page.has("#running")));
    assert!(page.text_of("#summary").starts_with("Verified"), "{page:?}");
    assert_eq!(page.select("#solutions tbody tr").len(), 2);
    assert!(page.has("form[action$=published]"));
    instructor.post("/admin/problems/double/published", &[("published", "true")]).expect(303);
    learner.get("/problems/double").expect(200);

    let exported = instructor.get("/admin/problems/double/export").expect(200);
    assert_eq!(exported.header("content-disposition"), Some("attachment; filename=\"double.zip\""));
}
