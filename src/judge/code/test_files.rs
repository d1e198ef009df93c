//! Turns a test into a program's input and the answer to it.
//!
//! A generated test is made on first use and kept on disk under a hash of all that it depends on. A program reads
//! that file directly, so a long input never passes through the server's memory again.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::runner::input_file;
use crate::db::FileStore;
use crate::game::Task;
use crate::game::recipe::{EDITION, Recipe};
use crate::problem::{Content, Spec, Test, TestData, format};

pub struct OpenTest {
    pub input: File,
    pub answer: Vec<u8>,
}

impl OpenTest {
    pub fn answer_text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.answer)
    }

    fn in_memory(task: &Task, rows: &[Vec<i64>]) -> anyhow::Result<Self> {
        Ok(Self { input: input_file(format::input_text(rows))?, answer: format::answer_text(task, rows).into() })
    }
}

pub struct TestFiles {
    folder: PathBuf,
    /// Held while generating, so that many workers do not each build the same long rows at once.
    generating: Mutex<()>,
}

impl TestFiles {
    pub fn new(cache: &Path) -> Self {
        Self { folder: cache.join("tests"), generating: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn open(&self, spec: &Spec, files: &FileStore, test: &Test) -> anyhow::Result<OpenTest> {
        let task = || spec.game.as_ref().context("a test made of rows needs a game");
        match &test.data {
            TestData::Rows(rows) => OpenTest::in_memory(task()?, rows),
            TestData::Generated(recipe) => self.open_generated(task()?, recipe),
            TestData::Files { input, answer } => {
                let input = match input {
                    Content::Stored(id) => {
                        File::open(files.path(id)).with_context(|| format!("the input of {}", test.name))?
                    }
                    Content::Text(text) => input_file(text)?,
                };
                Ok(OpenTest { input, answer: answer.bytes(files)? })
            }
        }
    }

    fn open_generated(&self, task: &Task, recipe: &Recipe) -> anyhow::Result<OpenTest> {
        let stem = self.folder.join(hex::encode(Sha256::digest(serde_json::to_vec(&(EDITION, task, recipe))?)));
        let (input, answer) = (stem.with_extension("in"), stem.with_extension("ans"));
        let cached = || io::Result::Ok(OpenTest { input: File::open(&input)?, answer: fs::read(&answer)? });
        if let Ok(test) = cached() {
            return Ok(test);
        }
        let _generating = self.generating.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(test) = cached() {
            return Ok(test);
        }
        let rows = recipe.rows(task);
        self.store(&input, |out| format::write_input(out, &rows))
            .and_then(|()| self.store(&answer, |out| out.write_all(format::answer_text(task, &rows).as_bytes())))
            .and_then(|()| cached())
            .or_else(|error| {
                tracing::warn!("cannot keep a generated test in {}: {error}", self.folder.display());
                OpenTest::in_memory(task, &rows)
            })
    }

    /// The file appears whole or not at all, whoever else is writing it and whenever the power fails.
    fn store(&self, path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let draft = NamedTempFile::new_in(&self.folder)?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_data()?;
        draft.persist(path)?;
        Ok(())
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
    fn a_generated_test_is_kept_for_its_own_game_and_needs_no_cache() {
        let cache = tempfile::tempdir().unwrap();
        let made = contents(cache.path(), "stone-game");
        let kept: Vec<_> = fs::read_dir(cache.path().join("tests")).unwrap().map(|file| file.unwrap().path()).collect();
        let answer = kept.iter().find(|path| path.extension().unwrap() == "ans").unwrap();
        fs::write(answer, "from the cache").unwrap();
        assert_eq!(contents(cache.path(), "stone-game").1, "from the cache");
        assert_ne!(contents(cache.path(), "coins-margin").0, made.0);

        let not_a_folder = answer;
        assert_eq!(contents(not_a_folder, "stone-game"), made);
    }
}
