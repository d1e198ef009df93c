//! The problems inside the binary. Each is a package, `problems/<slug>/`, with a `problem.toml`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::Problem;
use super::package::{self, Package};

static FOLDERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");

static PACKAGES: LazyLock<Vec<Package>> = LazyLock::new(|| {
    let read = |folder: &'static Dir<'static>| {
        package::read_embedded(folder).unwrap_or_else(|error| panic!("problems/{}: {error}", folder.path().display()))
    };
    let mut packages: Vec<_> = FOLDERS.dirs().map(read).collect();
    packages.sort_by_key(|package| package.position.unwrap_or(u32::MAX));
    packages
});

/// An entry of `problems/tracks.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    pub id: String,
    pub title: String,
    pub description: String,
}

impl Track {
    /// Of its problems, in order.
    pub fn slugs(&self) -> impl Iterator<Item = &'static str> {
        let own = PACKAGES.iter().filter(|package| package.track.as_ref() == Some(&self.id));
        own.map(|package| package.problem.slug.as_str())
    }
}

pub fn tracks() -> &'static [Track] {
    #[derive(Deserialize)]
    struct List {
        tracks: Vec<Track>,
    }
    static LIST: LazyLock<List> = LazyLock::new(|| {
        let text = FOLDERS.get_file("tracks.toml").and_then(|file| file.contents_utf8()).unwrap_or_default();
        toml::from_str(text).unwrap_or_else(|error| panic!("problems/tracks.toml: {error}"))
    });
    &LIST.tracks
}

/// Every built-in problem, in the order in which to meet them.
pub fn all() -> impl Iterator<Item = &'static Problem> {
    PACKAGES.iter().map(|package| &package.problem)
}

pub fn package(slug: &str) -> Option<&'static Package> {
    PACKAGES.iter().find(|package| package.problem.slug == slug)
}

pub fn find(slug: &str) -> Option<&'static Problem> {
    package(slug).map(|package| &package.problem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Task, reader, solver};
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
        let slugs: Vec<_> = all().map(|problem| problem.slug.as_str()).collect();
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
        assert_eq!(slugs[..expected.len()], expected);
        assert!(slugs.len() >= 40);
    }

    #[test]
    fn every_sample_is_valid_and_quotes_the_solvers_figures() {
        for problem in all() {
            let Some(task) = problem.spec.game() else { continue };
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
            let Some(Task { rules, .. }) = problem.spec.game() else { continue };
            let mut shows_totals = false;
            for line in problem.description.editorial.lines().filter(|line| line.starts_with('|')) {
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
        for Problem { slug, description, guide, .. } in all() {
            let parts = ["## Intuition", "## Worked example", "## Complexity", "```cpp", "```java", "```python"];
            for part in parts {
                assert!(description.editorial.contains(part), "{slug} lacks {part}");
            }
            for source in [&description.statement, &description.editorial].into_iter().chain(&guide.hints) {
                let formulas = source.replace("$$", "$").matches('$').count() / 2;
                assert_eq!(render(source).matches("<math").count(), formulas, "{slug}");
            }
        }
    }
}
