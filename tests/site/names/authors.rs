//! The names that an author gives to known-wrong solutions.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::named;
use crate::code::judged;
use crate::support::{Class, Site, counterplay, run, texts};

const NAME: &str = "Starts at <b>zero</b>";
const WHY: &str = "Every value may be *below* <i>zero</i>.";
const VALIDATOR: &str = "INT(1, 50, n) NEWLINE REP(n, SPACE) INT(-100, 100) END NEWLINE";
const MANIFEST: &str = r#"title = "Largest"
summary = "Find the largest."
difficulty = "easy"
tags = []
hints = []
limits = { time_ms = 1000 }
tests = [
    { name = "one", sample = true, input = "3\n4 9 2\n", answer = "9\n" },
    { name = "two", input = "5\n-81 -31 -31 -6 -100\n", answer = "-6\n" },
    { name = "three", input = "4\n100 -7 0 55\n", answer = "100\n" },
]
"#;

fn printing(result: &str) -> String {
    format!("input()\nv = list(map(int, input().split()))\nprint({result})\n")
}

/// Asks for the largest of some numbers. Each wrong solution is what it prints and its name.
fn package(wrong: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("largest");
    let write = |name: &str, text: &str| {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    };
    let mut manifest = MANIFEST.to_owned();
    for (i, (result, name)) in wrong.iter().enumerate() {
        write(&format!("submissions/wrong_answer/{i}.py"), &printing(result));
        manifest += &format!("[mistakes.'wrong_answer/{i}.py']\nname = '{name}'\nexplanation = '{WHY}'\n");
    }
    write("problem.toml", &manifest);
    write("statement.md", "Print the largest.");
    write("input_validators/row.ctd", VALIDATOR);
    write("submissions/accepted/largest.py", &printing("max(v)"));
    (folder, root)
}

#[test]
fn a_program_gets_the_name_of_the_one_solution_that_it_behaves_like() {
    let (_folder, path) = package(&[("v[-1]", "Last"), ("max(0, *v)", "Zero"), ("v[0]", "Last")]);
    for (result, name) in [
        ("sorted(v + [0])[-1]", Some("author:Zero")),
        ("v.pop()", Some("author:Last")),
        ("v.pop(0)", Some("author:Last")),
        // Each has the same smallest failure as a named one.
        ("max(v) if len(v) > 1 and max(v) < -9 else max(0, *v) + (len(v) == 3)", None),
        ("max(v[-2:] + [0])", None),
    ] {
        assert_eq!(named(&path, "a.py", &printing(result)).as_deref(), name, "{result}");
    }
}

#[test]
fn a_constant_silence_a_crash_or_a_match_with_two_names_is_no_evidence() {
    let wrong = [("777", "Constant"), ("''", "Silent"), ("v[99]", "Crash"), ("min(v)", "One"), ("min(v + v)", "Other")];
    let (_folder, path) = package(&wrong);
    for (result, _) in &wrong[..4] {
        assert_eq!(named(&path, "a.py", &printing(result)), None, "{result}");
    }
}

#[test]
fn a_package_that_names_no_wrong_solution_or_says_too_much_is_refused() {
    let long = "n".repeat(81);
    for (name, folder, cause) in [(&*long, "wrong_answer", "limit is 80"), ("Fine", "accepted", "no known-wrong")] {
        let (_folder, path) = package(&[("0", name)]);
        let manifest = fs::read_to_string(path.join("problem.toml")).unwrap();
        fs::write(path.join("problem.toml"), manifest.replace("wrong_answer", folder)).unwrap();
        assert!(run(counterplay().args(["problem", "verify"]).arg(&path), "").failure().contains(cause), "{cause}");
    }
}

#[test]
fn a_name_from_the_form_reaches_results_suites_insight_and_copies_as_text() {
    let site = Site::start();
    let (_folder, path) = package(&[("max(0, *v)", "Draft")]);
    site.command(&["problem", "import", path.to_str().unwrap(), "--publish"]).success();
    let author = site.admin("admin-1");
    let save = |role: &str, name: &str| {
        let form = author.get("/admin/problems/largest/programs?role=wrong&name=0.py");
        let [source, seen, why] = ["source", "seen", "mistake_explanation"].map(|field| form.field(field));
        let program = [("role", role), ("name", "0.py"), ("source", &source), ("seen", &seen)];
        let mistake = [("mistake_name", name), ("mistake_explanation", &why)];
        author.post("/admin/problems/largest/programs", &[&program[..], &mistake].concat())
    };
    let refused = save("wrong", &"n".repeat(81)).expect(422);
    assert!(refused.alert().contains("limit is 80") && refused.field("mistake_name").len() == 81);
    assert!(save("slow", NAME).expect(422).alert().contains("Only a known-wrong solution"));
    let in_full = format!("{NAME}: {WHY}");
    assert_eq!(save("wrong", NAME).expect(303).follow().text_of("#programs .mistake"), in_full);
    author.post("/admin/problems/largest/copy", &[]).expect(303);
    assert_eq!(author.get("/admin/problems/largest-copy/programs").text_of("#programs .mistake"), in_full);

    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let learner = class.learner(&site, "learner-1");
    let assignment = class.assign(&[("points.largest.code", "10")]);
    let api = site.api("learner-1");
    let send = |result: &str| {
        let body = json!({"problem": "largest", "kind": "code", "language": "python", "source": printing(result)});
        judged(&api, api.post("/submissions", body).expect(201).location())
    };
    let page_of = |sent: &Value| learner.get(&format!("/submissions/{}", sent["id"].as_str().unwrap()));
    let wrong = send("max(v + [0])");
    assert_eq!([&wrong["diagnosis"]["name"], &wrong["diagnosis"]["explanation"]], [NAME, WHY]);
    assert_eq!(page_of(&wrong).text_of(".diagnosis p"), WHY);
    assert!(learner.get("/submissions").text_of("main").contains(NAME));
    let insight = class.instructor.get(&format!("/assignments/{assignment}/insight"));
    assert_eq!(texts(&insight, ".misconception h4"), [NAME]);
    assert!(!insight.text.contains(NAME));

    let suite = judged(&api, crate::suites::submit(&api, "largest", &[("1\n-3", "-3")]).expect(201).location());
    assert_eq!((&suite["score"], &suite["suite"]["wrong_solutions"][0]["name"]), (&json!(100), &json!(NAME)));
    assert!(page_of(&suite).text_of("main").contains(WHY));

    assert_eq!(texts(&learner.get("/"), ".mistakes .verdict"), ["Open"]);
    assert_eq!(send("max(v)")["verdict"], "accepted");
    assert_eq!(texts(&learner.get("/"), ".mistakes .verdict"), ["Overcome"]);
    assert_eq!(api.get("/misconceptions").json()["items"][0]["explanation"], WHY);
}
