//! A recurrence through export, import and upgrade.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{MISTAKE, NEW, SOURCE, at, edit, start, without_sandbox};
use crate::support::{Finished, Site, counterplay, run, texts};

fn export(site: &Site, folder: &TempDir, slug: &str, name: &str) -> PathBuf {
    let path = folder.path().join(name);
    site.command(&["problem", "export", slug, path.to_str().unwrap()]).success();
    path
}

fn import(site: &Site, path: &Path, flags: &[&str]) -> Finished {
    site.command(&[&["problem", "import", path.to_str().unwrap()], flags].concat())
}

fn stored(site: &Site, slug: &str) -> Vec<String> {
    site.sql(&format!(
        "SELECT statement || editorial || spec FROM problems JOIN problem_versions ON problem_id = problems.id
         WHERE slug = '{slug}' ORDER BY number DESC LIMIT 1"
    ))
}

fn files(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let inner = match fs::read_to_string(entry.path()) {
            Ok(text) => vec![(PathBuf::new(), text)],
            Err(_) => files(&entry.path()),
        };
        all.extend(inner.into_iter().map(|(path, text)| (Path::new(&entry.file_name()).join(path), text)));
    }
    all.sort();
    all
}

fn edit_extras(package: &Path, pointer: &str, value: Value) {
    let path = package.join("counterplay.json");
    let mut extras: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    *extras.pointer_mut(pointer).unwrap() = value;
    fs::write(path, extras.to_string()).unwrap();
}

#[test]
fn it_comes_back_as_it_was_and_goes_out_the_same_again() {
    let [here, there] = [without_sandbox(), without_sandbox()];
    edit(&start(&here), &MISTAKE).expect(303);
    let folder = TempDir::new().unwrap();
    let first = export(&here, &folder, "gifts", "gifts");
    let editorial = fs::read_to_string(first.join("solution/solution.en.md")).unwrap();
    assert!(editorial.contains(r"\begin{dcases}") && !editorial.contains("```recurrence"), "{editorial}");
    import(&there, &first, &[]).success();
    assert_eq!(stored(&there, "gifts"), stored(&here, "gifts"));
    assert_eq!(files(&export(&there, &folder, "gifts", "second")), files(&first));
    assert!(import(&here, &first, &["--replace"]).stderr.contains("The package changes nothing."));
}

#[test]
fn a_recurrence_is_believed_only_if_it_gives_the_packages_answers() {
    let site = without_sandbox();
    start(&site);
    let folder = TempDir::new().unwrap();
    for (number, (pointer, value, cause)) in [
        ("/recurrence/source", json!("answer = 0"), "has an answer that its recurrence does not give"),
        ("/recurrence/source", json!("answer = gifts[4]"), "reads gifts[4]"),
        ("/signature/constraints/0", json!("1 <= gifts.length <= 39"), "gifts.length is 40"),
        ("/signature", Value::Null, "needs a function"),
        ("/recurrence", Value::Null, "has no recurrence, and the problem has one"),
    ]
    .into_iter()
    .enumerate()
    {
        let package = export(&site, &folder, "gifts", &number.to_string());
        edit_extras(&package, pointer, value);
        let refusal = import(&site, &package, &["--slug", "gifts", "--replace"]).failure();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let package = export(&site, &folder, "gifts", "edited");
    fs::write(package.join("data/secret/01-tiny.in"), "1\n2\n7 3\n").unwrap();
    fs::write(package.join("data/secret/01-tiny.ans"), "7\n").unwrap();
    import(&site, &package, &[]).success();
    assert!(stored(&site, "edited").concat().contains(r#""input":{"text":"1\n2\n7 3\n"}"#));
}

#[test]
fn another_judge_gets_a_validator_and_programs_that_fare_as_they_should() {
    let site = without_sandbox();
    let author = start(&site);
    edit(&author, &MISTAKE).expect(303);
    let constraints = "0 <= root.length <= 9\n0 <= Node.val <= 50\nroot is a BST\n0 <= s.length <= 9
        s consists of 'a', 'b' and spaces\n1 <= pairs.length <= 5\npairs[i].length == 2\n0 <= pairs[i][j] <= 9
        pairs[i][0] <= pairs[i][1]\npairs is sorted\npairs[i] are distinct";
    let source = "size(v) = 0 if v == null\n= v.val + size(v.left) + 2 * size(v.right)
        answer = (size(root) + sum(pairs) + sum(c == ' ' for c in s)) % 2 == 0";
    let signature = "bool mixed(TreeNode root, string s, int[][] pairs)";
    author
        .post(NEW, &[("title", "Mixed"), ("signature", signature), ("constraints", constraints), ("source", source)])
        .expect(303);

    let folder = TempDir::new().unwrap();
    let mixed = [
        "1 2 1 2 a 1 2 0 0",
        "1 0 c 1 2 0 0",
        "1 0 a 1 2 1 0",
        "1 0 a 2 2 1 1 2 0 0",
        "1 0 a 2 2 1 1 2 1 1",
        "1 0 a 1 1 0",
    ];
    for (slug, illegal) in [("gifts", &["1 1 100", "1 0", "1 1 5 5", "1 2 5"][..]), ("mixed", &mixed)] {
        let package = export(&site, &folder, slug, slug);
        fs::remove_file(package.join("counterplay.json")).unwrap();
        let verify = || run(counterplay().args(["problem", "verify", "--json"]).arg(&package), "");
        let report = verify().success();
        assert!(report.contains("accepted/recurrence_memoised.py") && !report.contains("lax_validator"), "{report}");
        assert_eq!(report.contains("wrong_answer/recurrence_mistake_1.py"), slug == "gifts");

        for (number, input) in illegal.iter().enumerate() {
            fs::write(package.join(format!("data/secret/bad{number}.in")), format!("{input}\n")).unwrap();
            fs::write(package.join(format!("data/secret/bad{number}.ans")), "0\n").unwrap();
        }
        let report = verify().stdout;
        assert_eq!(report.matches("is refused by recurrence_validator.py").count(), illegal.len(), "{report}");
    }
}

#[test]
fn a_new_version_neither_loses_an_edit_nor_brings_a_test_that_the_recurrence_fails() {
    let [here, there] = [without_sandbox(), without_sandbox()];
    let author = start(&here);
    let admin = there.admin("admin-1");
    let folder = TempDir::new().unwrap();
    let send = |name: &str| import(&there, &export(&here, &folder, "gifts", name), &["--slug", "gifts", "--replace"]);
    send("first").success();

    // The package changes the recurrence, and the site has a test that the old one answered.
    admin.post(&at("/tests"), &[("input", "gifts = [50, 1, 50]")]).expect(303);
    let closer = SOURCE.replace("i+3", "i+2");
    edit(&author, &[("source", &closer), ("choice", "take_answers")]).expect(303);
    assert!(send("second").failure().contains("the test test-9"));
    admin.post(&at("/tests/remove"), &[("name", "test-9")]).expect(303);
    send("third").success();

    // The site adds a mistake, and the package renames what that reads.
    edit(&admin, &[&MISTAKE[..], &[("source", &closer)]].concat()).expect(303);
    author.post(&at("/tests"), &[("input", "gifts = [3, 3]")]).expect(303);
    assert!(send("fourth").stderr.contains("Kept as the site has them: the function and its recurrence."));
    let renamed = [&closer, super::CONSTRAINTS].map(|text| text.replace("gifts", "row"));
    edit(&author, &[("signature", "int most(int[] row)"), ("source", &renamed[0]), ("constraints", &renamed[1])])
        .expect(303);
    assert!(send("fifth").failure().contains("of its own: the function and its recurrence."));
    assert_eq!(admin.get(&at("/recurrence")).field("mistake_name"), MISTAKE[0].1);
}

#[test]
fn an_upgrade_keeps_an_admins_recurrence_with_its_function_and_tests() {
    let mut site = without_sandbox();
    let admin = site.admin("admin-1");
    let at = |part: &str| format!("/admin/problems/house-robber/{part}");
    let shown = admin.get(&at("recurrence"));
    let [signature, constraints, seen] = ["signature", "constraints", "seen"].map(|name| shown.field(name));
    let fields =
        [("signature", &*signature), ("constraints", &constraints), ("seen", &seen), ("choice", "take_answers")];
    admin.post(&at("recurrence"), &[&fields[..], &[("source", "answer = sum(nums) + 1")]].concat()).expect(303);
    let tests = || texts(&admin.get(&at("tests")), "#tests .muted");
    admin.post(&at("tests/remove"), &[("name", &tests()[0])]).expect(303);
    let before = tests();

    // As if the last release had lacked that test, and had another name for the parameter.
    site.sql(
        "UPDATE last_packages SET problem = replace(json_remove(problem, '$.spec.tests[0]'), 'nums', 'houses')
         WHERE problem_id = (SELECT id FROM problems WHERE slug = 'house-robber')",
    );
    site.restart();
    let shown = admin.get(&at("recurrence"));
    assert_eq!([shown.field("signature"), shown.field("source")], [signature, "answer = sum(nums) + 1".into()]);
    assert_eq!(tests(), before);
}
