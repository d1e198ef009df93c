//! The cache folder: which toolchains passed their self-tests, and what speeds their builds up.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::fingerprint;
use super::id::Language;
use super::tool::Tool;
use super::toolchain::{Profile, Toolchain};

const SPEED_CACHE: &str = "speed-cache";
/// The names of the speed cache's fingerprints.
const OUTLINE: &str = "speed-cache-outline";
const CONTENTS: &str = "speed-cache-contents";

#[derive(Clone, Debug, clap::Args)]
#[group(id = "language-settings")]
pub struct Settings {
    /// The folder for what can be made again, such as precompiled headers [default: in the user's cache folder]
    #[arg(long, env = "COUNTERPLAY_CACHE", value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// The processor time that a compiler may use
    #[arg(long, env = "COUNTERPLAY_COMPILE_SECONDS", value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=600))]
    pub compile_seconds: u64,
}

impl Settings {
    /// Where problems' own programs are kept once they are built.
    pub fn builds_dir(&self) -> PathBuf {
        self.cache_dir().join(super::kept::FOLDER)
    }

    /// The folder asked for if it can be written to, or else a private one among the temporary files.
    pub fn cache_dir(&self) -> PathBuf {
        let wanted = self.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("counterplay")));
        let wanted = wanted.unwrap_or_default();
        writable(&wanted).or_else(|_| private_temporary_folder()).unwrap_or(wanted)
    }
}

fn writable(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let folder = folder.canonicalize()?;
    tempfile::tempfile_in(&folder)?;
    Ok(folder)
}

#[cfg(unix)]
fn private_temporary_folder() -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    let user = tempfile::tempfile()?.metadata()?.uid();
    let folder = std::env::temp_dir().join(format!("cache-of-counterplay-{user}"));
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    // The name can be guessed, and whoever owns the folder decides what goes into every program.
    let found = folder.symlink_metadata()?;
    if found.is_dir() && found.uid() == user { Ok(folder) } else { Ok(tempfile::tempdir()?.keep()) }
}

#[cfg(not(unix))]
fn private_temporary_folder() -> io::Result<PathBuf> {
    writable(&std::env::temp_dir().join("cache-of-counterplay"))
}

/// What is kept about one installation.
pub struct CacheEntry {
    folder: PathBuf,
}

impl CacheEntry {
    /// The folder's name changes with the tool's file and with all that we ask of it.
    pub fn new(cache: &Path, language: Language, tool: &Tool, profile: Profile) -> CacheEntry {
        let file = fs::metadata(&tool.program).map(|found| (found.len(), found.modified().ok())).ok();
        let Toolchain { compile, run, self_test, .. } = language.toolchain();
        let facts = (env!("CARGO_PKG_VERSION"), tool, file, profile, compile, run, self_test);
        let fingerprint = hex::encode(&Sha256::digest(format!("{facts:?}"))[..8]);
        CacheEntry { folder: cache.join("toolchains").join(format!("{}-{fingerprint}", language.id())) }
    }

    pub fn name(&self) -> Option<&std::ffi::OsStr> {
        self.folder.file_name()
    }

    /// The text of the note with this name.
    pub fn read_note(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(name)).ok().filter(|text| !text.is_empty())
    }

    /// A failure to write costs only another self-test.
    pub fn write_note(&self, name: &str, text: &str) {
        let _ = fs::create_dir_all(&self.folder).and_then(|()| fs::write(self.folder.join(name), text));
    }

    pub fn remove_note(&self, name: &str) {
        let _ = fs::remove_file(self.folder.join(name));
    }

    /// How long ago the note was written.
    pub fn age_of_note(&self, name: &str) -> Option<Duration> {
        fs::metadata(self.folder.join(name)).ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn speed_cache(&self) -> Option<PathBuf> {
        self.speed_cache_outline().map(|_| self.folder.join(SPEED_CACHE))
    }

    /// None unless there is a speed cache that looks as it did when it was built. Its bytes are read only in doubt.
    pub fn speed_cache_outline(&self) -> Option<String> {
        let outline = fingerprint::outline(&self.folder.join(SPEED_CACHE)).ok()?;
        if self.read_note(OUTLINE).as_ref() != Some(&outline) {
            self.verify_speed_cache(&outline).then(|| self.write_note(OUTLINE, &outline))?;
        }
        Some(outline)
    }

    /// Whether it is still the one with this outline, and has the bytes that it was built with. If not, it is removed.
    pub fn verify_speed_cache(&self, outline: &str) -> bool {
        let folder = self.folder.join(SPEED_CACHE);
        if !fingerprint::outline(&folder).is_ok_and(|now| now == outline) {
            return false;
        }
        let is_whole = fingerprint::contents(&folder).is_ok_and(|contents| self.read_note(CONTENTS) == Some(contents));
        if !is_whole {
            tracing::warn!(folder = %folder.display(), "a damaged speed cache is removed");
            self.remove_note(OUTLINE);
            let _ = fs::remove_dir_all(folder);
        }
        is_whole
    }

    /// The right to build the speed cache, unless another process has it. It ends with the process.
    pub fn try_lock(&self) -> Option<File> {
        fs::create_dir_all(&self.folder).ok()?;
        File::create(self.folder.join("lock")).ok().filter(|lock| lock.try_lock().is_ok())
    }

    /// The cache appears whole or not at all.
    pub fn install_speed_cache(&self, _lock: &File, built: &Path) -> io::Result<()> {
        let partial = self.folder.join("partial");
        let install = || {
            copy_folder(built, &partial)?;
            fs::write(self.folder.join(CONTENTS), fingerprint::contents(built)?)?;
            fs::write(self.folder.join(OUTLINE), fingerprint::outline(&partial)?)?;
            fs::rename(&partial, self.folder.join(SPEED_CACHE))
        };
        let _ = fs::remove_dir_all(&partial);
        install().inspect_err(|_| drop(fs::remove_dir_all(&partial)))
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            let mut copy = File::create(target)?;
            io::copy(&mut File::open(entry.path())?, &mut copy)?;
            copy.sync_all()?;
        }
    }
    Ok(())
}
