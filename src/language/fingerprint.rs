//! Tells whether a folder that we built is still as we left it. Cleaners of temporary files take them one by one.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::db::copy_and_hash;

/// Of its files' names, sizes and times. Quick enough for every use of the folder.
pub fn outline(folder: &Path) -> io::Result<String> {
    of_each_file(folder, &|file| {
        let found = file.symlink_metadata()?;
        Ok(format!("{} {:?}", found.len(), found.modified()?))
    })
}

/// Of its files' names and bytes.
pub fn contents(folder: &Path) -> io::Result<String> {
    of_each_file(folder, &|file| Ok(copy_and_hash(File::open(file)?, io::sink())?.to_string()))
}

fn of_each_file(folder: &Path, describe: &dyn Fn(&Path) -> io::Result<String>) -> io::Result<String> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut digest = Sha256::new();
    for entry in entries {
        let path = entry.path();
        let description = if entry.file_type()?.is_dir() { of_each_file(&path, describe) } else { describe(&path) }?;
        digest.update(format!("{:?} {description}\n", entry.file_name()));
    }
    Ok(hex::encode(digest.finalize()))
}
