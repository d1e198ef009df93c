//! The interactive built-in, and problems that are no row game.

use std::fs;

use serde_json::{Value, json};

use crate::code::judged;
use crate::support::Site;

const GREEDY: &str = include_str!("../../problems/beat-the-engine/submissions/wrong_answer/greedy.py");
const PERFECT: &str = include_str!("../../problems/beat-the-engine/submissions/accepted/table.py");

fn submit(site: &Site, problem: &str, source: &str) -> Value {
    submit_in(site, problem, "python", source)
}

fn submit_in(site: &Site, problem: &str, language: &str, source: &str) -> Value {
    let api = site.api("learner-1");
    let body = json!({"problem": problem, "kind": "code", "language": language, "source": source});
    judged(&api, api.post("/submissions", body).expect(201).location())
}

fn page_of(submission: &Value) -> String {
    format!("/submissions/{}", submission["id"].as_str().unwrap())
}

#[test]
fn a_lost_game_against_the_engine_is_replayed_and_the_jurys_message_is_for_staff() {
    let site = Site::start();
    let lost = submit(&site, "beat-the-engine", GREEDY);
    assert_eq!((&lost["verdict"], &lost["code"]["replay"]["row"]), (&json!("wrong_answer"), &json!([3, 9, 1, 2])));
    assert_eq!(lost["code"].get("judge_message"), None);
    assert!(!site.api("learner-1").get("/submissions").text.contains("judge_message"));

    let page = site.sign_in("learner-1").get(&page_of(&lost));
    assert_eq!(page.select("#replay tbody tr").len(), 4);
    assert!(page.text_of("#replay tbody tr").contains("cost 12"), "{}", page.text_of("#replay"));
    assert!(!page.has("#judge-message") && site.admin("admin-1").get(&page_of(&lost)).has("#judge-message"));
}

#[test]
fn an_editor_reads_the_jurys_message_on_their_own_work() {
    let site = Site::start();
    site.add_user("admin-1", "admin");
    let api = site.api("admin-1");
    let body = json!({"problem": "beat-the-engine", "kind": "code", "language": "python", "source": GREEDY});
    assert!(judged(&api, api.post("/submissions", body).expect(201).location())["code"]["judge_message"].is_string());
}

#[test]
fn an_interactive_program_that_misbehaves_gets_its_verdict_and_hangs_nothing() {
    let site = Site::start();
    for (source, verdict) in [
        ("pass", "wrong_answer"),
        ("raise SystemExit(3)", "runtime_error"),
        ("while True: print('left', flush=True)", "wrong_answer"),
        ("print('up', flush=True)\nimport sys\nsys.stdin.read()\nraise SystemExit(3)", "wrong_answer"),
        (&format!("{PERFECT}\nraise SystemExit(3)"), "runtime_error"),
        (PERFECT, "accepted"),
    ] {
        assert_eq!(submit(&site, "beat-the-engine", source)["verdict"], verdict, "{source}");
    }
    // In C, whose time limit is a third of Python's.
    let waiting = "#include <stdio.h>\nint main(void) { for (;;) getchar(); }";
    assert_eq!(submit_in(&site, "beat-the-engine", "c", waiting)["verdict"], "time_limit");
}

#[test]
fn no_starter_code_waits_for_the_end_of_an_interaction() {
    let site = Site::start();
    let api = site.api("learner-1");
    let offered = api.get("/problems/beat-the-engine/languages").json();
    assert_eq!(offered["items"].as_array().unwrap().len(), 6);
    for language in offered["items"].as_array().unwrap() {
        let id = &language["id"];
        let source = &language["starter"];
        let body = json!({"problem": "beat-the-engine", "kind": "code", "language": id, "source": source});
        assert_eq!(judged(&api, api.post("/submissions", body).location())["verdict"], "wrong_answer", "{id}");
    }
}

/// Imports "print the largest of a line of digits", with `more` files.
pub fn import_largest(site: &Site, more: &[(&str, &str)]) {
    import_largest_with(site, more, &["--publish"]);
}

pub fn import_largest_with(site: &Site, more: &[(&str, &str)], flags: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let validator =
        "import re, sys\nsys.exit(42 if re.fullmatch(r'-?\\d( -?\\d)*\\n', sys.stdin.read()) else 'only digits')";
    let files = [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Largest\nlimits: {time_limit: 2}\n"),
        ("statement/problem.en.md", "Print the largest digit."),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "2\n"),
        ("data/secret/1.in", "-1\n"),
        ("data/secret/1.ans", "-1\n"),
        ("input_validators/validate.py", validator),
        ("submissions/accepted/max.py", "print(max(map(int, input().split())))"),
    ];
    for (name, text) in files.iter().chain(more) {
        let path = folder.path().join("largest").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    site.command(&[&["problem", "import", folder.path().join("largest").to_str().unwrap()], flags].concat()).success();
}

fn suite(site: &Site, cases: &[(&str, &str)]) -> (Value, Value) {
    let api = site.api("learner-1");
    let report = judged(&api, crate::suites::submit(&api, "largest", cases).expect(201).location());
    (report["verdict"].clone(), report["score"].clone())
}

#[test]
fn test_cases_on_a_general_problem_are_validated_checked_and_scored() {
    let site = Site::start();
    let wrong = [
        ("submissions/wrong_answer/last.py", "print(input().split()[-1])"),
        ("submissions/wrong_answer/zero.py", "print(max(0, *map(int, input().split())))"),
    ];
    import_largest(&site, &wrong);
    assert_eq!(suite(&site, &[("2 1", "2")]), (json!("partial"), json!(50)));
    assert_eq!(suite(&site, &[("2 1", "2"), ("-3", "-3")]), (json!("accepted"), json!(100)));
    assert_eq!(suite(&site, &[("2 1", "1")]), (json!("wrong_answer"), json!(0)));

    let refused = site.sign_in("learner-1").post("/problems/largest/tests", &[("cases", "1\n=>\n1\n---\n10\n=>\n10")]);
    assert_eq!(refused.expect(422).alert(), "Case 2 (line 5) is outside the constraints: only digits");

    // As on a game, the right claims of a wrong suite are still told what they catch.
    let api = site.api("learner-1");
    let sent = crate::suites::submit(&api, "largest", &[("-3", "0"), ("2 1", "2")]).expect(201);
    let report = judged(&api, sent.location());
    assert_eq!((&report["score"], &report["suite"]["claims"][0]["reference"]), (&json!(0), &json!("-3")));
    let tried = report["suite"]["wrong_solutions"].as_array().unwrap();
    let caught: Vec<_> = tried.iter().map(|wrong| json!([wrong["name"], wrong["caught_by"]])).collect();
    assert_eq!(caught, [json!(["last.py", 2]), json!(["zero.py", null])]);
}

#[test]
fn a_trial_has_a_reference_result_only_on_a_legal_input() {
    let site = Site::start();
    import_largest(&site, &[]);
    let api = site.api("learner-1");
    let trial = |input| {
        let body = json!({"language": "python", "source": "print(input().split()[-1])", "input": input});
        let id = api.post("/problems/largest/trials", body).expect(201).json()["id"].clone();
        api.get(&format!("/trials/{}?wait=120", id.as_str().unwrap())).json()["report"].clone()
    };
    let legal = trial("2 1");
    assert_eq!([&legal["verdict"], &legal["output"], &legal["expected"]], ["wrong_answer", "1", "2"]);
    let illegal = trial("10");
    assert_eq!((&illegal["output"], &illegal["expected"]), (&json!("10"), &Value::Null));
    assert!(illegal["notes"].to_string().contains("outside the constraints: only digits"), "{illegal}");
}

#[test]
fn with_no_wrong_solutions_claims_are_checked_but_earn_nothing() {
    let site = Site::start();
    import_largest(&site, &[]);
    assert_eq!(suite(&site, &[("2 1", "2")]), (json!("partial"), json!(0)));
}

#[test]
fn a_checker_with_build_and_run_scripts_decides_and_any_other_status_is_a_judge_error() {
    let site = Site::start();
    let checker = "#include <stdio.h>\nint main(void) { int n = 0; scanf(\"%d\", &n); return n; }";
    let scripts = [
        ("output_validator/check.c", checker),
        ("output_validator/build", "#!/bin/sh\ngcc -w check.c -o check\n"),
        ("output_validator/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/check\" \"$@\"\n"),
        ("submissions/accepted/max.py", "print(42)"),
    ];
    import_largest(&site, &scripts);
    for (status, verdict) in [(42, "accepted"), (43, "wrong_answer"), (0, "judge_error"), (1, "judge_error")] {
        assert_eq!(submit(&site, "largest", &format!("print({status})"))["verdict"], verdict, "{status}");
    }
}

#[test]
fn a_checker_may_keep_its_main_in_a_header() {
    let site = Site::start();
    let files = [
        ("output_validator/check.c", "#include \"frame.h\"\nint decide(void) { return 42; }"),
        ("output_validator/frame.h", "int decide(void);\nint main(void) { return decide(); }"),
    ];
    import_largest(&site, &files);
    assert_eq!(submit(&site, "largest", "print('anything')")["verdict"], "accepted");
}
