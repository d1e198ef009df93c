//! A source file named on the command line.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::BoolishValueParser;

use crate::judge::code::{Code, MAX_SOURCE_BYTES};
use crate::language::Language;
use crate::text;

#[derive(clap::Args)]
pub struct Source {
    /// A file that holds a whole program, just the function, or a recurrence
    source: PathBuf,
    /// The language, where the file's extension does not tell
    #[arg(long, env = "COUNTERPLAY_LANGUAGE", ignore_case = true)]
    language: Option<Language>,
    /// The file holds a recurrence, as one that ends in .rec does
    #[arg(long, env = "COUNTERPLAY_RECURRENCE", value_parser = BoolishValueParser::new())]
    recurrence: bool,
}

impl Source {
    pub fn read(&self) -> anyhow::Result<Code> {
        read(&self.source, self.language)
    }

    /// None if the file holds code.
    pub fn recurrence(&self) -> anyhow::Result<Option<String>> {
        let path = &self.source;
        let is_recurrence = self.recurrence || path.extension().is_some_and(|ending| ending == "rec");
        is_recurrence.then(|| read_text(path).with_context(|| path.display().to_string())).transpose()
    }
}

pub fn read(path: &Path, language: Option<Language>) -> anyhow::Result<Code> {
    read_code(path, language).with_context(|| path.display().to_string())
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    // UTF-16 takes up to twice the room, and a byte-order mark.
    const MAX_FILE_BYTES: usize = 2 * MAX_SOURCE_BYTES + 2;
    let mut bytes = Vec::new();
    let file = File::open(path).context("cannot open the file")?;
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).context("cannot read the file")?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "The source is too long: the limit is {} KiB.", MAX_SOURCE_BYTES / 1024);
    Ok(text::decode(&bytes)?.into_owned())
}

fn read_code(path: &Path, language: Option<Language>) -> anyhow::Result<Code> {
    let source = read_text(path)?;
    let language = language.or_else(|| Language::from_extension(path.extension()?.to_str()?)).with_context(|| {
        let ids = Language::ALL.map(Language::id).join(", ");
        format!("the file's extension names no language. Give --language with one of: {ids}")
    })?;
    let code = Code { language, source };
    code.check()?;
    Ok(code)
}
