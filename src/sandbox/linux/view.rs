//! Which files a run can see. Landlock and the mount tree are both made from this one list.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::mounts::Root;
use super::scratch;
use super::wire::{Request, Setup};
use crate::sandbox::Work;

/// The name of `Work::Scratch` in the launcher's home.
pub const SCRATCH: &str = "work";

/// Not all of `/usr`: servers keep their own files in places such as `/usr/src` and `/usr/local/etc`.
#[rustfmt::skip]
const BASE_SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/include",
    "/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d",
    // Node.js does not start if it finds this file and cannot read it.
    "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
];
/// Folders in `/etc` that toolchains link to, with a version after the name.
const TOOLCHAIN_SETTINGS: &[&str] = &["java", "python3"];
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    ReadFolder,
    ReadFile,
    Device,
    Work,
}

#[derive(Default)]
pub struct Layout {
    /// Real paths, none of them inside another.
    pub places: BTreeMap<PathBuf, Use>,
    /// Other names for them, each with what it points to.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Layout {
    fn add(&mut self, path: &Path, hidden: &[PathBuf]) -> io::Result<()> {
        let real = path.canonicalize()?;
        if real != path {
            self.links.insert(std::path::absolute(path)?, real.clone());
        }
        self.add_around_hidden(real, hidden)
    }

    /// Landlock cannot take a folder out of a rule, so a folder that holds a hidden one is added entry by entry.
    fn add_around_hidden(&mut self, real: PathBuf, hidden: &[PathBuf]) -> io::Result<()> {
        if hidden.iter().any(|folder| folder.starts_with(&real) && *folder != real) {
            for entry in fs::read_dir(&real)? {
                let path = entry?.path();
                if let Ok(target) = path.read_link() {
                    self.links.insert(path, target);
                } else if !hidden.contains(&path) {
                    self.add_around_hidden(path, hidden)?;
                }
            }
        } else if !real.ancestors().any(|ancestor| self.places.contains_key(ancestor)) {
            self.places.retain(|place, _| !place.starts_with(&real));
            let purpose = if real.is_dir() { Use::ReadFolder } else { Use::ReadFile };
            self.places.insert(real, purpose);
        }
        Ok(())
    }
}

/// All that a view is made from. Inode numbers tell a replaced file from the one that is mounted.
#[derive(PartialEq)]
struct Recipe {
    readable: Vec<(PathBuf, (u64, u64))>,
    folder: Option<(PathBuf, (u64, u64))>,
    scratch_bytes: u64,
}

impl Recipe {
    fn of(request: &Request) -> anyhow::Result<Recipe> {
        let identify = |path: &PathBuf| {
            let metadata = path.metadata().with_context(|| format!("finding {}", path.display()))?;
            anyhow::Ok((path.clone(), (metadata.dev(), metadata.ino())))
        };
        let program = Some(&request.program).filter(|program| program.is_absolute());
        Ok(Recipe {
            readable: request.readable.iter().chain(program).map(identify).collect::<Result<_, _>>()?,
            folder: match &request.work {
                Work::Scratch => None,
                Work::Folder(folder) => Some(identify(folder)?),
            },
            scratch_bytes: request.limits.scratch_bytes,
        })
    }
}

pub struct View {
    recipe: Recipe,
    places: Vec<(File, Use)>,
    work: PathBuf,
    work_from_outside: PathBuf,
    root: Option<Root>,
}

impl View {
    pub fn reuse_or_build(previous: Option<View>, setup: &Setup, request: &Request) -> anyhow::Result<View> {
        let recipe = Recipe::of(request)?;
        match previous.filter(|view| view.recipe == recipe) {
            Some(view) => Ok(view),
            None => View::build(recipe, setup),
        }
    }

    fn build(recipe: Recipe, setup: &Setup) -> anyhow::Result<View> {
        let mut layout = Layout::default();
        for path in base_system().iter().chain(recipe.readable.iter().map(|(path, _)| path)) {
            layout.add(path, &setup.hidden).with_context(|| format!("finding {}", path.display()))?;
        }
        layout.places.extend(DEVICES.iter().map(|device| (device.into(), Use::Device)));

        let (work, fresh_bytes) = match &recipe.folder {
            Some((folder, _)) => (folder.canonicalize()?, None),
            None => {
                let work = setup.home.join(SCRATCH);
                scratch::empty(&work)?;
                (work, Some(recipe.scratch_bytes))
            }
        };
        let build_root = || Root::build(setup.home.join("root"), &layout, &work, fresh_bytes);
        let root = setup.protection.namespaces.then(build_root).transpose().context("mounting the sandbox's files")?;
        let work_from_outside = root.as_ref().map_or_else(|| work.clone(), |root| root.locate(&work));

        let mut places = Vec::new();
        for (path, &purpose) in layout.places.iter().chain([(&work_from_outside, &Use::Work)]) {
            places.push((File::options().read(true).custom_flags(libc::O_PATH).open(path)?, purpose));
        }
        Ok(View { recipe, places, work, work_from_outside, root })
    }

    pub fn places(&self) -> impl Iterator<Item = (&File, Use)> {
        self.places.iter().map(|(place, purpose)| (place, *purpose))
    }

    /// The working directory as the run names it.
    pub fn work(&self) -> &Path {
        &self.work
    }

    pub fn work_from_outside(&self) -> &Path {
        &self.work_from_outside
    }

    pub fn work_is_scratch(&self) -> bool {
        self.recipe.folder.is_none()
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

fn base_system() -> Vec<PathBuf> {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        TOOLCHAIN_SETTINGS.iter().any(|name| entry.file_name().as_encoded_bytes().starts_with(name.as_bytes()))
    });
    let paths = BASE_SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
    paths.filter(|path| path.exists()).collect()
}
