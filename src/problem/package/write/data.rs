//! The `data` folder: tests as files, and groups as folders with a `testdata.yaml`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::output::Output;
use super::{file_name, fit_for_yaml};
use crate::error::Result;
use crate::problem::{Group, Passes, Spec, Test, TestData, format};

/// What went where, by path under `data/`.
#[derive(Default)]
pub struct Layout<'a> {
    pub tests: BTreeMap<String, &'a Test>,
    pub groups: BTreeMap<String, &'a Group>,
    /// Two different results among a game's answers, if it has that many.
    pub game_results: BTreeSet<String>,
}

type Settings = Vec<(&'static str, Value)>;

pub fn write<'a>(out: &mut Output, spec: &'a Spec) -> Result<Layout<'a>> {
    let mut data = Data { out, spec, layout: Layout::default() };
    let (samples, hidden): (Vec<_>, Vec<_>) = spec.tests.iter().partition(|test| test.sample);
    match &spec.scoring {
        None => {
            data.folder("sample", &samples, Vec::new(), &[])?;
            data.folder("secret", &hidden, Vec::new(), &[])?;
        }
        Some(root) if is_laid_out(root, spec) => {
            data.settings("", &grading(root, root.groups.iter().any(|group| !group.counts)))?;
            root.groups.iter().try_for_each(|group| data.group(&group.name, group))?;
        }
        // The format scores only what is under `secret`, so a sample that earns points is written there as well.
        Some(root) => {
            let whole = Group { max_points: root.max_points, ..Group::sum_of("", Vec::new()) };
            data.settings("", &grading(&whole, true))?;
            data.folder("sample", &samples, grading(&Group::sum_of("", Vec::new()), false), &[])?;
            data.group("secret", root)?;
        }
    }
    Ok(data.layout)
}

/// Whether the top groups are the format's own two, as in a problem that came from a package.
fn is_laid_out(root: &Group, spec: &Spec) -> bool {
    root.groups.iter().all(|group| matches!(group.name.as_str(), "sample" | "secret"))
        && spec.tests.iter().all(|test| test.group != root.name && (!test.sample || test.group.starts_with("sample")))
}

/// Every key is written, since one that is left out is inherited.
fn grading(group: &Group, ignores_sample: bool) -> Settings {
    let combine = group.combine;
    let passes = match group.passes {
        Passes::All => "first_error",
        Passes::Any => "first_error accept_if_any_accepted",
        Passes::Always => "always_accept",
    };
    vec![
        ("on_reject", json!(if group.stop_at_failure && !ignores_sample { "break" } else { "continue" })),
        ("grader_flags", json!(format!("{combine} {passes}{}", if ignores_sample { " ignore_sample" } else { "" }))),
        ("accept_score", json!(group.test_points)),
        ("range", json!(format!("0 {}", group.max_points))),
    ]
}

fn flags(test: &Test) -> Settings {
    vec![
        ("input_validator_flags", json!(test.validator_args.join(" "))),
        ("output_validator_flags", json!(test.checker_args.join(" "))),
    ]
}

struct Data<'a, 'out, 'files> {
    out: &'out mut Output<'files>,
    spec: &'a Spec,
    layout: Layout<'a>,
}

impl<'a> Data<'a, '_, '_> {
    fn group(&mut self, path: &str, group: &'a Group) -> Result<()> {
        let is_only_shown = |test: &Test| test.sample && path == "secret" && group.test_points == 0.0;
        let is_member = |test: &&Test| test.group == group.name && !is_only_shown(test);
        let tests: Vec<_> = self.spec.tests.iter().filter(is_member).collect();
        self.layout.groups.insert(path.to_owned(), group);
        self.folder(path, &tests, grading(group, false), &group.groups)
    }

    /// Members are numbered, because the format runs them in the order of their names.
    fn folder(&mut self, path: &str, tests: &[&'a Test], settings: Settings, groups: &'a [Group]) -> Result<()> {
        if tests.is_empty() && groups.is_empty() {
            return Ok(());
        }
        let width = (tests.len() + groups.len()).to_string().len().max(2);
        let member = |folder: &str, index: usize, name: &str| {
            let name = file_name(name.rsplit('/').next().unwrap_or(name)).replace('.', "_");
            format!("{folder}/{:0width$}-{name}", index + 1)
        };
        // Arguments belong to a folder, so tests that differ in them are split into parts.
        let parts: Vec<_> = tests.chunk_by(|one, next| flags(one) == flags(next)).collect();
        let mut index = 0;
        for part in &parts {
            let folder = if parts.len() == 1 { path.to_owned() } else { member(path, index, "part") };
            if parts.len() > 1 {
                self.settings(&folder, &[settings.clone(), flags(part[0])].concat())?;
            }
            for test in *part {
                self.test(member(&folder, index, &test.name), test)?;
                index += 1;
            }
        }
        let has_args = |test: &Test| !test.validator_args.is_empty() || !test.checker_args.is_empty();
        let own_flags = match parts[..] {
            [part] if !settings.is_empty() || has_args(part[0]) => flags(part[0]),
            _ => Vec::new(),
        };
        self.settings(path, &[settings, own_flags].concat())?;
        groups.iter().zip(index..).try_for_each(|(group, index)| self.group(&member(path, index, &group.name), group))
    }

    fn settings(&mut self, folder: &str, settings: &Settings) -> Result<()> {
        let path = format!("data/{folder}/testdata.yaml").replace("//", "/");
        let lines: String = settings.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
        if lines.is_empty() { Ok(()) } else { self.out.text(&path, &fit_for_yaml(&lines)) }
    }

    fn test(&mut self, path: String, test: &'a Test) -> Result<()> {
        let input_path = format!("data/{path}.in");
        let answer_path = format!("data/{path}.ans");
        self.layout.tests.insert(path, test);
        let task = || self.spec.row_game();
        let rows = match &test.data {
            TestData::Rows(rows) => rows,
            TestData::Generated(recipe) => &recipe.rows(task()?),
            TestData::Drawn(_) => {
                let solver = self.spec.solver()?;
                let cases = solver.cases(test)?;
                let answers = cases.iter().map(|case| Ok(self.spec.solve(case)? + "\n"));
                self.out.text(&input_path, &solver.join(&cases))?;
                return self.out.text(&answer_path, &answers.collect::<Result<String>>()?);
            }
            TestData::Files { input, answer } => {
                self.out.content(&input_path, input)?;
                return self.out.content(&answer_path, answer);
            }
        };
        let answer = format::answer_text(task()?, rows);
        for result in answer.lines() {
            if self.layout.game_results.len() < 2 {
                self.layout.game_results.insert(result.to_owned());
            }
        }
        self.out.text(&input_path, &format::input_text(rows))?;
        self.out.text(&answer_path, &answer)
    }
}
