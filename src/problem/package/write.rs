//! Writes a problem as a package of version 2023-07-draft: the newest that problemtools checks, and the oldest with
//! Markdown statements and a stated time limit.

mod data;
mod extras;
mod game;
mod output;
mod recurrence;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use askama::Template;
pub use extras::restore;
pub use game::with_generated_programs;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::extras::Extras;
use self::output::Output;
use super::EXTRAS;
use super::mistakes::Mistakes;
use crate::db::FileStore;
use crate::error::Result;
use crate::problem::{CoarseVerdict, Problem, Solution, Sources, Spec, markdown};

const IMAGES: [&str; 6] = [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"];

/// Makes an archive if `path` ends in `.zip` or `.kpp`, and otherwise a folder. It appears whole or not at all.
pub fn write(problem: &Problem, files: &FileStore, path: &Path) -> Result<()> {
    let mut out = Output::create(path, files)?;
    out.text("problem.yaml", &manifest(problem)?)?;
    let appendix = game::appendix(&problem.spec)?;
    write_description(&mut out, problem, &appendix)?;
    let layout = data::write(&mut out, &problem.spec)?;

    let Spec { validators, solutions, .. } =
        recurrence::with_programs(game::with_programs(game::without_programs(&problem.spec), &layout.game_results)?)?;
    let mut programs = Programs { out: &mut out, taken: HashSet::new() };
    programs.write_all("input_validators", &validators)?;
    let checkers = problem.spec.checker.programs();
    // Only the legacy folder may hold several.
    programs.write_all(if checkers.len() > 1 { "output_validators" } else { "output_validator" }, checkers)?;
    let mistakes = programs.write_solutions(&solutions)?;

    out.text(EXTRAS, &(serde_json::to_string_pretty(&Extras::of(problem, appendix, layout, mistakes))? + "\n"))?;
    out.finish()
}

/// Values are written as JSON, which is YAML too and leaves no doubt about quoting. This escapes what JSON leaves as it
/// is, but YAML forbids or reads as a line break.
fn fit_for_yaml(text: &str) -> String {
    let escaped = |symbol: char| match symbol {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(symbol))
        }
        _ => symbol.to_string(),
    };
    text.chars().map(escaped).collect()
}

#[derive(Template)]
#[template(path = "export/problem.yaml", escape = "none")]
struct ProblemYaml<'a> {
    spec: &'a Spec,
    name: Value,
    uuid: uuid::Uuid,
    keywords: Value,
    seconds: f64,
}

fn manifest(Problem { slug, description, guide, spec, .. }: &Problem) -> Result<String> {
    // The format wants the same id from each export of one problem.
    let digest = Sha256::digest(format!("{slug}\n{}", description.title));
    let uuid = uuid::Builder::from_custom_bytes(std::array::from_fn(|i| digest[i])).into_uuid();
    let seconds = spec.limits.time_ms as f64 / 1000.0;
    let yaml = ProblemYaml { spec, name: json!(description.title), uuid, keywords: json!(guide.tags), seconds };
    Ok(fit_for_yaml(&yaml.render()?) + "\n")
}

fn write_description(
    out: &mut Output,
    Problem { description, assets, spec, .. }: &Problem,
    appendix: &str,
) -> Result<()> {
    // problemtools cannot typeset a code block that names a language, and `text` says nothing.
    let statement = description.statement.replace("```text\n", "```\n");
    out.text("statement/problem.en.md", &(markdown::tidy(&format!("{statement}\n\n{appendix}")) + "\n"))?;
    if !description.editorial.is_empty() {
        out.text("solution/solution.en.md", &(recurrence::spelt_out(&description.editorial, spec) + "\n"))?;
    }
    for (name, content) in assets {
        let is_image = IMAGES.iter().any(|ending| name.ends_with(ending));
        let is_shown = is_image && description.statement.contains(&format!("]({name}"));
        let folder = if is_shown { "statement" } else { "attachments" };
        out.content(&format!("{folder}/{name}"), content)?;
    }
    Ok(())
}

/// As much of a name as the format allows in a file's.
fn file_name(name: &str) -> String {
    let allowed = |letter: char| if letter.is_ascii_alphanumeric() || "_.-".contains(letter) { letter } else { '_' };
    let name: String = name.chars().map(allowed).take(200).collect();
    if name.is_empty() || name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}

struct Programs<'a, 'files> {
    out: &'a mut Output<'files>,
    taken: HashSet<String>,
}

impl Programs<'_, '_> {
    fn write_all(&mut self, folder: &str, programs: &[Sources]) -> Result<()> {
        programs.iter().try_for_each(|program| self.write(folder, program).map(drop))
    }

    /// Gives the name that it got in the folder.
    fn write(&mut self, folder: &str, program: &Sources) -> Result<String> {
        let mut name = file_name(&program.name);
        let mut is_one_file = program.files.len() == 1 && program.files.contains_key(&program.name);
        // A namesake goes into a folder, since a Java file cannot be renamed.
        let stem = name.replace('.', "_");
        for copy in 2.. {
            if self.taken.insert(format!("{folder}/{name}").to_lowercase()) {
                break;
            }
            (name, is_one_file) = (format!("{stem}_{copy}"), false);
        }
        for (inner, content) in &program.files {
            let path = if is_one_file { format!("{folder}/{name}") } else { format!("{folder}/{name}/{inner}") };
            self.out.program_file(&path, content)?;
        }
        Ok(name)
    }

    /// Gives their mistakes, by the paths that they got.
    fn write_solutions(&mut self, solutions: &[Solution]) -> Result<Mistakes> {
        let is_usual = |one: &Solution| {
            Solution::in_folder(&one.folder, one.sources.clone())
                .is_some_and(|usual| usual.permitted == one.permitted && usual.required == one.required)
        };
        let mut mistakes = Mistakes::new();
        let unusual_folders: BTreeSet<_> =
            solutions.iter().filter(|one| !is_usual(one)).map(|one| &one.folder).collect();
        // A rule for one solution can only narrow its folder's, so the folder's is widened first.
        let widened = |folder: &&String| format!("{}:\n  permitted: [AC, WA, TLE, RTE]\n", json!(file_name(folder)));
        let mut expectations: String = unusual_folders.iter().map(widened).collect();
        for solution in solutions {
            let folder = file_name(&solution.folder);
            let name = self.write(&format!("submissions/{folder}"), &solution.sources)?;
            mistakes.extend(solution.mistake.clone().map(|text| (format!("{folder}/{name}"), text)));
            if unusual_folders.contains(&solution.folder) {
                expectations += &format!("{folder}/{name}:\n  permitted: [{}]\n", codes(&solution.permitted));
                if !solution.required.is_empty() {
                    expectations += &format!("  required: [{}]\n", codes(&solution.required));
                }
            }
        }
        if !expectations.is_empty() {
            self.out.text("submissions/submissions.yaml", &expectations)?;
        }
        Ok(mistakes)
    }
}

fn codes(verdicts: &[CoarseVerdict]) -> String {
    verdicts.iter().map(CoarseVerdict::to_string).collect::<Vec<_>>().join(", ")
}
