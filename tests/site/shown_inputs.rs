//! What becomes of a failing input once it is found: how it is shown, run again, offered to later searches and locked.

mod exchanges;
mod leads;

use std::fs;

use serde_json::{Value, json};

use crate::code::judged;
use crate::support::{Api, Class, Client, Reply, Site, texts};

const RIGHT: &str = "input()\nprint(sum(map(int, input().split())))\n";
/// Right on the sample, which has no negative value.
const DROPS_SIGNS: &str = "input()\nprint(sum(abs(int(word)) for word in input().split()))\n";
const VALIDATOR: &str = r"import re, sys
match = re.fullmatch(r'([1-9])\n((?:0|-?[1-9]\d{0,8})(?: (?:0|-?[1-9]\d{0,8}))*)\n', sys.stdin.read())
sys.exit(42 if match and len(match[2].split()) == int(match[1]) else 43)";
const VALIDATED: (&str, &str) = ("input_validators/validate.py", VALIDATOR);
const SORTING: &str = r#"title = "Sorting"
summary = "Sort some numbers."
difficulty = "easy"
tags = []
hints = []
limits = { time_ms = 2000 }
tests = [{ name = "one", input = "1\n3\n3 1 2\n", answer = "3 1 2 3\n" }]
[signature]
name = "ordered"
parameters = [{ name = "nums", type = "int_array" }]
returns = "int_array"
constraints = ["1 <= nums.length <= 9", "1 <= nums[i] <= 9"]
"#;

/// Publishes the problem `total`, which asks for the sum of some numbers.
fn import_total(site: &Site, more: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Total\nlimits: {time_limit: 2}\n"),
        ("statement/problem.en.md", "Print the sum."),
        ("data/sample/1.in", "2\n1 2\n"),
        ("data/sample/1.ans", "3\n"),
        ("data/secret/1.in", "3\n-5 918273645 0\n"),
        ("data/secret/1.ans", "918273640\n"),
        ("data/secret/2.in", "1\n-999999999\n"),
        ("data/secret/2.ans", "-999999999\n"),
        ("submissions/accepted/sum.py", RIGHT),
    ];
    for (name, text) in files.iter().chain(more) {
        let path = folder.path().join("total").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    site.command(&["problem", "import", folder.path().join("total").to_str().unwrap(), "--publish"]).success();
}

/// The explained submission, and the path of its page.
fn send(api: &Api, problem: &str, source: &str) -> (Value, String) {
    let body = json!({"problem": problem, "kind": "code", "language": "python", "source": source});
    let path = api.post("/submissions", body).expect(201).location().trim_start_matches("/api/v1").to_owned();
    crate::support::wait_until("it is explained", || judged(api, &path)["explaining"] == false);
    (judged(api, &path), path)
}

/// Gives the newest report a field, for what no search can be made to find.
fn store(site: &Site, field: &str, value: &Value) {
    let json = value.to_string().replace('\'', "''");
    site.sql(&format!(
        "UPDATE judgings SET report = json_set(report, '$.{field}', json('{json}'))
         WHERE id = (SELECT max(id) FROM judgings)"
    ));
}

fn failing(input: &str, expected: &str, actual: &str) -> Value {
    json!({"input": input, "expected": expected, "actual": actual, "origin": "search", "verdict": "wrong_answer",
        "validated": false, "minimal": false})
}

fn rerun(api: &Api, submission: &Value, source: &str) -> Reply {
    api.post("/problems/total/trials", json!({"language": "python", "source": source, "rerun": submission["id"]}))
}

fn report_of(api: &Api, trial: Reply) -> Value {
    api.get(&format!("{}?wait=120", trial.expect(201).location())).expect(200).json()["report"].take()
}

fn rerun_by_form(learner: &Client, form: &Reply, source: &str) -> Reply {
    let fields = [("language", "python"), ("source", source), ("failed", &form.field("failed")), ("rerun", "1")];
    learner.upload("/problems/total/trials", &fields, &[])
}

#[test]
fn a_wrong_program_is_shown_its_input_is_run_on_it_again_and_hears_when_it_passes() {
    let site = Site::start();
    import_total(&site, &[VALIDATED]);
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let (wrong, path) = send(&api, "total", DROPS_SIGNS);
    assert_eq!(wrong["failing_input"]["input"], "1\n-1\n");
    let page = learner.get(&path);
    assert_eq!(texts(&page, "#failing-input :is(.input pre, .expected mark, .actual mark)"), ["1 -1", "-1", "1"]);
    assert!(!page.has("#counterexample, #retest, .remarks"));

    let form = learner.get("/problems/total?kind=code");
    assert_eq!(form.text_of("#failed-input pre"), "1 -1");
    let still_wrong = rerun_by_form(&learner, &form, DROPS_SIGNS).follow();
    assert_eq!(texts(&still_wrong, "#trial :is(.verdict, mark)"), ["Wrong answer", "1", "-1"]);
    assert_eq!(rerun_by_form(&learner, &still_wrong, RIGHT).follow().text_of("#trial .verdict"), "Matches");

    let token = site.command(&["token", "create", "learner-1"]).success();
    let printed = crate::submit::submit(&site.url(""), &token, "total", DROPS_SIGNS, &[]).stdout;
    for part in ["last time still fails", "input:\n  1\n  -1\nRight output:\n  -1\n  ^^\nYour output:\n  1\n  ^\n"] {
        assert!(printed.contains(part), "{part} is not in {printed}");
    }
    assert!(!printed.contains("checker"), "{printed}");

    assert_eq!(send(&api, "total", "def (").0.get("retest"), None);
    let (right, path) = send(&api, "total", RIGHT);
    assert_eq!(
        (&right["verdict"], &right["retest"]),
        (&json!("accepted"), &json!({"input": "1\n-1\n", "passes": true}))
    );
    assert!(learner.get(&path).text_of("#retest").ends_with("passes now."));
    assert!(!learner.get("/problems/total?kind=code").has("#failed-input"));
    assert_eq!(send(&api, "total", RIGHT).0.get("retest"), None);
    assert_eq!(send(&site.api("learner-2"), "total", RIGHT).0.get("retest"), None);
}

#[test]
fn a_rerun_gets_the_input_byte_for_byte_and_needs_no_validator_but_is_only_for_its_owner() {
    let site = Site::start();
    let lenient = "import sys\nprint(sum(map(int, sys.stdin.read().split()[1:])))";
    import_total(&site, &[("submissions/accepted/sum.py", lenient)]);
    let api = site.api("learner-1");
    let (wrong, _) = send(&api, "total", DROPS_SIGNS);
    let echo = "import sys\nprint(sys.stdin.buffer.read().hex(), end=' ')";
    for (input, output, expected) in [("", " ", "0\n"), ("1\r\n7 ", "310d0a3720 ", "7\n")] {
        store(&site, "failing_input", &failing(input, expected, ""));
        let report = report_of(&api, rerun(&api, &wrong, echo));
        assert_eq!((&report["output"], &report["expected"]), (&json!(output), &json!(expected)));
    }
    rerun(&site.api("learner-2"), &wrong, RIGHT).expect(422);
    api.post("/problems/total/trials", json!({"language": "python", "source": RIGHT})).expect(422);
}

#[test]
fn a_programs_text_stays_text_and_a_crash_quotes_its_line() {
    let site = Site::start();
    import_total(&site, &[VALIDATED]);
    let learner = site.learner("learner-1");
    let (_, path) = send(&site.api("learner-1"), "total", &format!("{DROPS_SIGNS}# <b>\n# 4\n# 5\n"));
    store(&site, "failing_input", &failing("", "Yes 1\n", "yes  <b>\0\u{a0} \r\n\t"));
    let values = json!([{"name": "<i>", "value": "\u{1b}[2J"}]);
    store(
        &site,
        "crash",
        &json!({"line": 2, "kind": "other", "message": "<script>", "values": values, "on_test": false}),
    );
    let page = learner.get(&path);
    assert_eq!(page.text_of(".input pre"), "(nothing)");
    assert_eq!(page.text_of(".actual pre"), "yes <b><NUL><NBSP>·<CR> <TAB> (no newline at the end)");
    assert_eq!(texts(&page, "#failing-input mark"), ["1", "<b><NUL><NBSP>"]);
    assert!(["not validated", "A smaller input"].iter().all(|part| page.text_of(".remarks").contains(part)));
    assert_eq!(texts(&page, "#crash :is(h2, .message, code)"), ["A fault at line 2", "<script>", "<i>", "<ESC>[2J"]);
    assert_eq!(texts(&page, ".quoted samp")[2..], ["# <b>", "# 4"]);
    assert!(page.text_of(".at-fault").starts_with("2 print(sum(abs("));
    assert!(page.text_of("#crash .hint").contains("extra checks"));

    store(&site, "failing_input", &Value::Null);
    store(&site, "crash", &json!({"line": 99, "kind": "other", "message": "Far off.", "values": [], "on_test": true}));
    let page = learner.get(&path);
    assert!(page.text_of("#crash .hint").contains("hidden test") && !page.has(".quoted"));
}

#[test]
fn a_function_is_shown_its_arguments_by_name_and_the_terminal_quotes_a_crash() {
    let site = Site::start();
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("problem.toml", SORTING),
        ("statement.md", "Sort them."),
        ("editorial.md", "Use the library."),
        ("submissions/accepted/sort.py", "def ordered(nums):\n    return sorted(nums)\n"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    site.command(&["problem", "import", folder.path().to_str().unwrap(), "--slug", "sort", "--publish"]).success();
    let learner = site.learner("learner-1");
    let (_, path) = send(&site.api("learner-1"), "sort", "def ordered(nums):\n    return nums\n");
    let shown = texts(&learner.get(&path), "#failing-input :is(.input, .expected, .actual) pre");
    assert_eq!(shown, ["nums = [2, 1]", "[1, 2]", "[2, 1]"]);

    let token = site.command(&["token", "create", "learner-1"]).success();
    let crashing = "def ordered(nums):\n    last = len(nums)\n    return [nums[last]]\n";
    let printed = crate::submit::submit(&site.url(""), &token, "sort", crashing, &[]).stdout;
    for part in ["input:\n  nums = [1]\n", "It crashed at line 3.", "\n>    3 |     return [nums[last]]\n", "last = 1"]
    {
        assert!(printed.contains(part), "{part} is not in {printed}");
    }
}

#[test]
fn limited_feedback_withholds_all_that_the_search_found_on_every_way_to_it() {
    let site = Site::start();
    import_total(&site, &[VALIDATED]);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let api = site.api("learner-1");
    let source = "import sys\ninput()\nrow = input()\nprint('SAW' + row.replace(' ', '_'), file=sys.stderr)\n1 // 0\n";
    send(&api, "total", source);
    let (whole, path) = send(&api, "total", source);
    assert!(["failing_input", "crash", "retest"].iter().all(|field| whole[field].is_object()), "{whole}");
    let form = learner.get("/problems/total?kind=code");
    let trial = rerun(&api, &whole, source).expect(201).location().to_owned();
    let trial_page = rerun_by_form(&learner, &form, source).expect(303).location().to_owned();
    let held = || {
        let pages = [&path, "/problems/total?kind=code", &trial_page, "/account/data.json"].map(|it| learner.get(it));
        let replies = [&path, "/submissions", &format!("{trial}?wait=120")].map(|it| api.get(it));
        let marks = ["SAW0", "1\\n0\\n", "id=\"crash\"", "id=\"retest\"", "id=\"failed-input\"", "\"line\":"];
        pages.iter().chain(&replies).map(|reply| marks.iter().any(|mark| reply.text.contains(mark))).collect::<Vec<_>>()
    };
    assert_eq!(held(), [true; 7]);

    class.assign(&[("points.total.code", "10"), ("feedback", "samples")]);
    assert_eq!(held(), [false; 7]);
    assert!(api.get(&path).json()["code"]["error_output"].as_str().unwrap().starts_with("SAW1_2\n"));
    rerun(&api, &whole, RIGHT).expect(403);
    rerun_by_form(&learner, &form, RIGHT).expect(403);
    let (right, _) = send(&api, "total", RIGHT);
    assert_eq!((right.get("retest"), &right["verdict"]), (None, &json!("accepted")));
}

#[test]
fn an_author_sees_how_many_got_an_input_where_their_solutions_disagree_and_what_would_help() {
    let site = Site::start();
    let doubtful = "input()\nvalues = list(map(int, input().split()))\nprint(77 if values == [-1] else sum(values))";
    import_total(&site, &[VALIDATED, ("submissions/accepted/zealous.py", doubtful)]);
    let author = site.admin("admin-1");
    let tab = || author.get("/admin/problems/total/explanations").expect(200);
    assert!(tab().has("#coverage.empty") && tab().text_of("#advice").starts_with("More tests"));

    let api = site.api("learner-1");
    let (wrong, path) = send(&api, "total", DROPS_SIGNS);
    assert!(wrong["failing_input"]["input"].as_str().is_some_and(|input| input != "1\n-1\n"), "{wrong}");
    assert!(!wrong.to_string().contains("zealous") && !site.sign_in("learner-1").get(&path).text.contains("zealous"));
    send(
        &api,
        "total",
        "input()\nvalues = input().split()\nprint(sum(map(int, values)) + ('546372819'[::-1] in values))",
    );
    send(&api, "total", RIGHT);
    let page = tab();
    assert_eq!(page.text_of("#coverage"), "1 of 2 wrong submissions got a failing input.");
    assert_eq!(page.text_of("#disagreements .input pre"), "1 -1");
    assert!(page.text_of("#disagreements").contains("zealous.py"));
}
