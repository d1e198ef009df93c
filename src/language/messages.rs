//! What compilers and runtimes write, made fit for the learner.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const SHOWN_BYTES: u64 = 16 * 1024;

/// The start and the end of a long text: the first error and the last words both matter.
pub fn read_bounded(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    if file.metadata()?.len() > SHOWN_BYTES {
        file.take(SHOWN_BYTES / 2).read_to_end(&mut bytes)?;
        bytes.extend("\n…\n".as_bytes());
        file.seek(SeekFrom::End(-(SHOWN_BYTES as i64) / 2))?;
    }
    file.take(SHOWN_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Cuts each path under one of `folders` down to its file's name, and drops the lines that only lead into a driver.
pub fn tidy(text: &str, folders: &[&Path]) -> String {
    let lines = text.split_inclusive('\n').filter(|line| !leads_into_driver(line));
    let mut text: String = lines.collect();
    for folder in folders.iter().filter_map(|folder| folder.to_str()).chain(["/usr", "/rustc"]) {
        let prefix = format!("{folder}/");
        let mut pieces = text.split(&prefix);
        let mut shortened = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|it: char| it.is_whitespace() || ":\"'()".contains(it)).unwrap_or(piece.len());
            shortened.push_str(&piece[piece[..end].rfind('/').map_or(0, |slash| slash + 1)..]);
        }
        text = shortened;
    }
    // The last two are what the C++ and C drivers put before the learner's names.
    ["file://", "cp_own::", "cp_own_"].iter().fold(text, |text, ours| text.replace(ours, ""))
}

fn leads_into_driver(line: &str) -> bool {
    let line = line.trim_start();
    let is_frame = line.starts_with("at ")
        && ["node:", "driver.cjs", "Counterplay", ".reflect."].iter().any(|it| line.contains(it));
    is_frame || line.starts_with("In file included from driver.") || line.starts_with("from driver.")
}

/// Whether a second try at compiling was rid of some errors, and met no new one.
pub fn has_fewer_errors(second: &str, first: &str) -> bool {
    let places = |text| str::lines(text).filter_map(|line| Some(line.split_once(" error: ")?.0)).collect();
    let second: BTreeSet<&str> = places(second);
    let first: BTreeSet<&str> = places(first);
    !second.is_empty() && second.len() < first.len() && second.is_subset(&first)
}

/// Takes text that we put into a line out of its quotation, and moves the caret below it to match.
pub fn without_inserted(text: &str, inserted: &str) -> String {
    let padding = " ".repeat(inserted.len());
    let mut follows_quotation = false;
    let restore = |line: &str| {
        let unwanted = if follows_quotation { &padding } else { inserted };
        follows_quotation = line.contains(inserted);
        line.replacen(unwanted, "", 1)
    };
    text.split_inclusive('\n').map(restore).collect()
}
