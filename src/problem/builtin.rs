//! The problems inside the binary. Each is one folder, `problems/<slug>/`, holding `problem.toml`,
//! `statement.md` and `editorial.md`. One that is no row game also has `validator.py`, perhaps `interactor.py`, and
//! solutions under `submissions/`, in folders named as in a package.

use std::sync::LazyLock;

use anyhow::Context;
use include_dir::{Dir, File, include_dir};
use serde::Deserialize;

use super::signature::Signature;
use super::{Checker, Content, Difficulty, Guide, Limits, Problem, Prose, Solution, Sources, Spec, Test, TestData};
use crate::game::Task;

static FOLDERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");

static PROBLEMS: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    let mut problems: Vec<_> = FOLDERS
        .dirs()
        .map(|folder| load(folder).unwrap_or_else(|error| panic!("problems/{}: {error:#}", folder.path().display())))
        .collect();
    problems.sort_by_key(|(position, _)| *position);
    problems.into_iter().map(|(_, problem)| problem).collect()
});

/// Every built-in problem, in the order in which to meet them.
pub fn all() -> &'static [Problem] {
    &PROBLEMS
}

pub fn find(slug: &str) -> Option<&'static Problem> {
    all().iter().find(|problem| problem.slug == slug)
}

/// The slug of an earlier built-in problem whose family this one is in, where no game of its own says so.
pub fn relative_of(slug: &str) -> Option<String> {
    let manifest = FOLDERS.get_file(format!("{slug}/problem.toml"))?.contents_utf8()?;
    toml::from_str::<Manifest>(manifest).ok()?.family
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    title: String,
    position: u32,
    family: Option<String>,
    summary: String,
    difficulty: Difficulty,
    tags: Vec<String>,
    hints: Vec<String>,
    game: Option<Task>,
    limits: Limits,
    signature: Option<Signature>,
    #[serde(default)]
    samples: Vec<WrittenRow>,
    #[serde(default)]
    tests: Vec<WrittenTest>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTest {
    name: String,
    #[serde(default)]
    sample: bool,
    input: String,
    #[serde(default)]
    answer: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRow {
    /// Identifies the sample across upgrades, so that one an instructor removed stays removed.
    name: String,
    row: Vec<i64>,
    explanation: String,
}

fn load(folder: &Dir<'static>) -> anyhow::Result<(u32, Problem)> {
    let read = |name: &str| {
        let text = folder.get_file(folder.path().join(name)).and_then(|file| file.contents_utf8());
        text.with_context(|| format!("{name} is missing or is not UTF-8"))
    };
    let manifest: Manifest = toml::from_str(read("problem.toml")?)?;
    let tests = manifest.samples.into_iter().map(|sample| Test {
        sample: true,
        explanation: sample.explanation,
        ..Test::hidden(&sample.name, TestData::Rows(vec![sample.row]))
    });
    let written = manifest.tests.into_iter().map(|test| {
        let data = TestData::Files { input: Content::Text(test.input), answer: Content::Text(test.answer) };
        Test { sample: test.sample, ..Test::hidden(&test.name, data) }
    });
    let generated = Test::generated().filter(|_| manifest.game.is_some());
    let tests = tests.chain(written).chain(generated).collect();
    let program = |name: &str| folder.get_file(folder.path().join(name)).and_then(sources);
    let solution_folders = folder.get_dir(folder.path().join("submissions")).into_iter().flat_map(Dir::dirs);
    let solutions = solution_folders.flat_map(|inner| {
        inner.files().map(|file| Solution::in_folder(inner.path().file_name()?.to_str()?, sources(file)?))
    });
    let Manifest { summary, difficulty, tags, hints, .. } = manifest;
    let problem = Problem {
        slug: folder.path().display().to_string(),
        prose: Prose::new(&manifest.title, read("statement.md")?, read("editorial.md")?),
        guide: Guide { summary, difficulty, tags, hints }.tidied(),
        assets: Default::default(),
        spec: Spec {
            game: manifest.game,
            limits: manifest.limits,
            signature: manifest.signature,
            tests,
            checker: program("interactor.py").map_or(Checker::Tokens, Checker::Interactor),
            validators: program("validator.py").into_iter().collect(),
            solutions: solutions.collect::<Option<_>>().context("a solution is in an unknown folder")?,
            scoring: None,
            args_without_tests: None,
        },
    };
    Ok((manifest.position, problem))
}

fn sources(file: &File) -> Option<Sources> {
    Some(Sources::single(file.path().file_name()?.to_str()?, Content::Text(file.contents_utf8()?.to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{reader, solver};
    use crate::problem::markdown::render;

    fn number(text: &str) -> i128 {
        text.replace('−', "-").replace([',', '.'], "").parse().unwrap()
    }

    /// The words that follow `phrase`, if the text has it.
    fn after<'a>(text: &'a str, phrase: &str) -> Option<Vec<&'a str>> {
        text.split_once(phrase).map(|(_, rest)| rest.split(' ').collect())
    }

    #[test]
    fn the_problems_come_in_teaching_order() {
        let slugs: Vec<_> = all().iter().map(|problem| problem.slug.as_str()).collect();
        let expected = [
            "coins-in-a-line-ii",
            "stone-game",
            "coins-margin",
            "stone-game-margin",
            "stone-game-linear",
            "take-three",
            "two-ends",
            "beat-the-engine",
        ];
        assert_eq!(slugs, expected);
    }

    #[test]
    fn every_sample_is_valid_and_quotes_the_solvers_figures() {
        for problem in all() {
            let Some(task) = &problem.spec.game else { continue };
            for sample in problem.spec.samples() {
                let row = &sample.rows()[0];
                let text = sample.explanation.replace('\n', " ");
                assert_eq!(problem.spec.test(&sample.name), Some(sample), "names must differ");
                assert_eq!(task.bounds.check(row), Ok(()));
                let solution = solver::solve(&task.rules, row);
                let totals = after(&text, "totals are ").map(|words| (number(words[0]), number(words[2])));
                let margin = after(&text, "margin is ").map(|words| number(words[0]));
                assert!(totals.is_some() || margin.is_some(), "{text}");
                assert!(totals.is_none_or(|totals| totals == (solution.first_total, solution.second_total)), "{text}");
                assert!(margin.is_none_or(|margin| margin == solution.margin), "{text}");
            }
        }
    }

    #[test]
    fn worked_tables_agree_with_the_solver() {
        let mut checked = 0;
        for problem in all() {
            let Some(Task { rules, .. }) = &problem.spec.game else { continue };
            let mut shows_totals = false;
            for line in problem.prose.editorial.lines().filter(|line| line.starts_with('|')) {
                let cells: Vec<_> = line.trim_matches('|').split('|').map(str::trim).collect();
                let last = cells[cells.len() - 1];
                if cells.contains(&"Take one") {
                    shows_totals = last.starts_with("Total");
                } else if cells[1].starts_with("`[") {
                    let solution = solver::solve(rules, &reader::read_row(cells[1].trim_matches('`')).unwrap());
                    assert_eq!(
                        number(last),
                        if shows_totals { solution.first_total } else { solution.margin },
                        "{line}"
                    );
                    checked += 1;
                }
            }
        }
        assert_eq!(checked, 26);
    }

    #[test]
    fn every_editorial_is_complete_and_all_its_maths_converts() {
        for Problem { slug, prose, guide, .. } in all() {
            let parts = ["## Intuition", "## Worked example", "## Complexity", "```cpp", "```java", "```python"];
            for part in parts {
                assert!(prose.editorial.contains(part), "{slug} lacks {part}");
            }
            for source in [&prose.statement, &prose.editorial].into_iter().chain(&guide.hints) {
                let formulas = source.replace("$$", "$").matches('$').count() / 2;
                assert_eq!(render(source).matches("<math").count(), formulas, "{slug}");
            }
        }
    }
}
