//! What is kept only for speed is made again when it is damaged, with no judge error.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::code::RIGHT;
use crate::support::{counterplay, run};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn a_damaged_precompiled_header_or_generated_test_changes_no_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let source = folder.path().join("right.cpp");
    fs::write(&source, format!("#include <bits/stdc++.h>\n{RIGHT}")).unwrap();
    let assert_accepted = || {
        let judged = run(counterplay().args(["judge", "stone-game", "--json", "--cache"]).arg(&cache).arg(&source), "");
        assert_eq!(serde_json::from_str::<Value>(&judged.success()).unwrap()["verdict"], "accepted");
    };
    let header = || {
        let is_it = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "gch");
        File::options().write(true).open(files_in(&cache).into_iter().find(is_it).unwrap()).unwrap()
    };
    // The second start builds the header.
    assert_accepted();
    assert_accepted();

    let whole = header().metadata().unwrap().len();
    header().set_len(whole / 2).unwrap();
    for test in files_in(&cache.join("tests")).iter().filter(|file| file.extension().is_none()) {
        fs::write(test, "1\n1\n1\n").unwrap();
    }
    assert_accepted();

    // As a failing disk would: its size and its time stay.
    let mut rebuilt = header();
    let before = rebuilt.metadata().unwrap();
    assert!(before.len() > whole / 2);
    rebuilt.seek(SeekFrom::Start(before.len() / 2)).unwrap();
    io::copy(&mut io::repeat(0).take(before.len() / 2), &mut rebuilt).unwrap();
    rebuilt.set_modified(before.modified().unwrap()).unwrap();
    assert_accepted();
}
