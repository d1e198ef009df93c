//! Turns a test into a program's input and the answer to it.
//!
//! A generated test is made on first use and kept in a store of files, with a note, under a hash of all that it
//! depends on, that names them. A program reads the file directly, so a long input never passes through the server's
//! memory again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use sha2::{Digest, Sha256};

use crate::db::{FileId, FileStore};
use crate::problem::oracle::Oracle;
use crate::problem::{Content, Spec, Test, TestData};
use crate::sandbox::input_file;

pub struct OpenTest {
    /// Shared by its readers, so each rewinds it first.
    pub input: File,
    pub answer: Vec<u8>,
}

impl OpenTest {
    pub fn in_memory(input: &str, answer: Vec<u8>) -> io::Result<Self> {
        Ok(Self { input: input_file(input)?, answer })
    }

    /// A generated test is made afresh.
    pub fn of(spec: &Spec, files: &FileStore, test: &Test) -> anyhow::Result<Self> {
        if let TestData::Files { input, answer } = &test.data {
            let input = match input {
                Content::Stored(id) => files.open(id).context("its input")?,
                Content::Text(text) => input_file(text)?,
            };
            return Ok(Self { input, answer: answer.bytes(files).context("its answer")? });
        }
        Self::generate(spec.local_oracle().context("the test has no files, and nothing to make them from")?, test)
    }

    /// From the cases that the oracle gives and answers.
    fn generate(oracle: &dyn Oracle, test: &Test) -> anyhow::Result<Self> {
        let cases = oracle.cases(test)?;
        let mut answer = Vec::new();
        for case in &cases {
            answer.extend(oracle.answer(case)?.map_err(anyhow::Error::msg)?);
        }
        Ok(Self::in_memory(&oracle.join(&cases), answer)?)
    }
}

pub struct TestFiles {
    folder: PathBuf,
    store: FileStore,
    /// Held while generating, so that many workers do not each build the same long rows at once.
    generating: Mutex<()>,
}

impl TestFiles {
    pub fn new(cache: &Path) -> Self {
        let folder = cache.join("tests");
        Self { store: FileStore::new(folder.clone()), folder, generating: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn open(&self, spec: &Spec, files: &FileStore, test: &Test) -> anyhow::Result<OpenTest> {
        let Some(key) = spec.local_oracle().and_then(|oracle| oracle.cache_key(test)) else {
            return OpenTest::of(spec, files, test);
        };
        // What is missing or damaged is made again.
        let note = self.folder.join(hex::encode(Sha256::digest(key))).with_extension("json");
        if let Ok(test) = self.cached(&note) {
            return Ok(test);
        }
        let _generating = self.generating.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(test) = self.cached(&note) {
            return Ok(test);
        }
        let made = OpenTest::of(spec, files, test)?;
        self.save(&note, &made).and_then(|()| self.cached(&note)).or_else(|error| {
            tracing::warn!("cannot keep a generated test in {}: {error}", self.folder.display());
            Ok(made)
        })
    }

    fn cached(&self, note: &Path) -> io::Result<OpenTest> {
        let [input, answer]: [FileId; 2] = serde_json::from_slice(&fs::read(note)?)?;
        Ok(OpenTest { input: self.store.open(&input)?, answer: Content::Stored(answer).bytes(&self.store)? })
    }

    fn save(&self, note: &Path, made: &OpenTest) -> io::Result<()> {
        let ids = [self.store.put(&made.input)?, self.store.put(&made.answer[..])?];
        fs::write(note, serde_json::to_vec(&ids)?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Seek;

    use super::*;
    use crate::problem::builtin;

    fn contents(cache: &Path, slug: &str) -> (String, String) {
        let spec = &builtin::find(slug).unwrap().spec;
        let files = crate::db::Staging::temporary();
        let mut test = TestFiles::new(cache).open(spec, &files, spec.test("medium-rows").unwrap()).unwrap();
        test.input.rewind().unwrap();
        (io::read_to_string(test.input).unwrap(), String::from_utf8(test.answer).unwrap())
    }

    #[test]
    fn a_generated_test_is_kept_for_its_own_game_made_again_when_damaged_and_needs_no_cache() {
        let cache = tempfile::tempdir().unwrap();
        let made = contents(cache.path(), "stone-game");
        let saved: Vec<_> =
            fs::read_dir(cache.path().join("tests")).unwrap().map(|file| file.unwrap().path()).collect();
        assert_eq!(saved.len(), 3);
        for file in &saved {
            let whole = fs::read(file).unwrap();
            fs::write(file, &whole[..whole.len() / 2]).unwrap();
            assert_eq!(contents(cache.path(), "stone-game"), made);
            assert_eq!(fs::read(file).unwrap(), whole);
        }
        assert_ne!(contents(cache.path(), "coins-margin").0, made.0);

        let not_a_folder = &saved[0];
        assert_eq!(contents(not_a_folder, "stone-game"), made);
    }
}
