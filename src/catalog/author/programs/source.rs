//! A program's files, from what its form holds.

use super::NewProgram;
use crate::catalog::author::{SentFile, file_name, plain_name};
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::MAX_SOURCE_BYTES;
use crate::problem::{Content, Sources};
use crate::text;

/// Room for a header-only library beside the source.
const MAX_FILE_KIB: u64 = 1024;

fn is_header(name: &str) -> bool {
    [".h", ".hh", ".hpp"].iter().any(|ending| name.ends_with(ending))
}

/// Blocks.
pub fn read(file: &SentFile) -> Result<String> {
    let bytes = file.read(MAX_FILE_KIB)?;
    let source = text::decode(&bytes).map_err(|cause| Error::Invalid(format!("{}: {cause}", file.name)))?;
    Ok(source.replace("\r\n", "\n"))
}

/// The source that the form shows for editing, if the program has one of its name that fits. Blocks.
pub fn editable(sources: &Sources, files: &FileStore) -> Option<String> {
    let bytes = sources.files.get(&sources.name)?.bytes(files).ok()?;
    (bytes.len() <= MAX_SOURCE_BYTES).then(|| Some(text::decode(&bytes).ok()?.into_owned()))?
}

impl NewProgram {
    /// Stores its files, which mends a damaged copy. Only what is sent is run: of `opened`, which the form was filled
    /// from, an upload keeps just the headers. Blocks.
    pub(super) fn store(&self, opened: Option<&Sources>, files: &FileStore) -> Result<Sources> {
        let store = |text: &str| Ok::<_, Error>(Content::Stored(files.put(text.as_bytes())?));
        let mut sources = opened.cloned().unwrap_or_else(|| Sources { name: String::new(), files: [].into() });
        let is_blank = self.source.trim().is_empty();
        let uploaded = self.files.iter().filter(|file| !is_header(&file.name));
        if let Some(main) =
            uploaded.min_by_key(|file| file.name != self.name.trim() && !file.name.to_lowercase().starts_with("main"))
        {
            let sent = read(main)?;
            if sent.trim().is_empty() {
                return Err(Error::Invalid(format!("{} is empty. Choose the file that has the source.", main.name)));
            }
            let is_pasted = |text: &str| text.lines().eq(self.source.lines()) || text.trim() == self.source.trim();
            let shown = opened.and_then(|opened| editable(opened, files));
            if !is_blank && !shown.is_some_and(|text| is_pasted(&text)) && !is_pasted(&sent) {
                return Err(Error::Invalid(format!(
                    "You sent both a source in the box and {}. Clear the box, or leave the file out.",
                    main.name
                )));
            }
            sources.name = file_name(&main.name)?;
            sources.files.retain(|name, _| is_header(name));
        } else if !is_blank {
            if self.source.len() > MAX_SOURCE_BYTES {
                let limit = MAX_SOURCE_BYTES >> 10;
                return Err(Error::TooLarge(format!("The source is too long: the limit is {limit} KiB.")));
            }
            if !self.name.contains('.') {
                return Err(Error::invalid(
                    "Give the source a file name whose ending tells its language, such as sum.py.",
                ));
            }
            if sources.files.remove(&sources.name).is_none() {
                sources.files.retain(|name, _| is_header(name));
            }
            sources.name = plain_name(&self.name)?;
            sources.files.insert(sources.name.clone(), store(&self.source)?);
        } else if opened.is_some_and(|opened| !opened.files.contains_key(&opened.name)) {
            // A package's folder has no source to show, but it can be renamed or given another role.
            sources.name = plain_name(&self.name)?;
        } else {
            return Err(Error::invalid("Paste the source, or choose its file."));
        }
        for file in &self.files {
            sources.files.insert(file_name(&file.name)?, store(&read(file)?)?);
        }
        Ok(sources)
    }
}
