//! Files addressed by the SHA-256 of their contents, such as tests. A stored file never changes.

use std::fs;
use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileId(String);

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
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, syncs: true }
    }

    pub fn path(&self, id: &FileId) -> PathBuf {
        self.folder.join(&id.0)
    }

    /// Blocks until the file is on disk.
    pub fn put(&self, mut contents: impl Read) -> io::Result<FileId> {
        fs::create_dir_all(&self.folder)?;
        let (mut draft, mut digest, mut buffer) =
            (NamedTempFile::new_in(&self.folder)?, Sha256::new(), vec![0; 1 << 16]);
        while let filled @ 1.. = contents.read(&mut buffer)? {
            digest.update(&buffer[..filled]);
            draft.write_all(&buffer[..filled])?;
        }
        let id = FileId(hex::encode(digest.finalize()));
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
        Ok(Staging::inside(&self.folder))
    }
}

/// A store that is deleted when it is dropped. Its folder is made with its first file, so an empty one leaves
/// nothing behind even if the process is killed.
pub struct Staging(FileStore);

impl Staging {
    /// For a command that has no data folder.
    pub fn temporary() -> Self {
        Self::inside(&std::env::temp_dir())
    }

    fn inside(parent: &Path) -> Self {
        Self(FileStore { folder: parent.join(format!("staging-{}", uuid::Uuid::new_v4())), syncs: false })
    }

    /// Moves every file into the store that this one was made from.
    pub fn commit(self, into: &FileStore) -> io::Result<()> {
        if !self.folder.exists() {
            return Ok(());
        }
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            fs::File::open(entry.path())?.sync_data()?;
            fs::rename(entry.path(), into.folder.join(entry.file_name()))?;
        }
        sync_folder(&into.folder)
    }
}

impl Deref for Staging {
    type Target = FileStore;

    fn deref(&self) -> &FileStore {
        &self.0
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

/// A rename is durable only once its folder is.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}
