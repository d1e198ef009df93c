//! Zip archives spelled as text, since a mutated archive would seldom get past its checksums.
//!
//! A line `@@ PATH` starts each file, and contents of `-> TARGET` make it a link. A file named `!` damages the
//! finished archive: each three bytes are a place in it and a new byte. Any other input is used as it is.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use regex::bytes::Regex;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

static FILE_START: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(^|\n)@@ ").unwrap());

pub fn zipped_if_spelled(input: &[u8]) -> Vec<u8> {
    if !input.starts_with(b"@@ ") {
        return input.to_vec();
    }
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut damage = &[][..];
    for file in FILE_START.split(input).skip(1) {
        let mut parts = file.splitn(2, |&byte| byte == b'\n');
        let path = String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
        let contents = parts.next().unwrap_or_default();
        // The writer refuses a path that it has had already.
        if path == "!" {
            damage = contents;
        } else if let Some(target) = contents.strip_prefix(b"-> ") {
            archive.add_symlink(path, String::from_utf8_lossy(target).into_owned(), options).ok();
        } else if archive.start_file(path, options).is_ok() {
            archive.write_all(contents).unwrap();
        }
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    for &[low, high, byte] in damage.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        bytes[place] = byte;
    }
    bytes
}
