//! Files addressed by the SHA-256 of their contents, such as tests. A stored file never changes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use derive_more::{Deref, Display};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::checked::Stamp;

const DRAFT_PREFIX: &str = ".tmp";
const STAGING_PREFIX: &str = "staging-";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(try_from = "String")]
pub struct FileId(String);

impl FileId {
    /// The id that a file of these bytes has.
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }
}

impl TryFrom<String> for FileId {
    type Error = &'static str;

    /// An id becomes part of a path, so nothing else may pass for one.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_digest = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_digest { Ok(Self(text)) } else { Err("a file's id is a SHA-256 digest") }
    }
}

#[derive(Clone, Debug)]
pub struct FileStore {
    folder: PathBuf,
    /// A staging store leaves syncing to its commit, so that one which is dropped costs none.
    syncs: bool,
}

impl FileStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, syncs: true }
    }

    pub fn path(&self, id: &FileId) -> PathBuf {
        self.folder.join(&id.0)
    }

    /// Fails, and names the file, unless it still has the hash that is its id. Blocks.
    pub fn open(&self, id: &FileId) -> io::Result<File> {
        self.open_checked(id).map_err(|error| {
            let fault = match error.kind() {
                ErrorKind::NotFound => "is missing".into(),
                ErrorKind::InvalidData => "is damaged".into(),
                _ => format!("cannot be read: {error}"),
            };
            io::Error::new(error.kind(), format!("the stored file {} {fault}", self.path(id).display()))
        })
    }

    fn open_checked(&self, id: &FileId) -> io::Result<File> {
        let mut file = File::open(self.path(id))?;
        let stamp = Stamp::of(&file.metadata()?);
        if stamp.is_some_and(Stamp::is_trusted) {
            return Ok(file);
        }
        if copy_and_hash(&file, io::sink())? != *id {
            return Err(ErrorKind::InvalidData.into());
        }
        if let Some(stamp) = stamp {
            stamp.trust();
        }
        file.rewind()?;
        Ok(file)
    }

    /// Whether there is a sound copy of these bytes. Blocks.
    pub fn holds(&self, contents: &[u8]) -> bool {
        copy_and_hash(contents, io::sink()).is_ok_and(|id| self.open(&id).is_ok())
    }

    /// Blocks until the file is on disk.
    pub fn put(&self, contents: impl Read) -> io::Result<FileId> {
        fs::create_dir_all(&self.folder)?;
        let _writing = self.hold_off_sweeps();
        let mut draft = NamedTempFile::with_prefix_in(DRAFT_PREFIX, &self.folder)?;
        let id = copy_and_hash(contents, &mut draft)?;
        if self.syncs {
            draft.as_file().sync_data()?;
        }
        draft.persist(self.path(&id))?;
        if self.syncs {
            sync_folder(&self.folder)?;
        }
        Ok(id)
    }

    /// An empty store whose files join this one only if it is committed.
    pub fn staging(&self) -> io::Result<Staging> {
        fs::create_dir_all(&self.folder)?;
        Ok(Staging::inside(&self.folder, self.hold_off_sweeps()))
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn list(&self) -> io::Result<Vec<FileId>> {
        let mut ids = Vec::new();
        if self.folder.try_exists()? {
            for entry in fs::read_dir(&self.folder)? {
                ids.extend(FileId::try_from(entry?.file_name().to_string_lossy().into_owned()));
            }
        }
        Ok(ids)
    }

    /// Removes the drafts and staging folders that killed processes left. Does nothing while a live one is writing.
    pub fn sweep(&self) {
        let Some(_alone) = File::open(&self.folder).ok().filter(|folder| folder.try_lock().is_ok()) else { return };
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name.to_string_lossy().starts_with(STAGING_PREFIX) {
                fs::remove_dir_all(entry.path()).ok();
            } else if name.to_string_lossy().starts_with(DRAFT_PREFIX) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }

    /// The lock dies with its process. Where a folder cannot be locked, no sweep can lock it either.
    pub(super) fn hold_off_sweeps(&self) -> Option<File> {
        File::open(&self.folder).ok().filter(|folder| folder.lock_shared().is_ok())
    }
}

/// A store that is deleted when it is dropped. Its folder is made with its first file, so an empty one leaves
/// nothing behind even if the process is killed.
#[derive(Deref)]
pub struct Staging {
    #[deref]
    store: FileStore,
    _writing: Option<File>,
}

impl Staging {
    /// For a command that has no data folder.
    pub fn temporary() -> Self {
        Self::inside(&std::env::temp_dir(), None)
    }

    fn inside(parent: &Path, writing: Option<File>) -> Self {
        let folder = parent.join(format!("{STAGING_PREFIX}{}", uuid::Uuid::new_v4()));
        Self { store: FileStore { folder, syncs: false }, _writing: writing }
    }

    /// Moves every file into the store that this one was made from.
    pub fn commit(self, into: &FileStore) -> io::Result<()> {
        if !self.folder.exists() {
            return Ok(());
        }
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            File::open(entry.path())?.sync_data()?;
            fs::rename(entry.path(), into.folder.join(entry.file_name()))?;
        }
        sync_folder(&into.folder)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

pub fn copy_and_hash(mut from: impl Read, mut to: impl Write) -> io::Result<FileId> {
    let mut digest = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    while let filled @ 1.. = from.read(&mut buffer)? {
        digest.update(&buffer[..filled]);
        to.write_all(&buffer[..filled])?;
    }
    Ok(FileId(hex::encode(digest.finalize())))
}

/// A rename is durable only once its folder is.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
