//! Lists the files of a folder or an archive, within the limits and without reading their contents.
//!
//! Nothing is ever unpacked under a name that the package chose, and no link is followed on disk: links are resolved
//! within the list, so neither can reach anything outside the package.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use include_dir::Dir;
use zip::ZipArchive;

use super::MANIFEST;
use crate::error::{Error, Result};

pub const ICPC_SETTINGS: [&str; 2] = ["problem.yaml", "domjudge-problem.ini"];
const MAX_ZIPPED_BYTES: u64 = 512 << 20;
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
pub const MAX_FILES: usize = 20_000;
const MAX_PATH_BYTES: usize = 1024;
/// As most file systems have it. Programs are unpacked to be built, and everything is by an export.
pub const MAX_NAME_BYTES: usize = 255;
const MAX_DEPTH: usize = 32;
const MAX_LINK_HOPS: usize = 16;

#[derive(Clone)]
pub enum Place {
    Disk(PathBuf),
    Archive(Rc<RefCell<ZipArchive<BufReader<File>>>>, usize),
    Binary(&'static [u8]),
}

#[derive(Clone)]
pub struct Entry {
    pub place: Place,
    pub size: u64,
}

#[derive(Default)]
pub struct Listing {
    pub files: BTreeMap<String, Entry>,
    /// Each link's target, as it is written.
    pub links: BTreeMap<String, String>,
    /// The names of what archivers and tools left behind.
    pub litter: Vec<&'static str>,
    bytes: u64,
}

impl Listing {
    pub fn of_folder(root: &Path) -> Result<Self> {
        let mut listing = Self::default();
        let mut folders = vec![(root.to_owned(), String::new())];
        while let Some((folder, prefix)) = folders.pop() {
            let unreadable = |error| Error::Invalid(format!("Cannot read {}: {error}.", folder.display()));
            for child in fs::read_dir(&folder).map_err(unreadable)? {
                let child = child?;
                let name = format!("{prefix}{}", child.file_name().to_string_lossy());
                let Some(path) = listing.admit(&name)? else { continue };
                let facts = child.metadata()?;
                if facts.is_dir() {
                    folders.push((child.path(), format!("{path}/")));
                } else if facts.is_symlink() {
                    listing.add_link(path, fs::read_link(child.path())?.to_string_lossy().into_owned())?;
                } else if facts.is_file() {
                    listing.add(path, Entry { place: Place::Disk(child.path()), size: facts.len() })?;
                } else {
                    return Err(Error::Invalid(format!("`{path}` is not a file, a folder or a link.")));
                }
            }
        }
        Ok(listing)
    }

    pub fn of_embedded(root: &'static Dir<'static>) -> Result<Self> {
        let mut listing = Self::default();
        let mut folders = vec![root];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let name = file.path().strip_prefix(root.path()).unwrap_or(file.path()).to_string_lossy();
                let Some(path) = listing.admit(&name)? else { continue };
                let bytes = file.contents();
                listing.add(path, Entry { place: Place::Binary(bytes), size: bytes.len() as u64 })?;
            }
        }
        Ok(listing)
    }

    pub fn of_archive(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::Invalid(format!("Cannot read the package: {error}.")))?;
        if file.metadata()?.len() > MAX_ZIPPED_BYTES {
            return Err(Error::TooLarge(format!("A package may be at most {} MiB zipped.", MAX_ZIPPED_BYTES >> 20)));
        }
        let damaged = |error| Error::Invalid(format!("The package is not a zip archive that can be read: {error}."));
        let shared = Rc::new(RefCell::new(ZipArchive::new(BufReader::new(file)).map_err(damaged)?));
        let mut archive = shared.borrow_mut();
        let mut listing = Self::default();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(damaged)?;
            // Some Windows tools write their own separator.
            let name = member.name().map_err(damaged)?.replace('\\', "/");
            let size = member.size();
            let is_link = member.is_symlink();
            drop(member);
            let Some(path) = listing.admit(&name)?.filter(|_| !name.ends_with('/')) else { continue };
            if is_link {
                let mut target = String::new();
                let mut member = archive.by_index(index).map_err(damaged)?.take(MAX_PATH_BYTES as u64);
                member.read_to_string(&mut target).map_err(|error| damaged(error.into()))?;
                listing.add_link(path, target)?;
            } else {
                listing.add(path, Entry { place: Place::Archive(shared.clone(), index), size })?;
            }
        }
        Ok(listing)
    }

    /// The path in its plain form, or None if it is no part of the problem.
    fn admit(&mut self, name: &str) -> Result<Option<String>> {
        let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if name.len() > MAX_PATH_BYTES || parts.len() > MAX_DEPTH {
            let limits = format!("{MAX_PATH_BYTES} bytes long and {MAX_DEPTH} folders deep");
            return Err(Error::TooLarge(format!("A path in a package may be at most {limits}.")));
        }
        if let Some(long) = parts.iter().find(|part| part.len() > MAX_NAME_BYTES) {
            return Err(name_too_long(long));
        }
        if is_absolute(name) || parts.contains(&"..") {
            return Err(Error::Invalid(format!("The path `{}` leaves the package.", name.escape_debug())));
        }
        if name.contains(char::is_control) {
            return Err(Error::Invalid(format!("The path `{}` has a control character.", name.escape_debug())));
        }
        let known = ["__MACOSX", ".DS_Store", "Thumbs.db", "__pycache__"];
        let litter = known.into_iter().find(|litter| parts.contains(litter));
        self.litter.extend(litter.filter(|litter| !self.litter.contains(litter)));
        let is_hidden = parts.iter().any(|part| part.starts_with('.') && *part != ".timelimit");
        Ok((litter.is_none() && !is_hidden && !parts.is_empty()).then(|| parts.join("/")))
    }

    fn add(&mut self, path: String, entry: Entry) -> Result<()> {
        self.bytes = self.bytes.saturating_add(entry.size);
        if self.bytes > MAX_UNPACKED_BYTES {
            return Err(Error::TooLarge(format!(
                "A package may be at most {} GiB unpacked.",
                MAX_UNPACKED_BYTES >> 30
            )));
        }
        self.check_room(&path)?;
        self.files.insert(path, entry);
        Ok(())
    }

    fn add_link(&mut self, path: String, target: String) -> Result<()> {
        self.check_room(&path)?;
        self.links.insert(path, target);
        Ok(())
    }

    fn check_room(&self, path: &str) -> Result<()> {
        if self.files.contains_key(path) || self.links.contains_key(path) {
            return Err(Error::Invalid(format!("The package has `{path}` twice.")));
        }
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let holds_files = under(&self.files, path).next().map(|_| path);
        if let Some(both) = holds_files.or(folders.find(|folder| self.files.contains_key(*folder))) {
            return Err(Error::Invalid(format!("The package has `{both}` both as a file and as a folder.")));
        }
        if self.files.len() + self.links.len() >= MAX_FILES {
            return Err(Error::TooLarge("A package may have at most 20,000 files.".to_owned()));
        }
        Ok(())
    }

    /// Makes the folder that holds the problem the root, and gives its path if that changed anything.
    pub fn unwrap_folder(&mut self) -> Result<Option<String>> {
        let holding = |names: &[&str]| -> Vec<String> {
            let paths = self.files.keys().chain(self.links.keys());
            let places = paths.map(|path| path.rsplit_once('/').unwrap_or(("", path)));
            places.filter(|(_, name)| names.contains(name)).map(|(folder, _)| folder.to_owned()).collect()
        };
        let mut roots = holding(&ICPC_SETTINGS);
        if roots.is_empty() {
            roots = holding(&[MANIFEST]);
        }
        roots.sort();
        roots.dedup();
        let root = match roots.as_slice() {
            [] => return Err(Error::invalid("This is not a problem package: it has no `problem.yaml`.")),
            [root, ..] if root.is_empty() => return Ok(None),
            [root] => root.clone(),
            [one, other, ..] => {
                let found = format!("The package holds several problems, such as `{one}` and `{other}`.");
                return Err(Error::Invalid(format!("{found} Import one at a time.")));
            }
        };
        self.files = under(&self.files, &root).map(|(path, entry)| (path.to_owned(), entry.clone())).collect();
        self.links = under(&self.links, &root).map(|(path, target)| (path.to_owned(), target.clone())).collect();
        Ok(Some(root))
    }

    /// Lists what each link points at under the link's name, so that it counts towards the limits. Gives the links
    /// that point at nothing.
    pub fn follow_links(&mut self) -> Result<Vec<String>> {
        let links = std::mem::take(&mut self.links);
        let originals = self.files.clone();
        let mut pending = Vec::new();
        for link in links.keys() {
            pending.push((link.clone(), resolve(&links, link)?, 0));
        }
        let mut dangling = Vec::new();
        let mut followed = 0;
        while let Some((path, target, hops)) = pending.pop() {
            followed += 1;
            if target.is_empty() || hops > MAX_LINK_HOPS || followed + pending.len() > MAX_FILES {
                return Err(endless(&path));
            }
            let before = (self.files.len(), pending.len());
            if let Some(entry) = originals.get(&target) {
                self.add(path.clone(), entry.clone())?;
            }
            for (inner, entry) in under(&originals, &target) {
                if let Some(copy) = self.admit(&format!("{path}/{inner}"))? {
                    self.add(copy, entry.clone())?;
                }
            }
            for (inner, _) in under(&links, &target) {
                pending.push((format!("{path}/{inner}"), resolve(&links, &format!("{target}/{inner}"))?, hops + 1));
            }
            if before == (self.files.len(), pending.len()) {
                dangling.push(path);
            }
        }
        Ok(dangling)
    }
}

/// What is anywhere inside a folder, by its path from there.
pub fn under<'a, T>(map: &'a BTreeMap<String, T>, folder: &str) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    map.range(prefix.clone()..).map_while(move |(path, value)| Some((path.strip_prefix(prefix.as_str())?, value)))
}

/// The path without links that `link` stands for.
fn resolve(links: &BTreeMap<String, String>, link: &str) -> Result<String> {
    let leaves = || Error::Invalid(format!("The link `{link}` leaves the package."));
    let mut walked = Vec::new();
    let mut ahead = link.rsplit('/').collect::<Vec<_>>();
    let mut hops = 0;
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => continue,
            ".." => _ = walked.pop().ok_or_else(leaves)?,
            name => walked.push(name),
        }
        if let Some(target) = links.get(&walked.join("/")) {
            if is_absolute(target) {
                return Err(leaves());
            }
            hops += 1;
            walked.pop();
            ahead.extend(target.rsplit('/'));
        }
        if hops > MAX_LINK_HOPS || walked.len() + ahead.len() > 2 * MAX_DEPTH {
            return Err(endless(link));
        }
    }
    Ok(walked.join("/"))
}

pub fn name_too_long(name: &str) -> Error {
    let start: String = name.chars().take(40).flat_map(char::escape_debug).collect();
    Error::TooLarge(format!(
        "The name `{start}…` is too long: a file's or folder's may be at most {MAX_NAME_BYTES} bytes."
    ))
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

fn endless(link: &str) -> Error {
    Error::Invalid(format!("The link `{link}` leads in a circle, or through more than {MAX_LINK_HOPS} links."))
}
