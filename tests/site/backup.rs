//! `counterplay backup` and `counterplay restore`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::crashes::Load;
use crate::faults::stored;
use crate::general::import_largest;
use crate::support::{Site, wait_until};

const DATABASE: &str = "counterplay.db";
const MANIFEST: &str = "manifest.json";

type Entries = BTreeMap<String, Vec<u8>>;

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The hash of every file under `folder`, apart from locks and SQLite's index of its log, which hold no data.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(contents(&path));
        } else if !path.ends_with("server.lock") && !path.ends_with("counterplay.db-shm") {
            found.insert(path.clone(), hash(&fs::read(path).unwrap()));
        }
    }
    found
}

/// No problem names it, so it is made older than the database. A server would otherwise remove it as unused.
fn store_file(site: &Site, bytes: &[u8]) -> String {
    let name = format!("files/{}", hash(bytes));
    fs::create_dir_all(site.data_dir().join("files")).unwrap();
    let mut file = File::create(site.data_dir().join(&name)).unwrap();
    file.write_all(bytes).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    name
}

fn beside(site: &Site, name: &str) -> String {
    site.data_dir().with_file_name(name).to_str().unwrap().into()
}

fn back_up(site: &Site) -> String {
    let file = beside(site, "term one.zip");
    site.command(&["backup", &file]).success();
    file
}

fn names(site: &Site) -> Vec<String> {
    site.sql("SELECT name FROM users ORDER BY id")
}

fn unzip(file: &str) -> Entries {
    let mut archive = ZipArchive::new(File::open(file).unwrap()).unwrap();
    let names: Vec<String> = archive.file_names().map(|name| name.unwrap().into_owned()).collect();
    let mut entries = Entries::new();
    for name in names {
        archive.by_name(&name).unwrap().read_to_end(entries.entry(name.clone()).or_default()).unwrap();
    }
    entries
}

fn zip(file: &str, entries: &Entries) {
    let mut archive = ZipWriter::new(File::create(file).unwrap());
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(name.as_str(), options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
}

fn with(entries: &Entries, name: &str, bytes: &[u8]) -> Entries {
    let mut changed = entries.clone();
    changed.insert(name.into(), bytes.into());
    changed
}

/// Makes the manifest agree, so that only a deeper check can object.
fn with_listed(entries: &Entries, name: &str, bytes: &[u8]) -> Entries {
    let mut manifest: Value = serde_json::from_slice(&entries[MANIFEST]).unwrap();
    manifest["entries"][name] = json!({"bytes": bytes.len(), "sha256": hash(bytes)});
    with(&with(entries, name, bytes), MANIFEST, manifest.to_string().as_bytes())
}

fn with_sql(entries: &Entries, statements: &str) -> Entries {
    let workshop = Site::builder().stopped();
    let database = workshop.data_dir().join(DATABASE);
    fs::create_dir(workshop.data_dir()).unwrap();
    fs::write(&database, &entries[DATABASE]).unwrap();
    workshop.sql(statements);
    with_listed(entries, DATABASE, &fs::read(database).unwrap())
}

#[test]
fn a_backup_taken_under_load_restores_to_a_working_site() {
    let mut site = Site::builder().args(&["--submissions-per-minute", "0"]).stopped();
    let stored = store_file(&site, b"1 2 4\n");
    site.restart();
    let (before, file) = Load::new(&site).during(|| {
        wait_until("both kinds arrive", || site.sql("SELECT DISTINCT kind FROM submissions").len() == 2);
        (site.sql("SELECT public_id FROM submissions ORDER BY id"), back_up(&site))
    });
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

    let mut copy = Site::builder().stopped();
    copy.command(&["restore", &file]).success();
    assert_eq!(fs::read(copy.data_dir().join(stored)).unwrap(), b"1 2 4\n");
    copy.restart();
    assert!(copy.sql("SELECT public_id FROM submissions ORDER BY id").starts_with(&before));
    copy.sign_in("answerer-1").get("/submissions").expect(200);
    wait_until("the queued programs are judged", || copy.sql("SELECT id FROM jobs").is_empty());
    assert_eq!(copy.sql("SELECT count(*) FROM judgings"), copy.sql("SELECT count(*) FROM submissions"));
}

#[test]
fn a_backup_makes_no_data_folder_overwrites_nothing_and_leaves_no_draft() {
    let site = Site::builder().stopped();
    let refusal = |name: &str| site.command(&["backup", &beside(&site, name)]).failure();
    assert!(refusal("new.zip").contains("there is no database"));
    assert!(!site.data_dir().exists());

    site.add_user("learner-1", "learner");
    back_up(&site);
    let before = contents(site.data_dir().parent().unwrap());
    assert!(refusal("term one.zip").contains("exists already"));
    assert!(refusal("missing/new.zip").contains("there is no folder"));
    assert_eq!(contents(site.data_dir().parent().unwrap()), before);
}

#[test]
fn neither_a_backup_nor_a_restore_succeeds_without_a_file_that_a_problem_needs() {
    let site = Site::builder().stopped();
    import_largest(&site, &[]);
    let answer = stored(&site, "2\n");
    let name = answer.file_name().unwrap().to_str().unwrap();
    let file = beside(&site, "lacking.zip");
    for damage in [|path| fs::write(path, "3\n"), fs::remove_file] {
        damage(&answer).unwrap();
        let before = contents(site.data_dir().parent().unwrap());
        let refusal = site.command(&["backup", &file]).failure();
        assert!(refusal.contains(&format!("files/{name} of largest")), "{refusal}");
        assert_eq!(contents(site.data_dir().parent().unwrap()), before);
    }
    assert!(site.command(&["backup", &file, "--allow-missing-files"]).stderr.contains(name));

    let copy = Site::builder().stopped();
    assert!(copy.command(&["restore", &file]).failure().contains(name));
    assert!(!copy.data_dir().exists());
    copy.command(&["restore", &file, "--allow-missing-files"]).success();
    fs::write(&answer, "2\n").unwrap();
    site.command(&["restore", &file, "--force"]).success();
}

#[test]
fn a_restore_replaces_data_only_when_forced_and_with_no_server_and_keeps_the_old() {
    let mut site = Site::start();
    site.add_user("learner-1", "learner");
    let file = back_up(&site);
    site.add_user("learner-2", "learner");
    assert!(site.command(&["restore", &file, "--force"]).failure().contains("no server may run"));
    // This leaves a write-ahead log, which must not be played over the restored database.
    site.kill();
    assert!(site.command(&["restore", &file]).failure().contains("--force"));
    site.command(&["restore", &file, "--force"]).success();
    assert_eq!(names(&site), ["learner-1"]);

    let kept = fs::read_dir(site.data_dir().join("backups")).unwrap().next().unwrap().unwrap().path();
    let old = Site::builder().stopped();
    fs::rename(kept, old.data_dir()).unwrap();
    assert_eq!(names(&old), ["learner-1", "learner-2"]);

    fs::write(site.data_dir().join(DATABASE), "no longer a database").unwrap();
    site.command(&["restore", &file, "--force"]).success();
    assert_eq!(names(&site), ["learner-1"]);
}

#[test]
fn a_faulty_backup_is_refused_with_its_fault_named_and_the_data_left_whole() {
    let site = Site::builder().stopped();
    let fresh = Site::builder().stopped();
    site.add_user("learner-1", "learner");
    let stored = store_file(&site, b"1 2 4\n");
    let file = back_up(&site);
    let good = unzip(&file);
    let whole = fs::read(&file).unwrap();
    let before = contents(&site.data_dir());
    let assert_refused = |fault: &str| {
        for target in [&site, &fresh] {
            let message = target.command(&["restore", &file, "--force"]).failure();
            assert!(message.contains(fault), "{fault}: {message}");
        }
        assert_eq!(contents(&site.data_dir()), before, "{fault}");
        assert!(!fresh.data_dir().exists(), "{fault}");
    };

    fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    assert_refused("cut short");
    let without = |name: &str| good.clone().into_iter().filter(|(other, _)| other != name).collect::<Entries>();
    for (entries, fault) in [
        (without(MANIFEST), "no manifest"),
        (without(&stored), "cannot unpack files/"),
        (with(&good, &stored, b"1 2 5\n"), "its hash"),
        (with(&good, &stored, b"1 2 4\n8"), "its hash"),
        (with(&good, MANIFEST, br#"{"layout": 2}"#), "newer release"),
        (with(&good, "../outside", b""), "does not list"),
        (with_listed(&good, "files/../../outside", b""), "has no place"),
        (with_listed(&good, DATABASE, b""), "not one of Counterplay's"),
        (with_listed(&good, DATABASE, &[b'x'; 4096]), "not a database"),
        (with_sql(&good, "PRAGMA foreign_keys = OFF; DELETE FROM users"), "a missing row of users"),
        (with_sql(&good, "PRAGMA ignore_check_constraints = ON; UPDATE users SET role = 'king'"), "is damaged"),
        (with_sql(&good, "UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1"), "newer release"),
    ] {
        zip(&file, &entries);
        assert_refused(fault);
    }
}

#[test]
fn a_start_sweeps_up_half_stored_files_unless_their_writer_lives() {
    let mut site = Site::builder().stopped();
    let stored = store_file(&site, b"kept");
    let files = site.data_dir().join("files");
    fs::create_dir(files.join("staging-1")).unwrap();
    for leftover in ["staging-1/test", ".tmpAbCdEf"] {
        fs::write(files.join(leftover), "half").unwrap();
    }
    let writer = File::open(&files).unwrap();
    writer.lock_shared().unwrap();
    site.restart();
    assert_eq!(contents(&files).len(), 3);
    writer.unlock().unwrap();
    site.restart();
    assert_eq!(Vec::from_iter(contents(&files).into_keys()), [site.data_dir().join(stored)]);
}
