//! The right programs of C-Pack-IPAs: a student's own mend, and the work of others.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use similar::{Algorithm, DiffTag, capture_diff_slices};

const MOST_LINES: usize = 2;

/// None unless their next right submission differs by a line or two. An added line counts as its two neighbours.
pub fn small_mend(root: &Path, wrong: &Path) -> anyhow::Result<Option<Vec<usize>>> {
    let is_later = |right: &PathBuf| student(right) == student(wrong) && right.file_name() > wrong.file_name();
    let Some(right) = right_programs(root, wrong)?.into_iter().find(is_later) else { return Ok(None) };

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

/// One each of other students of that year.
pub fn by_others(root: &Path, wrong: &Path, count: usize) -> anyhow::Result<Vec<PathBuf>> {
    let mut right = right_programs(root, wrong)?;
    right.retain(|other| student(other).is_some() && student(other) != student(wrong));
    right.dedup_by(|one, other| student(one) == student(other));
    right.truncate(count);
    Ok(right)
}

/// For the same exercise in the same year, in order.
fn right_programs(root: &Path, wrong: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let exercise = wrong.strip_prefix(root.join("semantically_incorrect_submissions"))?.parent().context("a folder")?;
    let entries = fs::read_dir(root.join("correct_submissions").join(exercise)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "c"));
    paths.sort();
    Ok(paths)
}

/// From a name such as `ex01-stu_002-sub_001.c`.
fn student(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.split('-').find(|part| part.starts_with("stu_"))
}

/// The numbers of those that are not blank, and their text without white space at the ends.
fn lines(path: &Path) -> anyhow::Result<(Vec<usize>, Vec<String>)> {
    let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
    Ok((1..).zip(text.lines().map(|line| line.trim().to_owned())).filter(|(_, line)| !line.is_empty()).unzip())
}
