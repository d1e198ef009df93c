//! Holds every built-in recurrence to its brute force, its named mistakes and its plain recursion.
//! The editorials' programs are judged in `languages.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::routes::source::files_under;
use crate::support::{counterplay, run};

/// With no memo these are only quadratic, which their constraints allow.
const NOT_EXPONENTIAL: [&str; 2] = ["diameter-of-binary-tree", "binary-tree-maximum-path-sum"];

struct Problem {
    slug: String,
    folder: PathBuf,
    manifest: toml::Table,
}

fn problems() -> Vec<Problem> {
    let problem = |file: PathBuf| {
        let folder = file.parent().filter(|_| file.ends_with("problem.toml"))?.to_owned();
        let manifest: toml::Table = fs::read_to_string(&file).unwrap().parse().unwrap();
        let slug = folder.file_name()?.to_str()?.to_owned();
        manifest.contains_key("recurrence").then_some(Problem { slug, folder, manifest })
    };
    let all: Vec<_> = files_under("problems").into_iter().filter_map(problem).collect();
    assert!(all.len() >= 32, "only {} problems state a recurrence", all.len());
    all
}

fn python(slug: &str, flags: &[&str]) -> String {
    let printed = run(counterplay().args(["solve", slug, "--python"]).args(flags), "");
    assert!(printed.stdout.contains("class Solution"), "{slug}: {}", printed.stderr);
    printed.stdout
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[test]
fn every_recurrence_agrees_with_a_brute_force_and_its_plain_recursion_is_too_slow() {
    for Problem { slug, folder, .. } in problems() {
        let copy = tempfile::tempdir().unwrap();
        for name in ["problem.toml", "statement.md", "submissions/brute_force/brute.py"] {
            write(&copy.path().join(name), &fs::read_to_string(folder.join(name)).unwrap());
        }
        let mut expected = vec!["brute_force/brute.py accepted"];
        if !NOT_EXPONENTIAL.contains(&&*slug) {
            write(&copy.path().join("submissions/rejected/plain.py"), &python(&slug, &["--no-memo"]));
            expected.push("rejected/plain.py time_limit");
        }
        let verified = run(counterplay().args(["problem", "verify", "--json"]).arg(copy.path()), "");
        let report: Value = serde_json::from_str(&verified.stdout).unwrap_or_else(|_| panic!("{}", verified.stderr));
        assert_eq!(report["findings"], Value::Array(Vec::new()), "{slug}");
        let fared = |solution: &Value| ["name", "verdict"].map(|field| solution[field].as_str().unwrap()).join(" ");
        assert_eq!(Vec::from_iter(report["solutions"].as_array().unwrap().iter().map(fared)), expected, "{slug}");
    }
}

#[test]
fn a_program_with_a_named_mistake_is_rejected_with_that_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mistake.py");
    let mut misnamed = Vec::new();
    for Problem { slug, manifest, .. } in problems() {
        let mistakes = manifest["recurrence"]["mistakes"].as_array().unwrap();
        assert!(mistakes.len() >= 2, "{slug}");
        for (mistake, number) in mistakes.iter().zip(1..) {
            write(&file, &python(&slug, &["--mistake", &number.to_string()]));
            let judged = run(counterplay().args(["judge", "--json", &slug]).arg(&file), "");
            let report: Value = serde_json::from_str(&judged.stdout).unwrap_or_else(|_| panic!("{}", judged.stderr));
            let found = (report["verdict"].as_str(), report["diagnosis"]["name"].as_str());
            if found != (Some("wrong_answer"), mistake["name"].as_str()) || report["failing_input"].is_null() {
                misnamed.push(format!("{slug}, {}: {found:?}", mistake["name"]));
            }
        }
    }
    assert_eq!(misnamed, Vec::<String>::new());
}
