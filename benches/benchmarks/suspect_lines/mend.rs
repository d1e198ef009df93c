//! Which lines a student of C-Pack-IPAs changed to mend their own program.

use std::fs;
use std::path::Path;

use anyhow::Context;
use similar::{Algorithm, DiffTag, capture_diff_slices};

const MOST_LINES: usize = 2;

/// None unless their next right submission differs by a line or two. An added line counts as its two neighbours.
pub fn small_mend(root: &Path, wrong: &Path) -> anyhow::Result<Option<Vec<usize>>> {
    let name = wrong.file_name().context("a file")?.to_string_lossy();
    let (student, _) = name.rsplit_once('-').context("a name that ends in the submission's number")?;
    let exercise = wrong.strip_prefix(root.join("semantically_incorrect_submissions"))?.parent().context("a folder")?;
    let entries = fs::read_dir(root.join("correct_submissions").join(exercise)).into_iter().flatten().flatten();
    let is_later = |other: &str| other.starts_with(&format!("{student}-")) && other.ends_with(".c") && *other > *name;
    let later = entries.filter(|entry| is_later(&entry.file_name().to_string_lossy()));
    let Some(right) = later.map(|entry| entry.path()).min() else { return Ok(None) };

    let (numbers, before) = lines(wrong)?;
    let mut size = 0;
    let mut mended = Vec::new();
    for difference in capture_diff_slices(Algorithm::Myers, &before, &lines(&right)?.1) {
        let (tag, old, new) = difference.as_tag_tuple();
        if tag != DiffTag::Equal {
            size += old.len().max(new.len());
            let around = old.start.saturating_sub(1)..numbers.len().min(old.end + 1);
            mended.extend(&numbers[if old.is_empty() { around } else { old }]);
        }
    }
    Ok((1..=MOST_LINES).contains(&size).then_some(mended))
}

/// The numbers of those that are not blank, and their text without white space at the ends.
fn lines(path: &Path) -> anyhow::Result<(Vec<usize>, Vec<String>)> {
    let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
    Ok((1..).zip(text.lines().map(|line| line.trim().to_owned())).filter(|(_, line)| !line.is_empty()).unzip())
}
