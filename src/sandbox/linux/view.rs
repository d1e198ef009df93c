//! A run's layout and working directory, opened and mounted. The next run reuses them if it asks for the same.

use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::layout::{Layout, PathAccess};
use super::mounts::Root;
use super::scratch;
use super::wire::{Request, Setup};
use crate::sandbox::WorkDir;

/// The name of `WorkDir::Scratch` in the launcher's home.
pub const SCRATCH: &str = "work";

/// All that a view is made from. Inode numbers tell a replaced file from the one that is mounted.
#[derive(PartialEq)]
struct ViewKey {
    readable: Vec<(PathBuf, (u64, u64))>,
    folder: Option<(PathBuf, (u64, u64))>,
    scratch_bytes: u64,
}

impl ViewKey {
    fn of(request: &Request) -> anyhow::Result<ViewKey> {
        let identify = |path: &PathBuf| {
            let metadata = path.metadata().with_context(|| format!("finding {}", path.display()))?;
            anyhow::Ok((path.clone(), (metadata.dev(), metadata.ino())))
        };
        let program = Some(&request.program).filter(|program| program.is_absolute());
        Ok(ViewKey {
            readable: request.readable.iter().chain(program).map(identify).collect::<Result<_, _>>()?,
            folder: match &request.work {
                WorkDir::Scratch => None,
                WorkDir::Folder(folder) => Some(identify(folder)?),
            },
            scratch_bytes: request.limits.scratch_bytes,
        })
    }
}

pub struct FileView {
    key: ViewKey,
    pub places: Vec<(File, PathAccess)>,
    /// The working directory as the run names it.
    pub work: PathBuf,
    pub work_from_outside: PathBuf,
    root: Option<Root>,
}

impl FileView {
    pub fn reuse_or_build(previous: Option<FileView>, setup: &Setup, request: &Request) -> anyhow::Result<FileView> {
        let key = ViewKey::of(request)?;
        match previous.filter(|view| view.key == key) {
            Some(view) => Ok(view),
            None => FileView::build(key, setup),
        }
    }

    fn build(key: ViewKey, setup: &Setup) -> anyhow::Result<FileView> {
        let readable: Vec<_> = key.readable.iter().map(|(path, _)| path).collect();
        let layout = Layout::new(&readable, &setup.hidden)?;
        let (work, fresh_bytes) = match &key.folder {
            Some((folder, _)) => (folder.canonicalize()?, None),
            None => {
                let work = setup.home.join(SCRATCH);
                scratch::empty(&work)?;
                (work, Some(key.scratch_bytes))
            }
        };
        let build_root = || Root::build(setup.home.join("root"), &layout, &work, fresh_bytes);
        let root = setup.protection.namespaces.then(build_root).transpose().context("mounting the sandbox's files")?;
        let work_from_outside = root.as_ref().map_or_else(|| work.clone(), |root| root.locate(&work));

        let mut places = Vec::new();
        for (path, &access) in layout.places.iter().chain([(&work_from_outside, &PathAccess::Writable)]) {
            places.push((File::options().read(true).custom_flags(libc::O_PATH).open(path)?, access));
        }
        Ok(FileView { key, places, work, work_from_outside, root })
    }

    pub fn work_is_scratch(&self) -> bool {
        self.key.folder.is_none()
    }

    /// None where the working directory is a file system of its own.
    pub fn work_on_host(&self) -> Option<&Path> {
        (self.root.is_none() || !self.work_is_scratch()).then_some(&self.work_from_outside)
    }

    pub fn enter(&self) -> io::Result<()> {
        self.root.as_ref().map(Root::enter).transpose()?;
        std::env::set_current_dir(&self.work)
    }
}
