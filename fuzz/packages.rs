//! Packages: one that is read can be exported and read again, and neither step writes outside its own folder.

use std::fs;

use crate::db::Staging;
use crate::problem::package::{read, write};
use crate::{archive, check_refusal};

pub fn check(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let files = Staging::temporary();
    let upload = folder.path().join("upload.zip");
    let export = folder.path().join("export");
    fs::write(&upload, archive::zipped_if_spelled(input)).unwrap();
    let outcome = read(&upload, &files).and_then(|package| {
        assert!(package.problem.spec.limits.time_ms > 0 && !package.problem.spec.tests.is_empty());
        write(&package.problem, &files, &export).map(|()| package.problem)
    });
    for entry in fs::read_dir(folder.path()).unwrap() {
        let path = entry.unwrap().path();
        assert!(path == upload || path == export && outcome.is_ok(), "{} was left behind", path.display());
    }
    match outcome {
        Ok(problem) => {
            let again = read(&export, &files).expect("an export can be read").problem;
            assert_eq!(again.spec.limits, problem.spec.limits);
            assert_eq!(again.spec.tests.len(), problem.spec.tests.len(), "an export keeps every test");
        }
        Err(error) => check_refusal(&error),
    }
}
