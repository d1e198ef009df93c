//! Problems that ask for a function with LeetCode's types, notation and constraints.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Api, Client, Reply, Site, counterplay, run, texts};

const DISTANCE: &str = "class Solution:
    def minDistance(self, a: str, b: str) -> int:
        @cache
        def d(i, j):
            return min(d(i - 1, j) + 1, d(i, j - 1) + 1, d(i - 1, j - 1) + (a[i - 1] != b[j - 1])) if i and j else i + j
        return d(len(a), len(b))
";
const CONSTRAINTS: &str = "0 <= a.length, b.length <= 5\na and b consist of lowercase letters, spaces and '#'";

fn at(part: &str) -> String {
    format!("/admin/problems/distance/{part}")
}

fn set_constraints(author: &Client, constraints: &str) -> Reply {
    let seen = author.get(&at("limits")).field("seen");
    let limits = [("seconds", "5"), ("memory_mib", "256"), ("output_mib", "8"), ("seen", &seen)];
    let function = [("signature", "int minDistance(string a, string b)"), ("constraints", constraints)];
    author.post(&at("limits"), &[&limits[..], &function].concat())
}

fn trial(api: &Api, problem: &str, source: &str, input: &str) -> Value {
    let body = json!({"language": "python", "source": source, "input": input});
    let id = api.post(&format!("/problems/{problem}/trials"), body).expect(201).json()["id"].clone();
    api.get(&format!("/trials/{}?wait=120", id.as_str().unwrap())).json()["report"].clone()
}

#[test]
fn constraints_in_the_form_stand_in_for_a_validator() {
    let site = Site::start();
    let author = site.instructor("instructor-1");
    author
        .post("/admin/problems/new", &[("general", "true"), ("title", "Distance"), ("statement", "Edit.")])
        .expect(303);
    let refusal = set_constraints(&author, "a is short").expect(422);
    assert!(refusal.alert().contains("The constraint “a is short” is not understood"), "{}", refusal.alert());
    assert_eq!(refusal.field("constraints").trim(), "a is short");
    set_constraints(&author, CONSTRAINTS).expect(303);
    let wrong = DISTANCE.replace("i + j\n", "i\n");
    for (role, name, source) in [("reference", "right.py", DISTANCE), ("wrong", "wrong.py", &wrong)] {
        author.post(&at("programs"), &[("role", role), ("name", name), ("source", source)]).expect(303);
    }
    author.post(&at("tests"), &[("input", "a = \"a b\", b = \"\""), ("answer", "3"), ("sample", "true")]).expect(303);
    author.post(&at("tests"), &[("input", "\"\"\n\"horse\"")]).expect(303);
    let refusal = author.post(&at("tests"), &[("input", "a = \"A\", b = \"\"")]).expect(422).alert();
    assert!(refusal.contains("as a has \"A\""), "{refusal}");
    let question = set_constraints(&author, "b.length <= 4").expect(409).alert();
    assert!(question.contains("breaks “b.length <= 4”, as b.length is 5"), "{question}");
    author.post(&at("published"), &[("published", "true")]).expect(303);

    let page = author.get("/problems/distance");
    let words = |css| texts(&page, css).join(" | ").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(".sample pre"), r#"a = "a b" b = "" | 3"#);
    assert_eq!(words("#whole-program pre"), r#"1 "a\u0020b" "" | 3"#);
    assert_eq!(texts(&page, "#constraints li").join("\n"), CONSTRAINTS);

    let api = site.api("instructor-1");
    let sample = &api.get("/problems/distance").json()["samples"][0];
    assert_eq!((&sample["input"], &sample["expected"]), (&json!("a = \"a b\", b = \"\""), &json!("3")));
    let report = trial(&api, "distance", &wrong, "a = \"\", b = \"x y\"");
    assert_eq!((&report["verdict"], &report["expected"]), (&json!("wrong_answer"), &json!("3")), "{report}");
    assert!(trial(&api, "distance", DISTANCE, "\"toolong\"\n\"\"").to_string().contains("a.length is 7"));
    let unread = json!({"language": "python", "source": DISTANCE, "input": "a = \"x\""});
    assert!(api.post("/problems/distance/trials", unread).expect(422).text.contains("“b” has no value"));

    let sent = author.post("/problems/distance/tests", &[("cases", "a = \"\", b = \"a#\" => 2 # an empty start")]);
    let id = sent.expect(303).location().rsplit('/').next().unwrap().to_owned();
    assert_eq!(crate::code::judged(&api, &format!("/submissions/{id}"))["verdict"], "accepted");
}

#[test]
fn a_manifest_in_notation_verifies_and_survives_an_export() {
    let manifest = r#"
        title = "Halve"
        summary = "Halve each value."
        difficulty = "easy"
        tags = []
        hints = []
        checker_flags = "float_tolerance 1e-6"
        limits = { time_ms = 5000 }
        tests = [
            { name = "one", sample = true, input = "rows = [[1, 3], []]", answer = "[[0.5, 1.5], []]" },
            { name = "two", input = "1 1 1 8", answer = "1 1 4" },
        ]
        [signature]
        name = "halve"
        parameters = [{ name = "rows", type = "double[][]" }]
        returns = "void"
        constraints = ["0 <= rows[i][j] <= 8"]
    "#;
    let halve = "def halve(rows):\n    for row in rows:\n        row[:] = [it / 2 for it in row]\n";
    let folder = TempDir::new().unwrap();
    let package = folder.path().join("halve");
    fs::create_dir_all(package.join("submissions/accepted")).unwrap();
    fs::write(package.join("submissions/accepted/halve.py"), halve).unwrap();
    fs::write(package.join("statement.md"), "Halve them.").unwrap();
    let verify = |manifest: &str| {
        fs::write(package.join("problem.toml"), manifest).unwrap();
        run(counterplay().args(["problem", "verify", "--json"]).arg(&package), "")
    };
    assert!(verify(&manifest.replace("<= 8", "<= eight")).failure().contains("“0 <= rows[i][j] <= eight”"));
    let report = verify(manifest).success();
    assert!(!report.contains("no input validator"), "{report}");

    let site = Site::start();
    let exported = folder.path().join("copy.zip");
    site.command(&["problem", "import", package.to_str().unwrap(), "--publish"]).success();
    site.command(&["problem", "export", "halve", exported.to_str().unwrap()]).success();
    site.command(&["problem", "import", exported.to_str().unwrap(), "--slug", "copy", "--publish"]).success();
    site.instructor("instructor-1");
    let api = site.api("instructor-1");
    let [original, copy] = ["halve", "copy"].map(|slug| api.get(&format!("/problems/{slug}")).expect(200).json());
    assert_eq!(copy["signature"]["in_place"], "rows");
    assert_eq!(copy["samples"][0]["expected"], "[[0.5, 1.5], []]");
    for part in ["signature", "constraints", "statement"] {
        assert_eq!(original[part], copy[part]);
    }
    assert!(trial(&api, "copy", halve, "[[8.5]]").to_string().contains("rows[0][0] is 8.5"));
}
