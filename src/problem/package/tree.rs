//! A package's files by their paths, whether they lie in a folder, an archive or the binary, and the warnings about them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use include_dir::Dir;

use super::listing::{Entry, Listing, Place, under};
use crate::error::{Error, Result};
use crate::text;

pub const MAX_TEXT_BYTES: u64 = 1 << 20;
const PATHS_IN_A_WARNING: usize = 3;

pub struct Tree {
    pub name: String,
    files: BTreeMap<String, Entry>,
    /// Each sentence, with the paths that it is about.
    warnings: RefCell<BTreeMap<String, BTreeSet<String>>>,
}

impl Tree {
    pub fn open(path: &Path) -> Result<Self> {
        let found = path.canonicalize();
        let found = found.map_err(|error| Error::Invalid(format!("Cannot read {}: {error}.", path.display())))?;
        let mut listing = if found.is_dir() { Listing::of_folder(&found)? } else { Listing::of_archive(&found)? };
        let wrapper = listing.unwrap_folder()?;
        let links: Vec<String> = listing.links.keys().cloned().collect();
        let dangling = listing.follow_links()?;
        let name = match &wrapper {
            Some(folder) => file_name(folder).to_owned(),
            None if found.is_dir() => found.file_name().unwrap_or_default().display().to_string(),
            None => path.file_stem().unwrap_or_default().display().to_string(),
        };
        let tree = Self { name, files: listing.files, warnings: RefCell::default() };
        // The format asks for one folder in an archive, named like it.
        if let Some(folder) = wrapper.filter(|folder| path.file_stem().is_none_or(|stem| stem != folder.as_str())) {
            tree.warn_of("The problem was found inside a wrapping folder", &folder);
        }
        for litter in listing.litter {
            tree.warn_of("Left out what other tools left behind", litter);
        }
        for link in links.iter().filter(|link| !dangling.contains(link)) {
            tree.warn_of("Symbolic links were replaced by copies", link);
        }
        for link in &dangling {
            tree.warn_of("Left out symbolic links that point at nothing", link);
        }
        Ok(tree)
    }

    pub fn embedded(folder: &'static Dir<'static>) -> Result<Self> {
        let name = folder.path().display().to_string();
        Ok(Self { name, files: Listing::of_embedded(folder)?.files, warnings: RefCell::default() })
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.files_under(folder).next().is_some()
    }

    pub fn size(&self, path: &str) -> u64 {
        self.files.get(path).map_or(0, |entry| entry.size)
    }

    /// The files at any depth, by their paths from `folder`, in order.
    pub fn files_under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        under(&self.files, folder).map(|(path, _)| path)
    }

    /// The names of the files and folders directly inside.
    pub fn children(&self, folder: &str) -> BTreeSet<&str> {
        self.files_under(folder).filter_map(|path| path.split('/').next()).collect()
    }

    pub fn bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        if self.size(path) > limit {
            return Err(Error::TooLarge(format!("`{path}` may be at most {} MiB.", limit >> 20)));
        }
        let mut bytes = Vec::new();
        self.read(path, |contents| contents.read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    /// A file that a person wrote, in whichever encoding they saved it.
    pub fn text(&self, path: &str) -> Result<String> {
        let bytes = self.bytes(path, MAX_TEXT_BYTES)?;
        let text = text::decode(&bytes).map_err(|cause| Error::Invalid(format!("`{path}`: {cause}")))?;
        Ok(self.with_unix_line_ends(path, &bytes, text).into_owned())
    }

    /// UTF-8 text loses its byte-order mark and carriage returns. Anything else is kept as it is: a program may count
    /// on its bytes.
    pub fn cleaned(&self, path: &str, bytes: Vec<u8>) -> Vec<u8> {
        let (text, is_malformed) = UTF_8.decode_with_bom_removal(&bytes);
        if is_malformed || text.contains('\0') {
            return bytes;
        }
        let text = self.with_unix_line_ends(path, &bytes, text);
        if text.len() < bytes.len() { text.into_owned().into_bytes() } else { bytes }
    }

    /// Warns of each way in which the result differs from the `bytes` that were saved.
    fn with_unix_line_ends<'a>(&self, path: &str, bytes: &[u8], mut text: Cow<'a, str>) -> Cow<'a, str> {
        if text::without_mark(bytes).len() < bytes.len() {
            self.warn_of("Removed a byte-order mark", path);
        }
        if bytes.contains(&b'\r') && text.contains("\r\n") {
            self.warn_of("Changed CRLF line endings to LF", path);
            text = text.replace("\r\n", "\n").into();
        }
        text
    }

    /// An archive's header may lie, so no more is read than the size that was counted against the limits.
    pub fn read<T>(&self, path: &str, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        let entry = self.files.get(path).ok_or_else(|| Error::Invalid(format!("The package has no `{path}`.")))?;
        let unreadable = |error: io::Error| Error::Invalid(format!("Cannot read `{path}`: {error}."));
        let mut archive;
        let contents: Box<dyn Read + '_> = match &entry.place {
            Place::Disk(file) => Box::new(File::open(file).map_err(unreadable)?),
            Place::Binary(bytes) => Box::new(*bytes),
            Place::Archive(shared, index) => {
                archive = shared.borrow_mut();
                Box::new(archive.by_index(*index).map_err(|error| unreadable(io::Error::other(error)))?)
            }
        };
        let mut bounded = contents.take(entry.size + 1);
        let consumed = consume(&mut bounded).map_err(unreadable)?;
        if bounded.limit() != 1 {
            return Err(Error::Invalid(format!("`{path}` is not of the size that the package declares for it.")));
        }
        Ok(consumed)
    }

    pub fn warn(&self, sentence: impl Into<String>) {
        self.warnings.borrow_mut().entry(sentence.into()).or_default();
    }

    /// One warning covers all the paths that it is given for.
    pub fn warn_of(&self, what: &str, path: &str) {
        self.warnings.borrow_mut().entry(what.to_owned()).or_default().insert(path.to_owned());
    }

    pub fn warnings(&self) -> Vec<String> {
        let sentence = |(what, paths): (&String, &BTreeSet<String>)| {
            let shown: Vec<String> = paths.iter().take(PATHS_IN_A_WARNING).map(|path| format!("`{path}`")).collect();
            match paths.len() - shown.len() {
                _ if paths.is_empty() => what.clone(),
                0 => format!("{what}: {}.", shown.join(", ")),
                more => format!("{what}: {} and {more} more.", shown.join(", ")),
            }
        };
        self.warnings.borrow().iter().map(sentence).collect()
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// In lower case, and empty if there is none.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default()
}
