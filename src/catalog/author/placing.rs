//! Where a new test goes among the others, and taking one out.

use super::groups::{Grouping, share_points};
use super::{fingerprint, names};
use crate::catalog::Editor;
use crate::error::{Error, Result};
use crate::problem::{Spec, Test, TestData, markdown};

#[derive(Default)]
pub struct Placing {
    pub sample: bool,
    /// For hidden tests, the last group unless another is named.
    pub group: String,
    pub explanation: String,
}

impl Placing {
    /// A test in its place: it has the group and the arguments of its nearest neighbour.
    pub(in crate::catalog) fn test(&self, spec: &Spec, name: &str, data: TestData) -> Result<Test> {
        let earning = Grouping::earning(spec);
        let group = match (self.sample, self.group.as_str()) {
            (true, _) => spec.samples().last().map_or("", |sample| &sample.group),
            (false, "") => earning.last().map_or("", |group| &group.name),
            (false, named) if earning.iter().any(|group| group.name == named) => named,
            (false, named) => return Err(Error::Conflict(format!("There is no longer a group named “{named}”."))),
        };
        let neighbour = spec.tests.iter().rfind(|test| test.group == group);
        let (validator_args, checker_args) =
            neighbour.map_or(spec.usual_args(), |test| (&test.validator_args, &test.checker_args));
        Ok(Test {
            sample: self.sample,
            explanation: markdown::tidy(&self.explanation),
            group: group.to_owned(),
            validator_args: validator_args.to_vec(),
            checker_args: checker_args.to_vec(),
            ..Test::hidden(name, data)
        })
    }

    /// Whether a test that is there already lies where this would put one.
    pub(super) fn holds(&self, test: &Test) -> bool {
        test.sample == self.sample && (self.sample || self.group.is_empty() || test.group == self.group)
    }
}

fn are_neighbours(one: &Test, other: &Test) -> bool {
    one.sample == other.sample && one.group == other.group
}

/// After its neighbours. Samples come before the hidden tests.
pub(in crate::catalog) fn append(spec: &mut Spec, test: Test) {
    let after_neighbours = spec.tests.iter().rposition(|other| are_neighbours(other, &test)).map(|last| last + 1);
    let first_hidden = spec.tests.iter().position(|other| !other.sample).filter(|_| test.sample);
    insert(spec, after_neighbours.or(first_hidden).unwrap_or(spec.tests.len()), test);
}

/// Among its neighbours as people would sort them, with 2 before 10.
pub(super) fn sort_in(spec: &mut Spec, test: Test) {
    let comes_later =
        |other: &Test| alphanumeric_sort::compare_str(names::stem(&other.name), names::stem(&test.name)).is_gt();
    match spec.tests.iter().position(|other| are_neighbours(other, &test) && comes_later(other)) {
        Some(position) => insert(spec, position, test),
        None => append(spec, test),
    }
}

fn insert(spec: &mut Spec, position: usize, test: Test) {
    let group = test.group.clone();
    let count_before = spec.tests.iter().filter(|other| other.group == group).count();
    spec.tests.insert(position, test);
    spec.args_without_tests = None;
    share_points(spec, &group, count_before);
}

fn take_out(spec: &mut Spec, position: usize) -> Result<()> {
    let groups_before = Grouping::earning(spec).len();
    let removed = spec.tests.remove(position);
    if Grouping::earning(spec).len() < groups_before {
        return Err(Error::invalid("This is its group's last test. Remove the group first, under Groups."));
    }
    let count_before = 1 + spec.tests.iter().filter(|other| other.group == removed.group).count();
    share_points(spec, &removed.group, count_before);
    if spec.tests.is_empty() && !(removed.validator_args.is_empty() && removed.checker_args.is_empty()) {
        spec.args_without_tests = Some((removed.validator_args, removed.checker_args));
    }
    Ok(())
}

/// Makes a sample of a hidden test, or the reverse. It stays in a group that earns points.
pub(super) fn set_sample(spec: &mut Spec, position: usize, sample: bool) -> Result<()> {
    if spec.tests[position].sample == sample {
        return Ok(());
    }
    let mut test = Test { sample, ..spec.tests[position].clone() };
    if Grouping::earning(spec).iter().any(|group| group.name == test.group) {
        spec.tests[position] = test;
        return Ok(());
    }
    take_out(spec, position)?;
    test.group = Placing { sample, ..Placing::default() }.test(spec, "", TestData::Rows(Vec::new()))?.group;
    append(spec, test);
    Ok(())
}

impl Editor {
    /// Removes a test in a new version. One that is gone already is no error. `seen` is its fingerprint, since its
    /// name may pass to another.
    pub async fn remove_test(&self, name: &str, seen: Option<&str>) -> Result<()> {
        self.change(|problem| {
            let Some(position) = problem.spec.tests.iter().position(|test| test.name == name) else { return Ok(()) };
            if seen.is_some_and(|seen| seen != fingerprint(&problem.spec.tests[position])) {
                return Err(Error::Conflict(format!("{name} was changed after you opened this page, so it stays.")));
            }
            take_out(&mut problem.spec, position)
        })
        .await
    }
}
