//! Which files a run can see. Landlock and the mount tree are both made from this one list.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;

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
pub enum PathAccess {
    ReadFolder,
    ReadFile,
    Device,
    Writable,
}

#[derive(Default)]
pub struct Layout {
    /// Real paths, none of them inside another.
    pub places: BTreeMap<PathBuf, PathAccess>,
    /// Other names for them, each with what it points to.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Layout {
    /// The base system, the devices and `readable`, without what lies in `hidden`.
    pub fn new(readable: &[&PathBuf], hidden: &[PathBuf]) -> anyhow::Result<Layout> {
        let mut layout = Layout::default();
        for path in base_system().iter().chain(readable.iter().copied()) {
            layout.add(path, hidden).with_context(|| format!("finding {}", path.display()))?;
        }
        layout.places.extend(DEVICES.iter().map(|device| (device.into(), PathAccess::Device)));
        Ok(layout)
    }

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
            let access = if real.is_dir() { PathAccess::ReadFolder } else { PathAccess::ReadFile };
            self.places.insert(real, access);
        }
        Ok(())
    }
}

fn base_system() -> Vec<PathBuf> {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        TOOLCHAIN_SETTINGS.iter().any(|name| entry.file_name().as_encoded_bytes().starts_with(name.as_bytes()))
    });
    let paths = BASE_SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
    paths.filter(|path| path.exists()).collect()
}
