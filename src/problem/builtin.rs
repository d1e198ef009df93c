//! The problems inside the binary. Each is one folder, `problems/<slug>/`, holding `problem.toml`,
//! `statement.md` and `editorial.md`.

use std::sync::LazyLock;

use anyhow::Context;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::{Problem, Prose, Spec, Test, TestData};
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    title: String,
    position: u32,
    game: Task,
    examples: Vec<Example>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    /// Identifies the example across upgrades, so that one an instructor removed stays removed.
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
    let tests = manifest.examples.into_iter().map(|example| Test {
        name: example.name,
        sample: true,
        explanation: example.explanation,
        data: TestData::Rows(vec![example.row]),
    });
    let problem = Problem {
        slug: folder.path().display().to_string(),
        prose: Prose::new(&manifest.title, read("statement.md")?, read("editorial.md")?),
        spec: Spec { game: Some(manifest.game), tests: tests.collect() },
    };
    Ok((manifest.position, problem))
}
