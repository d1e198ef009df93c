//! What the format has no place for, kept in a file that other judges ignore.
//!
//! Anyone may have written that file, or edited the package since. So it names no stored file and supplies no test:
//! it only labels what the package holds, and a game or a recurrence is believed only if it gives the package's own answers.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::data::Layout;
use super::recurrence;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::game::Task;
use crate::game::recipe::Recipe;
use crate::problem::package::EXTRAS;
use crate::problem::package::checks::{check_game, claim, require};
use crate::problem::package::mistakes::{self, Mistakes};
use crate::problem::package::tree::Tree;
use crate::problem::signature::Signature;
use crate::problem::solver::{Draw, RecurrenceText};
use crate::problem::{Checker, CheckerScores, Group, Guide, Problem, Spec, Test, TestData, format, markdown};

const MAX_BYTES: u64 = 8 << 20;
/// Rows that no recipe makes are kept in the problem's record, which is read whole.
const MAX_WRITTEN_VALUES: usize = 2_000_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// Without its tags, which are the package's keywords.
    guide: Guide,
    /// The end of the statement, which our problem page shows by itself.
    appendix: String,
    scale_by_language: bool,
    game: Option<Task>,
    signature: Option<Signature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recurrence: Option<RecurrenceText>,
    /// By path under `data/`, as are the groups.
    tests: BTreeMap<String, TestLabel>,
    groups: BTreeMap<String, GroupLabel>,
    #[serde(skip_serializing_if = "Mistakes::is_empty")]
    mistakes: Mistakes,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TestLabel {
    name: String,
    /// A test of the sample group is hidden where the statement shows other files for it.
    hidden: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    recipe: Option<Recipe>,
    #[serde(skip_serializing_if = "Option::is_none")]
    draw: Option<Draw>,
    /// The package's own flags cannot hold an argument with a space.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    validator_args: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checker_args: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    follows_reference: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct GroupLabel {
    name: String,
    requires: Vec<String>,
    #[serde(skip_serializing_if = "CheckerScores::is_as_given")]
    checker_scores: CheckerScores,
}

impl Extras {
    pub fn of(Problem { guide, spec, .. }: &Problem, appendix: String, layout: Layout, mistakes: Mistakes) -> Self {
        let test_label = |test: &Test| TestLabel {
            name: test.name.clone(),
            hidden: !test.sample,
            explanation: test.explanation.clone(),
            recipe: if let TestData::Generated(recipe) = &test.data { Some(recipe.clone()) } else { None },
            draw: if let TestData::Drawn(draw) = &test.data { Some(draw.clone()) } else { None },
            validator_args: test.validator_args.clone(),
            checker_args: test.checker_args.clone(),
            follows_reference: test.follows_reference,
        };
        let group_label = |group: &Group| GroupLabel {
            name: group.name.clone(),
            requires: group.requires.clone(),
            checker_scores: group.checker_scores,
        };
        Self {
            guide: Guide { tags: Vec::new(), ..guide.clone() },
            appendix,
            scale_by_language: spec.limits.scale_by_language,
            game: spec.game().cloned(),
            signature: spec.signature.clone(),
            recurrence: spec.recurrence.clone(),
            tests: layout.tests.into_iter().map(|(path, test)| (path, test_label(test))).collect(),
            groups: layout.groups.into_iter().map(|(path, group)| (path, group_label(group))).collect(),
            mistakes,
        }
    }
}

/// Puts back what `write` kept in the `EXTRAS` file.
pub fn restore(problem: &mut Problem, tree: &Tree, files: &FileStore) -> Result<()> {
    apply(problem, tree, files).map_err(|error| match error {
        Error::Invalid(cause) => Error::invalid(format!(
            "{EXTRAS} cannot be used: {}. Mend it, or remove it to import the package as a general problem.",
            cause.trim_end_matches('.')
        )),
        other => other,
    })
}

fn apply(Problem { description, guide, spec, .. }: &mut Problem, tree: &Tree, files: &FileStore) -> Result<()> {
    require(tree.size(EXTRAS) <= MAX_BYTES, format!("it is larger than {} MiB", MAX_BYTES >> 20))?;
    let bytes = tree.bytes(EXTRAS, MAX_BYTES)?;
    let extras: Extras = serde_json::from_slice(crate::text::without_mark(&bytes)).map_err(Error::invalid)?;
    extras.signature.iter().try_for_each(Signature::check)?;
    if let Some(task) = &extras.game {
        check_game(task, extras.signature.as_ref())?;
        restore_rows(spec, task, &extras.tests, files)?;
    }
    spec.signature = extras.signature;
    if let Some(text) = &extras.recurrence {
        require(extras.game.is_none(), "a problem with a recurrence has no game")?;
        recurrence::restore(spec, text, |path| extras.tests.get(path)?.draw.as_ref(), files)?;
        description.editorial = recurrence::with_fence(&description.editorial, spec);
    }
    label_tests(&mut spec.tests, &extras.tests);
    label_groups(spec, &extras.groups)?;
    for path in mistakes::apply(&extras.mistakes, &mut spec.solutions)? {
        tree.warn_of("Left out mistakes that belong to no known-wrong solution", path);
    }
    if extras.recurrence.is_some() {
        recurrence::remove_programs(spec);
    }
    spec.definition.0 = extras.game;
    spec.limits.scale_by_language = extras.scale_by_language;
    *guide = Guide { tags: std::mem::take(&mut guide.tags), ..extras.guide }.tidied();
    guide.check()?;
    description.statement =
        markdown::tidy(description.statement.strip_suffix(&extras.appendix).unwrap_or(&description.statement));
    Ok(())
}

/// Turns each test's files back into the rows or the recipe that give exactly those files.
fn restore_rows(spec: &mut Spec, task: &Task, labels: &BTreeMap<String, TestLabel>, files: &FileStore) -> Result<()> {
    require(spec.checker == Checker::Tokens, "a game has no output validator of its own")?;
    let mut written_values = 0;
    for test in &mut spec.tests {
        let TestData::Files { input, answer } = &test.data else { continue };
        let misfit = |what: &str| Error::invalid(format!("test {} {what}", test.name));
        let input = String::from_utf8(input.bytes(files)?).unwrap_or_default();
        let rows = format::rows_of_input(&input)
            .filter(|rows| !rows.is_empty() && format::input_text(rows) == input)
            .ok_or_else(|| misfit("is not an input of its game"))?;
        if rows.iter().any(|row| task.bounds.check(row).is_err()) || task.one_input(rows.iter().cloned()) != rows {
            return Err(misfit("is outside its game's constraints"));
        }
        if answer.bytes(files)? != format::answer_text(task, &rows).as_bytes() {
            return Err(misfit("has an answer that its game does not give"));
        }
        let recipe = labels.get(&test.name).and_then(|label| label.recipe.as_ref());
        test.data = match recipe.filter(|recipe| !test.sample && recipe.rows(task) == rows) {
            Some(recipe) => TestData::Generated(recipe.clone()),
            None => TestData::Rows(rows),
        };
        written_values += test.rows().iter().map(Vec::len).sum::<usize>();
        if written_values > MAX_WRITTEN_VALUES {
            return Err(Error::invalid(format!("its game's tests spell out more than {MAX_WRITTEN_VALUES} values")));
        }
    }
    Ok(())
}

fn label_tests(tests: &mut [Test], labels: &BTreeMap<String, TestLabel>) {
    let mut taken = tests.iter().map(|test| test.name.clone()).collect();
    for test in tests {
        let Some(label) = labels.get(&test.name) else { continue };
        if claim(&mut taken, &label.name) {
            test.name = label.name.clone();
        }
        test.sample &= !label.hidden;
        test.follows_reference = label.follows_reference;
        test.explanation = label.explanation.clone();
        regroup_args(&mut test.validator_args, &label.validator_args);
        regroup_args(&mut test.checker_args, &label.checker_args);
    }
}

fn regroup_args(args: &mut Vec<String>, saved: &[String]) {
    if saved.iter().flat_map(|arg| arg.split_whitespace()).eq(args.iter()) {
        *args = saved.to_vec();
    }
}

/// Points and rules come from the package. Only names, prerequisites and the scale of scores come from the labels.
fn label_groups(spec: &mut Spec, labels: &BTreeMap<String, GroupLabel>) -> Result<()> {
    fn names(group: &Group) -> Vec<String> {
        group.groups.iter().flat_map(names).chain([group.name.clone()]).collect()
    }
    let Some(root) = &mut spec.scoring else { return Ok(()) };
    let paths = names(root);
    let mut taken = paths.iter().cloned().collect();
    let mut new_names = BTreeMap::new();
    for path in paths.into_iter().filter(|path| !path.is_empty()) {
        if let Some(label) = labels.get(&path).filter(|label| claim(&mut taken, &label.name)) {
            new_names.insert(path, label.name.clone());
        }
    }
    for test in &mut spec.tests {
        test.group = new_names.get(&test.group).unwrap_or(&test.group).clone();
    }
    label_group(root, labels, &new_names, &mut HashSet::new())
}

fn label_group(
    group: &mut Group,
    labels: &BTreeMap<String, GroupLabel>,
    new_names: &BTreeMap<String, String>,
    earlier: &mut HashSet<String>,
) -> Result<()> {
    let rename = |name: &String| new_names.get(name).unwrap_or(name).clone();
    let saved = labels.get(&group.name).into_iter().flat_map(|label| label.requires.iter().cloned());
    group.requires = group.requires.iter().map(rename).chain(saved).collect();
    group.checker_scores = labels.get(&group.name).map(|label| label.checker_scores).unwrap_or_default();
    if matches!(group.checker_scores, CheckerScores::Scaled(factor) if factor <= 0.0) {
        return Err(Error::invalid(format!("the scale of group {} is not above 0", group.name)));
    }
    group.name = rename(&group.name);
    if let Some(name) = group.requires.iter().find(|name| !earlier.contains(*name)) {
        return Err(Error::invalid(format!("group {} requires {name}, which is not an earlier group", group.name)));
    }
    group.groups.iter_mut().try_for_each(|inner| label_group(inner, labels, new_names, earlier))?;
    earlier.insert(group.name.clone());
    Ok(())
}
