//! Plants one slip at a time in the editorials' solutions, by replacing text. It knows nothing of syntax trees.

use std::{fmt, fs};

use regex::Regex;
use sha2::{Digest, Sha256};

const LANGUAGES: [(&str, &str); 3] = [("python", "py"), ("cpp", "cpp"), ("java", "java")];
/// What is found, and what takes its place.
const SLIPS: [(&str, &str); 24] = [
    (r" < ", " <= "),
    (r" <= ", " < "),
    (r" > ", " >= "),
    (r" > ", " < "),
    (r" >= ", " > "),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" \+= ", " = "),
    (r" [+-] 1\b", ""),
    (r" ([+-]) 1\b", " $1 2"),
    (r" ([+-]) 2\b", " $1 1"),
    (r"\b0\b", "1"),
    (r"\bi\b([\] ])", "j$1"),
    (r"\bj\b([\] ])", "i$1"),
    (r"\[(\w+)\]", "[$1 + 1]"),
    (r"\[(\w+)\]", "[$1 - 1]"),
    (r"\bn\b([;)])", "n - 1$1"),
    (r"\bmax\(", "min("),
    (r"reversed\((range\(.*\))\)", "$1"),
    (r"\blong( long)? (\w+ =)", "int $2"),
    (r" && ", " || "),
    (r" and ", " or "),
    (r" - \w+\[[^\]]*\]", ""),
    (r"_one\b", "_two"),
];

pub struct Slip {
    pub problem: String,
    pub extension: &'static str,
    pub source: String,
    /// Counted from 1.
    pub line: usize,
}

impl fmt::Display for Slip {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = self.source.lines().nth(self.line - 1).unwrap_or_default().trim();
        write!(out, "{}.{} line {}, `{text}`", self.problem, self.extension, self.line)
    }
}

/// Those whose hashes come first. Some do not compile, and some are harmless.
pub fn sample(size: usize, seed: u64) -> anyhow::Result<Vec<Slip>> {
    let mut slips = Vec::new();
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems"))? {
        let folder = folder?;
        if !fs::read_to_string(folder.path().join("problem.toml")).is_ok_and(|manifest| manifest.contains("[game]")) {
            continue;
        }
        let problem = folder.file_name().to_string_lossy().into_owned();
        let editorial = fs::read_to_string(folder.path().join("editorial.md"))?;
        for (language, extension) in LANGUAGES {
            let block = editorial.split_once(&format!("```{language}\n")).and_then(|(_, rest)| rest.split_once("```"));
            let Some((right, _)) = block else { continue };
            for (pattern, replacement) in SLIPS {
                for found in Regex::new(pattern)?.captures_iter(right) {
                    let mut source = right[..found.get_match().start()].to_owned();
                    let line = source.matches('\n').count() + 1;
                    found.expand(replacement, &mut source);
                    source += &right[found.get_match().end()..];
                    slips.push(Slip { problem: problem.clone(), extension, source, line });
                }
            }
        }
    }
    slips.sort_by_cached_key(|slip| Sha256::digest(format!("{seed} {} {}", slip.problem, slip.source)).to_vec());
    slips.truncate(size);
    Ok(slips)
}
