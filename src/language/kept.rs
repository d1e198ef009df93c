//! Keeps the builds of problems' own programs on disk, so that a new process need not compile them again.
//!
//! Each is one archive, named by a hash of all that went into it. One that is missing or damaged is built again.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Context;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::builder::{BundledFile, Installation, write_file};
use super::driver::Build;
use super::program::{Program, Start, build_folder};
use crate::sandbox::ScratchDir;

/// Past this, those that were used longest ago are removed.
const MOST_BYTES: u64 = 256 << 20;

/// Within the cache folder. It holds solutions, so no run may see it.
pub const FOLDER: &str = "builds";

/// The place of one build, whether or not it is there.
pub struct KeptBuild {
    folder: PathBuf,
    archive: PathBuf,
}

impl KeptBuild {
    pub fn new(cache: &Path, installation: &Installation, build: &Build, others: &[BundledFile]) -> Self {
        let Build { name, text, files, inputs, retries, .. } = build;
        let mut digest = Sha256::new();
        digest.update(format!("{:?}", (installation.cache.name(), inputs, retries, files.len())));
        let ours = files.iter().map(|(name, text)| (name, text.as_bytes())).chain([(name, text.as_bytes())]);
        for (name, bytes) in ours.chain(others.iter().map(|(name, bytes)| (name, bytes.as_slice()))) {
            digest.update(format!("{name:?} {}\n", bytes.len()));
            digest.update(bytes);
        }
        let folder = cache.join(FOLDER);
        Self { archive: folder.join(hex::encode(digest.finalize())).with_extension("zip"), folder }
    }

    /// A copy of its own, which outlives the archive.
    pub fn load(&self, start: Start) -> anyhow::Result<Arc<Program>> {
        let file = File::open(&self.archive)?;
        let _ = file.set_modified(SystemTime::now());
        let mut archive = ZipArchive::new(BufReader::new(file))?;
        let scratch = ScratchDir::new()?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            let path = build_folder(&scratch).join(entry.enclosed_name().context("a name leaves the folder")?);
            let mut bytes = Vec::new();
            // This checks the entry's checksum.
            entry.read_to_end(&mut bytes)?;
            write_file(&path, &bytes)?;
        }
        Ok(Program::new(Some(start), scratch)?)
    }

    /// The archive appears whole or not at all.
    pub fn save(&self, program: &Program) -> anyhow::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut archive = ZipWriter::new(tempfile::NamedTempFile::new_in(&self.folder)?);
        let top = program.folder();
        let mut folders = vec![top.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let path = entry?.path();
                if path.is_dir() {
                    folders.push(path);
                    continue;
                }
                let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
                archive.start_file(path.strip_prefix(&top)?.to_str().context("a name is not text")?, options)?;
                io::copy(&mut File::open(&path)?, &mut archive)?;
            }
        }
        program.require_intact()?;
        archive.finish()?.persist(&self.archive)?;
        Ok(trim(&self.folder, MOST_BYTES)?)
    }
}

fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        Some((found.modified().ok()?, found.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev() {
        total += bytes;
        if total > most_bytes {
            // Another process may have got there first.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::language::{RunLimits, Settings, Toolchains};
    use crate::sandbox::{self, Sandbox};

    /// Builds a program as a new process would. It prints `word`, and the second in which it was compiled.
    fn printed(cache: &Path, word: &str) -> String {
        std::thread::sleep(Duration::from_millis(1100));
        let sandbox = Sandbox::detect(&sandbox::Settings::default()).unwrap();
        let toolchains = Toolchains::new(sandbox.clone(), &Settings { cache: Some(cache.into()), compile_seconds: 60 });
        let launcher = &mut sandbox.launcher().unwrap();
        let main = "#include <stdio.h>\n#include \"inner/word.h\"\nint main(void) { puts(WORD __TIMESTAMP__); }";
        let files = [("main.c", main.to_owned()), ("inner/word.h", format!("#define WORD {word:?}"))];
        let files = files.map(|(name, text)| (name.to_owned(), text.into_bytes()));
        let program = toolchains.compile_bundle(launcher, &files, None).unwrap().unwrap();
        let limits = RunLimits { cpu: Duration::from_secs(10), memory_bytes: 64 << 20, output_bytes: 1024 };
        String::from_utf8(program.run(launcher, sandbox::input_file("").unwrap(), limits).unwrap().output).unwrap()
    }

    #[test]
    fn a_build_is_used_again_unless_a_file_of_it_differs_or_it_is_damaged() {
        let cache = tempfile::tempdir().unwrap();
        let first = printed(cache.path(), "one");
        assert_eq!(printed(cache.path(), "one"), first);

        let archive = fs::read_dir(cache.path().join(FOLDER)).unwrap().next().unwrap().unwrap().path();
        let mut bytes = fs::read(&archive).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(&archive, bytes).unwrap();
        let again = printed(cache.path(), "one");
        assert!(again.starts_with("one") && again != first, "{again}");
        assert!(printed(cache.path(), "two").starts_with("two"));
    }

    #[test]
    fn the_builds_used_longest_ago_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 1), ("old", 3), ("middle", 2)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age * 60)).unwrap();
        }
        trim(folder.path(), 250).unwrap();
        assert_eq!(["new", "middle", "old"].map(|name| folder.path().join(name).exists()), [true, true, false]);
    }
}
