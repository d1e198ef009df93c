//! Importing a new version, and what an import leaves behind.

use std::fs::{self, File};
use std::time::SystemTime;

use super::{DOUBLES, archive, at, import, set_limits, stored_path, submit, tests, upload};
use crate::support::{Client, Site, wait_until};

const SIGNATURE: &str = "int twice(int n)";

fn write_on_the_site(admin: &Client) {
    let guide = [("summary", "Ours"), ("difficulty", "hard"), ("tags", "own"), ("hint", "Add."), ("revision", "999")];
    admin.post(&at("hints"), &guide).expect(303);
    upload(admin, "files", &[], &[("figure.png", "pixels")]).expect(303);
    admin.post(&at("tests"), &[("input", "9")]).expect(303);
    set_limits(admin, "3", &[("signature", SIGNATURE), ("choice", "save_anyway")]).expect(303);
}

fn assert_written_parts_stay(admin: &Client) {
    let guide = admin.get(&at("hints"));
    assert_eq!(["summary", "tags", "hint"].map(|field| guide.field(field)), ["Ours", "sums, own", "Add."]);
    assert_eq!(admin.get("/problems/double/files/figure.png").text, "pixels");
    assert_eq!(admin.get(&at("limits")).field("signature"), SIGNATURE);
}

const SECOND: [(&str, &str); 3] = [
    ("problem.yaml", "problem_format_version: 2025-09\nname: Double\nkeywords: [sums]\nlimits: {time_limit: 2}\n"),
    ("data/secret/1.in", "4\n"),
    ("data/secret/1.ans", "8\n"),
];

#[test]
fn a_new_version_keeps_what_was_done_on_the_site_and_overwrites_it_only_when_told() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    import(&site, &[], &[]).success();
    write_on_the_site(&admin);
    let text = [("title", "Double"), ("statement", "Reworded."), ("editorial", ""), ("revision", "999")];
    admin.post("/admin/problems/double", &text).expect(303);
    let said = import(&site, &SECOND, &["--replace"]).stderr;
    assert!(said.contains("Kept as the site has them: the statement, the summary"), "{said}");
    assert_written_parts_stay(&admin);
    assert_eq!(tests(&admin), ["sample/1 2 4", "secret/1 4 8", "test-2 9 18"]);
    assert_eq!(admin.get(&at("limits")).field("seconds"), "3");

    let third = [&SECOND[..], &[("statement/problem.en.md", "Print it twice over.")]].concat();
    assert!(import(&site, &third, &["--replace"]).failure().contains("has of its own: the statement."));
    assert_eq!(admin.get("/admin/problems/double").field("statement"), "Reworded.");
    import(&site, &third, &["--replace", "--overwrite"]).success();
    assert_eq!(admin.get("/admin/problems/double").field("statement"), "Print it twice over.");
    assert_written_parts_stay(&admin);
    assert_eq!(tests(&admin).len(), 2);

    admin.post(&at("tests/remove"), &[("name", "sample/1")]).expect(303);
    let said = import(&site, &third, &["--replace"]).stderr;
    assert!(said.contains("on the site: the test sample/1.") && said.matches("sample/1").count() == 1, "{said}");
}

#[test]
fn so_does_a_problem_that_was_imported_before_imports_were_recorded() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    import(&site, &[], &[]).success();
    site.sql("DELETE FROM last_packages WHERE origin = 'import'");
    write_on_the_site(&admin);
    import(&site, &SECOND, &["--replace"]).success();
    assert_written_parts_stay(&admin);
    assert_eq!(tests(&admin), ["sample/1 2 4", "secret/1 4 8", "test-2 9 18"]);
}

#[test]
fn a_package_swaps_in_no_other_rules_and_replaces_no_unrelated_problem() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let file = site.data_dir().join("other.zip");
    let file = file.to_str().unwrap();
    site.command(&["problem", "export", "coins-in-a-line-ii", file]).success();
    for (slug, cause) in [("stone-game", "other rules"), ("coins-margin", "another question")] {
        let refusal = site.command(&["problem", "import", file, "--replace", "--overwrite", "--slug", slug]).failure();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(import(&site, &[], &["--replace", "--slug", "stone-game"]).failure().contains("is no row game"));

    let unrelated = [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Echo\nlimits: {time_limit: 2}\n"),
        ("statement/problem.en.md", "Print the number."),
        ("data/sample/1.ans", "2\n"),
        ("data/secret/1.ans", "3\n"),
    ];
    let send = |name, replace, changes| {
        admin.upload("/admin/import", &[("replace", replace)], &[("package", name, &archive(changes))])
    };
    assert!(send("Сумма.zip", "true", &[]).expect(409).alert().contains("no problem with the slug “summa”"));
    assert_eq!(send("Сумма.zip", "false", &[]).text_of("#imported code"), "summa");
    assert_eq!(send("Сумма (1).zip", "true", &[]).text_of("#imported code"), "summa");
    assert!(send("Сумма.zip", "true", &unrelated).expect(409).alert().contains("“summa”, which belongs to “Double”"));
    send("硬币.zip", "false", &unrelated).expect(200);
    send("???.zip", "false", &unrelated).expect(200);
    let newest = site.sql("SELECT slug || ' ' || title FROM problems ORDER BY id DESC LIMIT 3");
    assert_eq!(newest, ["echo Echo", "ying-bi Echo", "summa Double"]);
}

#[test]
fn an_unchanged_import_mends_lost_files_and_a_start_removes_what_a_killed_one_left() {
    let temporary = tempfile::tempdir().unwrap();
    let mut site = Site::builder().env("TMPDIR", temporary.path().to_str().unwrap()).start();
    site.add_user("admin-1", "admin");
    import(&site, &[], &[]).success();
    fs::write(stored_path(&site, "6\n"), "7\n").unwrap();
    fs::remove_file(stored_path(&site, "3\n")).unwrap();
    assert!(import(&site, &[], &["--replace"]).stderr.contains("The package changes nothing."));
    import(&site, &[("data/secret/1.in", "0\n"), ("data/secret/1.ans", "0\n")], &["--replace"]).success();

    let upload = temporary.path().join("counterplay-transfer-left");
    let [orphan, foreign] = ["orphan", "foreign"].map(|text| stored_path(&site, text));
    for path in [&upload, &orphan, &foreign] {
        fs::write(path, "left").unwrap();
    }
    File::options().write(true).open(&foreign).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    // As a running import or backup holds it.
    let writer = File::open(site.data_dir().join("files")).unwrap();
    writer.lock_shared().unwrap();
    import(&site, &[], &["--slug", "again"]).success();
    assert!(orphan.exists());
    drop(writer);
    site.restart();
    wait_until("the leftovers are removed", || !orphan.exists() && !upload.exists());
    assert!(foreign.exists(), "it is older than the database, so it may be another's");
    assert_eq!(fs::read_to_string(stored_path(&site, "6\n")).unwrap(), "6\n");
    assert_eq!(submit(&site, DOUBLES)["verdict"], "accepted");
}
