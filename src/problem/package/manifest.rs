//! `problem.toml`, which a package may have in place of `problem.yaml`. It is for writing by hand: it holds the guide,
//! the function, a game and short tests, none of which the ICPC format has a place for.

use std::collections::HashSet;

use serde::Deserialize;

use super::MANIFEST;
use super::checks::{check_game, claim, require};
use super::listing::ICPC_SETTINGS;
use super::mistakes::{self, Mistakes};
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::game::Task;
use crate::problem::signature::WrittenSignature;
use crate::problem::solver::{Draw, RecurrenceText, Values};
use crate::problem::tokens::TokenChecker;
use crate::problem::{
    Checker, Content, Difficulty, Guide, Limits, MAX_MEMORY_MIB, MAX_OUTPUT_MIB, MAX_SECONDS, Problem, Spec, Test,
    TestData,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub title: String,
    /// This and the next two count only for a built-in problem.
    pub position: Option<u32>,
    /// The slug of an earlier problem whose family this one is in.
    pub family: Option<String>,
    /// The id of its track in `problems/tracks.toml`.
    pub track: Option<String>,
    summary: String,
    #[serde(default)]
    teaches: String,
    difficulty: Difficulty,
    tags: Vec<String>,
    hints: Vec<String>,
    #[serde(default)]
    pub interactive: bool,
    game: Option<Task>,
    recurrence: Option<RecurrenceText>,
    #[serde(default)]
    draws: Vec<WrittenDraw>,
    pub limits: Limits,
    signature: Option<WrittenSignature>,
    /// For the tests that are written here.
    #[serde(default)]
    checker_flags: String,
    #[serde(default)]
    samples: Vec<WrittenRow>,
    #[serde(default)]
    tests: Vec<WrittenTest>,
    #[serde(default)]
    mistakes: Mistakes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTest {
    name: String,
    #[serde(default)]
    sample: bool,
    input: String,
    answer: Option<String>,
    #[serde(default)]
    explanation: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRow {
    /// Identifies the sample across upgrades, so that one an instructor removed stays removed.
    name: String,
    row: Vec<i64>,
    explanation: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenDraw {
    name: String,
    size: Option<usize>,
    cases: Option<usize>,
    #[serde(default)]
    values: Values,
    #[serde(default)]
    constraints: Vec<String>,
}

impl Manifest {
    /// None for a package in the ICPC format.
    pub fn read(tree: &Tree) -> Result<Option<Self>> {
        if ICPC_SETTINGS.iter().any(|name| tree.has(name)) {
            return Ok(None);
        }
        toml::from_str(&tree.text(MANIFEST)?).map(Some).map_err(|error| unusable(error.to_string().trim_end()))
    }

    /// Adds what it holds to what the package's folders hold.
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        self.add_to(problem).map_err(|error| match error {
            Error::Invalid(cause) => unusable(&cause),
            other => other,
        })
    }

    fn add_to(&self, Problem { guide, spec, .. }: &mut Problem) -> Result<()> {
        let Limits { time_ms, memory_mib, output_mib, .. } = self.limits;
        for (key, value, most) in [
            ("time_ms", time_ms, MAX_SECONDS * 1000),
            ("memory_mib", memory_mib, MAX_MEMORY_MIB),
            ("output_mib", output_mib, MAX_OUTPUT_MIB),
        ] {
            require((1..=most).contains(&value), format!("`{key}` must be from 1 to {most}"))?;
        }
        let further_limits = [
            self.limits.code_kib,
            self.limits.compilation_seconds,
            self.limits.compilation_memory_mib,
            self.limits.validation_seconds,
            self.limits.validation_memory_mib,
            self.limits.validation_output_mib,
        ];
        require(!further_limits.contains(&Some(0)), "each of its `limits` must be above 0")?;
        spec.signature = self.signature.as_ref().map(WrittenSignature::read).transpose()?;
        require(!self.interactive || self.signature.is_none(), "an interactive problem has no function")?;
        let checker_args: Vec<_> = self.checker_flags.split_whitespace().map(str::to_owned).collect();
        require(checker_args.is_empty() || !self.tests.is_empty(), "`checker_flags` are only for its own `tests`")?;
        if spec.checker == Checker::Tokens {
            TokenChecker::new(&checker_args).map_err(Error::Invalid)?;
        }
        for WrittenTest { name, sample, input, answer, explanation } in &self.tests {
            require(answer.is_some() || self.interactive, format!("test {name} has no `answer`"))?;
            let mut input = input.clone();
            let mut answer = answer.clone().unwrap_or_default();
            spec.convert_test(Some(&mut input), Some(&mut answer))
                .map_err(|cause| Error::Invalid(format!("test {name}: {cause}")))?;
            let test =
                Test::hidden(name, TestData::Files { input: Content::Text(input), answer: Content::Text(answer) });
            spec.tests.push(Test {
                sample: *sample,
                explanation: explanation.clone(),
                checker_args: checker_args.clone(),
                ..test
            });
        }
        require(self.game.is_some() || self.samples.is_empty(), "only a game has `samples` that are rows")?;
        if let Some(task) = &self.game {
            check_game(task, spec.signature.as_ref())?;
            let is_bare = spec.tests.is_empty() && spec.checker == Checker::Tokens;
            require(is_bare, "a game has no test files and no output validator of its own")?;
            for WrittenRow { name, row, explanation } in &self.samples {
                task.bounds.check(row).map_err(|violation| Error::Invalid(format!("in {name}, {violation}")))?;
                let test = Test::hidden(name, TestData::Rows(vec![row.clone()]));
                spec.tests.push(Test { sample: true, explanation: explanation.clone(), ..test });
            }
            spec.tests.extend(Test::generated());
        }
        require(self.recurrence.is_some() || self.draws.is_empty(), "only a recurrence has `draws`")?;
        if let Some(text) = &self.recurrence {
            self.add_recurrence(text, spec)?;
        }
        let mut names = HashSet::new();
        if let Some(test) = spec.tests.iter().find(|test| !claim(&mut names, &test.name)) {
            return Err(Error::Invalid(format!("each test needs its own name, unlike “{:.60}”", test.name)));
        }
        require(!spec.tests.is_empty(), "it has no tests, and there is no `.in` file in `data/secret`")?;
        if let Some(path) = mistakes::apply(&self.mistakes, &mut spec.solutions)?.first() {
            return Err(Error::Invalid(format!("`mistakes` names {path}, which is no known-wrong solution")));
        }
        spec.definition.0.clone_from(&self.game);
        let written = Guide {
            summary: self.summary.clone(),
            teaches: self.teaches.clone(),
            difficulty: self.difficulty,
            tags: self.tags.clone(),
            hints: self.hints.clone(),
        };
        *guide = written.tidied();
        guide.check()
    }

    fn add_recurrence(&self, text: &RecurrenceText, spec: &mut Spec) -> Result<()> {
        let is_plain = self.game.is_none() && spec.checker == Checker::Tokens && self.checker_flags.is_empty();
        require(is_plain, "a problem with a recurrence has no game and no checker")?;
        spec.set_recurrence(text)?;
        let [small, largest] = Draw::standard();
        spec.tests.extend(small);
        for (WrittenDraw { name, size, cases, values, constraints }, seed) in self.draws.iter().zip(100..) {
            let draw = Draw {
                size: *size,
                cases: cases.unwrap_or(1),
                values: *values,
                constraints: constraints.clone(),
                seed,
            };
            spec.signature
                .iter()
                .try_for_each(|signature| draw.narrowed(signature).map(drop))
                .map_err(Error::Invalid)?;
            spec.tests.push(draw.test(name));
        }
        spec.tests.extend(largest);
        Ok(())
    }
}

fn unusable(cause: &str) -> Error {
    Error::Invalid(format!("`{MANIFEST}` cannot be used: {}.", cause.trim_end_matches('.')))
}
