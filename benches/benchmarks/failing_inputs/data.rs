//! Finds the packages and their wrong submissions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sha2::{Digest, Sha256};

const VALIDATOR: &str = include_str!("cpack_validator.py");

pub struct Package {
    pub name: String,
    pub folder: PathBuf,
    pub wrong: Vec<PathBuf>,
}

pub fn language_of(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()? {
        "c" => Some("c"),
        "cc" | "cpp" => Some("cpp"),
        "java" => Some("java"),
        "py" => Some("python"),
        _ => None,
    }
}

pub fn contest_packages(root: &Path) -> anyhow::Result<Vec<Package>> {
    let is_python_2 = |path: &Path| {
        fs::read_to_string(path).is_ok_and(|text| text.lines().next().is_some_and(|line| line.contains("python2")))
    };
    let package = |folder: PathBuf| {
        let mut wrong = entries(&folder.join("submissions/wrong_answer"))?;
        wrong.extend(entries(&folder.join("submissions/run_time_error"))?);
        wrong.retain(|path| language_of(path).is_some() && !is_python_2(path));
        Ok(Package { name: name_of(&folder), folder, wrong })
    };
    entries(root)?.into_iter().map(package).collect()
}

/// Writes each exercise of C-Pack-IPAs into `scratch` as an ordinary package.
pub fn exercises(root: &Path, scratch: &Path) -> anyhow::Result<Vec<Package>> {
    let mut packages = Vec::new();
    for lab in entries(&root.join("tests"))? {
        for tests in entries(&lab)?.into_iter().filter(|path| path.is_dir()) {
            let exercise = format!("{}/{}", name_of(&lab), name_of(&tests));
            let name = exercise.replace('/', "-");
            let folder = scratch.join(&name);
            write_exercise(&folder, &tests, &root.join(format!("reference_implementations/{exercise}.c")))?;
            let mut wrong = Vec::new();
            for year in entries(&root.join("semantically_incorrect_submissions"))? {
                wrong.extend(entries(&year.join(&exercise))?.into_iter().filter(|path| language_of(path).is_some()));
            }
            packages.push(Package { name, folder, wrong });
        }
    }
    Ok(packages)
}

fn write_exercise(folder: &Path, tests: &Path, reference: &Path) -> anyhow::Result<()> {
    let name = name_of(folder);
    let write = |path: &str, bytes: &[u8]| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(path, bytes))
    };
    write(
        "problem.yaml",
        format!("name: {name}\nvalidator_flags: case_sensitive space_change_sensitive\n").as_bytes(),
    )?;
    write(".timelimit", b"1")?;
    write("problem_statement/problem.en.md", format!("Exercise {name} of C-Pack-IPAs.\n").as_bytes())?;
    write("input_validators/validate.py", VALIDATOR.as_bytes())?;
    write("data/testdata.yaml", format!("input_validator_flags: {name}\n").as_bytes())?;
    write("submissions/accepted/reference.c", &fs::read(reference)?)?;
    let inputs = entries(tests)?.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "in"));
    for (number, input) in inputs.enumerate() {
        let test = format!("data/{}/{number:02}", if number == 0 { "sample" } else { "secret" });
        write(&format!("{test}.in"), &fs::read(&input)?)?;
        write(&format!("{test}.ans"), &fs::read(input.with_extension("out"))?)?;
    }
    Ok(())
}

/// Keeps those whose hashes come first, so that a larger sample holds a smaller one.
pub fn keep_sample(packages: &mut [Package], size: usize, seed: u64) {
    let rank = |name: &str, path: &Path| {
        let within: PathBuf = path.iter().rev().take(4).collect();
        Sha256::digest(format!("{seed} {name} {}", within.display())).to_vec()
    };
    let mut ranks: Vec<_> =
        packages.iter().flat_map(|one| one.wrong.iter().map(|path| rank(&one.name, path))).collect();
    ranks.sort();
    ranks.truncate(size);
    for Package { name, wrong, .. } in packages {
        wrong.retain(|path| ranks.binary_search(&rank(name, path)).is_ok());
    }
}

pub fn copy_folder(from: &Path, to: &Path) -> anyhow::Result<()> {
    fs::create_dir(to)?;
    for entry in entries(from)? {
        let copy = to.join(name_of(&entry));
        if entry.is_dir() {
            copy_folder(&entry, &copy)?;
        } else {
            fs::copy(&entry, copy).with_context(|| format!("cannot copy {}", entry.display()))?;
        }
    }
    Ok(())
}

/// In order. A folder that is missing has none.
fn entries(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
