//! A package's checker, validators and solutions.

use std::collections::BTreeMap;

use regex::Regex;
use strum::VariantArray;

use super::tree::{extension, file_name};
use super::yaml::Settings;
use super::{Reader, unsupported};
use crate::error::{Error, Result};
use crate::problem::{Checker, CoarseVerdict, Solution, Sources};

const MAX_PROGRAM_FILE_BYTES: u64 = 64 << 20;
const RULES: &str = "submissions/submissions.yaml";
const RULE_KEYS: &str = "permitted required authors model_solution";
const MAX_RULES: usize = 1000;
const COMPILED_ENDINGS: [&str; 7] = ["bin", "exe", "o", "out", "class", "pyc", "jar"];
/// What lies beside programs and is none. Any other file may be one in a language that we lack, and must not be dropped.
const DOCUMENT_ENDINGS: [&str; 11] = ["md", "txt", "rst", "pdf", "html", "tex", "yaml", "yml", "json", "h", "hpp"];
const DOCUMENT_NAMES: [&str; 6] = ["readme", "license", "licence", "copying", "notes", "makefile"];

impl Reader<'_> {
    pub(super) fn checker(&self) -> Result<Checker> {
        let mut programs = self.programs_in("output_validators")?;
        // The folder is itself the program, unless all that it holds is another folder.
        let mut folder = "output_validator".to_owned();
        let children: Vec<_> = self.tree.children(&folder).iter().map(|name| format!("{folder}/{name}")).collect();
        if let [only] = Vec::from_iter(children.iter().filter(|path| !self.is_documents(path))).as_slice()
            && (children.len() == 1 || self.tree.has_folder(only))
        {
            folder.clone_from(only);
        }
        programs.extend(self.program(&folder)?);
        let says = |wanted: &str| self.config.validation.iter().any(|word| word == wanted);
        let is_wanted = self.config.is_interactive || says("custom");
        if programs.is_empty() && is_wanted {
            return Err(Error::invalid("`problem.yaml` calls for an output validator, but the package has none."));
        }
        if self.config.is_interactive {
            let only = <[Sources; 1]>::try_from(programs).map_err(|_| unsupported("several interactors"));
            return only.map(|[interactor]| Checker::Interactor(interactor));
        }
        // A legacy package that says nothing means the default. One with no `problem.yaml` had nowhere to say it.
        if !programs.is_empty() && !is_wanted && self.config.is_legacy && self.tree.has("problem.yaml") {
            self.tree.warn("The output validator is not used, since `problem.yaml` lacks `validation: custom`.");
            programs.clear();
        }
        Ok(if programs.is_empty() { Checker::Tokens } else { Checker::Programs(programs) })
    }

    pub(super) fn validators(&self) -> Result<Vec<Sources>> {
        Ok([self.programs_in("input_validators")?, self.programs_in("input_format_validators")?].concat())
    }

    pub(super) fn solutions(&self) -> Result<Vec<Solution>> {
        let rules = self.rules()?;
        let mut solutions = Vec::new();
        for folder in self.tree.children("submissions") {
            for sources in self.programs_in(&format!("submissions/{folder}"))? {
                let path = format!("submissions/{folder}/{}", sources.name);
                match self.solution(folder, sources, &rules) {
                    Some(solution) => solutions.push(solution),
                    None => self.tree.warn_of("Left out submissions whose folder names no verdict", &path),
                }
            }
        }
        Ok(solutions)
    }

    fn rules(&self) -> Result<Vec<Rule>> {
        let text = if self.tree.has(RULES) { self.tree.text(RULES)? } else { String::new() };
        let all = Settings::parse(RULES, &text)?;
        if all.values.len() > MAX_RULES {
            return Err(Error::TooLarge(format!("`{RULES}` may have at most {MAX_RULES} patterns.")));
        }
        let rule = |glob: &String| {
            let settings = all.section(glob)?;
            for key in settings.values.keys().filter(|key| !RULE_KEYS.split(' ').any(|known| known == *key)) {
                self.tree.warn_of(&format!("Some keys in `{RULES}` are not applied"), key);
            }
            Ok(Rule {
                glob: glob.clone(),
                pattern: pattern(glob).ok_or_else(|| all.wrong(glob, "a pattern whose braces match"))?,
                permitted: verdicts(&settings, "permitted")?,
                required: verdicts(&settings, "required")?,
            })
        };
        all.values.keys().map(rule).collect()
    }

    /// A rule that names the folder replaces its defaults; any other adds to them.
    fn solution(&self, folder: &str, sources: Sources, rules: &[Rule]) -> Option<Solution> {
        let path = format!("{folder}/{}", sources.name);
        let mut rules: Vec<&Rule> = rules.iter().filter(|rule| rule.pattern.is_match(&path)).collect();
        rules.retain(|rule| rule.permitted.is_some() || rule.required.is_some());
        rules.sort_by_key(|rule| rule.glob != folder);
        let usual_name = match folder {
            "correct" => "accepted",
            "wrong-answer" => "wrong_answer",
            "timelimit" => "time_limit_exceeded",
            "run-error" => "run_time_error",
            other => other,
        };
        let mut solution = match Solution::in_folder(usual_name, sources.clone()) {
            Some(solution) => solution,
            None if rules.is_empty() => return None,
            None => {
                let permitted = CoarseVerdict::VARIANTS.to_vec();
                Solution { folder: folder.to_owned(), sources, permitted, required: Vec::new(), mistake: None }
            }
        };
        // The legacy format lets a slow submission be wrong too, and one that crashes be anything.
        match usual_name {
            "time_limit_exceeded" if self.config.is_legacy => solution.permitted.push(CoarseVerdict::WrongAnswer),
            "run_time_error" if self.config.is_legacy => {
                solution.permitted.extend([CoarseVerdict::WrongAnswer, CoarseVerdict::TimeLimit]);
            }
            _ => {}
        }
        for rule in rules {
            let replaces = rule.glob == folder;
            match &rule.permitted {
                Some(permitted) if replaces => solution.permitted.clone_from(permitted),
                Some(permitted) => solution.permitted.retain(|verdict| permitted.contains(verdict)),
                None => {}
            }
            let Some(required) = &rule.required else { continue };
            if replaces || solution.required.is_empty() || required.iter().all(|one| solution.required.contains(one)) {
                solution.required.clone_from(required);
            } else if !solution.required.iter().all(|one| required.contains(one)) {
                self.tree.warn_of("Only the first list of `required` verdicts is checked", &path);
            }
        }
        Some(solution)
    }

    fn programs_in(&self, folder: &str) -> Result<Vec<Sources>> {
        let names = self.tree.children(folder).into_iter();
        names.filter_map(|name| self.program(&format!("{folder}/{name}")).transpose()).collect()
    }

    fn is_documents(&self, path: &str) -> bool {
        let is_document = |path: &str| {
            DOCUMENT_ENDINGS.contains(&extension(path).as_str())
                || DOCUMENT_NAMES.contains(&file_name(path).to_lowercase().as_str())
        };
        if self.tree.has(path) { is_document(path) } else { self.tree.files_under(path).all(is_document) }
    }

    /// None where there is nothing but documents and binaries.
    fn program(&self, path: &str) -> Result<Option<Sources>> {
        if self.is_documents(path) {
            if self.tree.has(path) || self.tree.has_folder(path) {
                self.tree.warn_of("Left out files that are no programs", path);
            }
            return Ok(None);
        }
        let name = file_name(path);
        let single = self.tree.has(path).then(|| (name, path.to_owned()));
        let inside = self.tree.files_under(path).map(|inner| (inner, format!("{path}/{inner}")));
        let mut files = BTreeMap::new();
        for (inner, whole) in single.into_iter().chain(inside) {
            let mut bytes = self.tree.bytes(&whole, MAX_PROGRAM_FILE_BYTES)?;
            let is_binary = bytes.contains(&0);
            let is_compiled = bytes.starts_with(b"\x7fELF") || COMPILED_ENDINGS.contains(&extension(inner).as_str());
            // A program's own scripts may use whatever lies beside them.
            let has_scripts = ["build", "run"].iter().any(|script| self.tree.has(&format!("{path}/{script}")));
            if is_binary && !has_scripts && (is_compiled || whole == path) {
                self.tree.warn_of("Left out stray binaries", &whole);
                continue;
            }
            bytes = self.tree.cleaned(&whole, bytes);
            if let Some(text) = str::from_utf8(&bytes).ok().filter(|_| !is_binary) {
                bytes = self.config.with_constants(text)?.into_bytes();
            }
            files.insert(inner.to_owned(), self.store(&mut bytes.as_slice())?);
        }
        Ok((!files.is_empty()).then(|| Sources { name: name.to_owned(), files }))
    }
}

/// An entry of `submissions.yaml`.
struct Rule {
    glob: String,
    pattern: Regex,
    permitted: Option<Vec<CoarseVerdict>>,
    required: Option<Vec<CoarseVerdict>>,
}

fn verdicts(settings: &Settings, key: &str) -> Result<Option<Vec<CoarseVerdict>>> {
    let words = settings.words(key);
    let mut listed = CoarseVerdict::VARIANTS.to_vec();
    listed.retain(|verdict| words.contains(&verdict.to_string()));
    if !words.iter().all(|word| listed.iter().any(|verdict| verdict.to_string() == *word)) {
        return Err(settings.wrong(key, "a list of `AC`, `WA`, `TLE` and `RTE`"));
    }
    Ok(settings.get(key).map(|_| listed))
}

/// Matches what the glob names, and everything inside that.
fn pattern(glob: &str) -> Option<Regex> {
    let pieces = glob.trim_end_matches('/').chars().map(|letter| match letter {
        '*' => "[^/]*".to_owned(),
        '{' => "(?:".to_owned(),
        '}' => ")".to_owned(),
        ',' => "|".to_owned(),
        other => regex::escape(&other.to_string()),
    });
    Regex::new(&format!("^(?:{})(?:/|$)", pieces.collect::<String>())).ok()
}
