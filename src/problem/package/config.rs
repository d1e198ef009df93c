//! `problem.yaml`, and the files in which DOMjudge adds to it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::manifest::Manifest;
use super::tree::{MAX_TEXT_BYTES, Tree};
use super::yaml::{Settings, scalar};
use super::{TimeRule, unsupported};
use crate::error::{Error, Result};
use crate::problem::{
    Guide, Limits, MAX_CODE_KIB, MAX_COMPILATION_MEMORY_MIB, MAX_MEMORY_MIB, MAX_OUTPUT_MIB, MAX_SECONDS,
};

const KEYS: &str = "problem_format_version type name uuid version credits author source source_url license \
    rights_owner embargo_until limits keywords languages allow_file_writing constants validation validator_flags \
    grading scoring";
const LIMIT_KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_output";
const INI: &str = "domjudge-problem.ini";

#[derive(Default)]
pub struct Config {
    /// Whether the settings are in `problem.toml`, which may hold tests too.
    pub has_manifest: bool,
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// The words of the legacy `validation` key.
    pub validation: Vec<String>,
    /// They come before each test's own arguments for the checker.
    pub checker_args: Vec<String>,
    pub keywords: Vec<String>,
    pub limits: Limits,
    pub time_rule: TimeRule,
    /// By language.
    pub names: BTreeMap<String, String>,
    /// By `name` and by `name.variant`.
    constants: BTreeMap<String, String>,
}

impl Config {
    pub fn of(manifest: &Manifest) -> Self {
        Self {
            has_manifest: true,
            is_interactive: manifest.interactive,
            limits: manifest.limits,
            names: [("en".to_owned(), manifest.title.clone())].into(),
            ..Self::default()
        }
    }

    pub fn read(tree: &Tree) -> Result<Self> {
        let text = if tree.has("problem.yaml") { tree.text("problem.yaml")? } else { String::new() };
        let yaml = Settings::parse("problem.yaml", &text)?;
        let ini = domjudge_settings(tree)?;
        yaml.warn_of_unknown_keys(KEYS, tree);
        let is_legacy = match yaml.text("problem_format_version").as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft") => false,
            Some(other) => return Err(unsupported(format!("version `{other}` of the format"))),
        };
        let types = types(&yaml, tree)?;
        let validation = yaml.words("validation");
        refuse_unsupported(&yaml, &ini)?;
        let is = |wanted: &str| types.iter().chain(&validation).any(|word| word == wanted);
        let (limits, time_rule) = limits(&yaml.section("limits")?, &ini, is_legacy, tree)?;
        if !matches!(yaml.text("languages").as_deref(), None | Some("all")) {
            tree.warn("The package limits the `languages` of submissions, but all are allowed here.");
        }
        let names = match yaml.get("name").or(ini.get("name")) {
            Some(Value::Object(names)) => names.iter().map(|(code, name)| (code.clone(), scalar(name))).collect(),
            name => name.map(|name| ("en".to_owned(), scalar(name))).into_iter().collect(),
        };
        let mut checker_args = yaml.words("validator_flags");
        checker_args.extend(ini.words("special_compare_args"));
        Ok(Self {
            has_manifest: false,
            is_legacy,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            validation,
            checker_args,
            keywords: keywords(&yaml, tree),
            limits,
            time_rule,
            names,
            constants: constants(&yaml.section("constants")?),
        })
    }

    /// Fills in each `{{name}}`, and LaTeX's `\constant{name}`. Unknown names stay as they are.
    pub fn with_constants(&self, text: &str) -> Result<String> {
        static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\{\{([a-zA-Z0-9_.]+)\}\}|\\constant\{([a-zA-Z0-9_.]+)\}").expect("the pattern is valid")
        });
        if self.constants.is_empty() {
            return Ok(text.to_owned());
        }
        let mut added = 0;
        let filled = SEQUENCE.replace_all(text, |found: &Captures| {
            let value = found.get(1).or(found.get(2)).and_then(|name| self.constants.get(name.as_str()));
            added += value.map_or(0, |value| value.len() as u64);
            value.filter(|_| added <= MAX_TEXT_BYTES).map_or(&found[0], String::as_str).to_owned()
        });
        if added > MAX_TEXT_BYTES {
            return Err(Error::TooLarge(format!("Constants may add at most {} MiB to a file.", MAX_TEXT_BYTES >> 20)));
        }
        Ok(filled.into_owned())
    }
}

fn types(yaml: &Settings, tree: &Tree) -> Result<Vec<String>> {
    let joined = yaml.words("type").join(" ").replace(',', " ");
    let types: Vec<String> = joined.split_whitespace().map(String::from).collect();
    if types.len() > 1 && yaml.get("type").is_some_and(Value::is_string) {
        tree.warn("`type` in `problem.yaml` has several types in one string, which was read as a list.");
    }
    if let Some(other) = types.iter().find(|word| !matches!(word.as_str(), "pass-fail" | "scoring" | "interactive")) {
        return Err(unsupported(format!("the problem type `{other}`")));
    }
    if ["pass-fail", "scoring"].iter().all(|wanted| types.iter().any(|word| word == wanted)) {
        return Err(yaml.wrong("type", "either `pass-fail` or `scoring`, not both"));
    }
    Ok(types)
}

/// Those that fit as tags, so that the problem's own form and its export accept them.
fn keywords(yaml: &Settings, tree: &Tree) -> Vec<String> {
    let mut kept = Vec::new();
    for keyword in yaml.words("keywords") {
        let guide = Guide { tags: [&kept[..], std::slice::from_ref(&keyword)].concat(), ..Guide::default() }.tidied();
        match guide.check() {
            Ok(()) => kept = guide.tags,
            Err(_) => tree.warn_of("Left out keywords that are too long or too many for tags", &keyword),
        }
    }
    kept
}

fn refuse_unsupported(yaml: &Settings, ini: &Settings) -> Result<()> {
    let is_known = |word: &String| matches!(word.as_str(), "default" | "custom" | "interactive" | "score");
    if let Some(other) = yaml.words("validation").into_iter().find(|word| !is_known(word)) {
        return Err(unsupported(format!("`{other}` validation")));
    }
    for key in ["grading", "scoring"] {
        if yaml.section(key)?.text("objective").as_deref() == Some("min") {
            return Err(unsupported("a score to minimise (`objective: min`)"));
        }
    }
    if yaml.is_on("allow_file_writing") {
        return Err(unsupported("file writing (`allow_file_writing`)"));
    }
    match ["special_run", "special_compare"].into_iter().find(|key| !ini.words(key).is_empty()) {
        Some(key) => Err(unsupported(format!("a script that is kept in a DOMjudge server (`{key}`)"))),
        None => Ok(()),
    }
}

fn domjudge_settings(tree: &Tree) -> Result<Settings> {
    let text = if tree.has(INI) { tree.text(INI)? } else { String::new() };
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let values = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().trim_matches(['"', '\'']).into()));
    Ok(Settings { path: INI.to_owned(), values: values.collect() })
}

fn limits(given: &Settings, ini: &Settings, is_legacy: bool, tree: &Tree) -> Result<(Limits, TimeRule)> {
    given.warn_of_unknown_keys(LIMIT_KEYS, tree);
    let seconds_in = |settings: &Settings, key| settings.number_within(key, 0.001, MAX_SECONDS as f64);
    let mut seconds = seconds_in(given, "time_limit")?.or(seconds_in(ini, "timelimit")?);
    if seconds.is_none() && tree.has(".timelimit") {
        let file = Settings::of(".timelimit", serde_json::json!({ "the time limit": tree.text(".timelimit")? }))?;
        seconds = seconds_in(&file, "the time limit")?;
    }
    let multipliers = given.section("time_multipliers")?;
    let margin = |key, legacy_key| -> Result<Option<f64>> {
        Ok(multipliers.number_within(key, 1.0, 1000.0)?.or(given.number_within(legacy_key, 1.0, 1000.0)?))
    };
    let (accepted_margin, too_slow_margin) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let time_rule = TimeRule {
        is_given: seconds.is_some(),
        times_wrong_solutions: !is_legacy,
        accepted_margin: margin("ac_to_time_limit", "time_multiplier")?.unwrap_or(accepted_margin),
        too_slow_margin: margin("time_limit_to_tle", "time_safety_margin")?.unwrap_or(too_slow_margin),
        resolution: seconds_in(given, "time_resolution")?.unwrap_or(1.0),
    };
    let own = |key, ceiling: Option<u64>| -> Result<Option<u64>> {
        let value = given.number(key).ok().filter(|value| *value != Some(0.0));
        let value = value.ok_or_else(|| given.wrong(key, "a number above 0"))?.map(|value| value.ceil() as u64);
        if let Some(ceiling) = ceiling.filter(|ceiling| value > Some(*ceiling)) {
            tree.warn(format!("The limit `{key}` is held to {ceiling}, the most that Counterplay allows."));
        }
        Ok(value)
    };
    let limits = Limits {
        time_ms: seconds.map_or(Limits::default().time_ms, |seconds| (seconds * 1000.0).round() as u64),
        memory_mib: given.number_within("memory", 1.0, MAX_MEMORY_MIB as f64)?.unwrap_or(2048.0) as u64,
        output_mib: given.number_within("output", 1.0, MAX_OUTPUT_MIB as f64)?.unwrap_or(8.0) as u64,
        scale_by_language: false,
        code_kib: own("code", Some(MAX_CODE_KIB))?,
        // Its ceiling is a setting of whichever machine compiles.
        compilation_seconds: own("compilation_time", None)?,
        compilation_memory_mib: own("compilation_memory", Some(MAX_COMPILATION_MEMORY_MIB))?,
        validation_seconds: own("validation_time", Some(MAX_SECONDS))?,
        validation_memory_mib: own("validation_memory", Some(MAX_MEMORY_MIB))?,
        validation_output_mib: own("validation_output", Some(MAX_OUTPUT_MIB))?,
    };
    Ok((limits, time_rule))
}

fn constants(given: &Settings) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in &given.values {
        for (variant, text) in value.as_object().into_iter().flatten() {
            constants.insert(format!("{name}.{variant}"), scalar(text));
        }
        let plain = scalar(value.get("value").unwrap_or(value));
        constants.extend([(format!("{name}.value"), plain.clone()), (name.clone(), plain)]);
    }
    constants
}
