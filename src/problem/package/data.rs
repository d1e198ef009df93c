//! The tests under `data/`, and the settings that they inherit from their folders.

use serde_json::Value;

use super::tree::extension;
use super::yaml::{Settings, words};
use super::{Reader, unsupported};
use crate::error::{Error, Result};
use crate::problem::tokens::{TokenChecker, keep_last_tolerances};
use crate::problem::{Checker, Content, Sources, Test, TestData};

const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score \
    reject_score range max_score score_aggregation static_validation_score require_pass args input_validator_args \
    static_validator_args output_validator_args input_visualizer_args output_visualizer_args full_feedback hint \
    description";
/// A larger test is stored as it is, since cleaning it takes memory.
const MAX_CLEANED_BYTES: u64 = 128 << 20;
const MAX_ARGS_BYTES: usize = 4096;

pub struct Data {
    pub tests: Vec<Test>,
    pub root: Folder,
    /// The samples that are shown in the statement, from other files than those they are judged with.
    pub shown_samples: Vec<ShownSample>,
}

pub enum ShownSample {
    Interaction(String),
    Pair { input: String, output: String },
}

/// A folder that has tests in it or below it.
pub struct Folder {
    /// Its path under `data/`.
    pub name: String,
    pub own: Settings,
    /// Its own settings over those of the folders above.
    pub inherited: Settings,
    pub has_file: bool,
    /// The names of the tests that belong to it.
    pub tests: Vec<String>,
    pub folders: Vec<Folder>,
}

impl Folder {
    pub fn any(&self, holds: &dyn Fn(&Folder) -> bool) -> bool {
        holds(self) || self.folders.iter().any(|folder| folder.any(holds))
    }
}

impl Reader<'_> {
    pub(super) fn data(&self, checker: &Checker, validators: &[Sources]) -> Result<Data> {
        let mut root = self.folder("", &Settings::default())?;
        if !self.config.has_manifest && !root.any(&|folder| !folder.tests.is_empty()) {
            return Err(Error::invalid("The package has no tests: there is no `.in` file in `data/secret`."));
        }
        if !self.config.has_manifest && !root.folders.iter().any(|folder| folder.name == "secret") {
            self.tree.warn("The package has only samples: there is no `.in` file in `data/secret`.");
        }
        let mut tests = Vec::new();
        let has_legacy_groups = self.has_legacy_groups(&root);
        self.gather(&mut root, has_legacy_groups, validators, &mut tests)?;
        tests.sort_by(|one, other| one.name.split('/').cmp(other.name.split('/')));
        for test in tests.iter_mut().filter(|_| *checker == Checker::Tokens) {
            if self.config.is_legacy {
                keep_last_tolerances(&mut test.checker_args);
            }
            TokenChecker::new(&test.checker_args)
                .map_err(|cause| Error::Invalid(format!("Test `{}` cannot be checked: {cause}.", test.name)))?;
        }
        let shown_samples = self.shown_samples(&mut tests)?;
        Ok(Data { tests, root, shown_samples })
    }

    /// Early packages of the 2023-07 draft still score as legacy ones do.
    pub(super) fn has_legacy_groups(&self, root: &Folder) -> bool {
        let uses = |keys: &[&str]| root.any(&|folder| keys.iter().any(|key| folder.own.get(key).is_some()));
        uses(&["on_reject", "grader_flags", "accept_score", "range", "grading"])
            || self.config.is_legacy && !uses(&["max_score", "score_aggregation"])
    }

    fn folder(&self, name: &str, above: &Settings) -> Result<Folder> {
        let prefix = if name.is_empty() { String::new() } else { format!("{name}/") };
        let paths = ["test_group.yaml", "testdata.yaml"].map(|file| format!("data/{prefix}{file}"));
        let file = paths.iter().find(|path| self.tree.has(path));
        let own = file.map(|path| self.settings(path)).transpose()?.unwrap_or_default();
        let inherited = overlaid(above, &own);
        let mut tests = Vec::new();
        let mut folders = Vec::new();
        for child in self.tree.children(format!("data/{name}").trim_end_matches('/')) {
            let inner = format!("{prefix}{child}");
            let path = format!("data/{prefix}{child}");
            if name.is_empty() && !matches!(child, "sample" | "secret") {
                if self.tree.has_folder(&path) || child.ends_with(".in") {
                    self.tree.warn_of("Left out data that is neither sample nor secret", &path);
                }
            } else if self.tree.has_folder(&path) {
                if child.ends_with(".files") {
                    return Err(unsupported(format!("files for submissions to open (`{path}`)")));
                }
                let folder = self.folder(&inner, &inherited)?;
                folders.extend((!folder.tests.is_empty() || !folder.folders.is_empty()).then_some(folder));
            } else if let Some(test) = inner.strip_suffix(".in") {
                tests.push(test.to_owned());
            } else if path.strip_suffix(".ans").is_some_and(|base| !self.tree.has(&format!("{base}.in"))) {
                self.tree.warn_of("Left out answers that have no input", &path);
            }
        }
        Ok(Folder { name: name.to_owned(), own, inherited, has_file: file.is_some(), tests, folders })
    }

    fn settings(&self, path: &str) -> Result<Settings> {
        let settings = Settings::parse(path, &self.config.with_constants(&self.tree.text(path)?)?)?;
        settings.warn_of_unknown_keys(KEYS, self.tree);
        if !settings.words("args").is_empty() {
            return Err(unsupported(format!("arguments for submissions (`args` in `{path}`)")));
        }
        if settings.text("grading").as_deref() == Some("custom") {
            return Err(unsupported(format!("a custom grader (`{path}`)")));
        }
        // Scores in a form that we do not know must not be replaced by defaults.
        if let Some(key) = ["scoring", "static_validation_score"].iter().find(|key| settings.get(key).is_some()) {
            return Err(unsupported(format!("`{key}` in `{path}`")));
        }
        Ok(settings)
    }

    /// Reads the tests, and dissolves the folders that are no groups into the groups above them.
    fn gather(
        &self,
        folder: &mut Folder,
        all_are_groups: bool,
        validators: &[Sources],
        tests: &mut Vec<Test>,
    ) -> Result<()> {
        let first = tests.len();
        for name in &folder.tests {
            tests.push(self.test(name, folder, validators)?);
        }
        for mut inner in std::mem::take(&mut folder.folders) {
            self.gather(&mut inner, all_are_groups, validators, tests)?;
            if all_are_groups || inner.has_file || folder.name.is_empty() {
                folder.folders.push(inner);
            } else {
                folder.tests.append(&mut inner.tests);
                folder.folders.append(&mut inner.folders);
            }
        }
        let members: std::collections::HashSet<&String> = folder.tests.iter().collect();
        for test in tests[first..].iter_mut().filter(|test| self.config.is_scoring && members.contains(&test.name)) {
            test.group.clone_from(&folder.name);
        }
        Ok(())
    }

    fn test(&self, name: &str, folder: &Folder, validators: &[Sources]) -> Result<Test> {
        let [input, answer, own] = ["in", "ans", "yaml"].map(|ending| format!("data/{name}.{ending}"));
        let own = if self.tree.has(&own) { self.settings(&own)? } else { Settings::default() };
        let settings = overlaid(&folder.inherited, &own);
        let answer = match self.tree.has(&answer) {
            true => self.test_file(&answer)?,
            false if self.config.is_interactive => Content::Text(String::new()),
            false => return Err(Error::Invalid(format!("`{input}` has no answer: `{answer}` is missing."))),
        };
        let checker_args = match settings.get("output_validator_args").or(settings.get("output_validator_flags")) {
            Some(Value::Object(named)) => named.get("flags").map(words).unwrap_or_default(),
            other => other.map(words).unwrap_or_default(),
        };
        let test = Test {
            sample: name.starts_with("sample/"),
            validator_args: validator_args(&settings, validators)?,
            checker_args: [self.config.checker_args.clone(), checker_args].concat(),
            ..Test::hidden(name, TestData::Files { input: self.test_file(&input)?, answer })
        };
        if test.validator_args.iter().chain(&test.checker_args).map(|arg| arg.len() + 1).sum::<usize>() > MAX_ARGS_BYTES
        {
            return Err(Error::TooLarge(format!("The arguments of `{name}` may be at most {MAX_ARGS_BYTES} bytes.")));
        }
        Ok(test)
    }

    fn test_file(&self, path: &str) -> Result<Content> {
        if self.tree.size(path) > MAX_CLEANED_BYTES {
            return self.store_file(path);
        }
        let bytes = self.tree.cleaned(path, self.tree.bytes(path, MAX_CLEANED_BYTES)?);
        Ok(self.store(&mut bytes.as_slice())?)
    }

    /// A sample that has other files for showing is hidden, since its own are not meant to be seen.
    fn shown_samples(&self, tests: &mut [Test]) -> Result<Vec<ShownSample>> {
        let transcripts = self.tree.files_under("data/sample").filter(|path| extension(path) == "interaction");
        let mut shown_samples: Vec<_> =
            transcripts.map(|path| ShownSample::Interaction(format!("data/sample/{path}"))).collect();
        for test in tests.iter_mut().filter(|test| test.sample) {
            let first = |endings: &[&str]| {
                endings.iter().map(|ending| format!("data/{}.{ending}", test.name)).find(|path| self.tree.has(path))
            };
            if first(&["in.statement", "ans.statement", "out"]).is_some()
                && let Some((input, output)) =
                    first(&["in.statement", "in"]).zip(first(&["ans.statement", "out", "ans"]))
                && !self.config.is_interactive
            {
                shown_samples.push(ShownSample::Pair { input, output });
                test.sample = false;
            }
        }
        Ok(shown_samples)
    }
}

fn overlaid(above: &Settings, own: &Settings) -> Settings {
    let path = if own.path.is_empty() { &above.path } else { &own.path };
    Settings { path: path.clone(), values: above.values.clone().into_iter().chain(own.values.clone()).collect() }
}

/// A test has one list for all validators, so a map must give the same to each that takes any.
fn validator_args(settings: &Settings, validators: &[Sources]) -> Result<Vec<String>> {
    let given = settings.get("input_validator_args").or(settings.get("input_validator_flags"));
    let Some(Value::Object(named)) = given else { return Ok(given.map(words).unwrap_or_default()) };
    let programs = validators.iter().filter(|sources| !matches!(extension(&sources.name).as_str(), "ctd" | "viva"));
    let mut lists = programs.map(|Sources { name, .. }| {
        let names = [name.as_str(), name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem)];
        let is_named = named.get("name").and_then(Value::as_str).is_some_and(|wanted| names.contains(&wanted));
        let args = if is_named { named.get("flags") } else { names.iter().find_map(|name| named.get(*name)) };
        args.map(words).unwrap_or_default()
    });
    let first = lists.next().unwrap_or_default();
    if lists.any(|other| other != first) {
        return Err(unsupported(format!("different arguments for different input validators (`{}`)", settings.path)));
    }
    Ok(first)
}
